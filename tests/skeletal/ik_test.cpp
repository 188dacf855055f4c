#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "kineo/runtime.h"
#include "support/models.h"
#include "support/near.h"

namespace kineo::test {
namespace {

/// Hips a metre up, with a head and two straight legs of 0.5 + 0.4 m, under a root of the given scale. The joints' own
/// frames are random, as they are between real rigs.
class Biped {
public:
    explicit Biped(glm::dvec3 root_scale = glm::dvec3(1))
        : character(cook_or_throw(make_model(root_scale))), pose(character.skeleton) {}

    uint32_t find_joint(const std::string& name) const { return character.skeleton.joint(name).value(); }
    Limb get_leg(const std::string& side) const {
        return {find_joint(side + "Thigh"), find_joint(side + "Shin"), find_joint(side + "Foot")};
    }
    ModelPose compute_model_pose(const Pose& local_pose) const {
        ModelPose matrices(character.skeleton);
        to_model_space(character.skeleton, local_pose, matrices);
        return matrices;
    }
    Vec3 get_position(const std::string& name) const { return compute_model_pose(pose).get_position(find_joint(name)); }
    /// Where a direction that the joint had at rest points now.
    Vec3 transform_rest_direction(const std::string& name, Vec3 direction) const {
        const glm::mat3 rest(compute_model_pose(character.skeleton.get_rest_pose()).matrix(find_joint(name)).to_mat4());
        return glm::normalize(
            compute_model_pose(pose).matrix(find_joint(name)).transform_direction(glm::inverse(rest) * direction));
    }

    Character character;
    Pose pose;

private:
    static source::Model make_model(glm::dvec3 root_scale) {
        Rng rng(1);
        source::Model model;
        std::vector<glm::dmat4> world{source::Transform{.scale = root_scale}.to_matrix()};
        model.add_joint("root", {}, {.scale = root_scale});
        const auto add_joint_at = [&](const std::string& name, uint32_t parent, glm::dvec3 position) {
            const source::Transform local{glm::inverse(world[parent]) * glm::dvec4(position, 1), rng.next_rotation(3)};
            world.push_back(world[parent] * local.to_matrix());
            return model.add_joint("rig:" + name, parent, local);
        };
        const uint32_t hips = add_joint_at("Hips", 0, {0, 1, 0});
        add_joint_at("Head", add_joint_at("Neck", hips, {0, 1.5, 0}), {0, 1.6, 0});
        for (const auto& [side, x] : {std::pair<std::string, double>("Left", 0.1), {"Right", -0.1}}) {
            add_joint_at(side + "Foot",
                         add_joint_at(side + "Shin", add_joint_at(side + "Thigh", hips, {x, 1, 0}), {x, 0.5, 0}),
                         {x, 0.1, 0});
        }
        return model;
    }
};

TEST(TwoBoneIk, BendsTowardPoleTarget) {
    for (const glm::dvec3 scale : {glm::dvec3(1), glm::dvec3(0.01), glm::dvec3(-1, 1, 1)}) {
        for (const Vec3 pole_direction : {Vec3(0, 0, 1), Vec3(1, 0, 0), Vec3(0, 0, -1)}) {
            Biped biped(scale);
            const Vec3 target(0.1, 0.7, 0);
            EXPECT_TRUE(
                reach(biped.character.skeleton, biped.get_leg("Left"), {target, target + pole_direction}, biped.pose));
            EXPECT_TRUE(is_near(biped.get_position("LeftFoot"), target, 1e-4));
            EXPECT_TRUE(is_near(biped.get_position("LeftShin"), target + 0.4f * pole_direction, 1e-4));
            EXPECT_TRUE(is_near(biped.transform_rest_direction("LeftFoot", {0, 0, 1}), {0, 0, 1}, 1e-4));
        }
    }
}

TEST(TwoBoneIk, ReachesAnyTargetInRangeFromAnyPose) {
    Rng rng(2);
    Biped biped({1, 1.1, 0.9});
    for (int trial = 0; trial < 200; ++trial) {
        const Vec3 target = Vec3(0.1, 1, 0) + Vec3(glm::normalize(rng.next_vector(1)) * rng.next_uniform(0.15, 0.7));
        const TwoBoneIkGoal goal{target, trial % 2 == 0 ? std::nullopt : std::optional<Vec3>(rng.next_vector(2))};
        ASSERT_TRUE(reach(biped.character.skeleton, biped.get_leg("Left"), goal, biped.pose));
        ASSERT_TRUE(is_near(biped.get_position("LeftFoot"), target, 1e-4));
    }
}

TEST(TwoBoneIk, ExtendsTowardUnreachableTargetAndIgnoresNan) {
    Biped biped;
    const Skeleton& skeleton = biped.character.skeleton;
    EXPECT_FALSE(reach(skeleton, biped.get_leg("Left"), {.target = {NAN, 0, 0}}, biped.pose));
    EXPECT_TRUE(reach(skeleton, biped.get_leg("Left"), {.target = {0.1, 0.7, 0}, .weight = 0}, biped.pose));
    EXPECT_TRUE(is_near(biped.get_position("LeftFoot"), {0.1, 0.1, 0}));
    EXPECT_FALSE(reach(skeleton, biped.get_leg("Left"), {.target = {0.1, 1, 5}}, biped.pose));
    EXPECT_TRUE(is_near(biped.get_position("LeftFoot"), {0.1, 1, 0.9}, 1e-4));
    EXPECT_FALSE(reach(skeleton, biped.get_leg("Left"), {.target = {0.1, 1, 0}}, biped.pose));
    EXPECT_NEAR(glm::distance(biped.get_position("LeftFoot"), Vec3(0.1, 1, 0)), 0.1, 1e-4);
}

TEST(LookAt, DistributesRotationAndClampsAngle) {
    const auto make_yaw_direction = [](float radians) { return Vec3(std::sin(radians), 0, std::cos(radians)); };
    Biped biped;
    look_at(biped.character.skeleton, biped.find_joint("Head"),
            {.target = Vec3(0, 1.6, 0) + make_yaw_direction(1), .joints = 2}, biped.pose);
    EXPECT_TRUE(is_near(biped.transform_rest_direction("Head", {0, 0, 1}), make_yaw_direction(1), 1e-4));
    EXPECT_TRUE(is_near(biped.transform_rest_direction("Neck", {0, 0, 1}), make_yaw_direction(0.5f), 1e-4));

    Biped second_biped;
    const LookAtGoal rear_goal{.target = Vec3(0, 1.6, 0) + make_yaw_direction(-3), .weight = 0.5f, .max_angle = 1.2f};
    look_at(second_biped.character.skeleton, second_biped.find_joint("Head"), rear_goal, second_biped.pose);
    EXPECT_TRUE(is_near(second_biped.transform_rest_direction("Head", {0, 0, 1}), make_yaw_direction(-0.6f), 1e-4));
}

TEST(LookAt, DoesNotTiltForLevelTargetAtAnyYaw) {
    for (int degrees = -180; degrees <= 180; degrees += 15) {
        Biped biped;
        const float yaw = glm::radians(static_cast<float>(degrees));
        // Slightly off level, which makes the shortest arc to a target behind pass overhead.
        const Vec3 target(5 * std::sin(yaw), 1.605, 5 * std::cos(yaw));
        look_at(biped.character.skeleton, biped.find_joint("Head"), {.target = target, .joints = 3}, biped.pose);
        for (const char* joint : {"Hips", "Neck", "Head"})
            EXPECT_TRUE(is_near(biped.transform_rest_direction(joint, {0, 1, 0}), {0, 1, 0}, 1.1e-3))
                << joint << " at " << degrees;
        EXPECT_NEAR(biped.transform_rest_direction("Head", {0, 0, 1}).z, std::cos(std::min(std::abs(yaw), 1.4f)), 1e-3)
            << degrees;
    }
}

TEST(LookAt, LimitsYawAndPitchSeparatelyAndDoesNotRoll) {
    for (const auto& [yaw, pitch, expected_yaw, expected_pitch] :
         {std::tuple(0.8f, 0.6f, 0.8f, 0.6f), {2.5f, -0.5f, 1.4f, -0.5f}, {-0.3f, 1.5f, -0.3f, 1.05f}}) {
        const auto make_direction = [](float heading, float elevation) {
            return Vec3(std::sin(heading) * std::cos(elevation), std::sin(elevation),
                        std::cos(heading) * std::cos(elevation));
        };
        Biped biped;
        look_at(biped.character.skeleton, biped.find_joint("Head"),
                {.target = 1e5f * make_direction(yaw, pitch), .joints = 2}, biped.pose);
        EXPECT_TRUE(is_near(biped.transform_rest_direction("Head", {0, 0, 1}),
                            make_direction(expected_yaw, expected_pitch), 1e-4));
        EXPECT_NEAR(biped.transform_rest_direction("Head", {1, 0, 0}).y, 0, 1e-5);
        EXPECT_NEAR(biped.transform_rest_direction("Neck", {1, 0, 0}).y, 0, 1e-5);
    }
}

TEST(LookAt, YawsAboutBodyAxisWhenHorizontal) {
    Biped biped;
    biped.pose.set_joint(0, {.rotation = glm::angleAxis(-glm::half_pi<float>(), Vec3(1, 0, 0))});
    const Vec3 direction(0.6, 0.8, 0);
    look_at(biped.character.skeleton, biped.find_joint("Head"), {.target = biped.get_position("Head") + direction},
            biped.pose);
    EXPECT_TRUE(is_near(biped.transform_rest_direction("Head", {0, 0, 1}), direction, 1e-4));
    EXPECT_TRUE(is_near(biped.transform_rest_direction("Head", {0, 1, 0}), {0, 0, -1}, 1e-4));
}

/// A head and two legs with toes, facing `yaw` radians from +Z. `left` and `right` name the thighs.
Skeleton make_facing_rig(double yaw, const std::string& left, const std::string& right, double scale_x = 1) {
    source::Model model;
    model.add_joint("hips", {}, {{0, 1, 0}, glm::angleAxis(yaw, glm::dvec3(0, 1, 0)), {scale_x, 1, 1}});
    model.add_joint("head", 0, {.translation = {0, 0.6, 0}});
    for (const auto& [name, x] : {std::pair(left, 0.1), {right, -0.1}}) {
        uint32_t joint = model.add_joint(name, 0, {.translation = {x, 0, 0}});
        for (const glm::dvec3 offset : {glm::dvec3(0, -0.5, 0), {0, -0.4, 0}, {0, -0.1, 0.15}})
            joint = model.add_joint("bone", joint, {.translation = offset});
    }
    return cook_or_throw(model).skeleton;
}

TEST(ForwardAxis, IsInferredFromSideNamesOrToes) {
    for (const auto& [left, right] : {std::pair("LeftUpLeg_03", "RightUpLeg_027"),
                                      {"thigh.L", "thigh.R"},
                                      {"Bip01 L Thigh", "Bip01 R Thigh"},
                                      {"lThigh", "rThigh"},
                                      {"bone1", "bone2"}}) {
        for (const double yaw : {0.0, 0.4, -glm::half_pi<double>(), glm::pi<double>()}) {
            for (const double scale_x : {1, -1}) {
                const std::optional<Vec3> forward = make_facing_rig(yaw, left, right, scale_x).get_forward_axis();
                EXPECT_TRUE(is_near(forward.value_or(Vec3(0)), {std::sin(yaw), 0, std::cos(yaw)}))
                    << left << " " << yaw;
            }
        }
    }
    source::Model unpaired_rig;
    unpaired_rig.add_joint("top", unpaired_rig.add_joint("base"), {.translation = {0, 1, 0}});
    EXPECT_FALSE(cook_or_throw(unpaired_rig).skeleton.get_forward_axis());
}

TEST(ForwardAxis, IgnoresCamerasAndAsymmetricRestPose) {
    source::Model model;
    model.add_joint("head", model.add_joint("root"), {.translation = {0, 1.6, 0}});
    for (const auto& [side, sign] : {std::pair<std::string, double>("Left", 1), {"Right", -1}}) {
        model.add_joint(side + "UpLeg", 0, {.translation = {0.1 * sign, 1, 0}});
        model.add_joint(side + "FootTarget", 0, {.translation = {0.1 * sign, 0, 0.5 * sign}});
        for (const char* name : {"Camera", "Light"}) {
            const uint32_t node = model.add_joint(name + side, 0, {.translation = {-0.1 * sign, 0, 0}});
            model.nodes[node].kind = source::NodeKind::object;
        }
    }
    EXPECT_TRUE(is_near(cook_or_throw(model).skeleton.get_forward_axis().value_or(Vec3(0)), {0, 0, 1}));
}

TEST(LookAt, DefaultsToSkeletonForwardAxis) {
    const Skeleton skeleton = make_facing_rig(glm::pi<double>(), "thigh.L", "thigh.R");
    const uint32_t head = skeleton.joint("head").value();
    Pose pose(skeleton);
    look_at(skeleton, head, {.target = {3, 1.6, -4}}, pose);
    // The hips are half a turn from the model's axes.
    EXPECT_TRUE(is_near(pose.get_joint(head).rotation * Vec3(0, 0, 1), {-0.6, 0, 0.8}, 1e-4));
}

TEST(TwoBoneIk, InvalidChainLeavesPoseUnchanged) {
    Biped biped;
    const Skeleton& skeleton = biped.character.skeleton;
    const auto [thigh, shin, foot] = biped.get_leg("Left");
    for (const Limb& limb : {Limb{shin, thigh, foot},
                             {thigh, shin, biped.find_joint("RightFoot")},
                             {thigh, thigh, foot},
                             {thigh, shin, 99},
                             {99, shin, foot}}) {
        EXPECT_FALSE(reach(skeleton, limb, {.target = {0.1, 0.7, 0}}, biped.pose));
        place_feet(
            skeleton, {biped.find_joint("Hips"), {&limb, 1}}, [](Vec3) { return GroundPoint{-0.2f}; }, biped.pose);
        look_at(skeleton, 99, {.target = {1, 0, 0}}, biped.pose);
        EXPECT_TRUE(std::ranges::equal(std::as_bytes(biped.pose.get_blocks()),
                                       std::as_bytes(skeleton.get_rest_pose().get_blocks())));
    }
}

TEST(PlaceFeet, AlignsFeetWithSlope) {
    Biped biped(glm::dvec3(0.01));
    const Vec3 normal = glm::normalize(Vec3(-0.5, 1, 0));
    const std::array legs{biped.get_leg("Left"), biped.get_leg("Right")};
    const auto query_slope = [&](Vec3 point) { return GroundPoint{0.5f * point.x - 0.1f, normal}; };
    place_feet(biped.character.skeleton, {biped.find_joint("Hips"), legs}, query_slope, biped.pose);
    EXPECT_TRUE(is_near(biped.get_position("Hips"), {0, 0.85, 0}, 1e-4));
    EXPECT_TRUE(is_near(biped.get_position("LeftFoot"), {0.1, 0.05, 0}, 1e-4));
    EXPECT_TRUE(is_near(biped.get_position("RightFoot"), {-0.1, -0.05, 0}, 1e-4));
    EXPECT_TRUE(is_near(biped.transform_rest_direction("LeftFoot", {0, 1, 0}), normal, 1e-4));
}

TEST(Socket, CancelsRestScaleOfJoint) {
    Biped biped(glm::dvec3(0.01));
    const Socket socket = Socket::create(biped.character.skeleton, "Head", {.translation = {0, 0.2, 0}}).value();
    const ModelPose model = biped.compute_model_pose(biped.pose);
    const Vec3 joint_up = glm::normalize(model.matrix(socket.get_joint_index()).transform_direction({0, 1, 0}));
    EXPECT_TRUE(is_near(socket.matrix(model).transform_point({0, 1, 0}), Vec3(0, 1.6, 0) + 1.2f * joint_up));
    EXPECT_EQ(Socket::create(biped.character.skeleton, "Hed").error().message,
              R"(there is no joint "Hed"; did you mean "Head"?)");
}

}  // namespace
}  // namespace kineo::test
