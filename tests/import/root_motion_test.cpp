#include <gmock/gmock.h>

#include <numbers>

#include "import/rigs.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/load/import.h"
#include "support/near.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

constexpr double right_angle = std::numbers::pi / 2;

glm::dquat rotate_about_x(double angle) {
    return glm::angleAxis(angle, glm::dvec3(1, 0, 0));
}

/// Two seconds in which the mannequin's hips move between two offsets from rest, and pitch forwards by `pitch`.
source::Clip make_hips_clip(glm::dvec3 start_offset, glm::dvec3 end_offset, double pitch = 0) {
    const glm::dvec3 rest = get_mannequin().nodes[0].rest.translation;
    source::NodeTrack hips{.node = 0};
    hips.translation = {.times = {0, 2}, .values = {rest + start_offset, rest + end_offset}};
    hips.rotation = {.times = {0, 2}, .values = {rotate_about_x(0), rotate_about_x(pitch)}};
    return {.name = "move", .duration = 2, .node_tracks = {hips}};
}

void add_rotation_track(const std::string& joint, double start_angle, double end_angle, source::Clip& clip) {
    source::NodeTrack& track = clip.node_tracks.emplace_back(static_cast<uint32_t>(find_joint(joint)));
    track.rotation = {.times = {0, clip.duration}, .values = {rotate_about_x(start_angle), rotate_about_x(end_angle)}};
}

source::Clip extract_root_motion(const source::Clip& clip, RootMotionMode mode = RootMotionMode::automatic) {
    return unwrap(with_travel(get_mannequin(), clip, mode));
}

glm::dvec3 get_total_translation(const source::Clip& clip) {
    return clip.root_path.empty() ? glm::dvec3(0) : RootMotionTrack(clip.root_path).sample_delta(0, 1).translation;
}

void expect_same_world_positions(const source::Clip& actual, const source::Clip& expected) {
    for (const double time : make_sample_times(expected.duration, 12)) {
        for (const std::string joint : {"Hips", "Head", "LeftFoot"}) {
            EXPECT_TRUE(is_near(compute_joint_position(get_mannequin(), actual, time, joint),
                                compute_joint_position(get_mannequin(), expected, time, joint), 5e-4));
        }
    }
}

TEST(RootMotion, FallAndReversedFallAreNotExtracted) {
    source::Clip fall = make_hips_clip({0, 0, 0}, {0, -0.8, 1.5}, right_angle);
    EXPECT_TRUE(extract_root_motion(fall).root_path.empty());
    std::ranges::reverse(fall.node_tracks[0].translation.values);
    std::ranges::reverse(fall.node_tracks[0].rotation.values);
    EXPECT_TRUE(extract_root_motion(fall).root_path.empty());
    EXPECT_TRUE(extract_root_motion(make_hips_clip({0, 0, 0}, {0, -9, 1}, right_angle)).root_path.empty());
    EXPECT_TRUE(extract_root_motion(make_hips_clip({0, 3, 0}, {0, 0, 0})).root_path.empty());
}

TEST(RootMotion, UprightCollapseIsNotExtracted) {
    source::Model quadruped;
    const uint32_t body = quadruped.add_joint("body", {}, {.translation = {0, 3, 0}});
    quadruped.add_joint("head", body, {.translation = {0, 1, 4}});
    const uint32_t leg = quadruped.add_joint("leg", body);
    quadruped.add_joint("claw", leg, {.translation = {0, -3, 0}});
    source::Clip clip{.duration = 1, .node_tracks = {{.node = body}, {.node = leg}}};
    clip.node_tracks[0].translation = {.times = {0, 1}, .values = {{0, 3, 0}, {0, 0, 9}}};
    clip.node_tracks[1].rotation = {.times = {0, 1}, .values = {rotate_about_x(0), rotate_about_x(right_angle)}};
    EXPECT_TRUE(unwrap(with_travel(quadruped, clip, RootMotionMode::automatic)).root_path.empty());
    EXPECT_TRUE(is_near(get_total_translation(unwrap(with_travel(quadruped, clip, RootMotionMode::root_motion))),
                        {0, 0, 9}, 1e-5));
}

TEST(RootMotion, SittingDownIsNotExtracted) {
    const double thigh_length = -get_mannequin().nodes[find_joint("LeftLeg")].rest.translation.y;
    source::Clip sit = make_hips_clip({0, 0, 0}, {0, -thigh_length, -thigh_length});
    for (const std::string side : {"Left", "Right"}) {
        add_rotation_track(side + "UpLeg", 0, -right_angle, sit);
        add_rotation_track(side + "Leg", 0, right_angle, sit);
    }
    EXPECT_TRUE(extract_root_motion(sit).root_path.empty());
}

TEST(RootMotion, ClimbHeightIsExtractedForAnyStartHeight) {
    for (const RootMotionMode mode : {RootMotionMode::automatic, RootMotionMode::root_motion}) {
        for (const double start_height : {0.0, 0.5, -2.0}) {
            const source::Clip climb = make_hips_clip({0, start_height, 0}, {0, start_height + 2, 0.6});
            const source::Clip extracted = extract_root_motion(climb, mode);
            EXPECT_TRUE(is_near(get_total_translation(extracted), {0, 2, 0.6}, 1e-5)) << start_height;
            expect_same_world_positions(extracted, climb);
        }
    }
}

TEST(RootMotion, CrouchedClimbEndsAtGroundHeight) {
    source::Clip climb = make_hips_clip({0, 0, 0}, {0, 2, 0.6});
    for (const std::string side : {"Left", "Right"}) {
        add_rotation_track(side + "UpLeg", -right_angle, 0, climb);
        add_rotation_track(side + "Leg", right_angle, 0, climb);
    }
    const source::Clip extracted = extract_root_motion(climb);
    EXPECT_TRUE(is_near(get_total_translation(extracted), {0, 2, 0.6}, 1e-5));
    EXPECT_TRUE(is_near(evaluate_pose(get_mannequin(), extracted, 2).local[0].translation,
                        get_mannequin().nodes[0].rest.translation, 1e-4));
    expect_same_world_positions(extracted, climb);
}

TEST(RootMotion, InPlaceGaitDerivesSpeedFromFootContacts) {
    for (const auto& [name, speed] : {std::pair("walk", mannequin::walk_speed), {"run", mannequin::run_speed}}) {
        const source::Clip in_place = find_clip_by_name(get_mannequin(), name);
        EXPECT_TRUE(extract_root_motion(in_place).root_path.empty());
        const source::Clip derived = extract_root_motion(in_place, RootMotionMode::root_motion);
        EXPECT_TRUE(is_near(get_total_translation(derived) / derived.duration, {0, 0, speed}, 0.02 * speed)) << name;
        EXPECT_TRUE(is_near(RootMotionTrack(derived.root_path).sample(0.3).translation,
                            0.3 * get_total_translation(derived), 1e-5));
        EXPECT_EQ(evaluate_pose(get_mannequin(), derived, 0.2).local[0].translation,
                  evaluate_pose(get_mannequin(), in_place, 0.2).local[0].translation);
    }
    for (const char* name : {"idle", "wave", "dance"}) {
        EXPECT_TRUE(is_near(get_total_translation(extract_root_motion(find_clip_by_name(get_mannequin(), name),
                                                                      RootMotionMode::root_motion)),
                            {0, 0, 0}, 1e-4));
    }
}

TEST(RootMotion, YawOscillationDerivesNoPath) {
    source::Clip spin = find_clip_by_name(get_mannequin(), "walk");
    auto& rotation = std::ranges::find(spin.node_tracks, 0U, &source::NodeTrack::node)->rotation;
    for (size_t key = 0; key < rotation.times.size(); ++key) {
        const double yaw = right_angle * std::sin(std::numbers::pi * rotation.times[key] / spin.duration);
        rotation.values[key] = glm::angleAxis(yaw, up_axis) * rotation.values[key];
    }
    EXPECT_TRUE(
        is_near(get_total_translation(extract_root_motion(spin, RootMotionMode::root_motion)), {0, 0, 0}, 1e-4));
}

TEST(RootMotion, DetectsFeetInNonHumanoidRig) {
    // A body with one foot that pushes back by 1 m in 0.5 s, and swings forwards through the air.
    source::Model one_legged_rig;
    const uint32_t body = one_legged_rig.add_joint("body", {}, {.translation = {0, 1, 0}});
    source::NodeTrack foot{one_legged_rig.add_joint("pad", body, {.translation = {0, -1, 0}})};
    foot.translation = {.times = {0, 0.5, 0.75, 1},
                        .values = {{0.5, -1, 0}, {-0.5, -1, 0}, {0, -0.5, 0}, {0.5, -1, 0}}};
    const source::Clip clip{.duration = 1, .node_tracks = {foot}};
    EXPECT_TRUE(is_near(get_total_translation(unwrap(with_travel(one_legged_rig, clip, RootMotionMode::root_motion))),
                        {2, 0, 0}, 1e-5));
}

TEST(RootMotion, RigidVerticalMotionIsNotExtracted) {
    source::Model platform_model;
    source::NodeTrack platform{platform_model.add_joint("platform")};
    platform.translation = {.times = {0, 1}, .values = {{0, 0, 0}, {0, 4, 0}}};
    const source::Clip clip{.duration = 1, .node_tracks = {platform}};
    EXPECT_TRUE(unwrap(with_travel(platform_model, clip, RootMotionMode::automatic)).root_path.empty());
}

TEST(RootMotion, MostlyStaticSceneIsNotExtracted) {
    source::Model scene = get_mannequin();
    scene.nodes.push_back({.name = "street", .kind = source::NodeKind::object});
    const auto static_node = static_cast<uint32_t>(scene.nodes.size() - 1);
    scene.instances.insert(scene.instances.end(), 2, {.bindings = {{static_node}}});
    EXPECT_TRUE(unwrap(with_travel(scene, make_root_motion_walk(), RootMotionMode::automatic)).root_path.empty());
}

/// Loads clips from a file that states no wrap.
class WrapInference : public testing::Test {
protected:
    std::filesystem::path write_model(std::vector<source::Clip> clips) const {
        source::Model model = get_mannequin();
        model.clips = std::move(clips);
        std::vector<std::byte> bytes = unwrap(formats::write_glb(model));
        const auto key = std::as_bytes(std::span(std::string_view("\"wrap\"")));
        for (auto match = std::ranges::search(bytes, key); !match.empty(); match = std::ranges::search(bytes, key)) {
            match[1] = std::byte{'_'};
        }
        return directory.write("model.glb", bytes);
    }

    Wrap load_wrap(const source::Clip& clip) const {
        return unwrap(load_model(write_model({clip}), {.textures = false})).clips.at(0).wrap;
    }

    TemporaryDirectory directory;
};

TEST_F(WrapInference, LoopsIfEndPosesMatchWithoutRootMotion) {
    for (const source::Clip& clip : get_mannequin().clips) EXPECT_EQ(load_wrap(clip), Wrap::loop) << clip.name;
    EXPECT_EQ(load_wrap(make_root_motion_walk()), Wrap::loop);
    EXPECT_EQ(load_wrap(make_root_motion_walk(1.2)), Wrap::loop);
    EXPECT_EQ(load_wrap(make_hips_clip({0, 0, 0}, {0, -0.8, 1.5}, right_angle)), Wrap::once);
}

TEST_F(WrapInference, ToleratesOneMissingFrameButNotHalfCycle) {
    const auto drop_last_keys = [](size_t key_count) {
        source::Clip clip = find_clip_by_name(get_mannequin(), "run");
        const auto remove_keys = [&](auto& curve) {
            if (curve.times.size() <= key_count) return;
            curve.times.resize(curve.times.size() - key_count);
            curve.values.resize(curve.times.size());
        };
        for (source::NodeTrack& track : clip.node_tracks) {
            remove_keys(track.translation);
            remove_keys(track.rotation);
        }
        clip.morph_tracks.clear();
        clip.events.clear();
        clip.duration -= static_cast<double>(key_count) / 30;
        return clip;
    };
    EXPECT_EQ(load_wrap(drop_last_keys(1)), Wrap::loop);
    EXPECT_EQ(load_wrap(drop_last_keys(9)), Wrap::once);
}

TEST_F(WrapInference, SmallTransitionPlaysOnce) {
    source::Clip finger{.name = "point", .duration = 1};
    add_rotation_track("LeftHandIndex3", 0, 0.2, finger);
    EXPECT_EQ(load_wrap(finger), Wrap::once);
    source::Clip morph_clip{
        .name = "smile", .duration = 1, .morph_tracks = {{.weight = {.times = {0, 1}, .values = {0, 1}}}}};
    EXPECT_EQ(load_wrap(morph_clip), Wrap::once);
    morph_clip.morph_tracks[0].weight = {.times = {0, 0.5, 1}, .values = {0, 1, 0}};
    EXPECT_EQ(load_wrap(morph_clip), Wrap::loop);
}

TEST_F(WrapInference, OptionsOverrideInferenceAndNamesOverrideAll) {
    const auto file = write_model({make_hips_clip({0, 0, 0}, {0, -0.8, 1.5}, right_angle), make_root_motion_walk()});
    const auto import_wraps = [&](const ImportOptions& options) {
        const source::Model model = unwrap(import_model({file}, options));
        return std::pair(model.clips.at(0).wrap, model.clips.at(1).wrap);
    };
    EXPECT_EQ(import_wraps({}), std::pair(Wrap::once, Wrap::loop));
    EXPECT_EQ(import_wraps({.once = {.selects_all = true}, .loop = {.names = {"move"}}}),
              std::pair(Wrap::loop, Wrap::once));
    EXPECT_FALSE(import_model({file}, {.once = {.selects_all = true}, .loop = {.selects_all = true}}));
}

TEST_F(WrapInference, LoadingAndImportingGiveTheSameRootMotion) {
    const auto file = write_model({make_root_motion_walk()});
    const Character loaded = unwrap(load_character(file, {.textures = false}));
    const RootMotionTrack& path = loaded.clips.at(0).get_timing().root;
    ASSERT_FALSE(path.empty());
    EXPECT_THAT(unwrap(import_model({file})).clips.at(0).root_path,
                testing::ElementsAreArray(path.get_samples().begin(), path.get_samples().end()));
    EXPECT_TRUE(unwrap(load_character(file, {.textures = false, .root_motion_mode = RootMotionMode::keep}))
                    .clips[0]
                    .get_timing()
                    .root.empty());
}

}  // namespace
}  // namespace kineo::test
