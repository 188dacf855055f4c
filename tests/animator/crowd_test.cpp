// A crowd's members against standalone animators.
#include "kineo/animator/crowd.h"

#include <thread>

#include "controller_harness.h"
#include "support/allocations.h"
#include "support/flipbooks.h"
#include "support/models.h"
#include "support/near.h"
#include "support/targets.h"

namespace kineo::test {
namespace {

KINEO_SUITE_ON_EVERY_TARGET(CrowdOnEveryTarget);

/// With morphs, and clips "idle", "walk" and "run" that turn as they travel.
Character make_crowd_character(size_t joint_count) {
    Rng rng(joint_count);
    source::Model model = make_random_rig({.joint_count = joint_count}, rng);
    add_random_mesh(model, 40, 4, 2, rng);
    for (const char* name : {"idle", "walk", "run"}) {
        source::Clip& clip = model.clips.emplace_back(make_random_clip(model, rng));
        clip.name = name;
        clip.root_path = {Vec4(0), Vec4(rng.next_vector(2), rng.next_uniform(-1, 1))};
    }
    return cook_or_throw(model);
}

/// Has a tree, events, exit times, fades that interrupt each other and, if `is_layered`, an additive layer.
spec::Controller make_complex_spec(bool is_layered) {
    using enum spec::Test;
    const spec::Motion locomotion_tree{
        .blend = spec::Blend::linear, .x = "x", .children = {{"walk", {1, 0}}, {"run", {3, 0}}}};
    spec::Controller spec =
        make_single_layer_spec({.states = {make_state("idle", {{"move", {{"x", greater, 0.5}}, 0.3}}),
                                           {"move", locomotion_tree, {{"idle", {{"x", less, 0.5}}, 0.3}}},
                                           make_state("run", {{.to = "idle", .duration = 0.2, .exit_time = 0.4}})},
                                .any_state = {{.to = "run", .conditions = {{"a"}}, .duration = 0.4, .to_self = true}}},
                               {{.name = "walk", .events = {{"left", 0}, {"right", 0.5}}},
                                {.name = "run", .events = {{"puff", 0.2}}, .curves = {{"effort", {{0, 0}, {1, 1}}}}}});
    if (is_layered)
        spec.layers.push_back({.machine = {.states = {make_state("walk")}}, .weight_parameter = "y", .additive = true});
    return spec;
}

template <class T>
bool are_bitwise_equal(std::span<const T> a, std::span<const T> b) {
    return std::ranges::equal(std::as_bytes(a), std::as_bytes(b));
}

void run_on_threads(size_t count, FunctionRef<void(size_t)> task) {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (size_t index = 0; index < count; ++index) threads.emplace_back([task, index] { task(index); });
}

void run_in_reverse(size_t count, FunctionRef<void(size_t)> task) {
    while (count > 0) task(--count);
}

/// A crowd of three groups, and a standalone animator for each member that receives the same random commands.
class CrowdAnimatorComparison {
public:
    using Scheduler = void (*)(size_t, FunctionRef<void(size_t)>);

    explicit CrowdAnimatorComparison(size_t worker_count) : crowd_(worker_count) {
        for (const auto& [character, controller, count] :
             {std::tuple(&small_character_, std::optional(single_layer_controller_), 150),
              {&large_character_, layered_controller_, 70},
              {&small_character_, std::nullopt, 3}}) {
            const GroupId group = crowd_.add_group(*character, controller);
            for (int index = 0; index < count; ++index)
                pairs_.push_back({crowd_.add(group), Animator(*character, controller), character, bool(controller)});
        }
    }

    void play(Scheduler scheduler, bool varies_lod) {
        size_t event_count = 0;
        for (int frame = 0; frame < 40; ++frame) {
            for (MemberAndAnimator& pair : pairs_) apply_random_command(pair, varies_lod);
            const double seconds = frame % 13 == 12 ? rng_.next_uniform(-1, 3) : 1.0 / 15;
            std::vector<EventRecord> actual_events;
            std::vector<EventRecord> expected;
            crowd_.advance(seconds, {scheduler != nullptr ? std::optional<ParallelFor>(scheduler) : std::nullopt,
                                     [&](MemberId member, const PassedEvent& passed) {
                                         record_event(member, passed, actual_events);
                                     }});
            for (MemberAndAnimator& pair : pairs_) {
                pair.animator.advance(seconds,
                                      [&](const PassedEvent& passed) { record_event(pair.member, passed, expected); });
                ASSERT_NO_FATAL_FAILURE(expect_equal_state(pair))
                    << "frame " << frame << ", member " << pair.member.index;
            }
            ASSERT_EQ(actual_events, expected) << frame;
            event_count += actual_events.size();
        }
        EXPECT_GT(event_count, pairs_.size());
    }

private:
    using EventRecord = std::tuple<GroupId, uint32_t, std::string, uint32_t, uint32_t, float>;
    struct MemberAndAnimator {
        MemberId member;
        Animator animator;
        const Character* character;
        bool has_controller;
        bool is_full_detail = true;
    };

    static void record_event(MemberId member, const PassedEvent& passed, std::vector<EventRecord>& log) {
        log.emplace_back(member.group, member.index, passed.event.name, passed.layer, passed.clip, passed.weight);
    }

    void apply_random_command(MemberAndAnimator& pair, bool varies_lod) {
        const uint32_t command_index = rng_.next_index(24);
        const double value = rng_.next_uniform(0, 3);
        if (!pair.has_controller && command_index < 8) {
            const Clip& clip = pair.character->clips[command_index % 3];
            crowd_.cross_fade(pair.member, clip, value / 4, {.speed = value - 1});
            pair.animator.cross_fade(clip, value / 4, {.speed = value - 1});
        } else if (command_index < 6) {
            const ParameterId parameter =
                *single_layer_controller_.parameter(std::array{"x", "y", "a"}[command_index % 3]);
            crowd_.set(pair.member, parameter, value);
            pair.animator.set(parameter, value);
        } else if (command_index == 6) {
            crowd_.cross_fade(pair.member, *single_layer_controller_.find_state("move"), value);
            pair.animator.cross_fade(*single_layer_controller_.find_state("move"), value);
        } else if (command_index == 8) {
            crowd_.seek(pair.member, value);
            pair.animator.seek(value);
        } else if (command_index > 19 && varies_lod) {
            crowd_.set_visible(pair.member, command_index != 20);
            crowd_.set_distance(pair.member, command_index == 21 ? 1e6 : 0);
            pair.is_full_detail = command_index > 21;
        }
    }

    void expect_equal_state(MemberAndAnimator& pair) {
        auto& [member, animator, character, has_controller, is_full_detail] = pair;
        std::vector<std::byte> saved_bytes(crowd_.state_size(member.group));
        std::vector<std::byte> expected(animator.state_size());
        crowd_.save(member, saved_bytes);
        animator.save(expected);
        ASSERT_EQ(saved_bytes, expected);
        ASSERT_EQ(crowd_.root_motion(member), animator.root_motion());
        ASSERT_EQ(crowd_.status(member).state, animator.status().state);
        ASSERT_TRUE(are_bitwise_equal(crowd_.clips(member), animator.clips()));
        ASSERT_EQ(crowd_.curve(member, CurveId{}), animator.curve(CurveId{}));
        if (!is_full_detail) return;
        ASSERT_TRUE(are_bitwise_equal(crowd_.skinning_matrices(member), animator.skinning_matrices()));
        ASSERT_TRUE(are_bitwise_equal(crowd_.morph_weights(member), animator.pose().morph_weights()));
    }

    Character small_character_ = make_crowd_character(9);
    Character large_character_ = make_crowd_character(37);
    Controller single_layer_controller_ = create_controller(make_complex_spec(false), small_character_);
    Controller layered_controller_ = create_controller(make_complex_spec(true), large_character_);
    Crowd crowd_;
    std::vector<MemberAndAnimator> pairs_;
    Rng rng_{7};
};

TEST_P(CrowdOnEveryTarget, MembersMatchStandaloneAnimators) {
    CrowdAnimatorComparison(1).play(nullptr, false);
}

TEST(Crowd, ResultsAreIndependentOfScheduling) {
    CrowdAnimatorComparison(2).play(run_on_threads, false);
    CrowdAnimatorComparison(7).play(run_on_threads, false);
    CrowdAnimatorComparison(3).play(run_in_reverse, false);
}

TEST(Crowd, LodDoesNotAffectStateEventsOrRootMotion) {
    CrowdAnimatorComparison(1).play(nullptr, true);
    CrowdAnimatorComparison(3).play(run_on_threads, true);
}

TEST(Crowd, IgnoresStaleIds) {
    const Character character = make_crowd_character(9);
    const Controller controller = create_controller(make_complex_spec(false), character);
    const ParameterId x = *controller.parameter("x");
    Crowd crowd;
    EXPECT_FALSE(crowd.contains({}));
    const GroupId group = crowd.add_group(character, controller);
    const MemberId removed_member = crowd.add(group);
    crowd.set(removed_member, x, 2);
    crowd.advance(1);
    crowd.remove(removed_member);
    crowd.remove(removed_member);
    EXPECT_EQ(crowd.size(), 0);
    EXPECT_FALSE(crowd.contains({group, removed_member.index, removed_member.generation + 1}));

    const MemberId reused_member = crowd.add(group);
    ASSERT_EQ(reused_member.index, removed_member.index);
    crowd.set(removed_member, x, 3);
    crowd.play(removed_member, character.clips[2]);
    crowd.remove(removed_member);
    crowd.advance(0.25);
    EXPECT_EQ(crowd.size(), 1);
    EXPECT_EQ(crowd.get(reused_member, x), 0);
    EXPECT_EQ(crowd.status(reused_member).state, "idle");
    EXPECT_EQ(crowd.status(reused_member).cycles, 0.25);
    EXPECT_FALSE(crowd.contains(removed_member));
    EXPECT_TRUE(crowd.skinning_matrices(removed_member).empty() && crowd.clips(removed_member).empty());
    EXPECT_FALSE(crowd.restore(removed_member, {}));
}

TEST(Crowd, GroupPalettesAreContiguous) {
    const Character character = make_crowd_character(9);
    Crowd crowd;
    const GroupId group = crowd.add_group(character);
    const std::array members{crowd.add(group), crowd.add(group), crowd.add(group)};
    EXPECT_EQ(crowd.skinning_matrices(group).size(), 3 * character.skin.size());
    EXPECT_EQ(crowd.morph_weights(group).size(), 3 * 2);
    EXPECT_EQ(crowd.skinning_matrices(members[2]).data(), &crowd.skinning_matrices(group)[2 * character.skin.size()]);
    EXPECT_EQ(crowd.morph_weights(members[2]).data(), &crowd.morph_weights(group)[4]);
}

TEST(Crowd, ComputesJointMatricesSocketsAndPosesOnDemand) {
    const Character character = make_crowd_character(9);
    const Socket socket = unwrap(
        Socket::create(character.skeleton, character.skeleton.get_joints()[5].name, {.translation = {0, 0.1, 0}}));
    Animator animator(character);
    animator.play(character.clips[1]);
    animator.advance(0.3);
    std::vector<std::byte> saved_bytes(animator.state_size());
    animator.save(saved_bytes);

    Crowd crowd;
    const MemberId member = crowd.add(crowd.add_group(character));
    ASSERT_TRUE(crowd.restore(member, saved_bytes));
    crowd.advance(0);
    EXPECT_TRUE(is_near(crowd.joint_matrix(member, 8).transform_point({1, 2, 3}),
                        animator.model_pose().matrix(8).transform_point({1, 2, 3})));
    EXPECT_TRUE(is_near(crowd.socket_matrix(member, socket).get_translation(),
                        socket.matrix(animator.model_pose()).get_translation()));

    crowd.set_visible(member, false);
    crowd.advance(0.2);
    animator.advance(0.2);
    Pose pose(character.skeleton);
    crowd.pose(member, pose);
    EXPECT_TRUE(are_bitwise_equal(std::as_const(pose).get_blocks(), animator.pose().get_blocks()));
}

TEST(Crowd, PlaysFlipbooks) {
    const Flipbook flipbook = make_four_frame_flipbook();
    Crowd crowd;
    const GroupId group = crowd.add_group(flipbook);
    const std::array members{crowd.add(group), crowd.add(group)};
    crowd.play(members[0], flipbook.clips[0]);
    crowd.play(members[1], flipbook.clips[0], {.offset = 2});
    EXPECT_EQ(crowd.sprite(members[0]), nullptr);
    crowd.advance(1.5);
    EXPECT_EQ(crowd.sprite(members[0]), &flipbook.frames[1]);
    EXPECT_EQ(crowd.sprite(members[1]), &flipbook.frames[3]);
}

TEST(Crowd, ReportsWeightedClipsWithoutPalettes) {
    const Character character = make_crowd_character(9);
    const Controller controller = create_controller(make_complex_spec(false), character);
    Crowd crowd;
    const GroupId group = crowd.add_group(character, controller, {.has_palettes = false});
    const MemberId member = crowd.add(group);
    crowd.set_visible(crowd.add(group), false);
    crowd.set(member, *controller.parameter("x"), 1.5);
    std::vector<std::tuple<uint32_t, uint32_t, float, double>> sampled_clips;
    crowd.advance(0.5, {.on_clips = [&](MemberId member_id, size_t, float weight, std::span<const WeightedClip> clips) {
                      for (const WeightedClip& weighted_clip : clips)
                          sampled_clips.emplace_back(member_id.index, weighted_clip.clip, weight * weighted_clip.weight,
                                                     weighted_clip.seconds);
                  }});
    EXPECT_EQ(sampled_clips, (decltype(sampled_clips){{0, 1, 0.75f, 0.5}, {0, 2, 0.25f, 0.5}}));
    EXPECT_TRUE(crowd.skinning_matrices(group).empty());
    EXPECT_EQ(crowd.bytes_each(group).output, 0);
}

TEST(Crowd, UpdateDoesNotAllocate) {
    const Character character = make_crowd_character(37);
    const Controller controller = create_controller(make_complex_spec(true), character);
    const ParameterId trigger = *controller.parameter("a");
    Crowd crowd(2);
    const GroupId group = crowd.add_group(character, controller, {.levels = {{1, 2, 100}}});
    crowd.reserve(group, 100);
    std::array<MemberId, 100> members;
    size_t events = 0;

    const size_t initial_count = get_allocation_count();
    for (MemberId& member : members) member = crowd.add(group);
    for (size_t frame = 0; frame < 20; ++frame) {
        crowd.remove(members[frame]);
        members[frame] = crowd.add(group);
        for (const MemberId member : members) {
            crowd.set(member, trigger);
            crowd.set_distance(member, (member.index + frame) % 3 == 0 ? 1e6 : 0);
        }
        crowd.advance(0.1, {[](size_t count, FunctionRef<void(size_t)> task) { run_in_reverse(count, task); },
                            [&](MemberId, const PassedEvent&) { ++events; }});
    }
    EXPECT_EQ(get_allocation_count(), initial_count);
    EXPECT_GT(events, 0);
}

TEST(Crowd, MemberStateIsUnder256Bytes) {
    const Character character = make_crowd_character(37);
    Crowd crowd;
    const GroupId group = crowd.add_group(character, create_controller(make_complex_spec(false), character));
    const auto [state, frozen, output] = crowd.bytes_each(group);
    EXPECT_LT(state, 256);
    EXPECT_EQ(frozen, 480);
    EXPECT_EQ(output, character.skin.size() * 48 + size_t{2} * 4);

    const size_t initial_count = get_allocated_bytes();
    crowd.reserve(group, 1024);
    for (int index = 0; index < 1024; ++index) crowd.add(group);
    crowd.advance(0.1);
    EXPECT_EQ(get_allocated_bytes() - initial_count, 1024 * (state + frozen + output));
}

}  // namespace
}  // namespace kineo::test
