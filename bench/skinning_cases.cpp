#include "cases.h"
#include "kineo/skeletal/dual_quaternion.h"
#include "kineo/skeletal/quality.h"
#include "kineo/skeletal/skin_bounds.h"

namespace kineo::bench {
namespace {

/// Partway through the first clip.
std::vector<Mat3x4> compute_test_palette(const Character& character) {
    Pose pose(character.skeleton);
    sample(character.clips[0], character.clips[0].get_duration() / 3, pose);
    ModelPose model(character.skeleton);
    to_model_space(character.skeleton, pose, model);
    std::vector<Mat3x4> matrices(character.skin.size());
    to_skinning(character.skin, model, matrices);
    return matrices;
}

std::vector<float> make_zero_weights(const Character& character) {
    return std::vector<float>(character.skeleton.get_rest_pose().morph_weights().size());
}

/// Positions and normals of every mesh. Dual quaternions pay for their conversion in each step.
Step make_skinning_step(Character character, size_t vertex_count, Quality quality, Blending blending) {
    for (Mesh& mesh : character.meshes) mesh = with_quality(mesh, quality);
    return [character, blending, matrices = compute_test_palette(character), weights = make_zero_weights(character),
            joints = std::vector<DualQuaternion>(character.skin.size()), positions = std::vector<Vec3>(vertex_count),
            normals = std::vector<Vec3>(vertex_count)]() mutable {
        const auto skin_all = [&](const auto& palette) {
            for (const MeshInstance& instance : character.instances) {
                deform(character.meshes[instance.mesh], instance, palette, weights, {positions, normals});
            }
        };
        if (blending == Blending::linear) {
            skin_all(matrices);
        } else {
            to_dual_quaternions(matrices, joints);
            skin_all(joints);
        }
    };
}

}  // namespace

std::vector<Case> make_skinning_cases(const Workload& workload, size_t vertex_count) {
    const Character& character = workload.character;
    const auto make_skinning_factory = [&](Quality quality, Blending blending) {
        return [=, &character] { return make_skinning_step(character, vertex_count, quality, blending); };
    };
    const auto make_bounds_factory = [&](Blending blending) {
        return [=, &character]() -> Step {
            return [blending, bounds = SkinBounds(character), matrices = compute_test_palette(character),
                    weights = make_zero_weights(character)] { bounds.at(matrices, weights, blending); };
        };
    };
    return {
        {workload.name + "/skin a vertex, by method",
         vertex_count,
         {{"Kineo", make_skinning_factory(Quality::all, Blending::linear)},
          {"two", make_skinning_factory(Quality::two, Blending::linear)},
          {"one", make_skinning_factory(Quality::one, Blending::linear)},
          {"dual", make_skinning_factory(Quality::all, Blending::dual_quaternion)}}},
        {workload.name + "/bounds of a pose, by method",
         1,
         {{"Kineo", make_bounds_factory(Blending::linear)}, {"dual", make_bounds_factory(Blending::dual_quaternion)}}}};
}

}  // namespace kineo::bench
