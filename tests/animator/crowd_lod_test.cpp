// A crowd's levels of detail.
#include "controller_harness.h"
#include "kineo/animator/crowd.h"
#include "support/models.h"
#include "support/near.h"
#include "support/targets.h"

namespace kineo::test {
namespace {

KINEO_SUITE_ON_EVERY_TARGET(CrowdLodOnEveryTarget);

constexpr uint32_t finger_count = 20;

/// A row of bones half a metre long, along x. The last bears fingers of a centimetre.
/// Clip "bend" turns every joint about z, and "wave" only the bones.
source::Model make_fingered_arm(uint32_t bones) {
    source::Model model;
    source::Clip bend{.name = "bend", .duration = 1};
    for (uint32_t joint = 0; joint < bones + finger_count; ++joint) {
        const std::optional<uint32_t> parent = joint == 0 ? std::nullopt : std::optional(std::min(joint, bones) - 1);
        model.add_joint("joint" + std::to_string(joint), parent, {.translation = {joint < bones ? 0.5 : 0.01, 0, 0}});
        source::NodeTrack& track = bend.node_tracks.emplace_back(source::NodeTrack{joint});
        track.rotation.add(0, glm::dquat(1, 0, 0, 0));
        track.rotation.add(1, glm::angleAxis(0.2, glm::dvec3(0, 0, 1)));
    }
    model.clips = {bend, bend};
    model.clips[1].name = "wave";
    model.clips[1].node_tracks.resize(bones);
    return model;
}

/// Has one level, at which parts under 2% of its size are dropped. Gives the first joint that is not where it would be.
size_t find_first_rigid_joint(const source::Model& model) {
    const Character character = cook_or_throw(model);
    Crowd crowd;
    const GroupId group = crowd.add_group(character, {}, {.levels = {{1, 1, 0.02f}}});
    const std::array members{crowd.add(group), crowd.add(group)};
    for (const MemberId member : members) crowd.play(member, character.clips[0]);
    crowd.set_distance(members[1], 1000);
    crowd.advance(0.5);
    size_t joint = 0;
    while (joint < character.skeleton.get_joint_count() &&
           is_near(crowd.joint_matrix(members[0], joint).transform_point({0, 1, 0}),
                   crowd.joint_matrix(members[1], joint).transform_point({0, 1, 0}), 1e-3))
        ++joint;
    return joint;
}

TEST_P(CrowdLodOnEveryTarget, DroppedJointsFollowRigidly) {
    const Character character = cook_or_throw(make_fingered_arm(16));
    spec::Controller bend = make_single_layer_spec({.states = {make_state("bend")}});
    bend.layers.push_back({.machine = {.states = {make_state("bend")}}, .additive = true, .mask = {"joint9"}});
    spec::Controller wave = bend;
    for (spec::Layer& layer : wave.layers) layer.machine = {.states = {make_state("wave")}};

    Crowd crowd;
    const MemberId member =
        crowd.add(crowd.add_group(character, create_controller(bend, character), {{{1, 1, 0.02f}}}));
    crowd.set_distance(member, 1000);
    crowd.advance(0.5);
    Animator reference_animator(character, create_controller(wave, character));
    reference_animator.advance(0.5);
    ASSERT_EQ(crowd.skinning_matrices(member).size(), character.skin.size());
    for (size_t joint = 0; joint < character.skin.size(); ++joint) {
        EXPECT_TRUE(is_near(crowd.skinning_matrices(member)[joint].transform_point({8, 1, 0}),
                            reference_animator.skinning_matrices()[joint].transform_point({8, 1, 0}), 2e-3))
            << joint;
    }
}

TEST_P(CrowdLodOnEveryTarget, MorphWeightsAreSampledAtEveryDefaultLevel) {
    source::Model model = make_fingered_arm(16);
    model.meshes.push_back(
        {.positions = {{0, 0, 0}, {8, 0, 0}}, .morphs = {{"smile", {0}, {{0, 1, 0}}}, {"frown", {0}, {{0, 1, 0}}}}});
    model.instances.push_back({.bindings = {{0}}});
    model.clips[0].morph_tracks.push_back({.weight = {.times = {0, 1}, .values = {0, 0.8}}});
    const Character character = cook_or_throw(model);
    const Controller controller =
        create_controller(make_single_layer_spec({.states = {make_state("bend")}},
                                                 {{.name = "bend", .curves = {{"frown", {{0, 1}, {1, 0}}}}}}),
                          character);
    for (const float distance_in_sizes : {9.0f, 17.0f, 33.0f}) {
        Crowd crowd;
        const GroupId group = crowd.add_group(character, controller);
        const std::array members{crowd.add(group), crowd.add(group)};
        crowd.set_distance(members[1], distance_in_sizes * compute_rest_bounds(character).size());
        crowd.advance(0.25);
        ASSERT_NE(crowd.skinning_matrices(members[1]).back(), crowd.skinning_matrices(members[0]).back());
        EXPECT_NEAR(crowd.morph_weights(members[1])[0], 0.2, 1e-3) << distance_in_sizes;
        EXPECT_EQ(crowd.morph_weights(members[1])[1], 0.75f) << distance_in_sizes;
    }
}

TEST(CrowdLod, DropsOnlyJointsBelowExtentThreshold) {
    EXPECT_EQ(find_first_rigid_joint(make_fingered_arm(16)), 16);
    EXPECT_EQ(find_first_rigid_joint(make_fingered_arm(17)), 32);

    source::Model translated_finger_model = make_fingered_arm(16);
    translated_finger_model.clips[0].node_tracks.back().translation = {.times = {0, 1},
                                                                       .values = {{0.01, 0, 0}, {3, 0, 0}}};
    EXPECT_EQ(find_first_rigid_joint(translated_finger_model), 16 + finger_count);

    // The last finger holds a sword that reaches across the model.
    source::Model long_mesh_model = make_fingered_arm(16);
    long_mesh_model.meshes.push_back({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 5, 0}}, .indices = {0, 1, 2}});
    long_mesh_model.instances.push_back({.bindings = {{16 + finger_count - 1}}});
    EXPECT_EQ(find_first_rigid_joint(long_mesh_model), 16 + finger_count);
}

/// Twelve members in a crowd with the default levels.
struct LodCrowdFixture {
    LodCrowdFixture() {
        for (MemberId& member : members) {
            member = crowd.add(group);
            crowd.play(member, character.clips[0]);
        }
    }

    /// Which members' palettes a step changes.
    std::string step() {
        const std::span<const Mat3x4> current_matrices = crowd.skinning_matrices(group);
        const std::vector<Mat3x4> previous_matrices(current_matrices.begin(), current_matrices.end());
        crowd.advance(0.01);
        std::string pose_pattern;
        for (const MemberId member : members)
            pose_pattern +=
                crowd.skinning_matrices(member)[0] == previous_matrices[member.index * character.skin.size()] ? '.'
                                                                                                              : 'x';
        return pose_pattern;
    }

    Character character = cook_or_throw(make_fingered_arm(16));
    Crowd crowd;
    GroupId group = crowd.add_group(character);
    std::array<MemberId, 12> members;
};

TEST(CrowdLod, StaggersUpdatesOfDistantMembers) {
    LodCrowdFixture fixture;
    const float size = compute_rest_bounds(fixture.character).size();
    for (const MemberId member : fixture.members)
        fixture.crowd.set_distance(member, size * std::array{15.0f, 17.0f, 33.0f}[member.index / 4]);
    EXPECT_EQ(fixture.step(), "xxxxxxxxxxxx");
    EXPECT_EQ(fixture.step(), "xxxx.x.x...x");
    EXPECT_EQ(fixture.step(), "xxxxx.x...x.");
    EXPECT_EQ(fixture.step(), "xxxx.x.x.x..");
    EXPECT_EQ(fixture.step(), "xxxxx.x.x...");
}

TEST(CrowdLod, PosesImmediatelyOnVisibilityOrLodIncrease) {
    LodCrowdFixture fixture;
    const auto& members = fixture.members;
    for (const MemberId member : members) fixture.crowd.set_distance(member, 1e6);
    fixture.step();
    for (const size_t index : {0, 1, 3}) fixture.crowd.set_visible(members[index], false);
    EXPECT_EQ(fixture.step(), ".......x...x");
    fixture.crowd.set_visible(members[0], true);
    fixture.crowd.set_distance(members[1], 0);
    fixture.crowd.set_distance(members[5], 17 * compute_rest_bounds(fixture.character).size());
    EXPECT_EQ(fixture.step(), "x.x..xx...x.");
}

}  // namespace
}  // namespace kineo::test
