#pragma once

#include "kineo/skeletal/character.h"
#include "kineo/skeletal/dual_quaternion.h"
#include "kineo/skeletal/quality.h"

namespace kineo::test {

/// The vertices of a character's first mesh instance.
struct SkinnedVertices {
    SkinnedVertices(const Character& character, std::span<const Mat3x4> matrices, std::span<const float> weights,
                    Blending blending = Blending::linear, Quality quality = Quality::all)
        : positions(character.meshes[0].vertex_count), normals(positions.size()), tangents(positions.size()) {
        const auto deform_with_palette = [&](const auto& palette) {
            deform(with_quality(character.meshes[0], quality), character.instances[0], palette, weights,
                   {positions, normals, tangents});
        };
        if (blending == Blending::linear) {
            deform_with_palette(matrices);
        } else {
            std::vector<DualQuaternion> joints(matrices.size());
            to_dual_quaternions(matrices, joints);
            deform_with_palette(joints);
        }
    }

    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Vec4> tangents;
};

inline std::vector<Mat3x4> compute_palette(const Character& character, const Pose& pose) {
    ModelPose model(character.skeleton);
    to_model_space(character.skeleton, pose, model);
    std::vector<Mat3x4> matrices(character.skin.size());
    to_skinning(character.skin, model, matrices);
    return matrices;
}

}  // namespace kineo::test
