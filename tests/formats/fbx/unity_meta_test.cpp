// FBX files in a Unity project: their .meta files, and the controllers that play their clips.
#include <fmt/format.h>

#include "formats/fbx/file.h"
#include "kineo/animator/animator.h"
#include "kineo/load/character.h"
#include "kineo/load/controller.h"
#include "support/temporary_directory.h"
#include "support/unwrap.h"

namespace kineo::test::fbx {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The file IDs of clips "Attack2" and "mixamo.com", from projects that Unity saved.
constexpr int64_t attack2_file_id = 8114531597553069840;
constexpr int64_t mixamo_file_id = -203655887218126122;

class UnityMeta : public testing::Test {
protected:
    /// The take "Punch" runs from frame 24 to 96 at 24 frames a second. LeftHand rises by 1 m a second.
    UnityMeta() {
        constexpr int time_mode_24_fps = 11;
        file.get_settings().set("TimeMode", {time_mode_24_fps});
        file.add_joint("RightHand", &hips, {-1, 0, 0});
        file.add_stack("Punch", 1, 4);
        file.add_curve(left_hand, "Lcl Translation", "Y", {{1, 0}, {4, 3}});
    }

    /// `clips` is the contents of `clipAnimations`, in YAML's flow style. Returns the path of the model.
    std::filesystem::path write_model(const std::string& clips) const {
        project.write("Hero.fbx.meta",
                      fmt::format("guid: aa\nModelImporter:\n  animations: {{clipAnimations: [{}]}}\n", clips));
        return project.write("Hero.fbx", file.write(Encoding::binary));
    }

    /// Loads the model's takes without its .meta file.
    Character load_takes() const {
        return unwrap(load_character(std::as_bytes(std::span<const char>(file.write(Encoding::binary)))));
    }

    /// One layer with a state for each of `file_ids`, named "S11" and up. Each state also has `state_fields`.
    std::filesystem::path write_controller(std::initializer_list<int64_t> file_ids, const std::string& guid = "aa",
                                           const std::string& state_fields = "") const {
        std::string states;
        std::string references;
        int state_id = 10;
        for (const int64_t file_id : file_ids) {
            references += fmt::format("{{m_State: {{fileID: {}}}}},", ++state_id);
            states += fmt::format(
                "--- !u!1102 &{0}\nAnimatorState: {{m_Name: S{0}, m_Motion: {{fileID: {1}, guid: {2}}}, {3}}}\n",
                state_id, file_id, guid, state_fields);
        }
        return project.write(
            "Hero.controller",
            fmt::format(
                "%YAML 1.1\n--- !u!91 &9\nAnimatorController: {{m_AnimatorLayers: [{{m_Name: Base, "
                "m_StateMachine: {{fileID: 1}}}}]}}\n--- !u!1107 &1\nAnimatorStateMachine: {{m_ChildStates: [{}]}}\n{}",
                references, states));
    }

    static Vec3 get_translation(const Character& character, std::string_view clip, std::string_view joint,
                                double seconds) {
        Pose pose(character.skeleton);
        sample(unwrap(character.clip(clip)), seconds, pose);
        return pose.get_joint(unwrap(character.skeleton.joint(joint))).translation;
    }

    static const std::string& get_state_clip(const ControllerFile& controller, size_t state = 0) {
        return controller.spec.layers.at(0).machine.states.at(state).motion.clip;
    }

    /// The times, in steps of 0.125 s, at which events fire during the first second.
    static std::vector<double> list_event_times(const ControllerFile& controller, const Character& character) {
        Animator animator(character, unwrap(Controller::create(controller.spec, character)));
        std::vector<double> times;
        for (int step = 1; step <= 8; ++step) {
            animator.advance(0.125, [&](const PassedEvent&) { times.push_back(step * 0.125); });
        }
        return times;
    }

    TemporaryDirectory project;
    File file;
    Record& hips = file.add_joint("Hips");
    Record& left_hand = file.add_joint("LeftHand", &hips, {1, 0, 0});
    const std::string jab_clip_yaml =
        "{name: Jab, takeName: Punch, internalID: 5, firstFrame: 48, lastFrame: 72, loopTime: 1, "
        "events: [{time: 0.2, functionName: Hit}]},";
};

TEST_F(UnityMeta, SplitsATakeByTheFramesOfItsTimeline) {
    file.add_stack("Unused", 0, 1);
    file.add_curve(hips, "Lcl Translation", "Y", {{0, 0}, {1, 1}});
    const auto path = write_model(
        jab_clip_yaml + "{name: Hook, takeName: Punch, firstFrame: 72, lastFrame: 84}, {name: Lost, takeName: Gone}");
    const source::Model model = unwrap(load_model(path));
    ASSERT_EQ(model.clips.size(), 2U);
    EXPECT_EQ(model.clips[0].wrap, Wrap::loop);
    EXPECT_THAT(model.clips[0].events, ElementsAre(Event{"Hit", 0.2}));
    EXPECT_EQ(model.clips[1].wrap, Wrap::once);
    EXPECT_TRUE(model.clips[1].has_explicit_wrap);
    EXPECT_EQ(model.clips[1].duration, 0.5);
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr(R"(no take "Gone")"), HasSubstr(R"(take "Unused" is skipped)")));

    const Character hero = unwrap(load_character(path, {.clips = {{"Jab", "Hook"}}}));
    EXPECT_NEAR(get_translation(hero, "Jab", "LeftHand", 0.25).y, 1.25, 1e-3);
    EXPECT_NEAR(get_translation(hero, "Hook", "LeftHand", 0.5).y, 2.5, 1e-3);
}

TEST_F(UnityMeta, KeepsTheTakesIfItDefinesNoClip) {
    EXPECT_EQ(unwrap(load_model(write_model(""))).clips.at(0).duration, 3);
}

TEST_F(UnityMeta, MirrorsAndOffsetsACycleOnce) {
    const auto path = write_model(
        "{name: Jab, takeName: Punch, internalID: 5, firstFrame: 48, lastFrame: 72, loopTime: 1, mirror: 1, "
        "cycleOffset: 0.25, events: [{time: 0.45, functionName: Hit}]}");
    // The first has the settings before the controller is read, and the second gets them from it.
    for (Character hero : {unwrap(load_character(path)), load_takes()}) {
        const ControllerFile controller = unwrap(load_controller_for_character(write_controller({5}), hero));
        EXPECT_THAT(controller.warnings, IsEmpty());
        EXPECT_EQ(get_state_clip(controller), "Jab");
        EXPECT_NEAR(get_translation(hero, "Jab", "RightHand", 0.5).y, 1.75, 1e-3);
        EXPECT_NEAR(get_translation(hero, "Jab", "RightHand", 0.875).y, 1.125, 1e-3);
        EXPECT_NEAR(get_translation(hero, "Jab", "LeftHand", 0.5).y, 0, 1e-3);
        EXPECT_THAT(list_event_times(controller, hero), ElementsAre(0.25));
    }
}

TEST_F(UnityMeta, CycleOffsetPreservesRootMotion) {
    // With the hand as its highest joint, the rig would change its height as in a fall.
    file.add_joint("Head", &hips, {0, 4, 0});
    file.add_curve(hips, "Lcl Translation", "Z", {{1, 0}, {4, 6}});
    const source::Model model = unwrap(
        load_model(write_model("{takeName: Punch, firstFrame: 24, lastFrame: 96, loopTime: 1, cycleOffset: 0.5}")));
    for (const double seconds : {0.0, 1.0, 2.0, 3.0}) {
        EXPECT_NEAR(source::evaluate_pose(model, model.clips.at(0), seconds).local[0].translation.z, 2 * seconds, 1e-3);
    }
}

TEST_F(UnityMeta, ControllerExtractsRangesFromAnotherModelsTake) {
    write_model(
        "{name: Punch, takeName: Punch, internalID: 5, firstFrame: 30, lastFrame: 60, loopTime: 1, "
        "events: [{time: 0.2, functionName: Hit}]}, {name: End, takeName: Punch, internalID: 6, firstFrame: 60, "
        "lastFrame: 75}");
    // Without a readable model, frames count from 0 at 30 a second.
    project.write("Hero.fbx", "placeholder");
    Character hero = load_takes();
    const auto path = write_controller({5, 6});
    EXPECT_THAT(unwrap(load_controller(path, {{target_of(hero)}})).warnings,
                ElementsAre(HasSubstr("load_controller_for")));

    const ControllerFile controller = unwrap(load_controller_for_character(path, hero));
    EXPECT_EQ(unwrap(hero.clip(get_state_clip(controller, 0))).get_duration(), 1);
    EXPECT_NEAR(get_translation(hero, "Punch", "LeftHand", 0.5).y, 1.5, 1e-3);
    EXPECT_NEAR(get_translation(hero, get_state_clip(controller, 1), "LeftHand", 0.25).y, 2.25, 1e-3);
    EXPECT_EQ(unwrap(hero.clip("Punch (take)")).get_duration(), 3);
    EXPECT_THAT(list_event_times(controller, hero), ElementsAre(0.25));
}

TEST_F(UnityMeta, MirroredStatePlaysMirroredClip) {
    Character hero = unwrap(load_character(write_model(jab_clip_yaml)));
    const ControllerFile controller =
        unwrap(load_controller_for_character(write_controller({5}, "aa", "m_Mirror: 1"), hero));
    EXPECT_NEAR(get_translation(hero, get_state_clip(controller), "RightHand", 0.5).y, 1.5, 1e-3);
    EXPECT_THAT(list_event_times(controller, hero), ElementsAre(0.25));
}

TEST_F(UnityMeta, ResolvesHashedClipIds) {
    const ControllerTarget target{{{"Hero", 1}, {"S11", 1}, {"Rig|Attack2", 1}, {"Jab", 1}, {"Walk", 1}}};
    const auto resolve_clip_name = [&](int64_t file_id) {
        return get_state_clip(unwrap(load_controller(write_controller({file_id}), {{target}})));
    };
    write_model("");
    EXPECT_EQ(resolve_clip_name(attack2_file_id), "Rig|Attack2");
    write_model(jab_clip_yaml +
                "{name: Attack2, firstFrame: 24, lastFrame: 48}, {name: Walk, takeName: mixamo.com, firstFrame: 24, "
                "lastFrame: 48}");
    EXPECT_EQ(resolve_clip_name(attack2_file_id), "Rig|Attack2");
    EXPECT_EQ(resolve_clip_name(mixamo_file_id), "Walk");
}

TEST_F(UnityMeta, ASkeletalAnimBindsOnlyToAClipOfItsLength) {
    project.write("Kick.anim.meta", "guid: bb\n");
    project.write("Kick.anim",
                  "%YAML 1.1\n--- !u!74 &7400000\nAnimationClip: {m_Name: Kick, m_SampleRate: 30, "
                  "m_AnimationClipSettings: {m_StopTime: 3.4}}\n");
    const auto path = write_controller({7400000}, "bb");
    EXPECT_EQ(get_state_clip(unwrap(load_controller(path, {{ControllerTarget{{{"Kick", 3.4}}}}}))), "Kick");

    const ControllerTarget shorter{{{"Kick", 1.5}, {"S11", 2}}};
    const ControllerFile controller = unwrap(load_controller(path, {{shorter}}));
    EXPECT_EQ(get_state_clip(controller), "Kick (2)");
    EXPECT_EQ(controller.spec.clips.at(0).duration, 3.4);
    EXPECT_THAT(controller.warnings, Contains(HasSubstr(R"(3.4 s; clip "Kick" has 1.5 s)")));
    EXPECT_EQ(get_state_clip(unwrap(load_controller(path, {{shorter, {{"Kick", "Kick"}}}}))), "Kick");
}

TEST_F(UnityMeta, ReportsUtf16MetaFile) {
    const auto path = write_model(jab_clip_yaml);
    std::string utf16 = "\xFF\xFE";
    for (const char character : project.read("Hero.fbx.meta")) utf16 += {character, '\0'};
    project.write("Hero.fbx.meta", utf16);
    const auto has_encoding_message = HasSubstr("Hero.fbx.meta: this is UTF-16 text");
    EXPECT_THAT(load_model(path).error().message, has_encoding_message);
    EXPECT_THAT(unwrap(load_controller(write_controller({5}))).warnings,
                ElementsAre(has_encoding_message, HasSubstr("were not read")));
}

}  // namespace
}  // namespace kineo::test::fbx
