#include "kineo/skeletal/mesh_attachment.h"

#include "kineo/animator/animator.h"
#include "support/arm.h"
#include "support/models.h"
#include "support/near.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

/// Its clip bends the elbow a quarter turn and sets its morph to 0.5, which takes its vertex to (2, 1, 0.5).
Character make_base_character() {
    source::Model model = make_arm_model({.prefix = "body:"});
    add_point_mesh(model, "skin", {3, 0, 0}, {{1, 1}});
    model.meshes[0].morphs = {{"frown", {0}, {{9, 0, 0}}}, {"flex", {0}, {{0, 0, 1}}}};
    model.textures.push_back({.name = "freckles", .image = Image(1, 1)});
    source::Clip& clip = model.clips.emplace_back(source::Clip{"bend", 1, {{.node = 1}}, {{.morph = 1}}});
    clip.node_tracks[0].rotation.add(0, glm::angleAxis(glm::radians(90.0), glm::dvec3(0, 0, 1)));
    clip.morph_tracks[0].weight.add(0, 0.5);
    return cook_or_throw(model);
}

/// One vertex, 1.5 m along the forearm and 0.25 m above it.
source::Model make_sleeve_model(const ArmOptions& options = {}) {
    source::Model model = make_arm_model(options);
    const glm::dvec3 offset = glm::angleAxis(options.bend, glm::dvec3(0, 0, 1)) * glm::dvec3(1.5, 0.25, 0);
    add_point_mesh(model, "sleeve", glm::dvec3(2, 0, 0) + offset, {{1, 1}});
    return model;
}
constexpr glm::dvec3 expected_sleeve_position{1.75, 1.5, 0};

std::vector<Vec3> compute_posed_vertices(const Character& character) {
    Animator animator(character);
    animator.play(character.clips[0]);
    return compute_deformed_positions(character, animator.pose());
}

TEST(MeshAttachment, RebindsAcrossBindPosesAndJointAxes) {
    const glm::dquat axes = glm::angleAxis(2.0, glm::normalize(glm::dvec3(1, 2, 3)));
    for (const ArmOptions& options :
         {ArmOptions{}, {.prefix = "coat:", .bend = -0.8}, {.axes = axes, .unit_scale = 0.01}}) {
        const std::vector<Vec3> vertices =
            compute_posed_vertices(unwrap(wear(make_base_character(), cook_or_throw(make_sleeve_model(options)))));
        ASSERT_EQ(vertices.size(), 2);
        EXPECT_TRUE(is_near(vertices[0], {2, 1, 0.5}, 1e-3));
        EXPECT_TRUE(is_near(vertices[1], expected_sleeve_position, 1e-3));
    }
}

TEST(MeshAttachment, ToleratesSmallProportionDifferences) {
    // A glove 0.25 m above a wrist that is 5 cm farther out, on a rig with a tip that the two files disagree about.
    source::Model model =
        make_arm_model({.axes = glm::angleAxis(2.0, glm::normalize(glm::dvec3(1, 2, 3))), .unit_scale = 0.01});
    model.nodes[2].rest.translation *= 1.025;
    model.add_joint("tip", 2, {.translation = {0, 0, -90}});
    add_point_mesh(model, "glove", {4.05, 0.25, 0}, {{2, 1}});
    source::Model base_model = make_arm_model();
    base_model.add_joint("tip", 2, {.translation = {0, 1, 0}});

    const Character combined = unwrap(wear(cook_or_throw(base_model), cook_or_throw(model)));
    Pose pose = combined.skeleton.get_rest_pose();
    pose.set_joint(1, {{2, 0, 0}, glm::angleAxis(glm::radians(90.0f), Vec3(0, 0, 1))});
    EXPECT_TRUE(is_near(compute_deformed_positions(combined, pose)[0], {1.75, 2, 0}, 1e-3));
}

TEST(MeshAttachment, MatchesJointsByNameAndIgnoresUnusedJoints) {
    source::Model model;
    model.add_joint("elbow", {}, {.translation = {2, 0, 0}});
    model.add_joint("tail");
    model.add_joint("shoulder");
    add_point_mesh(model, "sleeve", {3.5, 0.25, 0}, {{0, 1}});
    const Character combined = unwrap(wear(make_base_character(), cook_or_throw(model)));
    EXPECT_TRUE(is_near(compute_posed_vertices(combined)[1], expected_sleeve_position, 1e-3));
    EXPECT_EQ(combined.skin.size(), 3) << "it is bound as the body is, so it needs no extra matrix";
}

TEST(MeshAttachment, BindsRigidMeshToAncestorJoint) {
    source::Model model = make_arm_model();
    model.nodes.push_back({"plate", 1, {.translation = {1, 0, 0}}, source::NodeKind::object});
    model.meshes.push_back({.positions = {{0.5, 0.25, 0}}});
    model.instances.push_back({.bindings = {{.node = 3}}});
    EXPECT_TRUE(is_near(compute_posed_vertices(unwrap(wear(make_base_character(), cook_or_throw(model))))[1],
                        expected_sleeve_position, 1e-3));
}

TEST(MeshAttachment, AppendsMaterialsAndMorphs) {
    source::Model model = make_sleeve_model();
    model.textures.push_back({.name = "tweed", .image = Image(1, 1)});
    model.materials[0].colour_map = TextureBinding{};
    model.meshes[0].morphs.assign(20, {"puff", {0}, {{0, 0, 1}}});
    model.instances[0].morph_weights.assign(20, 0.1);
    const Character combined = unwrap(wear(make_base_character(), cook_or_throw(model)));
    const Material& material = combined.materials[combined.instances[1].materials[0]];
    EXPECT_EQ(combined.textures[material.colour_map.value_or(TextureBinding{}).texture].get_name(), "tweed");
    EXPECT_TRUE(is_near(compute_posed_vertices(combined)[0], {2, 1, 0.5}, 1e-3));
    EXPECT_TRUE(is_near(compute_posed_vertices(combined)[1], expected_sleeve_position + glm::dvec3(0, 0, 2), 1e-3));
}

TEST(MeshAttachment, SwappedMeshLinksMorphsByName) {
    source::Model model = make_sleeve_model();
    model.meshes[0].morphs = {{"flex", {0}, {{0, 0, 4}}}};
    const Character swapped = unwrap(swap_meshes(make_base_character(), cook_or_throw(model)));
    ASSERT_EQ(compute_posed_vertices(swapped).size(), 1);
    EXPECT_TRUE(is_near(compute_posed_vertices(swapped)[0], expected_sleeve_position + glm::dvec3(0, 0, 2), 1e-3));
    EXPECT_EQ(swapped.meshes.size(), 1);
    EXPECT_EQ(swapped.materials[swapped.instances[0].materials[0]].name, "sleeve");
}

TEST(MeshAttachment, HidesMeshesByName) {
    const Character combined = unwrap(wear(make_base_character(), cook_or_throw(make_sleeve_model())));
    const std::vector<Vec3> remaining_vertices = compute_posed_vertices(unwrap(hide_mesh(combined, "skin")));
    ASSERT_EQ(remaining_vertices.size(), 1);
    EXPECT_TRUE(is_near(remaining_vertices[0], expected_sleeve_position, 1e-3));
    EXPECT_EQ(hide_mesh(combined, "sleve").error().message, R"(there is no mesh "sleve"; did you mean "sleeve"?)");
}

TEST(MeshAttachment, RejectsIncompatibleJoints) {
    source::Model model = make_sleeve_model();
    model.nodes[1].name = "knee";
    EXPECT_EQ(wear(make_base_character(), cook_or_throw(model)).error().message,
              R"(mesh "sleeve": skinned to joint "knee", which the base skeleton lacks)");
    EXPECT_EQ(wear(make_base_character(), cook_or_throw(model)).error().code, ErrorCode::not_found);

    model = make_arm_model({.bend = 1, .unit_scale = 0.01});
    add_point_mesh(model, "glove", {3, 2, 0}, {{2, 1}});
    EXPECT_TRUE(wear(make_base_character(), cook_or_throw(model))
                    .error()
                    .message.starts_with(R"(mesh "glove": joint "wrist" differs)"));
    EXPECT_EQ(wear(make_base_character(), cook_or_throw(make_arm_model())).error().message,
              "the attachment has no mesh");
}

}  // namespace
}  // namespace kineo::test
