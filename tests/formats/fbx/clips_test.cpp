#include <bit>
#include <cmath>
#include <utility>

#include "formats/fbx/file.h"

namespace kineo::test::fbx {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FbxClips : public FbxTest {
protected:
    Record& joint = file.add_joint("joint");

    Record& animate_translation(double start, double stop, const std::vector<Key>& keys) {
        file.add_stack("slide", start, stop);
        return file.add_curve(joint, "Lcl Translation", "X", keys);
    }
    /// Pairs of a time and the joint's x then.
    void expect_x_positions(std::initializer_list<std::pair<double, double>> path) {
        read();
        for (const auto& [seconds, x] : path)
            EXPECT_NEAR(get_position("joint", seconds).x, x, 3e-6) << "at " << seconds;
    }
    /// Goes from 0 to 1 between 2 and 3 s, in a clip of 6 s.
    void add_extrapolated_curve(const char* type, int repetitions = -1) {
        Record& curve = animate_translation(0, 6, {{2, 0}, {3, 1}});
        for (const char* side : {"Pre-Extrapolation", "Post-Extrapolation"}) {
            curve[side].add("Type", {GetParam() == Encoding::ascii ? Value(type) : Value(int{type[0]})});
            curve[side].add("Repetition", {repetitions});
        }
    }
    const source::NodeTrack& get_track() const { return model.clips.at(0).node_tracks.at(0); }
};
KINEO_INSTANTIATE_FOR_ENCODINGS(FbxClips);

TEST_P(FbxClips, SkipsEmptyStacksAndKeepsSourceIndex) {
    file.add_stack("Take 001", 0, 3);
    animate_translation(10, 12, {{9, 0}, {13, 4}});
    expect_x_positions({{0, 1}, {2, 3}});
    ASSERT_EQ(model.clips.size(), 1U);
    EXPECT_EQ(model.clips[0].name, "slide");
    EXPECT_EQ(model.clips[0].source_index, 1U);
    EXPECT_EQ(model.clips[0].duration, 2);
    EXPECT_EQ(model.clips[0].frame_rate, 30);
}

TEST_P(FbxClips, DerivesMissingTimeSpanFromKeys) {
    animate_translation(0, 0, {{1, 0}, {3, 4}});
    expect_x_positions({{0, 0}, {1, 2}});
    EXPECT_EQ(model.clips[0].duration, 2);
}

TEST_P(FbxClips, ReadsACustomFrameRate) {
    file.get_settings().set("TimeMode", {14}).set("CustomFrameRate", {12.5});
    animate_translation(0, 1, {{0, 1}});
    EXPECT_EQ(read().clips.at(0).frame_rate, 12.5);
}

TEST_P(FbxClips, PreservesLinearKeys) {
    animate_translation(0, 1, {{0, 0}, {0.25, 2}, {1, -1}});
    file.add_curve(joint, "Lcl Rotation", "X", {{0, 30}, {0.5, 30}, {1, 30}});
    read();
    EXPECT_EQ(get_track().translation.interpolation, source::Interpolation::linear);
    EXPECT_THAT(get_track().translation.times, ElementsAre(0, 0.25, 1));
    EXPECT_EQ(get_track().rotation.times.size(), 1U);
    EXPECT_TRUE(get_track().scale.empty());
}

TEST_P(FbxClips, StepsAreTwoKeysAtOneTime) {
    const std::vector<Key> keys{{0, 0, constant}, {0.5, 90, constant}, {1, 180, constant}};
    animate_translation(0, 1, keys);
    file.add_curve(joint, "Lcl Rotation", "Z", keys);
    expect_x_positions({{0.499, 0}, {0.5, 90}, {0.999, 90}, {1, 180}});
    EXPECT_THAT(get_track().translation.times, ElementsAre(0, 0.5, 0.5, 1, 1));
    EXPECT_THAT(get_track().rotation.times, ElementsAre(0, 0.5, 0.5, 1, 1));
    EXPECT_THAT(glm::dvec3(get_world_matrix("joint", 0.5)[0]), is_near_point(0, 1, 0));
    EXPECT_THAT(glm::dvec3(get_world_matrix("joint", 1)[0]), is_near_point(-1, 0, 0));
}

TEST_P(FbxClips, ConstantNextKeyKeepsValueAtKeyTime) {
    animate_translation(0, 1, {{0, 1, hold_next}, {1, 5}});
    expect_x_positions({{0, 1}, {0.001, 5}, {1, 5}});
}

// Halfway along a cubic of length h, the value is the mean plus h (slope out - slope in) / 8.
TEST_P(FbxClips, UsesStoredSlopes) {
    animate_translation(0, 2, {{0, 0, user, {3, -1}}, {2, 0, user}});
    expect_x_positions({{1, 1}});
    EXPECT_EQ(get_track().translation.times.size(), 2U);
}

TEST_P(FbxClips, ComputesTimeIndependentAutoSlopes) {
    const int flags = automatic | time_independent;
    animate_translation(0, 3, {{0, 0, flags}, {1, 4, flags}, {3, 6, flags}});
    expect_x_positions({{0.5, 2 + (4 - 2) / 8.0}, {2, 5 + (2 - 1) / 4.0}});
}

TEST_P(FbxClips, LegacyAutoSlopeIsMeanOfChordSlopes) {
    animate_translation(0, 3, {{0, 0, automatic}, {1, 4, automatic}, {3, 6, automatic}});
    expect_x_positions({{0.5, 2 + (4 - 2.5) / 8}});
}

TEST_P(FbxClips, ClampedSlopesDoNotOvershoot) {
    const int flags = automatic | time_independent | no_overshoot;
    animate_translation(0, 2, {{0, 0, flags}, {1, 9, flags}, {2, 10, flags}});
    expect_x_positions({{0.5, 4.5 - 3 / 8.0}, {1.5, 9.5 + 3 / 8.0}});
}

TEST_P(FbxClips, EvaluatesTcbKeys) {
    animate_translation(0, 2, {{0, 0, tcb, {1}}, {1, 4, tcb, {0.5, 0, 1}}, {2, 6, tcb, {1}}});
    expect_x_positions({{0.5, 2 - 2 / 8.0}, {1.5, 5 + 2 / 8.0}});
}

TEST_P(FbxClips, EvaluatesWeightedTangents) {
    animate_translation(0, 1, {{0, 0, user | weighted, {1, 0, std::bit_cast<float>(1000 << 16 | 8000)}}, {1, 1, user}});
    read();
    for (int step = 0; step <= 50; ++step) {
        const auto evaluate_bezier = [t = step / 50.0](double b, double c) {
            return 3 * t * (1 - t) * (b * (1 - t) + c * t) + t * t * t;
        };
        EXPECT_NEAR(get_position("joint", evaluate_bezier(0.8, 0.9)).x, evaluate_bezier(0.8, 1), 3e-6) << step;
    }
}

TEST_P(FbxClips, ExtrapolatesConstant) {
    add_extrapolated_curve("C");
    expect_x_positions({{0.25, 0}, {5.25, 1}});
}

TEST_P(FbxClips, ExtrapolatesLinearly) {
    add_extrapolated_curve("K");
    expect_x_positions({{0.25, -1.75}, {5.25, 3.25}});
}

TEST_P(FbxClips, ExtrapolatesByRepetition) {
    add_extrapolated_curve("R");
    expect_x_positions({{0.25, 0.25}, {1.99, 0.99}, {3, 0}, {5.25, 0.25}});
}

TEST_P(FbxClips, ExtrapolatesByMirroredRepetition) {
    add_extrapolated_curve("M");
    expect_x_positions({{0.25, 0.25}, {1.25, 0.75}, {3.25, 0.75}, {4.25, 0.25}});
}

TEST_P(FbxClips, ExtrapolatesByRelativeRepetitionWithCount) {
    add_extrapolated_curve("A", 1);
    expect_x_positions({{0.25, -1}, {1.25, -0.75}, {3.25, 1.25}, {5.25, 2}});
}

TEST_P(FbxClips, AddsALayerByItsAnimatedWeight) {
    animate_translation(0, 1, {{0, 0}, {1, 1}});
    file.add_curve(joint, "Lcl Scaling", "Y", {{0, 3}});
    file.add_curve(file.add_layer(), "Weight", "Weight", {{0, 0}, {1, 100}});
    file.add_curve(joint, "Lcl Translation", "X", {{0, 0}, {1, 8}});
    file.add_curve(joint, "Lcl Scaling", "Y", {{0, 4}});
    expect_x_positions({{0.25, 0.25 + 2 * 0.25}, {0.5, 0.5 + 4 * 0.5}});
    EXPECT_NEAR(evaluate_pose(0.3).local[0].scale.y, 3 * std::pow(4, 0.3), 1e-5);
}

TEST_P(FbxClips, MixesAndReplacesAndMutesLayers) {
    animate_translation(0, 1, {{0, 100}});
    const auto add_blended_layer = [&](int mode, int mute, float x) {
        file.add_layer().set("BlendMode", {mode}).set("Weight", {25}).set("Mute", {mute});
        file.add_curve(joint, "Lcl Translation", "X", {{0, x}});
    };
    add_blended_layer(1, 0, 4);
    add_blended_layer(2, 0, 8);
    add_blended_layer(0, 1, 1000);
    expect_x_positions({{0.5, 5}});
}

TEST_P(FbxClips, LayersComposeRotationsOrAddAngles) {
    const Record& by_angle = file.add_joint("by angle");
    file.add_stack("turn", 0, 1);
    for (const Record* node : {&std::as_const(joint), &by_angle}) file.add_curve(*node, "Lcl Rotation", "X", {{0, 90}});
    file.add_layer();
    file.add_curve(joint, "Lcl Rotation", "Z", {{0, 0}, {1, 100}});
    file.add_layer().set("RotationAccumulationMode", {1});
    file.add_curve(by_angle, "Lcl Rotation", "Z", {{0, 0}, {1, 100}});
    read();
    EXPECT_THAT(glm::dvec3(get_world_matrix("joint", 0.9)[0]), is_near_point(0, 0, 1));
    EXPECT_THAT(glm::dvec3(get_world_matrix("by angle", 0.9)[0]), is_near_point(0, 1, 0));
}

TEST_P(FbxClips, RejectsUnsortedKeys) {
    animate_translation(0, 1, {{0, 0}, {0.4, 1}, {0.35, 2}});
    EXPECT_EQ(get_read_error(),
              R"(clip "slide", node "joint": Lcl Translation: key 2 (0.35 s) comes before key 1 (0.4 s))");
}

TEST_P(FbxClips, RejectsRepetitionOverKeyLimit) {
    animate_translation(0, 10'000, {{0, 0}, {1e-9, 1}})["Post-Extrapolation"].add("Type", {"R"});
    EXPECT_THAT(get_read_error(), HasSubstr("keys, which exceed the limit"));
}

TEST_P(FbxClips, RejectsRotationOverSubdivisionLimit) {
    file.add_stack("spin", 0, 1000);
    file.add_curve(joint, "Lcl Rotation", "X", {{0, 0}, {1000, 1e12f}});
    EXPECT_THAT(get_read_error(), HasSubstr("needs more than 65536 inserted keys"));
}

}  // namespace
}  // namespace kineo::test::fbx
