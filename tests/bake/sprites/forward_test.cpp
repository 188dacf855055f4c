#include "bake/sprites/baked_sheet.h"
#include "support/near.h"

namespace kineo::test {
namespace {

using NamedOffsets = std::initializer_list<std::pair<const char*, glm::dvec3>>;

/// A cube 3 m along +Z and joints at `offsets`, on a root that is rotated by `degrees` about +Y.
source::Model make_rotated_rig(double degrees, NamedOffsets offsets) {
    source::Mesh mesh = render::make_cube();
    for (Vec3& position : mesh.positions) position.z += 3;
    source::Model model =
        render::make_single_mesh_model(mesh, {}, {.rotation = render::make_rotation(degrees, render::green)});
    for (const auto& [name, offset] : offsets) model.add_joint(name, 0, {.translation = offset});
    return model;
}

Vec3 find_model_forward(const source::Model& model) {
    return bake::find_forward(unwrap(cook(model)));
}

TEST(SpriteForward, FirstDirectionFacesCameraForAnyRigYaw) {
    bake::SpriteOptions top_view_options = make_side_view_options();
    top_view_options.directions = 4;
    top_view_options.elevation = glm::radians(90.0f);
    for (const double degrees : {0, 90, 135, 180, 270}) {
        const source::Model model = make_rotated_rig(
            degrees,
            {{"LeftArm", {1, 1, 0}}, {"RightArm", {-1, 1, 0}}, {"thigh.L", {0.2, 0, 0}}, {"thigh.R", {-0.2, 0, 0}}});
        const BakedSheet baked(model, top_view_options);
        EXPECT_EQ(baked.get_frame_rect(0), (PixelRect{-4, 8, 8, 8})) << degrees;
        EXPECT_EQ(baked.get_frame_rect(1), (PixelRect{8, -4, 8, 8})) << degrees;
    }
}

TEST(SpriteForward, OptionOverridesTheRig) {
    bake::SpriteOptions options = make_side_view_options();
    options.forward = Vec3(-2, 5, 0);
    EXPECT_EQ(BakedSheet(make_rotated_rig(0, {}), options).get_frame_rect(0), (PixelRect{8, -4, 8, 8}));
    options.forward = Vec3(0, 1, 0);
    const BakedSheet baked(make_rotated_rig(0, {}), make_side_view_options());
    EXPECT_THAT(bake::bake_sprites(baked.character, baked.plan, options).error().message,
                testing::HasSubstr("forward"));
}

TEST(SpriteForward, AsymmetricRestPoseSnapsToAxis) {
    const source::Model model = make_rotated_rig(
        180,
        {{"hand_l", {0.3, 1, 0.4}}, {"hand_r", {-0.3, 1.2, 0}}, {"foot_l", {0.2, 0, 0.1}}, {"foot_r", {-0.2, 0, 0}}});
    EXPECT_TRUE(is_near(find_model_forward(model), {0, 0, -1}));
}

TEST(SpriteForward, ToesCorrectSwappedSides) {
    source::Model model = make_rotated_rig(0, {{"LeftFoot", {-0.2, 0, 0}}, {"RightFoot", {0.2, 0, 0}}});
    model.add_joint("LeftToe", 1, {.translation = {0, -0.05, 0.15}});
    model.add_joint("RightToe", 2, {.translation = {0, -0.05, 0.15}});
    EXPECT_TRUE(is_near(find_model_forward(model), {0, 0, 1}));
}

TEST(SpriteForward, RigWithoutSidesFacesItsHeadOrAwayFromItsTail) {
    EXPECT_TRUE(is_near(find_model_forward(make_rotated_rig(90, {{"Tail1", {0.1, 0, -1}}})), {1, 0, 0}));
    EXPECT_TRUE(is_near(find_model_forward(make_rotated_rig(180, {{"Head", {0, 0.3, 1}}})), {0, 0, -1}));
    // An upright head says nothing, even if it leans.
    EXPECT_TRUE(is_near(find_model_forward(make_rotated_rig(0, {{"Head", {0, 1, -0.2}}})), {0, 0, 1}));
}

TEST(SpriteForward, OnlyForwardLocomotionDeterminesTheFrontOfAnUnnamedRig) {
    source::Model model = make_rotated_rig(0, {});
    for (const char* name : {"Hit", "WalkBack", "run_left"}) add_translation_clip(model, name, {{0, 0, 0}, {9, 0, 0}});
    EXPECT_TRUE(is_near(find_model_forward(model), {0, 0, 1}));
    add_translation_clip(model, "Rig|Walk", {{0, 0, 0}, {-2, 0, 0}});
    EXPECT_TRUE(is_near(find_model_forward(model), {-1, 0, 0}));
    model.clips.pop_back();
    add_translation_clip(model, "swim", {{0, 0, 0}, {0, 0, 0}}).root_path = {Vec4(0), Vec4(0, 0, -2, 0)};
    EXPECT_TRUE(is_near(find_model_forward(model), {0, 0, -1}));
}

}  // namespace
}  // namespace kineo::test
