#include <gmock/gmock.h>

#include <thread>

#include "archive/samples.h"
#include "kineo/c.h"
#include "support/allocations.h"
#include "support/arm.h"
#include "support/models.h"
#include "support/near.h"
#include "support/unwrap.h"

namespace kineo {
namespace {

using test::is_near;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
auto make_unique_handle(T* handle, void (*free)(T*)) {
    return std::unique_ptr<T, void (*)(T*)>(handle, free);
}

auto make_asset(const ArchiveContents& contents) {
    const AlignedBytes bytes = test::unwrap(write_archive(contents));
    return make_unique_handle(kineo_asset_open(bytes.data(), bytes.size(), nullptr), kineo_asset_free);
}

auto make_animator(const KineoAsset* asset) {
    return make_unique_handle(kineo_animator_new(asset, nullptr), kineo_animator_free);
}

Vec3 apply_matrix(const KineoMatrix& matrix, Vec3 point) {
    return std::bit_cast<Mat3x4>(matrix).transform_point(point);
}

class CApi : public testing::Test {
protected:
    const Character arm = test::make_sample_character();
    const Flipbook blinker = test::make_sample_flipbook();
    const spec::Controller controller = test::make_sample_controller();
    const EffectGraph effect = test::make_sample_effect();
    KineoError error{};
};

TEST_F(CApi, RejectsTruncatedFileWithMessage) {
    AlignedBytes bytes = test::unwrap(write_archive({.character = &arm}));
    EXPECT_EQ(kineo_asset_open(bytes.data(), bytes.size() / 2, &error), nullptr);
    EXPECT_STRNE(error.message, "");
    EXPECT_EQ(kineo_asset_open_in_place(nullptr, 0, nullptr), nullptr);
}

TEST_F(CApi, ChecksTheSizeBeforeCopying) {
    AlignedBytes bytes = test::unwrap(write_archive({.character = &arm}));
    bytes.resize(size_t{1} << 20);
    const size_t allocated_before = test::get_allocated_bytes();
    EXPECT_EQ(kineo_asset_open(bytes.data(), bytes.size(), &error), nullptr);
    EXPECT_THAT(error.message, HasSubstr("follow the last section"));
    EXPECT_LT(test::get_allocated_bytes() - allocated_before, 1024);
}

TEST_F(CApi, ListsAndFindsAssetItems) {
    const auto asset = make_asset({&arm, &blinker, &controller, &effect});
    for (const auto& [list, index, name] : {std::tuple(kineo_clips, 1U, "jump"),
                                            {kineo_joints, 1, "elbow"},
                                            {kineo_morphs, 0, "lift"},
                                            {kineo_textures, 0, "skin"},
                                            {kineo_sprite_clips, 0, "bend"},
                                            {kineo_sprite_frames, 1, "blue"},
                                            {kineo_parameters, 0, "speed"},
                                            {kineo_curves, 0, "effort"},
                                            {kineo_layers, 0, "Base"},
                                            {kineo_effect_parameters, 0, "tint"},
                                            {kineo_effect_textures, 0, "main"}}) {
        uint32_t found_index = 99;
        EXPECT_TRUE(kineo_asset_find(asset.get(), list, name, &found_index, &error)) << error.message;
        EXPECT_EQ(found_index, index) << name;
        EXPECT_EQ(kineo_asset_count(asset.get(), list), index + 1) << name;
        EXPECT_STREQ(kineo_asset_name(asset.get(), list, index), name);
        EXPECT_EQ(kineo_asset_name(asset.get(), list, index + 1), nullptr);
    }
    EXPECT_EQ(kineo_asset_clip_duration(asset.get(), 0), 1);

    uint32_t found_index = 0;
    EXPECT_FALSE(kineo_asset_find(asset.get(), kineo_clips, "jmup", &found_index, &error));
    EXPECT_THAT(error.message, HasSubstr("did you mean \"jump\""));

    KineoImage image{};
    ASSERT_TRUE(kineo_asset_image(asset.get(), kineo_textures, 0, &image, &error));
    EXPECT_THAT(std::vector(image.pixels, image.pixels + 4), ElementsAre(10, 20, 30, 255));
    ASSERT_TRUE(kineo_asset_image(asset.get(), kineo_sprite_pages, 0, &image, &error));
    EXPECT_EQ(image.width, 4);
    EXPECT_FALSE(kineo_asset_image(asset.get(), kineo_joints, 0, &image, &error));
}

TEST_F(CApi, TruncatesLongMessageAtUtf8Boundary) {
    std::string name;
    for (int character_index = 0; character_index < 500; ++character_index) name += "走";
    uint32_t found_index = 0;
    EXPECT_FALSE(kineo_asset_find(make_asset({&arm}).get(), kineo_clips, ("x" + name).c_str(), &found_index, &error));
    EXPECT_THAT(error.message, testing::EndsWith("走"));
    EXPECT_EQ(kineo_get_error_code(&error), kineo_error_not_found);
}

TEST_F(CApi, ReportsErrorCodesWithoutChangingTheStruct) {
    static_assert(sizeof(KineoError) == 1024 && sizeof(KineoError::message) == 1024);
    EXPECT_EQ(kineo_get_error_code(&error), kineo_error_none);
    const auto asset = make_asset({.character = &arm, .controller = &controller});
    EXPECT_EQ(kineo_effect_new(asset.get(), &error), nullptr);
    const KineoError first_error = error;

    const auto animator = make_animator(asset.get());
    std::vector<char> bytes(kineo_animator_save(animator.get(), nullptr, 0));
    kineo_animator_save(animator.get(), bytes.data(), bytes.size());
    EXPECT_FALSE(kineo_animator_restore(animator.get(), bytes.data(), bytes.size() - 1, &error));
    EXPECT_EQ(kineo_get_error_code(&error), kineo_error_invalid_argument);
    bytes.back() ^= 1;
    EXPECT_FALSE(kineo_animator_restore(animator.get(), bytes.data(), bytes.size(), &error));
    EXPECT_EQ(kineo_get_error_code(&error), kineo_error_invalid_data);
    EXPECT_EQ(kineo_get_error_code(&first_error), kineo_error_not_found);
}

TEST_F(CApi, ListsParameterTypesAndStates) {
    const spec::Machine machine{.states = {{"Idle"}}, .machines = {{"Air", {{"Fall"}}}}};
    const spec::Controller spec{{{"speed"}, {"ammo", spec::Type::integer, 6}}, {{"Base", machine}}};
    const auto asset = make_asset({.controller = &spec});
    KineoParameterInfo info{};
    ASSERT_TRUE(kineo_get_parameter_info(asset.get(), 1, &info));
    EXPECT_THAT(info, testing::FieldsAre(kineo_parameter_integer, 6));
    EXPECT_FALSE(kineo_get_parameter_info(asset.get(), 2, &info));
    EXPECT_EQ(kineo_get_state_count(asset.get(), 0), 2);
    EXPECT_STREQ(kineo_get_state_path(asset.get(), 0, 0), "Idle");
    EXPECT_STREQ(kineo_get_state_path(asset.get(), 0, 1), "Air/Fall");
    EXPECT_EQ(kineo_get_state_path(asset.get(), 0, 2), nullptr);
    EXPECT_EQ(kineo_get_state_path(asset.get(), 1, 0), nullptr);
    EXPECT_EQ(kineo_get_state_count(make_asset({&arm}).get(), 0), 0);
}

TEST_F(CApi, PlaysAClipAfterItsAssetIsFreedWithoutAllocating) {
    const auto animator = make_animator(make_asset({&arm}).get());
    const size_t allocations = test::get_allocation_count();
    ASSERT_TRUE(kineo_animator_play(animator.get(), 0, nullptr));
    std::string_view event_name;
    kineo_animator_advance(
        animator.get(), 1,
        [](void* user, const KineoEvent* event) { *static_cast<std::string_view*>(user) = event->name; }, &event_name);
    const KineoMatrix* matrices = kineo_animator_matrices(animator.get());
    EXPECT_EQ(test::get_allocation_count(), allocations);

    EXPECT_EQ(event_name, "click");
    EXPECT_TRUE(is_near(apply_matrix(matrices[1], {3, 0, 0}), {2, -1, 0}, 1e-3));
    EXPECT_NEAR(kineo_animator_morph_weights(animator.get())[0], 1, 1e-3);
    EXPECT_NEAR(kineo_animator_root_motion(animator.get()).translation[2], 4, 1e-5);
    EXPECT_EQ(kineo_animator_sprite(animator.get()), nullptr);
}

TEST_F(CApi, ReturnsMeshesForCpuAndGpuSkinning) {
    const auto asset = make_asset({&arm});
    KineoMesh mesh{};
    KineoMeshPart part{};
    std::array<KineoVertex, 3> vertices{};
    ASSERT_TRUE(kineo_asset_mesh(asset.get(), 0, &mesh));
    ASSERT_EQ(mesh.vertex_count, 3);
    ASSERT_TRUE(kineo_asset_mesh_part(asset.get(), 0, 0, &part));
    EXPECT_EQ(std::tuple(part.index_count, part.roughness, part.colour_map, part.normal_map),
              std::tuple(3, 0.25f, 0, -1));
    ASSERT_TRUE(kineo_asset_vertices(asset.get(), 0, vertices.data()));
    const KineoVertex& tip_vertex = vertices[mesh.indices[0]];
    EXPECT_THAT(tip_vertex.position, ElementsAre(3, 0, 0));
    EXPECT_EQ(tip_vertex.matrices[0], 1);
    EXPECT_THAT(tip_vertex.weights, ElementsAre(1, 0, 0, 0));

    const auto animator = make_animator(asset.get());
    const KineoPlay end_options{kineo_once, 1, 1, 0};
    ASSERT_TRUE(kineo_animator_play(animator.get(), 0, &end_options));
    std::array<Vec3, 3> positions{};
    ASSERT_TRUE(kineo_deform(asset.get(), 0, kineo_animator_matrices(animator.get()),
                             kineo_animator_morph_weights(animator.get()), &positions[0].x, nullptr));
    EXPECT_TRUE(is_near(positions[mesh.indices[0]], {2, -1, 1}, 1e-3));
}

TEST_F(CApi, RunsSavesAndRestoresAController) {
    const auto animator = make_animator(make_asset({.character = &arm, .controller = &controller}).get());
    std::vector<char> saved(kineo_animator_save(animator.get(), nullptr, 0));
    kineo_animator_save(animator.get(), saved.data(), saved.size());
    const auto get_state_name = [&] {
        KineoStatus status{};
        EXPECT_TRUE(kineo_animator_status(animator.get(), 0, &status));
        return std::string(status.state, status.state_size);
    };

    ASSERT_TRUE(kineo_animator_set(animator.get(), 0, 0.75));
    for (int step = 0; step < 5; ++step) kineo_animator_advance(animator.get(), 0.1, nullptr, nullptr);
    EXPECT_EQ(get_state_name(), "Bend");
    EXPECT_GE(kineo_animator_curve(animator.get(), 0), 1);

    EXPECT_FALSE(kineo_animator_restore(animator.get(), saved.data(), saved.size() - 1, &error));
    ASSERT_TRUE(kineo_animator_restore(animator.get(), saved.data(), saved.size(), &error));
    EXPECT_EQ(get_state_name(), "Rest");
    EXPECT_EQ(kineo_animator_get(animator.get(), 0), 0);

    EXPECT_FALSE(kineo_animator_fade_to_state(animator.get(), 0, "Bnd", 0, &error));
    EXPECT_THAT(error.message, HasSubstr("Bend"));
    ASSERT_TRUE(kineo_animator_fade_to_state(animator.get(), 0, "Bend", 0, &error));
    EXPECT_EQ(get_state_name(), "Bend");
}

TEST_F(CApi, ReturnsVisibilityAndSecondUvSet) {
    Character character = arm;
    character.instances[0].hiding_morph = 0;
    character.meshes[0].second_uvs = std::vector(character.meshes[0].vertex_count, Vec2(0.25, 0.75));
    character.materials[character.instances[0].materials[0]].occlusion_map = TextureBinding{.uv_set = 1};
    const auto asset = make_asset({&character});
    for (const float weight : {0.0f, 1.0f}) EXPECT_EQ(kineo_is_mesh_visible(asset.get(), 0, &weight), weight == 0);
    EXPECT_FALSE(kineo_is_mesh_visible(asset.get(), 9, nullptr));

    KineoUvSets sets{};
    ASSERT_TRUE(kineo_get_part_uv_sets(asset.get(), 0, 0, &sets));
    EXPECT_THAT(sets, testing::FieldsAre(0, 0, 1, 0));
    EXPECT_FALSE(kineo_get_part_uv_sets(asset.get(), 0, 9, &sets));
    const float* uvs = kineo_get_second_uvs(asset.get(), 0);
    ASSERT_NE(uvs, nullptr);
    EXPECT_EQ(Vec2(uvs[0], uvs[1]), Vec2(0.25, 0.75));
}

TEST_F(CApi, SolvesTwoBoneIkAndLookAt) {
    const Character limb = test::cook_or_throw(test::make_arm_model({.bend = 0.5}));
    const auto animator = make_animator(make_asset({&limb}).get());
    const std::array<float, 3> target{2, 2, 0};
    EXPECT_FALSE(kineo_animator_reach(animator.get(), std::array{1U, 0U, 2U}.data(), target.data(), nullptr, 1));
    ASSERT_TRUE(kineo_animator_reach(animator.get(), std::array{0U, 1U, 2U}.data(), target.data(), nullptr, 1));
    KineoMatrix joint{};
    ASSERT_TRUE(kineo_animator_joint(animator.get(), 2, &joint));
    EXPECT_TRUE(is_near(apply_matrix(joint, Vec3(0)), {2, 2, 0}, 1e-4));

    ASSERT_TRUE(kineo_animator_look_at(animator.get(), 0, std::array{3.0f, 0.0f, 4.0f}.data(), 1));
    ASSERT_TRUE(kineo_animator_joint(animator.get(), 0, &joint));
    EXPECT_TRUE(is_near(apply_matrix(joint, {0, 0, 1}), {0.6, 0, 0.8}, 1e-4));
}

TEST_F(CApi, LookAtUsesRigForwardAxis) {
    // With its left eye at -X, it faces -Z.
    source::Model model;
    model.add_joint("head");
    model.add_joint("eye.L", 0, {.translation = {-0.03, 0, 0}});
    model.add_joint("eye.R", 0, {.translation = {0.03, 0, 0}});
    const Character head = test::cook_or_throw(model);
    const auto animator = make_animator(make_asset({&head}).get());
    ASSERT_TRUE(kineo_animator_look_at(animator.get(), 0, std::array{3.0f, 0.0f, -4.0f}.data(), 1));
    KineoMatrix joint{};
    ASSERT_TRUE(kineo_animator_joint(animator.get(), 0, &joint));
    EXPECT_TRUE(is_near(apply_matrix(joint, {0, 0, -1}), {0.6, 0, -0.8}, 1e-4));
}

TEST_F(CApi, RejectsMissingItems) {
    const auto asset = make_asset({.flipbook = &blinker});
    const auto animator = make_animator(asset.get());
    KineoMatrix joint{};
    KineoStatus status{};
    KineoMesh mesh{};
    EXPECT_FALSE(kineo_animator_play(animator.get(), 1, nullptr));
    EXPECT_FALSE(kineo_animator_set(animator.get(), 0, 1));
    EXPECT_FALSE(kineo_animator_seek(animator.get(), 1, 0));
    EXPECT_FALSE(kineo_animator_status(animator.get(), 1, &status));
    EXPECT_FALSE(kineo_animator_fade_to_state(animator.get(), 0, "Rest", 0, nullptr));
    EXPECT_FALSE(kineo_animator_joint(animator.get(), 0, &joint));
    EXPECT_EQ(kineo_animator_matrices(animator.get()), nullptr);
    EXPECT_EQ(kineo_animator_morph_weights(animator.get()), nullptr);
    EXPECT_FALSE(kineo_asset_mesh(asset.get(), 0, &mesh));
    EXPECT_EQ(kineo_effect_new(asset.get(), &error), nullptr);
    EXPECT_EQ(kineo_batch_new(make_asset({&arm}).get(), &error), nullptr);
    EXPECT_EQ(kineo_animator_new(make_asset({.effect = &effect}).get(), &error), nullptr);
    EXPECT_THAT(error.message, HasSubstr("no character"));
}

TEST_F(CApi, AdvancesAMixedCrowdOnTheHostsThreads) {
    const auto crowd = make_unique_handle(kineo_crowd_new(3), kineo_crowd_free);
    std::vector<KineoMember> members(300);
    {
        const std::array assets{make_asset({&arm}), make_asset({.flipbook = &blinker})};
        for (size_t index = 0; index < members.size(); ++index) {
            ASSERT_TRUE(kineo_crowd_add(crowd.get(), assets[index % 2].get(), &members[index], &error));
            ASSERT_TRUE(kineo_crowd_play(crowd.get(), members[index], 0, nullptr));
        }
    }
    kineo_crowd_remove(crowd.get(), members[0]);

    size_t events = 0;
    const KineoCrowdUpdate update{[](void*, size_t count, KineoTask* task, void* task_context) {
                                      std::vector<std::jthread> threads(count);
                                      for (size_t index = 0; index < count; ++index)
                                          threads[index] = std::jthread(task, task_context, index);
                                  },
                                  [](void* user, KineoMember, const KineoEvent*) { ++*static_cast<size_t*>(user); },
                                  &events};
    kineo_crowd_advance(crowd.get(), 1.0 / 3, &update);

    EXPECT_EQ(events, 299);
    EXPECT_TRUE(
        is_near(apply_matrix(kineo_crowd_matrices(crowd.get(), members[298])[1], {3, 0, 0}), {2.866, -0.5, 0}, 1e-3));
    EXPECT_NEAR(kineo_crowd_root_motion(crowd.get(), members[298]).translation[2], 4.0 / 3, 1e-5);
    EXPECT_EQ(kineo_crowd_sprite(crowd.get(), members[299])->index, 1);
    EXPECT_EQ(kineo_crowd_matrices(crowd.get(), members[299]), nullptr);
    EXPECT_EQ(kineo_crowd_matrices(crowd.get(), members[0]), nullptr);
    EXPECT_FALSE(kineo_crowd_play(crowd.get(), members[0], 0, nullptr));
    size_t count = 0;
    EXPECT_EQ(kineo_crowd_group_matrices(crowd.get(), members[2].group, &count) + 2,
              kineo_crowd_matrices(crowd.get(), members[2]));
    EXPECT_EQ(count, 150 * 2);
}

TEST_F(CApi, WritesABatchInDrawOrder) {
    const auto asset = make_asset({.flipbook = &blinker});
    const auto batch = make_unique_handle(kineo_batch_new(asset.get(), nullptr), kineo_batch_free);
    const KineoSpritePlacement placement{{1, 2, 3}, 0.5f, {4, 5}, {6, 7, 8, 9}};
    KineoSprite front{};
    KineoSprite back{};
    ASSERT_TRUE(kineo_batch_add(batch.get(), 0, &placement, 2, &front));
    ASSERT_TRUE(kineo_batch_add(batch.get(), 0, &placement, 1, &back));
    ASSERT_TRUE(kineo_batch_play(batch.get(), back, 0, 0.25, 0));
    kineo_batch_advance(batch.get(), 0.2, nullptr, nullptr);

    std::array<KineoSpriteInstance, 2> instances{};
    EXPECT_EQ(kineo_batch_write(batch.get(), nullptr, 0), 2);
    ASSERT_EQ(kineo_batch_write(batch.get(), instances.data(), 2), 2);
    EXPECT_EQ(std::pair(instances[0].frame, instances[1].frame), std::pair(0U, 1U));
    EXPECT_THAT(instances[1].placement.tint, ElementsAre(6, 7, 8, 9));
    EXPECT_EQ(kineo_asset_sprite_at(asset.get(), 0, 0.2)->index, 1);
    EXPECT_THAT(kineo_asset_sprite_frames(asset.get())[1].uvs[0], ElementsAre(0.5f, 1));
}

TEST_F(CApi, RunsAnEffect) {
    const EffectGraph lift{.parameters = {{"lift", {0, 1, 0}}},
                           .nodes = {{"moved", "add", {{"", "position"}, {"", "lift"}}}},
                           .position = "moved"};
    const auto state =
        make_unique_handle(kineo_effect_new(make_asset({.effect = &lift}).get(), nullptr), kineo_effect_free);
    EXPECT_THAT(kineo_effect_shader(state.get(), kineo_glsl), HasSubstr("#version"));
    const std::array<float, 3> values{0, 5, 0};
    EXPECT_FALSE(kineo_effect_set(state.get(), 0, values.data(), 2));
    ASSERT_TRUE(kineo_effect_set(state.get(), 0, values.data(), 3));
    kineo_effect_advance(state.get(), 0.1);

    size_t count = 0;
    const float* uniforms = kineo_effect_uniforms(state.get(), &count);
    EXPECT_THAT(std::vector(uniforms, uniforms + count), testing::Contains(5));
    std::array<float, 3> position{1, 2, 3};
    std::array<float, 3> normal{0, 1, 0};
    kineo_effect_move(state.get(), std::array{0.0f, 0.0f}.data(), position.data(), normal.data());
    EXPECT_THAT(position, ElementsAre(1, 7, 3));
}

}  // namespace
}  // namespace kineo
