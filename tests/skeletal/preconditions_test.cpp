// Misuse of the functions that return no error.
#include <gtest/gtest.h>

#include "kineo/runtime.h"
#include "support/flipbooks.h"
#include "support/models.h"

namespace kineo::test {
namespace {

/// Every seed gives another skeleton of 40 joints, with a mesh of 10 vertices and 2 morphs.
Character make_random_character(uint32_t seed) {
    Rng rng(seed);
    source::Model model = make_random_rig({}, rng);
    add_random_mesh(model, 10, 2, 2, rng);
    model.clips = {make_random_clip(model, rng)};
    return cook_or_throw(model);
}

TEST(PreconditionsDeathTest, SkeletonMismatchAborts) {
    const Character character = make_random_character(1);
    const Character other = make_random_character(2);
    PoseWorkspace workspace(character.skeleton);
    std::vector<Mat3x4> matrices(character.skin.size());
    sample(make_random_character(1).clips[0], 0, workspace.pose);
    EXPECT_DEATH(sample(other.clips[0], 0, workspace.pose), "different skeletons");
    const std::array samples{ClipSample{character.clips.data()}, ClipSample{other.clips.data()}};
    EXPECT_DEATH(to_skinning(character, samples, 2, workspace, matrices), "different skeletons");
}

TEST(PreconditionsDeathTest, UndersizedBufferAborts) {
    const Character character = make_random_character(1);
    Pose pose(character.skeleton);
    Pose short_pose(5, 0);
    ModelPose model(character.skeleton);
    std::vector<Mat3x4> matrices(character.skin.size());
    std::vector<Vec3> positions(10);
    const Mesh& mesh = character.meshes[0];
    const MeshInstance& instance = character.instances[0];
    EXPECT_DEATH(sample(character.clips[0], 0, short_pose), "out has 5 joints; expected 40");
    EXPECT_DEATH(blend(short_pose, pose, 0.5f, pose), "from has 5 joints; expected 40");
    EXPECT_DEATH(to_model_space(character.skeleton, short_pose, model), "pose has 5 joints; expected 40");
    EXPECT_DEATH(to_skinning(character.skin, model, std::span(matrices).first(3)), "out has 3 elements");
    EXPECT_DEATH(deform(mesh, instance, std::span(matrices).first(1), pose.morph_weights(), {positions}), "palette");
    EXPECT_DEATH(deform(mesh, instance, matrices, {}, {positions}), "morph_weights has 0 elements");
    EXPECT_DEATH(deform(mesh, instance, matrices, pose.morph_weights(), {std::span(positions).first(9)}),
                 "out.positions has 9 elements; expected at least 10");
}

TEST(PreconditionsDeathTest, SpriteBatchRejectsClipOfDifferentFlipbook) {
    const Flipbook flipbook = make_four_frame_flipbook();
    SpriteBatch batch(flipbook);
    batch.add(make_four_frame_flipbook().clips[0]);
    EXPECT_DEATH(batch.add(make_grid_flipbook(2, 2, 4, 1).clips[0]), "another flipbook");
    EXPECT_DEATH(batch.write(std::span<SpriteInstance>()), "out has 0 elements; expected at least 1");
}

}  // namespace
}  // namespace kineo::test
