#include "kineo/skeletal/character.h"

#include <algorithm>

#include "core/name_lookup.h"
#include "kineo/skeletal/visibility.h"

namespace kineo {

Result<Clip> Character::clip(std::string_view name) const {
    return find_index_by_name(clips, name, "clip", &Clip::get_name).transform([&](size_t index) {
        return clips[index];
    });
}

std::vector<std::string_view> Character::list_morph_names() const {
    std::vector<std::string_view> names(skeleton.get_rest_pose().morph_weights().size());
    for (const MeshInstance& instance : instances) {
        std::ranges::copy(meshes[instance.mesh].morph_names, names.begin() + instance.first_morph);
    }
    return names;
}

std::vector<Vec3> compute_deformed_positions(const Character& character, const Pose& pose) {
    ModelPose model(character.skeleton);
    to_model_space(character.skeleton, pose, model);
    std::vector<Mat3x4> matrices(character.skin.size());
    to_skinning(character.skin, model, matrices);

    std::vector<Vec3> positions;
    for (const MeshInstance& instance : character.instances) {
        const Mesh& mesh = character.meshes[instance.mesh];
        positions.resize(positions.size() + mesh.vertex_count);
        deform(mesh, instance, matrices, pose.morph_weights(),
               {.positions = std::span(positions).last(mesh.vertex_count)});
    }
    return positions;
}

Bounds compute_rest_bounds(const Character& character) {
    Bounds box;
    const Pose& rest = character.skeleton.get_rest_pose();
    std::vector<Vec3> vertices = compute_visible_positions(character, rest);
    // If every mesh is invisible at rest, the invisible ones determine the size.
    if (vertices.empty()) vertices = compute_deformed_positions(character, rest);
    for (const Vec3& vertex : vertices) box.add(vertex);
    if (!box.empty()) return box;

    ModelPose model(character.skeleton);
    to_model_space(character.skeleton, character.skeleton.get_rest_pose(), model);
    for (size_t joint = 0; joint < model.get_joint_count(); ++joint) {
        if (character.skeleton.get_joints()[joint].kind == JointKind::bone) box.add(model.get_position(joint));
    }
    return box;
}

}  // namespace kineo
