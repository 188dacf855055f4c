#include "kineo/skeletal/placement.h"

#include <cmath>

namespace kineo {

std::vector<Mat3x4> compute_rest_placements(const Character& character) {
    std::vector<Mat3x4> placements(character.instances.size());
    // The meshes that visualize a skeleton have no skin.
    if (character.skin.size() == 0) return placements;

    ModelPose pose(character.skeleton);
    to_model_space(character.skeleton, character.skeleton.get_rest_pose(), pose);
    std::vector<Mat3x4> matrices(character.skin.size());
    to_skinning(character.skin, pose, matrices);
    for (size_t instance = 0; instance < placements.size(); ++instance) {
        // A skin whose rest pose is its bind pose has one matrix for all its joints.
        const uint32_t first_matrix = character.instances[instance].matrices.front();
        if (first_matrix < matrices.size() && std::isnormal(glm::determinant(matrices[first_matrix].to_mat4()))) {
            placements[instance] = matrices[first_matrix];
        }
    }
    return placements;
}

}  // namespace kineo
