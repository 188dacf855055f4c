#include <gmock/gmock.h>

#include <numbers>

#include "kineo/cook/merge.h"
#include "retargeting/rig_families.h"
#include "support/near.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

GeneratedRig merge_rig_meshes(GeneratedRig character, const GeneratedRig& source_rig) {
    return unwrap(merge_meshes(character.model, source_rig.model)
                      .and_then([&] { return validate(character.model); })
                      .transform([&] { return character; }));
}

/// Returns a rig with a sleeve, whose first vertex is 5 cm above the left elbow and whose fourth is on an extra joint.
GeneratedRig make_sleeve(GeneratedRigOptions options = {}) {
    options.has_skin = false;
    GeneratedRig rig = generate_rig(get_rig_family("Mixamo", {"LeftForeArm cuff@(forearm_twist)"}), options);
    rig.add_mesh("sleeve", {rig.find_node("forearm.L"), rig.find_node("cuff"), rig.find_node("upper_arm.L")},
                 {0, 0.05, 0});
    return rig;
}

std::vector<glm::dvec3> deform_last_instance(const source::Model& model) {
    const source::Pose pose = evaluate_pose(model, model.clips.back(), 1);
    return compute_deformed_positions(model, model.instances.size() - 1, pose, compute_world_matrices(model, pose));
}

TEST(MergeMeshes, BindsAttachmentForAnyAxesAndRestPose) {
    GeneratedRig character = generate_rig(get_rig_family("Mixamo"));
    character.rotate("upper_arm.L", std::numbers::pi / 2, z_axis);
    GeneratedRig posed_sleeve = make_sleeve();
    posed_sleeve.rotate("hips", 1, x_axis);
    posed_sleeve.rotate("forearm.L", 1, y_axis);
    store_frame_as_rest(1, posed_sleeve.model);
    posed_sleeve.model.clips.clear();
    for (const GeneratedRig& sleeve : {make_sleeve(), make_sleeve({.axes_seed = 6}), posed_sleeve}) {
        const GeneratedRig result = merge_rig_meshes(character, sleeve);
        ASSERT_EQ(result.model.instances.size(), 2U);
        EXPECT_EQ(result.model.nodes.size(), character.model.nodes.size() + 1);
        EXPECT_TRUE(is_near(deform_last_instance(result.model)[0], {0.15, 1.75, 0}));
        EXPECT_TRUE(is_near(deform_last_instance(result.model)[3], {0.15, 1.87, 0}));
        EXPECT_THAT(result.model.warnings, IsEmpty());
    }
}

TEST(MergeMeshes, MaterialsTexturesAndAttributesAreAppended) {
    GeneratedRig character = generate_rig(get_rig_family("Mixamo"));
    character.model.materials = {{.name = "skin", .colour_map = TextureBinding{}}};
    character.model.textures = {{.name = "skin.png"}};
    GeneratedRig sleeve = make_sleeve();
    sleeve.model.materials = {{.name = "unused"},
                              {.name = "wool", .normal_map = TextureBinding{.texture = 2, .uv_set = 1}}};
    sleeve.model.textures = {{.name = "a.png"}, {.name = "b.png"}, {.name = "wool.png"}};
    sleeve.model.instances[0].materials = {1};
    sleeve.model.instances[0].hidden = true;
    sleeve.model.meshes[0].uvs.assign(9, Vec2(0));
    sleeve.model.meshes[0].extra_uv_sets = {std::vector(9, Vec2(0.5F))};

    const source::Model result = merge_rig_meshes(character, sleeve).model;
    ASSERT_EQ(result.instances.size(), 2U);
    const Material& material = result.materials.at(*result.instances[1].materials.at(0));
    EXPECT_EQ(material.name, "wool");
    EXPECT_EQ(result.textures.at(material.normal_map->texture).name, "wool.png");
    EXPECT_EQ(result.materials.size(), 2U);
    EXPECT_EQ(result.textures.at(0).name, "skin.png");
    EXPECT_TRUE(result.instances[1].hidden);
    EXPECT_EQ(result.meshes.at(result.instances[1].mesh).extra_uv_sets, sleeve.model.meshes[0].extra_uv_sets);
}

TEST(MergeMeshes, LinksAttachmentMorphsInExistingAndNewClips) {
    GeneratedRig character = generate_rig(get_rig_family("Mixamo"));
    character.model.meshes[0].morphs = {{.name = "smile"}, {.name = "flex"}};
    character.model.clips = {
        {.name = "flex", .duration = 1, .morph_tracks = {{0, 1, {.times = {0, 1}, .values = {0, 0.8}}}}}};
    GeneratedRig sleeve = make_sleeve();
    sleeve.model.meshes[0].morphs = {{.name = "flex"}};
    const source::Model result = merge_rig_clips(merge_rig_meshes(character, sleeve), character).model;
    ASSERT_EQ(result.clips.size(), 2U);
    for (const source::Clip& clip : result.clips)
        EXPECT_THAT(evaluate_pose(result, clip, 1).morph_weights.at(1), ElementsAre(0.8));
}

TEST(MergeMeshes, SkipsDuplicateInstances) {
    const GeneratedRig character = generate_rig(get_rig_family("Mixamo"));
    GeneratedRig source_rig = generate_rig(get_rig_family("Mixamo", {"Spine1 cape@(back1)"}), {.has_skin = false});
    source_rig.model.meshes = character.model.meshes;
    source_rig.model.instances = character.model.instances;
    source_rig.add_mesh("cape", {source_rig.find_node("cape"), source_rig.find_node("chest")});
    source_rig.translate("cape", {0, 0, -1});
    const GeneratedRig result =
        merge_rig_clips(merge_rig_meshes(merge_rig_meshes(character, source_rig), source_rig), source_rig);
    ASSERT_EQ(result.model.instances.size(), 2U);
    EXPECT_TRUE(is_near(deform_last_instance(result.model)[0], {0.1, 1.4, -1.2}));
    EXPECT_THAT(result.model.warnings, IsEmpty());
}

TEST(MergeMeshes, OmitsOtherBodyWithWarning) {
    const GeneratedRig character = generate_rig(get_rig_family("Mixamo"));
    GeneratedRig same_rig = character;
    same_rig.model.meshes[0].positions[0].y += 1;
    for (GeneratedRig source_rig : {same_rig, generate_rig(get_rig_family("Mixamo"), {.size = 1.1}),
                                    generate_rig(get_rig_family("Unreal"), {.size = 1.1})}) {
        source_rig.model.instances[0].name = "ogre";
        source_rig.rotate("spine", 1, x_axis);
        const source::Model result = merge_rig_meshes(character, source_rig).model;
        EXPECT_EQ(result.instances.size(), 1U);
        EXPECT_EQ(result.nodes.size(), character.model.nodes.size());
        EXPECT_THAT(result.warnings, ElementsAre(AllOf(HasSubstr("left out"), HasSubstr("\"ogre\""))));
    }
}

TEST(MergeMeshes, PreservesRigidMeshTransform) {
    GeneratedRig character = generate_rig(get_rig_family("Mixamo"));
    character.translate("hips", {0, 0, 2});
    for (const bool is_attached : {true, false}) {
        GeneratedRig hat = is_attached ? generate_rig(get_rig_family("Mixamo"), {.has_skin = false}) : GeneratedRig();
        hat.model.nodes.push_back(
            {.name = "hat", .rest = {.translation = {0, 0.2, 0}}, .kind = source::NodeKind::object});
        if (is_attached) hat.model.nodes.back().parent = hat.find_node("head");
        hat.model.meshes = {{.positions = {Vec3(0), Vec3(1, 0, 0), Vec3(0, 0, 1)}, .indices = {0, 1, 2}}};
        hat.model.instances = {{.name = "hat", .bindings = {{.node = hat.find_node("hat")}}}};
        const source::Model result = merge_rig_meshes(character, hat).model;
        ASSERT_EQ(result.instances.size(), 2U);
        EXPECT_TRUE(
            is_near(deform_last_instance(result)[0], is_attached ? glm::dvec3(0, 1.8, 2) : glm::dvec3(0, 0.2, 0)));
    }
}

TEST(MergeClips, AddsVisibilityTrackToHiddenInstance) {
    GeneratedRig character = generate_rig(get_rig_family("Mixamo"));
    GeneratedRig source_rig = character;
    character.model.instances[0].hidden = true;
    source_rig.model.meshes[0].morphs = {{.name = "hidden"}};
    source_rig.model.instances[0].hiding_morph = 0;
    source_rig.model.clips = {{.duration = 1, .morph_tracks = {{0, 0, {.times = {0}, .values = {0}}}}}};
    const source::Model result = merge_rig_clips(character, source_rig).model;
    EXPECT_FALSE(result.instances[0].hidden);
    EXPECT_EQ(result.instances[0].hiding_morph, 0U);
    EXPECT_THAT(make_rest_pose(result).morph_weights[0], ElementsAre(1));
    EXPECT_THAT(evaluate_pose(result, result.clips.at(0), 0).morph_weights[0], ElementsAre(0));
}

TEST(MergeClips, VisibilityBindsOnlyToTheMeshOfTheSameName) {
    GeneratedRig character = generate_rig(get_rig_family("Mixamo"));
    character.add_mesh("sword", {character.find_node("hand.R")});
    for (uint32_t index = 0; index < 2; ++index) {
        character.model.meshes[index].morphs = {{.name = "hidden"}};
        character.model.instances[index].hiding_morph = 0;
    }
    GeneratedRig source_rig = character;
    source_rig.model.instances.erase(source_rig.model.instances.begin());
    source_rig.model.clips = {{.duration = 1,
                               .morph_tracks = {{0, 0, {.times = {0}, .values = {1}}}},
                               .wrap = Wrap::once,
                               .has_explicit_wrap = true}};
    const source::Model result = merge_rig_clips(character, source_rig).model;
    EXPECT_THAT(evaluate_pose(result, result.clips.at(0), 0).morph_weights,
                ElementsAre(ElementsAre(0), ElementsAre(1)));
    EXPECT_TRUE(result.clips[0].has_explicit_wrap);
}

}  // namespace
}  // namespace kineo::test
