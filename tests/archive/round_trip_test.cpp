#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "archive/samples.h"
#include "kineo/core/limits.h"
#include "support/models.h"
#include "support/near.h"
#include "support/quads.h"
#include "support/targets.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

Character make_random_character() {
    Rng rng(7);
    source::Model model = make_random_rig({.joint_count = 37, .root_count = 2}, rng);
    add_random_mesh(model, 50, 5, 18, rng);
    add_random_mesh(model, 17, 2, 0, rng);
    for (int clip = 0; clip < 3; ++clip) model.clips.push_back(make_random_clip(model, rng));
    return cook_or_throw(model);
}

AlignedBytes serialize_character(const Character& character) {
    return write_archive({.character = &character}).value();
}

void expect_same_bits(const Character& expected, const Character& actual) {
    ASSERT_EQ(actual.clips.size(), expected.clips.size());
    Pose expected_pose(expected.skeleton);
    Pose actual_pose(actual.skeleton);
    for (size_t clip = 0; clip < expected.clips.size(); ++clip) {
        for (const double seconds : make_sample_times(expected.clips[clip].get_duration(), 14)) {
            sample(expected.clips[clip], seconds, expected_pose);
            sample(actual.clips[clip], seconds, actual_pose);
            ASSERT_TRUE(
                std::ranges::equal(std::as_bytes(actual_pose.get_blocks()), std::as_bytes(expected_pose.get_blocks())));
        }
        ASSERT_TRUE(compute_deformed_positions(actual, actual_pose) ==
                    compute_deformed_positions(expected, expected_pose));
    }
}

bool is_pointer_in_range(const void* pointer, std::span<const std::byte> bytes) {
    return std::less_equal<const void*>()(bytes.data(), pointer) && std::less<const void*>()(pointer, &bytes.back());
}

AlignedBytes read_frozen_file(const std::string& name) {
    const std::vector<std::byte> bytes = read_file(std::filesystem::path(KINEO_FROZEN_FILES) / name).value();
    return {bytes.begin(), bytes.end()};
}

TEST(Archive, RoundTripPreservesPosesExactly) {
    const Character character = make_random_character();
    expect_same_bits(character, open_character(serialize_character(character)).value());
}

TEST(Archive, OutputIsDeterministic) {
    const AlignedBytes first = serialize_character(make_random_character());
    EXPECT_TRUE(serialize_character(make_random_character()) == first);
    EXPECT_TRUE(serialize_character(open_character(first).value()) == first);
}

TEST(Archive, CopiesOnlyMisalignedBuffers) {
    const Character character = make_sample_character();
    const AlignedBytes file = serialize_character(character);
    for (size_t offset = 0; offset < archive_alignment; ++offset) {
        AlignedBytes buffer(offset);
        buffer.insert(buffer.end(), file.begin(), file.end());
        const Character opened = open_character(std::span(buffer).subspan(offset)).value();
        expect_same_bits(character, opened);
        EXPECT_EQ(is_pointer_in_range(opened.meshes[0].blocks.bind.data(), buffer), offset == 0);
        EXPECT_TRUE(is_pointer_in_range(opened.textures[0].pixels().value().data(), buffer));
    }
}

TEST(Archive, ClipKeepsBufferOwnerAlive) {
    auto file = std::make_shared<AlignedBytes>(serialize_character(make_sample_character()));
    const std::weak_ptr<AlignedBytes> observer = file;
    std::optional<Clip> clip = open_character({*file, file}).value().clips[0];
    file.reset();
    EXPECT_FALSE(observer.expired());
    clip.reset();
    EXPECT_TRUE(observer.expired());
}

TEST(Archive, TextureChecksumIsVerifiedOnFirstRead) {
    AlignedBytes file = serialize_character(make_sample_character());
    file[file.size() - archive_alignment] ^= std::byte{1};
    EXPECT_THAT(open_character(file).value().textures[0].image().error().message, HasSubstr("\"skin\" is damaged"));
    EXPECT_FALSE(load_character(file));
    EXPECT_TRUE(load_character(file, {.textures = false}));
}

TEST(Archive, WriteRejectsInvalidContents) {
    EXPECT_EQ(write_archive({}).error().code, ErrorCode::invalid_argument);
    Character character = make_sample_character();
    spec::Controller controller = make_sample_controller();
    controller.layers[0].machine.states[0].motion.clip = "swim";
    EXPECT_THAT(write_archive({.character = &character, .controller = &controller}).error().message, HasSubstr("swim"));
    character.meshes[0].indices = std::vector<uint32_t>{0, 1, 3};
    EXPECT_THAT(write_archive({.character = &character}).error().message,
                HasSubstr("indices contains the index 3; expected less than 3"));
}

TEST(Archive, FieldErrorsNameThePath) {
    Character character = make_sample_character();
    character.materials[0].alpha_mode = std::bit_cast<AlphaMode>(uint8_t{7});
    EXPECT_EQ(write_archive({.character = &character}).error().message,
              "character.materials[0].alpha_mode is 7; expected 0 to 2");
    character = make_sample_character();
    character.materials[0].roughness = NAN;
    EXPECT_EQ(write_archive({.character = &character}).error().message,
              "character.materials[0].roughness contains NaN or infinity; expected finite numbers");
}

TEST(Archive, RewritesFrozenFileToTheSameBytes) {
    // The writer stores every field, so the file must have every field: version2/character.kineo omits optional ones.
    const AlignedBytes file = read_frozen_file("version2/character_all_fields.kineo");
    EXPECT_TRUE(serialize_character(open_character(file).value()) == file);
}

KINEO_SUITE_ON_EVERY_TARGET(ArchiveChecksum);

TEST_P(ArchiveChecksum, MatchesFrozenFileAndDetectsCorruption) {
    AlignedBytes file = read_frozen_file("version2/character.kineo");
    EXPECT_TRUE(open_character(file));
    file[file.size() / 2] ^= std::byte{1};
    EXPECT_THAT(open_character(file).error().message, HasSubstr("the checksum does not match"));
}

TEST(Archive, EmptyMeshRequiresOneMatrix) {
    Character character = make_random_character();
    character.meshes[0] = {.blocks = {.starts = std::vector<SkinBlocks::Start>(1)}};
    character.instances[0] = {};
    const Result<AlignedBytes> file = write_archive({.character = &character});
    ASSERT_FALSE(file);
    EXPECT_THAT(file.error().message, HasSubstr("matrices has 0 elements; expected at least 1"));
}

TEST(Archive, MorphLimitCountsEachInstance) {
    constexpr size_t morph_count = 2048;
    Rng rng(7);
    source::Model model = make_random_rig({.joint_count = 2}, rng);
    add_random_mesh(model, 3, 1, morph_count, rng);
    Character character = cook_or_throw(model);
    character.instances.resize(limits::max_morph_reference_count / morph_count, MeshInstance(character.instances[0]));
    EXPECT_TRUE(write_archive({.character = &character}));
    character.instances.push_back(character.instances[0]);
    const Error error = write_archive({.character = &character}).error();
    EXPECT_THAT(error.message, HasSubstr("total morph reference count is 4196352; expected at most 4194304"));
    EXPECT_EQ(error.code, ErrorCode::limit_exceeded);
}

TEST(Archive, AllLoadersReadArchives) {
    const Character character = make_sample_character();
    const Flipbook flipbook = make_sample_flipbook();
    const spec::Controller controller = make_sample_controller();
    const EffectGraph effect = make_sample_effect();
    const TemporaryDirectory directory;
    const auto combined_path =
        directory.write("all.kineo", write_archive({&character, &flipbook, &controller, &effect}).value());
    EXPECT_EQ(detect_asset_kind(combined_path).value(), AssetKind::model);
    expect_same_bits(character, load_character(combined_path).value());
    EXPECT_EQ(load_flipbook(combined_path).value().pages, flipbook.pages);
    EXPECT_EQ(load_sprites(combined_path).value().get_frame_image(1), flipbook.get_frame_image(1));
    EXPECT_EQ(load_controller(combined_path).value().spec.layers.at(0).name, "Base");
    EXPECT_EQ(load_effect(combined_path).value().defaults().size(), 3);

    const auto flipbook_path = directory.write("one.kineo", write_archive({.flipbook = &flipbook}).value());
    EXPECT_EQ(detect_asset_kind(flipbook_path).value(), AssetKind::sprites);
    EXPECT_EQ(load_character(flipbook_path).error().message,
              flipbook_path.string() + ": the file contains no character");
    EXPECT_EQ(load_character(flipbook_path).error().code, ErrorCode::not_found);
}

/// The quads of `make_visibility_model`, whose body has colour on UV set 0 and occlusion on set 1.
Character make_version2_character() {
    source::Model model = make_visibility_model();
    model.meshes[0].uvs.assign(4, Vec2(0.25f));
    model.meshes[0].extra_uv_sets = {std::vector(4, Vec2(0.75f))};
    model.textures.push_back({.image = Image(1, 1)});
    model.materials[0].colour_map = TextureBinding{};
    model.materials[0].occlusion_map = TextureBinding{.uv_set = 1};
    return cook_or_throw(model);
}

TEST(Version2, ReadsUvSetsAndVisibility) {
    for (const AlignedBytes& file :
         {read_frozen_file("version2/character.kineo"), serialize_character(make_version2_character())}) {
        const Character character = open_character(file).value();
        EXPECT_EQ(character.meshes.at(0).get_uvs(character.materials.at(0).colour_map.value().uv_set)[3], Vec2(0.25f));
        EXPECT_EQ(character.meshes[0].get_uvs(character.materials[0].occlusion_map.value().uv_set)[3], Vec2(0.75f));
        EXPECT_TRUE(character.instances.at(1).hidden);
        Pose pose(character.skeleton);
        for (const double seconds : {0.5, 1.5}) {
            sample(character.clips.at(0), seconds, pose);
            EXPECT_TRUE(is_visible(character.instances[0], pose.morph_weights()));
            EXPECT_EQ(is_visible(character.instances.at(2), pose.morph_weights()), seconds < 1);
        }
    }
}

TEST(Version2, RejectsOutOfRangeFields) {
    const Character valid = make_version2_character();
    const auto get_error = [](const Character& character) {
        const Result<AlignedBytes> file = write_archive({.character = &character});
        return file ? std::string() : file.error().message;
    };
    Character character = valid;
    character.instances[2].hiding_morph = 2;
    EXPECT_THAT(get_error(character), HasSubstr("hiding_morph is 2; expected less than 2"));
    character = valid;
    character.meshes[0].second_uvs = std::vector<Vec2>(3);
    EXPECT_THAT(get_error(character), HasSubstr("second_uvs has 3 elements; expected 4"));
    character = valid;
    character.materials[0].colour_map = TextureBinding{.uv_set = 2};
    EXPECT_THAT(get_error(character), HasSubstr("uv_set is 2; expected less than 2"));
}

TEST(Version1, Character) {
    const Character arm = open_character(read_frozen_file("version1/character.kineo")).value();
    const Mesh& mesh = arm.meshes.at(0);
    const auto corner = std::ranges::find(mesh.source_vertices, 0U) - mesh.source_vertices.begin();
    const auto get_corner_position = [&](std::string_view clip, double seconds) {
        Pose pose(arm.skeleton);
        sample(arm.clip(clip).value(), seconds, pose);
        return compute_deformed_positions(arm, pose).at(corner);
    };
    EXPECT_TRUE(is_near(get_corner_position("bend", 0.5), {2 + std::sqrt(0.5), -std::sqrt(0.5), 0.5}, 1e-4));
    EXPECT_TRUE(is_near(get_corner_position("bend", 1), {2, -1, 1}, 1e-4));
    EXPECT_TRUE(is_near(get_corner_position("jump", 0.29), {6, 0, 0}, 1e-4));
    EXPECT_TRUE(is_near(get_corner_position("jump", 0.31), {6, 5, 0}, 1e-4));

    const ClipTiming& timing = arm.clips[0].get_timing();
    EXPECT_EQ(timing.wrap, Wrap::once);
    EXPECT_THAT(std::span(timing.events), testing::ElementsAre(Event{"click", 0.25}));
    EXPECT_TRUE(is_near(timing.root.sample(0.25).translation, {0, 0, 1}));
    EXPECT_EQ(arm.materials.at(0).roughness, 0.25f);
    EXPECT_EQ(arm.textures.at(0).image().value(), Image(2, 1, {10, 20, 30, 255}));
}

TEST(Version1, Flipbook) {
    const Flipbook flipbook = open_flipbook(read_frozen_file("version1/flipbook.kineo")).value();
    const SpriteClip clip = flipbook.clip("bend").value();
    EXPECT_EQ(flipbook.get_frame_image(clip.sample(0.45).index), Image(2, 2, {255, 0, 0, 255}));
    EXPECT_EQ(flipbook.get_frame_image(clip.sample(0.55).index), Image(2, 2, {0, 0, 255, 255}));
    EXPECT_EQ(clip.sample(0.55).uvs[0], Vec2(0.5, 1));
    EXPECT_EQ(clip.sample(0.55).quad, Vec4(-1, -1, 1, 1));
    EXPECT_EQ(flipbook.slices.at(0).keys.at(0).pivot, glm::ivec2(1, 1));
    EXPECT_FALSE(flipbook.slices[0].keys[0].centre);
}

TEST(Version1, Controller) {
    Animator animator(open_controller(read_frozen_file("version1/controller.kineo"))
                          .and_then([](const spec::Controller& spec) { return Controller::create(spec); })
                          .value());
    const auto get_state_at_speed = [&](double speed) {
        EXPECT_TRUE(animator.set("speed", speed));
        for (int step = 0; step < 3; ++step) animator.advance(0.125);
        return animator.status().state;
    };
    EXPECT_EQ(get_state_at_speed(0.5), "Rest");
    EXPECT_EQ(get_state_at_speed(0.6), "Bend");
}

TEST(Version1, Effect) {
    EffectState state(open_effect(read_frozen_file("version1/effect.kineo")).value());
    state.update({});
    EXPECT_TRUE(is_near(Vec3(state.colour({})), {0.5, 0.25, 0.125}));
}

}  // namespace
}  // namespace kineo::test
