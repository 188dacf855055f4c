#include "kineo/load/import.h"

#include <gmock/gmock.h>

#include <numbers>
#include <utility>

#include "import/rigs.h"
#include "kineo/formats/glb_writer.h"
#include "support/corpus.h"
#include "support/near.h"
#include "support/pose_comparison.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using source::Model;
using testing::ElementsAre;
using testing::HasSubstr;

Model replace_clips(Model model, std::vector<source::Clip> clips) {
    model.clips = std::move(clips);
    return model;
}

Model merge_model_clips(Model character, const Model& source_model, const JointMap& joint_map = {}) {
    return unwrap(merge_clips(character, source_model, joint_map).transform([&] { return character; }));
}

std::string add_name_prefix(const std::string& name) {
    return "Character1_" + name;
}

/// Renames the parts, and puts the side last, after `separator`.
std::function<std::string(std::string)> make_renamer(std::map<std::string, std::string> part_names,
                                                     const std::string& separator) {
    return [parts = std::move(part_names), separator](const std::string& name) {
        const size_t side = name.starts_with("Left") ? 4 : 5 * size_t{name.starts_with("Right")};
        const auto match = parts.find(name.substr(side));
        return (match == parts.end() ? name.substr(side) : match->second) + (side == 0 ? "" : separator + name[0]);
    };
}

TEST(Retarget, LimbDirectionsMatchForAnyNamingAndFacing) {
    const Model source_model = replace_clips(get_mannequin(), {find_clip_by_name(get_mannequin(), "dance")});
    const auto unreal = make_renamer({{"Hips", "pelvis"},
                                      {"Shoulder", "clavicle"},
                                      {"Arm", "upperarm"},
                                      {"ForeArm", "lowerarm"},
                                      {"UpLeg", "thigh"},
                                      {"Leg", "calf"},
                                      {"ToeBase", "ball"},
                                      {"HandIndex1", "index_01"}},
                                     "_");
    const auto rigify = make_renamer({{"Hips", "spine"},
                                      {"Neck", "spine.004"},
                                      {"Head", "spine.006"},
                                      {"Arm", "DEF-upper_arm"},
                                      {"UpLeg", "DEF-thigh"},
                                      {"Leg", "DEF-shin"},
                                      {"HandIndex1", "f_index.01"}},
                                     ".");
    double yaw = 0;
    for (const auto& rename : {std::function<std::string(std::string)>(add_name_prefix), unreal, rigify}) {
        std::vector<std::string> limbs;
        std::ranges::transform(mixamo_limbs, std::back_inserter(limbs), rename);
        const Model result = merge_model_clips(make_altered_rig(yaw, rename), source_model);
        EXPECT_LT(compute_max_limb_angle(source_model, result, limbs, yaw), 5) << limbs[0];

        const auto get_finger_direction = [](const Model& model, const std::string& from, const std::string& to) {
            return glm::normalize(compute_joint_position(model, model.clips[0], 1, to) -
                                  compute_joint_position(model, model.clips[0], 1, from));
        };
        EXPECT_TRUE(is_near(
            get_finger_direction(result, rename("LeftHandIndex1"), rename("LeftHandIndex2")),
            glm::angleAxis(yaw, up_axis) * get_finger_direction(source_model, "LeftHandIndex1", "LeftHandIndex2"),
            0.02));
        yaw += std::numbers::pi / 2;
    }
}

TEST(Retarget, RoundTripsThroughRigWithPosedRest) {
    const Model source_model = replace_clips(get_mannequin(), {find_clip_by_name(get_mannequin(), "dance")});
    const Model round_trip =
        merge_model_clips(get_mannequin(), merge_model_clips(make_altered_rig(0, add_name_prefix), source_model));
    for (const std::string joint : {"HeadTop_End", "LeftHandPinky4", "RightToe_End"}) {
        const auto get_offset_from_hips = [&](const Model& model) {
            return compute_joint_position(model, model.clips.back(), 1, joint) -
                   compute_joint_position(model, model.clips.back(), 1, "Hips");
        };
        EXPECT_TRUE(is_near(get_offset_from_hips(round_trip), get_offset_from_hips(source_model), 0.02)) << joint;
    }
}

TEST(Retarget, ShorterSpineMatchesEndRotation) {
    const Model source_model = replace_clips(get_mannequin(), {find_clip_by_name(get_mannequin(), "dance")});
    Model character = make_altered_rig(0, add_name_prefix);
    character.nodes[find_joint("Spine1") + 1].kind = source::NodeKind::helper;
    const Model result = merge_model_clips(character, source_model);
    for (const auto& bone : {std::pair("Spine2", "Neck"), std::pair("Head", "HeadTop_End")}) {
        const auto get_bone_vector = [&](const Model& model) {
            return compute_joint_position(model, model.clips[0], 1, bone.second) -
                   compute_joint_position(model, model.clips[0], 1, bone.first);
        };
        EXPECT_TRUE(is_near(get_bone_vector(result), get_bone_vector(source_model), 1e-3)) << bone.first;
    }
}

TEST(Retarget, FeetStayPlantedOnShorterLegs) {
    const Model source_model = replace_clips(get_mannequin(), {make_root_motion_walk()});
    const Model result = merge_model_clips(make_altered_rig(0, add_name_prefix), source_model);
    const double floor_height = 0.028;
    std::optional<glm::dvec3> contact_position;
    size_t contact_sample_count = 0;
    for (const double time : make_sample_times(source_model.clips[0].duration, 61)) {
        const glm::dvec3 toes = compute_joint_position(result, result.clips[0], time, "LeftToeBase");
        const glm::dvec3 original = compute_joint_position(source_model, source_model.clips[0], time, "LeftToeBase");
        EXPECT_GT(toes.y, std::min(floor_height, original.y) - 0.003) << time;
        if (original.y > floor_height + 0.001) continue;
        if (!contact_position) contact_position = toes;
        EXPECT_TRUE(is_near(toes, *contact_position, 0.005)) << time;
        ++contact_sample_count;
    }
    EXPECT_GT(contact_sample_count, 15U);
}

TEST(Retarget, JointMapResolvesUnknownNames) {
    const Model source_model = replace_clips(get_mannequin(), {find_clip_by_name(get_mannequin(), "wave")});
    Model character =
        make_altered_rig(0, [](const std::string& name) { return name == "LeftUpLeg" ? "cuisse" : name; });
    // Upside down, the topology does not identify the rig either.
    const glm::dquat upright = std::exchange(character.nodes[0].rest.rotation, glm::dquat(0, 0, 0, 1));
    const Result<void> merge_result = merge_clips(character, source_model);
    ASSERT_FALSE(merge_result);
    EXPECT_THAT(merge_result.error().message, HasSubstr("in the character, no joint is named like LeftUpLeg"));
    EXPECT_EQ(merge_result.error().code, ErrorCode::invalid_argument);
    EXPECT_TRUE(character.clips.empty());

    const TemporaryDirectory directory;
    const JointMap joint_map = unwrap(load_joint_map(directory.write("map.json", R"({"cuisse": "thigh_l"})")));
    EXPECT_EQ(merge_model_clips(character, source_model, joint_map).clips.size(), 1U);
    character.nodes[0].rest.rotation = upright;
    std::vector<std::string> limbs = mixamo_limbs;
    limbs[6] = "cuisse";
    EXPECT_LT(compute_max_limb_angle(source_model, merge_model_clips(character, source_model, joint_map), limbs), 5);
}

TEST(Retarget, JointMapRejectsDuplicateKey) {
    const TemporaryDirectory directory;
    const Result<JointMap> joint_map =
        load_joint_map(directory.write("map.json", R"({"a": "thigh_l", "a": "thigh_r"})"));
    ASSERT_FALSE(joint_map);
    EXPECT_THAT(joint_map.error().message, HasSubstr(R"(duplicate key "a")"));
}

TEST(Merge, BindsAnyRigAndItsMorphsByName) {
    Rng rng(3);
    Model source_model = make_random_rig({}, rng);
    add_random_mesh(source_model, 30, 3, 2, rng);
    source_model.clips = {make_random_clip(source_model, rng)};
    Model character = replace_clips(source_model, {});
    for (source::Node& node : character.nodes) node.name = "rig:" + node.name;
    const Model result = merge_model_clips(character, source_model);
    const source::Pose expected = evaluate_pose(source_model, source_model.clips[0], 0.4);
    const source::Pose actual = evaluate_pose(result, result.clips[0], 0.4);
    EXPECT_EQ(compute_world_matrices(result, actual), compute_world_matrices(source_model, expected));
    EXPECT_EQ(actual.morph_weights, expected.morph_weights);
    EXPECT_FALSE(merge_clips(character, get_mannequin()));
}

TEST(Merge, ConvertsSameRigInOtherUnits) {
    Model source_model;
    const uint32_t base = source_model.add_joint("base");
    source_model.add_joint("tip", base, {.translation = up_axis});
    source_model.clips = {{.duration = 1, .node_tracks = {{.node = base}}}};
    source_model.clips[0].node_tracks[0].rotation = {
        .times = {0, 1}, .values = {{1, 0, 0, 0}, glm::angleAxis(1.0, glm::dvec3(1, 0, 0))}};
    Model character;
    const uint32_t scale_node = character.add_joint("rig", {}, {.scale = glm::dvec3(0.01)});
    const uint32_t rotated_node = character.add_joint("base", scale_node, {.rotation = glm::angleAxis(2.0, up_axis)});
    character.add_joint("tip", rotated_node, {.translation = up_axis * 100.0});
    const Model result = merge_model_clips(character, source_model);
    EXPECT_TRUE(is_near(compute_joint_position(result, result.clips[0], 1, "tip"), {0, std::cos(1.0), std::sin(1.0)}));
}

TEST(Merge, RecognizesStockNames) {
    for (const char* name : {"mixamo.com", "Armature|mixamo.com|Layer0", "Take 001", "Unreal Take", ""}) {
        EXPECT_TRUE(is_stock_clip_name(name)) << name;
    }
    for (const char* name : {"Take Damage", "Armature|Walk|Layer0", "走"})
        EXPECT_FALSE(is_stock_clip_name(name)) << name;
}

void expect_same_motion(const Model& model, const source::Clip& actual, const source::Clip& expected) {
    for (const double time : make_sample_times(expected.duration, 24)) {
        for (const std::string joint : {"Hips", "LeftHand", "RightToe_End"}) {
            EXPECT_TRUE(is_near(compute_joint_position(model, actual, time, joint),
                                compute_joint_position(get_mannequin(), expected, time, joint), 5e-4));
        }
    }
}

TEST(RootMotionMode, StraightWalkHasLinearPathAndKeepsSway) {
    const source::Clip walk = unwrap(with_travel(get_mannequin(), make_root_motion_walk(), RootMotionMode::automatic));
    expect_same_motion(get_mannequin(), walk, make_root_motion_walk());
    const RootMotion total_motion = RootMotionTrack(walk.root_path).sample_delta_looped(0, 100.3);
    EXPECT_TRUE(is_near(total_motion.translation, {0, 0, 100.3 * walk.duration * mannequin::walk_speed}, 1e-3));
    EXPECT_EQ(total_motion.yaw, 0);
    expect_same_motion(get_mannequin(), unwrap(with_travel(get_mannequin(), walk, RootMotionMode::in_place)),
                       find_clip_by_name(get_mannequin(), "walk"));
    EXPECT_TRUE(
        unwrap(with_travel(get_mannequin(), find_clip_by_name(get_mannequin(), "dance"), RootMotionMode::automatic))
            .root_path.empty());
}

TEST(RootMotionMode, YawIsExtractedAndRoundTripsThroughGlb) {
    source::Clip walk = unwrap(with_travel(get_mannequin(), make_root_motion_walk(1.2), RootMotionMode::automatic));
    EXPECT_NEAR(walk.root_path.back().w, 1.2, 1e-3);
    expect_same_motion(get_mannequin(), walk, make_root_motion_walk(1.2));

    walk.wrap = Wrap::once;
    walk.frame_rate = 30;
    walk.events = {{"step \"1\"", 0.25}};
    const Model loaded = unwrap(load_model(unwrap(formats::write_glb(replace_clips(get_mannequin(), {walk})))));
    expect_same_motion(loaded, loaded.clips[0], make_root_motion_walk(1.2));
    EXPECT_EQ(loaded.clips[0].wrap, Wrap::once);
    EXPECT_EQ(loaded.clips[0].frame_rate, 30);
    EXPECT_EQ(loaded.clips[0].events, walk.events);
}

TEST(RootMotionMode, FollowsARootJointExactly) {
    Model model;
    const uint32_t root = model.add_joint("root");
    const uint32_t body = model.add_joint("body", root, {.translation = up_axis});
    model.add_joint("head", body, {.translation = up_axis});
    source::Clip clip{.duration = 1, .node_tracks = {{.node = root}}};
    clip.node_tracks[0].translation = {.times = {0, 0.5, 1}, .values = {{0, 0, 0}, {0.05, 0, 1}, {0, 0, 2}}};
    clip = unwrap(with_travel(model, clip, RootMotionMode::automatic));
    EXPECT_TRUE(is_near(RootMotionTrack(clip.root_path).sample(0.5).translation, {0.05, 0, 1}));
    EXPECT_TRUE(is_near(evaluate_pose(model, clip, 0.5).local[root].translation, {0, 0, 0}));
}

TEST(Mirror, SwapsSidesForAnyJointAxes) {
    const Model model = merge_model_clips(make_altered_rig(0, add_name_prefix),
                                          replace_clips(get_mannequin(), {make_root_motion_walk(1.2)}));
    const source::Clip clip = unwrap(with_travel(model, model.clips[0], RootMotionMode::root_motion));
    const source::Clip mirror = unwrap(mirrored(model, clip));
    for (const double time : make_sample_times(clip.duration, 9)) {
        for (const std::string joint : {"HandThumb4", "Toe_End"}) {
            EXPECT_TRUE(is_near(compute_joint_position(model, mirror, time, "Left" + joint),
                                compute_joint_position(model, clip, time, "Right" + joint) * glm::dvec3(-1, 1, 1),
                                2e-3));
        }
    }
}

TEST(Mirror, PairsJointsThatEndInSerialNumbers) {
    Model model = get_mannequin();
    for (size_t node = 0; node < model.nodes.size(); ++node) model.nodes[node].name += "_" + std::to_string(node);
    const source::Clip wave = find_clip_by_name(model, "wave");
    EXPECT_TRUE(is_near(compute_joint_position(get_mannequin(), unwrap(mirrored(model, wave)), 1, "LeftHand"),
                        compute_joint_position(get_mannequin(), wave, 1, "RightHand") * glm::dvec3(-1, 1, 1), 1e-3));
}

TEST(Import, AcceptsCharacterAndDirectoryInAnyOrder) {
    const TemporaryDirectory directory;
    Model animated_model = replace_clips(get_mannequin(), {make_root_motion_walk()});
    animated_model.clips[0].name = "mixamo.com";
    const auto clip_file = directory.write("unzipped.glb/Slow Walk.GLB", unwrap(formats::write_glb(animated_model)));
    const auto character_file =
        directory.write("hero.glb", unwrap(formats::write_glb(make_altered_rig(0, add_name_prefix))));
    directory.write("._Slow Walk.glb", "not a model");

    const Model model =
        unwrap(import_model({directory.path()}, {.once = {.names = {"Slow Walk"}}, .mirror = {.selects_all = true}}));
    EXPECT_EQ(model.nodes[0].name, "Armature");
    EXPECT_THAT(model.clips, ElementsAre(testing::Field(&source::Clip::name, "Slow Walk"),
                                         testing::Field(&source::Clip::name, "Slow Walk mirrored")));
    EXPECT_EQ(model.clips.back().wrap, Wrap::once);
    EXPECT_FALSE(model.clips.back().root_path.empty());

    const Result<Model> misspelled_result =
        import_model({clip_file, character_file}, {.in_place = {.names = {"Slow Wlak"}}});
    ASSERT_FALSE(misspelled_result);
    EXPECT_THAT(misspelled_result.error().message, HasSubstr("Slow Walk"));
}

void expect_retargets(const std::filesystem::path& clip_file, const Model& character,
                      const std::vector<std::string>& limbs = mixamo_limbs) {
    const Model source_model = unwrap(load_model(clip_file));
    const Model result = merge_model_clips(replace_clips(character, {}), source_model);
    const double max_angle = compute_max_limb_angle(source_model, result, limbs);
    std::cout << "worst limb: " << max_angle << " degrees\n";
    EXPECT_LT(max_angle, 5);
    expect_same_poses(result, unwrap(load_model(unwrap(formats::write_glb(result)))), 1e-4);
}

TEST(RetargetCorpus, RetargetsDanceToYBotAndMannequin) {
    const auto dance = get_corpus_path("models/fbx/mixamo/Gangnam Style.fbx");
    const auto ybot = get_corpus_path("models/fbx/mixamo/YBot.fbx");
    KINEO_SKIP_WITHOUT(dance);
    expect_retargets(dance, get_mannequin());
    KINEO_SKIP_WITHOUT(ybot);
    expect_retargets(dance, unwrap(load_model(ybot)));
}

TEST(RetargetCorpus, RetargetsMixamoWalkToKnight) {
    const auto walk = get_corpus_path("models/fbx/mixamo/Walking.fbx");
    const auto knight = get_corpus_path("models/gltf/KayKit_Knight.glb");
    KINEO_SKIP_WITHOUT(walk);
    KINEO_SKIP_WITHOUT(knight);
    expect_retargets(walk, unwrap(load_model(knight)),
                     {"upperarm.l", "lowerarm.l", "wrist.l", "upperarm.r", "lowerarm.r", "wrist.r", "upperleg.l",
                      "lowerleg.l", "foot.l", "upperleg.r", "lowerleg.r", "foot.r"});
}

}  // namespace
}  // namespace kineo::test
