#include <fmt/format.h>

#include "formats/controller/playback_helpers.h"
#include "kineo/cook/character.h"
#include "kineo/load/flipbook.h"
#include "kineo/skeletal/character.h"
#include "support/ascii_image.h"
#include "support/corpus.h"

namespace kineo::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// `fields` are in YAML's flow style. The line ending is CRLF.
std::string format_object(int id, std::string_view class_name, const std::string& fields) {
    return fmt::format("--- !u!{} &{}\n{}: {{{}}}\r\n", class_name == "AnimatorController" ? 91 : 1, id, class_name,
                       fields);
}

std::string format_reference_list(std::string_view key, std::initializer_list<int> ids, std::string_view field = "") {
    std::string items;
    for (const int id : ids)
        items += field.empty() ? fmt::format("{{fileID: {}}},", id) : fmt::format("{{{}: {{fileID: {}}}}},", field, id);
    return fmt::format("{}: [{}], ", key, items);
}

std::string format_state(int id, std::string_view name, const std::string& extra_fields = "") {
    return format_object(id, "AnimatorState", fmt::format("m_Name: {}, {}", name, extra_fields));
}

std::string format_machine(int id, std::string_view name, std::initializer_list<int> states,
                           const std::string& extra_fields = "") {
    return format_object(
        id, "AnimatorStateMachine",
        fmt::format("m_Name: {}, {}{}", name, format_reference_list("m_ChildStates", states, "m_State"), extra_fields));
}

std::string format_condition(std::string_view parameter, int mode = 1, int threshold = 0) {
    return fmt::format("m_Conditions: [{{m_ConditionMode: {}, m_ConditionEvent: {}, m_EventTreshold: {}}}], ", mode,
                       parameter, threshold);
}

std::string format_transition(int id, int destination_id, const std::string& extra_fields,
                              std::string_view class_name = "AnimatorStateTransition") {
    return format_object(id, class_name, fmt::format("m_DstState: {{fileID: {}}}, {}", destination_id, extra_fields));
}

std::string format_motion_reference(std::string_view guid, int id = 7400000) {
    return fmt::format("m_Motion: {{fileID: {}, guid: {}}}, ", id, guid);
}

std::string format_clip_file(std::string_view name, double seconds, const std::string& extra_fields = "") {
    return "%YAML 1.1\n" +
           format_object(7400000, "AnimationClip",
                         fmt::format("m_Name: {}, m_AnimationClipSettings: {{m_StopTime: {}, m_LoopTime: 0}}, {}", name,
                                     seconds, extra_fields));
}

class UnityController : public testing::Test {
protected:
    /// The first layer's machine has the ID 1.
    Result<ControllerFile> read_test_controller(const std::string& objects, const ClipBinding& binding = {}) {
        const std::string text = "%YAML 1.1\n" + objects +
                                 format_object(9100000, "AnimatorController",
                                               "m_AnimatorParameters: [{m_Name: go, m_Type: 9}, {m_Name: n, m_Type: 3, "
                                               "m_DefaultInt: 2}, {m_Name: x, m_Type: 1}], "
                                               "m_AnimatorLayers: [{m_Name: Base, m_StateMachine: {fileID: 1}}, " +
                                                   layers + "]");
        const auto find_asset = [&](std::string_view guid) -> Result<formats::UnityAsset> {
            const auto entry = assets.find(std::string(guid));
            if (entry == assets.end()) return make_error("not found");
            return entry->second;
        };
        return formats::read_unity_controller(copy_to_bytes(text), find_asset, binding);
    }
    void add_asset(const std::string& guid, std::string_view text) {
        assets[guid] = {guid + ".asset", copy_to_bytes(text)};
    }

    std::map<std::string, formats::UnityAsset> assets;
    std::string layers;
};

TEST_F(UnityController, ResolvesEntriesExitsAndDuplicateStateNames) {
    Animator animator = make_animator(unwrap(read_test_controller(
        format_machine(1, "Base", {10, 11},
                       format_reference_list("m_ChildStateMachines", {2}, "m_StateMachine") +
                           "m_StateMachineTransitions: [{first: {fileID: 2}, second: [{fileID: 33}]}]") +
        format_machine(2, "Air", {20, 21},
                       format_reference_list("m_EntryTransitions", {31}) + "m_DefaultState: {fileID: 21}") +
        format_state(10, "Idle", format_reference_list("m_Transitions", {30})) + format_state(11, "Land") +
        format_state(20, "Land", format_reference_list("m_Transitions", {32})) +
        format_state(21, "Idle", format_reference_list("m_Transitions", {34})) +
        format_transition(30, 0, format_condition("go") + "m_DstStateMachine: {fileID: 2}") +
        format_transition(31, 20, format_condition("n", 7, 2), "AnimatorTransition") +
        format_transition(32, 0, format_condition("go") + "m_IsExit: 1") +
        format_transition(33, 11, "", "AnimatorTransition") + format_transition(34, 10, format_condition("go")))));
    EXPECT_EQ(advance_and_get_state(animator, 0.1, {{"go", 1}}), "Air/Idle");
    EXPECT_EQ(advance_and_get_state(animator, 0.1, {{"go", 1}}), "Idle");
    EXPECT_EQ(advance_and_get_state(animator, 0.1, {{"go", 1}, {"n", 3}}), "Air/Land");
    EXPECT_EQ(advance_and_get_state(animator, 0.1, {{"go", 1}}), "Land");
}

TEST_F(UnityController, DropsMutedAndInvalidTransitions) {
    const ControllerFile file = unwrap(read_test_controller(
        format_machine(1, "Base", {10, 11}) +
        format_state(10, "A", format_reference_list("m_Transitions", {30, 31, 32})) +
        format_state(11, "B", format_reference_list("m_Transitions", {33, 34})) +
        format_transition(30, 10, format_condition("go")) +
        format_transition(31, 10, format_condition("go") + "m_Solo: 1, m_Mute: 1") +
        format_transition(
            32, 11,
            format_condition("go") +
                "m_Solo: 1, m_TransitionDuration: 0.5, m_HasFixedDuration: 0, m_HasExitTime: 1, m_ExitTime: 2, "
                "m_TransitionOffset: 0.25, m_InterruptionSource: 3, m_OrderedInterruption: 0, "
                "m_CanTransitionToSelf: 0") +
        format_transition(33, 10, format_condition("deleted")) + format_transition(34, 10, "")));
    const auto& states = file.spec.layers[0].machine.states;
    EXPECT_THAT(states[0].transitions,
                ElementsAre(testing::FieldsAre("/B", testing::SizeIs(1), 0.5, true, 2, 0.25,
                                               spec::Interruption::source_then_destination, false, false)));
    EXPECT_TRUE(states[1].transitions.empty());
    EXPECT_THAT(file.warnings,
                ElementsAre(HasSubstr(R"("deleted" are left out: from "B" to "A")"), HasSubstr("neither a condition")));
}

TEST_F(UnityController, ReadsEveryBlendTreeType) {
    using spec::Blend;
    int type = 0;
    for (const Blend blend : {Blend::linear, Blend::simple_directional, Blend::freeform_directional,
                              Blend::freeform_cartesian, Blend::direct}) {
        add_asset(
            "tree",
            format_object(
                5, "BlendTree",
                fmt::format("m_BlendType: {}, m_BlendParameter: x, m_BlendParameterY: n, m_Childs: [{{{}{}}}]", type++,
                            format_motion_reference("gone"),
                            "m_Threshold: 3, m_Position: {x: 3, y: 4}, m_TimeScale: -2, m_DirectBlendParameter: n"))
                .insert(0, "%YAML 1.1\n"));
        const ControllerFile file = unwrap(read_test_controller(
            format_machine(1, "Base", {10}) + format_state(10, "Move", format_motion_reference("tree", 5))));
        const spec::Motion& tree = file.spec.layers[0].machine.states[0].motion;
        EXPECT_EQ(tree.blend, blend);
        EXPECT_EQ(tree.children.at(0).speed, -2);
        EXPECT_TRUE(blend == Blend::direct ? tree.children[0].weight == "n" : tree.children[0].position.x == 3);
        EXPECT_THAT(file.warnings, ElementsAre(HasSubstr(R"(lasts a second: "Move #1")")));
        EXPECT_TRUE(Controller::create(file.spec));
    }
}

TEST_F(UnityController, BindsMotionsByClipNameStateNameOrMapping) {
    add_asset("a", format_clip_file("RUN", 2, "m_Events: [{time: 0.5, functionName: Step}]"));
    add_asset("e", format_clip_file("Swim", 3));
    assets["b"] = {
        "Hero@Jump.fbx",
        {},
        copy_to_bytes(
            "guid: b\nModelImporter:\n  fileIDToRecycleName: {7400000: mixamo.com}\n"
            "  animations: {clipAnimations: [{name: mixamo.com, firstFrame: 0, lastFrame: 45, loopTime: 1}]}")};
    const std::string objects =
        format_machine(1, "Base", {10, 11, 12, 13, 14}) + format_state(10, "A", format_motion_reference("a")) +
        format_state(11, "B", format_motion_reference("b")) + format_state(12, "Idle", format_motion_reference("c")) +
        format_state(13, "D", format_motion_reference("d")) + format_state(14, "E", format_motion_reference("e"));
    const ControllerFile file = unwrap(read_test_controller(
        objects, {ControllerTarget{{{"Armature|Run", 2}, {"jump", 1}, {"idle", 1}, {"die", 1}}}, {{"D", "die"}}}));
    std::vector<std::string> clips;
    for (const spec::State& state : file.spec.layers[0].machine.states) clips.push_back(state.motion.clip);
    EXPECT_THAT(clips, ElementsAre("Armature|Run", "jump", "idle", "die", "Swim"));
    EXPECT_THAT(file.spec.clips[0].events, ElementsAre(Event{"Step", 0.5}));
    EXPECT_EQ(file.spec.clips[0].wrap, Wrap::once);
    EXPECT_EQ(file.spec.clips[1].wrap, Wrap::loop);
    EXPECT_EQ(file.spec.clips[4].duration, 3);
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr(R"(show nothing: "Swim")")));
    EXPECT_EQ(unwrap(read_test_controller(objects)).spec.clips[1].duration, 1.5);
    EXPECT_THAT(read_test_controller(objects, {ControllerTarget{{{"die"}}}, {{"D", "dye"}}}).error().message,
                HasSubstr(R"(did you mean "die")"));
}

TEST_F(UnityController, DisambiguatesSpriteClipsWithDuplicateNames) {
    const auto format_sprite_clip = [](std::string_view texture) {
        return format_clip_file(
            "Same", 1,
            fmt::format("m_SampleRate: 12, m_PPtrCurves: [{{attribute: m_Sprite, curve: [{{time: 0, "
                        "value: {{fileID: 21300000, guid: {}}}}}]}}]",
                        texture));
    };
    add_asset("a", format_sprite_clip("red"));
    add_asset("b", format_sprite_clip("green"));
    assets["red"] = {"red.png", encode_ascii_png("r"), copy_to_bytes("TextureImporter: {}")};
    assets["green"] = {"green.png", encode_ascii_png("g"), copy_to_bytes("TextureImporter: {}")};
    const std::string objects =
        format_machine(1, "Base", {10, 11}) +
        format_state(10, "A", format_motion_reference("a") + format_reference_list("m_Transitions", {30})) +
        format_state(11, "B", format_motion_reference("b")) + format_transition(30, 11, format_condition("go"));
    const ControllerFile file = unwrap(read_test_controller(objects));
    const Flipbook flipbook = unwrap(cook(file.sprites.value()));
    Animator animator(flipbook, unwrap(Controller::create(file.spec, flipbook)));
    EXPECT_EQ(format_ascii_image(flipbook.get_frame_image(animator.sprite().index)), "r");
    advance_and_get_state(animator, 0.1, {{"go", 1}});
    EXPECT_EQ(format_ascii_image(flipbook.get_frame_image(animator.sprite().index)), "g");
    EXPECT_EQ(unwrap(read_test_controller(objects, {target_of(flipbook)})).spec.layers[0].machine.states[1].motion.clip,
              "Same (2)");
}

TEST_F(UnityController, SyncedLayerUsesSourceDuration) {
    add_asset("a", format_clip_file("Long", 4));
    add_asset("b", format_clip_file("Short", 1));
    layers = "{m_Name: Hurt, m_SyncedLayerIndex: 0, m_DefaultWeight: 0.5, m_Motions: [{m_State: {fileID: 10}, " +
             format_motion_reference("b") + "}]}";
    const ControllerFile file = unwrap(read_test_controller(
        format_machine(1, "Base", {10, 11}) +
        format_state(10, "A", format_motion_reference("a") + format_reference_list("m_Transitions", {30})) +
        format_state(11, "B", format_motion_reference("a") + format_reference_list("m_Transitions", {31})) +
        format_transition(30, 11, "m_HasExitTime: 1, m_ExitTime: 1") +
        format_transition(31, 10, "m_HasExitTime: 1, m_ExitTime: 1")));
    EXPECT_THAT(file.spec.parameters.back(), testing::FieldsAre("Hurt weight", spec::Type::number, 0.5));
    Animator animator = make_animator(file);
    EXPECT_EQ(advance_and_get_state(animator, 3, {}, 1), "A");
    EXPECT_NEAR(animator.clips(1)[0].seconds, 0.75, 1e-9);
    EXPECT_EQ(advance_and_get_state(animator, 4, {}, 1), "B");
    EXPECT_EQ(advance_and_get_state(animator, 2, {}, 1), "A");
}

TEST_F(UnityController, SyncedLayerFollowsSourceBlendTreeRate) {
    add_asset("a", format_clip_file("Long", 4));
    add_asset("b", format_clip_file("Short", 2));
    layers = "{m_Name: Hurt, m_SyncedLayerIndex: 0, m_Motions: [{m_State: {fileID: 10}, " +
             format_motion_reference("b") + "}]}";
    const std::string tree =
        format_object(5, "BlendTree",
                      "m_BlendParameter: x, m_Childs: [{" + format_motion_reference("a") + "m_Threshold: 0}, {" +
                          format_motion_reference("b") + "m_Threshold: 1}]");
    const ControllerFile file = unwrap(
        read_test_controller(format_machine(1, "Base", {10}) + format_state(10, "A", "m_Motion: {fileID: 5}") + tree));
    Animator animator = make_animator(file);
    advance_and_get_state(animator, 1);
    advance_and_get_state(animator, 1.5, {{"x", 0.5}});
    EXPECT_NEAR(animator.status(1).cycles, 1.0 / 4 + 1.5 / 3, 1e-9);
}

TEST_F(UnityController, OverrideLayerWritesOnlyAnimatedChannels) {
    source::Model model;
    for (const auto& [joint, clip] : {std::pair("leg", "Walk"), {"eyelid", "Blink"}}) {
        const source::NodeTrack track{model.add_joint(joint), {.times = {0, 1}, .values = {{0, 0, 0}, {1, 0, 0}}}};
        model.clips.push_back({clip, 1, {track}});
    }
    const Character character = unwrap(cook(model));
    add_asset("a", format_clip_file("Walk", 1));
    add_asset("b", format_clip_file("Blink", 1));
    layers = "{m_Name: Face, m_StateMachine: {fileID: 2}, m_DefaultWeight: 1}";
    const std::string objects = format_machine(1, "Base", {10}) + format_state(10, "A", format_motion_reference("a")) +
                                format_machine(2, "Face", {11}) + format_state(11, "B", format_motion_reference("b"));
    Animator animator(character, unwrap(Controller::create(
                                     unwrap(read_test_controller(objects, {target_of(character)})).spec, character)));
    animator.advance(0.5);
    for (const size_t joint : {0, 1}) EXPECT_NEAR(animator.pose().get_joint(joint).translation.x, 0.5, 1e-3) << joint;
}

TEST_F(UnityController, ReadsTransformAndHumanoidMasks) {
    layers = "{m_Name: Top, m_StateMachine: {fileID: 1}, m_Mask: {fileID: 3, guid: mask}}";
    const auto read_with_mask = [&](const std::string& fields, const ControllerTarget& target) {
        add_asset("mask", "%YAML 1.1\n" + format_object(3, "AvatarMask", fields));
        return unwrap(read_test_controller(format_machine(1, "Base", {10}) + format_state(10, "A"), {target}));
    };
    const ControllerFile generic_file = read_with_mask(
        "m_Elements: [{m_Path: Hips, m_Weight: 0}, {m_Path: Hips/Tail, m_Weight: 1}, {m_Path: Hips/Fin, m_Weight: 1}]",
        {.joints = {"Hips", "Tail"}});
    EXPECT_THAT(generic_file.spec.layers[1].mask, ElementsAre("Tail"));
    EXPECT_THAT(generic_file.spec.layers[1].except, ElementsAre("Hips"));
    EXPECT_THAT(generic_file.warnings, ElementsAre(HasSubstr("Fin")));

    // The body and the right arm, with its fingers.
    std::string parts;
    for (const char flag_digit : std::string_view("010000101")) parts += fmt::format("0{}000000", flag_digit);
    source::Model biped;
    const uint32_t pelvis = biped.add_joint("Bip Pelvis");
    const uint32_t spine = biped.add_joint("Bip Spine", pelvis);
    biped.add_joint("Bip Head", biped.add_joint("Bip Neck", spine));
    for (const std::string side : {"Bip L ", "Bip R "}) {
        uint32_t joint = pelvis;
        for (const char* name : {"Thigh", "Calf", "Foot"}) joint = biped.add_joint(side + name, joint);
        joint = spine;
        for (const char* name : {"Clavicle", "UpperArm", "Forearm", "Hand"})
            joint = biped.add_joint(side + name, joint);
    }
    const spec::Layer humanoid_layer =
        read_with_mask("m_Mask: " + parts, target_of(unwrap(cook(biped)))).spec.layers[1];
    EXPECT_THAT(humanoid_layer.mask, ElementsAre("Bip Spine", "Bip R Clavicle"));
    EXPECT_THAT(humanoid_layer.except,
                ElementsAre("Bip Pelvis", "Bip Neck", "Bip L Thigh", "Bip R Thigh", "Bip L Clavicle"));

    EXPECT_THAT(read_with_mask("m_Mask: " + parts, {}).spec.layers[1].mask, ElementsAre("Spine", "RightShoulder"));
    EXPECT_THAT(read_with_mask("m_Mask: " + parts, {.joints = {"Tail"}}).warnings,
                ElementsAre(HasSubstr("not a humanoid")));
    // A mask of nothing excludes every joint and keeps the weight, so that the layer's events still fire.
    const spec::Layer empty_mask_layer = read_with_mask("m_Mask: " + parts, {.joints = {"Tail"}}).spec.layers[1];
    EXPECT_THAT(empty_mask_layer.except, ElementsAre("Tail"));
    EXPECT_EQ(empty_mask_layer.weight, 1);
}

TEST_F(UnityController, RejectsCyclicReferences) {
    EXPECT_THAT(read_test_controller(
                    format_machine(1, "Base", {}, format_reference_list("m_ChildStateMachines", {1}, "m_StateMachine")))
                    .error()
                    .message,
                HasSubstr("twice"));
    const std::string tree = format_object(5, "BlendTree", format_reference_list("m_Childs", {5, 5}, "m_Motion"));
    EXPECT_THAT(
        read_test_controller(format_machine(1, "Base", {10}) + format_state(10, "A", "m_Motion: {fileID: 5}") + tree)
            .error()
            .message,
        HasSubstr("limit"));
    EXPECT_THAT(read_test_controller(format_machine(1, "Base", {10})).error().message,
                HasSubstr("line 3: m_State points to no AnimatorState"));
}

// The states and times that follow are read from the files' text.

TEST(UnityControllerCorpus, PlaysPlatformerController) {
    const auto path = get_corpus_path("sprites/unity/platformer/Visual.controller");
    KINEO_SKIP_WITHOUT(path);
    const ControllerFile file = unwrap(load_controller(path));
    const Flipbook flipbook = unwrap(load_flipbook(path));
    EXPECT_EQ(flipbook.clips.size(), 8);
    Animator animator(flipbook, unwrap(Controller::create(file.spec, flipbook)));
    const std::vector<std::pair<ParameterValues, std::string_view>> steps{
        {{{"onGround", 1}, {"canMove", 1}}, "Idle"},
        {{{"HorizontalAxis", -1}}, "Walk"},
        {{{"HorizontalAxis", 0}}, "Idle"},
        {{{"jump", 1}, {"onGround", 0}, {"VerticalVelocity", 5}}, "Jump"},
        {{{"VerticalVelocity", -1}}, "Fall"},
        {{{"wallSlide", 1}}, "WallSlide"},
        {{{"wallGrab", 1}}, "WallGrab"},
        {{{"VerticalAxis", 1}, {"VerticalVelocity", 1}}, "WallClimb"},
        {{{"dash", 1}, {"isDashing", 1}, {"wallGrab", 0}, {"wallSlide", 0}}, "Dash"},
        {{{"isDashing", 0}, {"VerticalVelocity", -1}}, "Fall"},
        {{{"onGround", 1}}, "Fall>Idle"}};
    for (const auto& [parameter_values, expected] : steps)
        EXPECT_EQ(advance_and_get_state(animator, 0.01, parameter_values), expected);
    EXPECT_EQ(advance_and_get_state(animator, 1), "Idle");
}

TEST(UnityControllerCorpus, PlaysExplosionController) {
    const auto path = get_corpus_path("sprites/unity/explosion/GameObject.controller");
    KINEO_SKIP_WITHOUT(path);
    const ControllerFile file = unwrap(load_controller(path));
    const Flipbook flipbook = unwrap(cook(file.sprites.value()));
    Animator animator(flipbook, unwrap(Controller::create(file.spec, flipbook)));
    EXPECT_EQ(advance_and_get_state(animator, 0.55), "explosion");
    EXPECT_EQ(animator.sprite().index, 6);
    advance_and_get_state(animator, 0.2);
    EXPECT_TRUE(animator.sprite().empty());
}

TEST(UnityControllerCorpus, PlaysJoeJeffController) {
    const auto path = get_corpus_path("sprites/unity/controllers/JoeJeff.controller");
    KINEO_SKIP_WITHOUT(path);
    const ControllerFile file = unwrap(load_controller(path));
    EXPECT_THAT(file.warnings, Contains(HasSubstr("\"JoeJeff_Struggle\"")));
    Animator animator = make_animator(file);
    EXPECT_EQ(advance_and_get_state(animator, 0.01, {{"Crouch", 1}}), "Grounded>Crouching");
    EXPECT_EQ(advance_and_get_state(animator, 0.2), "Crouching");
    EXPECT_EQ(advance_and_get_state(animator, 0.2, {{"OnGround", 0}}), "Airborne");
    EXPECT_EQ(advance_and_get_state(animator, 0.24, {{"Holding", 1}, {"Crouch", 0}}),
              "Airborne>Pickup/JoeJeff_Struggle");
    EXPECT_EQ(advance_and_get_state(animator, 0.02), "Pickup/JoeJeff_Struggle");
    EXPECT_EQ(advance_and_get_state(animator, 0.3, {{"Holding", 0}}), "Pickup/HumanoidMidAirLeft");

    Animator fast_fall_animator = animator;
    EXPECT_EQ(advance_and_get_state(animator, 0.9, {{"OnGround", 1}, {"FallSpeed", 5}}), "Pickup/JoeJeff_HardFall");
    EXPECT_EQ(advance_and_get_state(animator, 0.03), "Pickup/JoeJeff_HardFall>Grounded");
    // An exit time of 0 fires at the end of the loop, and that transition leads to the layer's root machine.
    EXPECT_EQ(advance_and_get_state(fast_fall_animator, 1.5, {{"OnGround", 1}, {"FallSpeed", 8}}),
              "Pickup/JoeJeff_Headfall");
    EXPECT_EQ(advance_and_get_state(fast_fall_animator, 0.5), "Grounded");
}

TEST(UnityControllerCorpus, PlaysJamoController) {
    const auto path = get_corpus_path("sprites/unity/controllers/AnimatorController_Jamo.controller");
    KINEO_SKIP_WITHOUT(path);
    Animator animator = make_animator(unwrap(load_controller(path)));
    EXPECT_EQ(advance_and_get_state(animator, 0.2, {{"dead", 1}, {"Blend", 0.1}}), "NormalStatus>ScaredStatus");
    EXPECT_EQ(advance_and_get_state(animator, 0.1), "ScaredStatus");
    ASSERT_EQ(animator.clips().size(), 2);
    EXPECT_NEAR(animator.clips()[0].weight, 0.6, 1e-6);
    EXPECT_EQ(advance_and_get_state(animator, 0.1, {{"dead", 1}}), "ScaredStatus>ScaredStatus");
}

}  // namespace
}  // namespace kineo::test
