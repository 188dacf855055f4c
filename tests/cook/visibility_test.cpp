#include "kineo/skeletal/visibility.h"

#include "kineo/skeletal/mesh_attachment.h"
#include "kineo/skeletal/skin_bounds.h"
#include "kineo/source/evaluate.h"
#include "support/models.h"
#include "support/near.h"
#include "support/quads.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

Pose sample_first_clip(const Character& character, double seconds) {
    Pose pose(character.skeleton);
    sample(character.clips.at(0), seconds, pose);
    return pose;
}

TEST(Visibility, HiddenInstanceHasNameAndNoVertices) {
    const Character character = cook_or_throw(make_visibility_model());
    const MeshInstance& collider = character.instances.at(1);
    EXPECT_FALSE(is_visible(collider, character.skeleton.get_rest_pose().morph_weights()));
    EXPECT_EQ(character.meshes[collider.mesh].vertex_count, 0);
    EXPECT_EQ(compute_rest_bounds(character).max.x, 2.5f);
    EXPECT_EQ(unwrap(hide_mesh(character, "collider")).instances.size(), 2);
}

TEST(Visibility, HiddenAndVisibleInstancesShareSourceMesh) {
    for (const size_t hidden_index : {0, 1}) {
        source::Model model;
        add_quad(model, "panel", {0, 0, 0});
        model.instances.push_back(model.instances[0]);
        model.instances[hidden_index].hidden = true;
        const Character character = cook_or_throw(model);
        EXPECT_EQ(character.meshes[character.instances[hidden_index].mesh].vertex_count, 0);
        EXPECT_EQ(character.meshes[character.instances[1 - hidden_index].mesh].vertex_count, 4);
    }
}

TEST(Visibility, PositionsAndBoundsFollowTheClip) {
    const source::Model model = make_visibility_model();
    const Character character = cook_or_throw(model);
    const std::vector<Mat3x4> matrices(character.skin.size());
    for (const double seconds : {0.0, 0.999, 1.0, 2.0}) {
        const bool has_sword = seconds < 1;
        const Pose pose = sample_first_clip(character, seconds);
        EXPECT_EQ(source::is_visible(model, 2, source::evaluate_pose(model, model.clips[0], seconds)), has_sword);
        EXPECT_EQ(is_visible(character.instances[2], pose.morph_weights()), has_sword) << seconds;
        EXPECT_EQ(compute_visible_positions(character, pose).size(), has_sword ? 8 : 4);
        EXPECT_NEAR(SkinBounds(character).at(matrices, pose.morph_weights()).max.x, has_sword ? 2.5 : 0.5, 1e-3);
    }
}

TEST(Visibility, CompressionPreservesThresholdCrossings) {
    source::Model model = make_visibility_model();
    // It is 0.5 or more from 0.25 s to 0.55 s.
    model.clips[0].morph_tracks[0].weight = {.times = {0, 0.2, 0.3, 0.8, 2}, .values = {0, 0, 1, 0, 0}};
    const Character character = cook_or_throw(model);
    for (const auto& [seconds, expected] : {std::pair(0.24, true), {0.26, false}, {0.53, false}, {0.57, true}}) {
        EXPECT_EQ(is_visible(character.instances[2], sample_first_clip(character, seconds).morph_weights()), expected)
            << seconds;
    }
}

TEST(Visibility, AttachmentVisibilityIsIndependentOfBaseMorphs) {
    for (const bool has_shape_morph : {false, true}) {
        source::Model attachment;
        add_quad(attachment, "body", {0, 5, 0});
        if (has_shape_morph)
            attachment.meshes[0].morphs.push_back({"bulge", {0, 1, 2, 3}, std::vector(4, Vec3(0, 0, 1))});
        add_hiding_morph(attachment);
        const Character combined = unwrap(wear(cook_or_throw(make_visibility_model()), cook_or_throw(attachment)));

        // The base character's sword, whose hiding morph has the same name, is invisible at this time.
        Pose pose = sample_first_clip(combined, 1.5);
        pose.morph_weights()[0] = 1;
        const std::vector<Vec3> positions = compute_visible_positions(combined, pose);
        ASSERT_EQ(positions.size(), 8);
        EXPECT_EQ(positions.back().z, has_shape_morph ? 1 : 0);
        pose.morph_weights().back() = 1;
        EXPECT_EQ(compute_visible_positions(combined, pose).size(), 4);
    }
}

}  // namespace
}  // namespace kineo::test
