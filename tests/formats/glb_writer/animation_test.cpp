#include "round_trip.h"

namespace kineo::test {
namespace {

using source::Interpolation;

/// A curve through `times`, with values and slopes that differ from key to key.
template <class T, class MakeValue>
source::Curve<T> make_curve(Interpolation interpolation, const std::vector<double>& times,
                            const MakeValue& make_value) {
    source::Curve<T> result{.interpolation = interpolation};
    double seed = times.back();
    for (const double seconds : times) {
        seed += 0.7;
        result.add(seconds, make_value(seed), make_value(seed + 2), make_value(seed + 4));
    }
    return result;
}

double make_scalar(double seed) {
    return std::sin(seed);
}
glm::dvec3 vector(double seed) {
    return {std::sin(seed), std::cos(seed), 1.5 + std::sin(2 * seed)};
}
glm::dquat rotation(double seed) {
    return glm::angleAxis(seed, glm::normalize(vector(seed)));
}

source::Model make_animated_model(Interpolation interpolation, const std::vector<double>& times) {
    source::Model model = make_small_model();
    model.clips = {{.name = "move",
                    .duration = 1,
                    .node_tracks = {{1, make_curve<glm::dvec3>(interpolation, times, vector),
                                     make_curve<glm::dquat>(interpolation, times, rotation),
                                     make_curve<glm::dvec3>(interpolation, times, vector)}},
                    .morph_tracks = {{0, 1, make_curve<double>(interpolation, times, make_scalar)}}}};
    model.instances[0].morph_weights = {0.25};
    return model;
}

class WriteGlbCurves : public testing::TestWithParam<Interpolation> {};

INSTANTIATE_TEST_SUITE_P(All, WriteGlbCurves,
                         testing::Values(Interpolation::step, Interpolation::linear, Interpolation::cubic));

TEST_P(WriteGlbCurves, PreserveInterpolationAndKeys) {
    const source::Model read = write_and_read(make_animated_model(GetParam(), {0, 0.25, 1}));
    const auto& written = read.clips.at(0).node_tracks.at(0).rotation;
    EXPECT_EQ(written.interpolation, GetParam());
    EXPECT_THAT(written.times, testing::ElementsAre(0, 0.25, 1));
}

TEST_P(WriteGlbCurves, ExtendToClipDuration) {
    EXPECT_EQ(write_and_read(make_animated_model(GetParam(), {0.2, 0.6})).clips.at(0).duration, 1);
    EXPECT_EQ(write_and_read(make_animated_model(GetParam(), {0.4})).clips.at(0).duration, 1);
}

TEST_P(WriteGlbCurves, AreTrimmedToClipDuration) {
    const source::Model read = write_and_read(make_animated_model(GetParam(), {-2, -0.3, 0.5, 1.4, 3}));
    const std::vector<double>& times = read.clips.at(0).node_tracks.at(0).translation.times;
    EXPECT_THAT(times, testing::ElementsAre(0, 0.5, 1));
}

TEST_P(WriteGlbCurves, EncodeDiscontinuityInOneUlp) {
    const source::Model model = make_animated_model(GetParam(), {0, 0, 0.5, 0.5, 0.5, 0.75, 0.75 + 1e-12, 1, 1});
    const source::Curve<glm::dvec3>& original = model.clips[0].node_tracks[0].translation;
    const source::Curve<glm::dvec3> written = write_and_read(model).clips.at(0).node_tracks.at(0).translation;
    EXPECT_EQ(std::ranges::adjacent_find(written.times, std::greater_equal{}), written.times.end());
    EXPECT_LT(glm::distance(written.evaluate(0.5), original.evaluate(0.5)), 1e-6);
    EXPECT_LT(glm::distance(written.evaluate(0.5 - 1e-7), original.evaluate(0.5, source::Side::before)), 1e-5);
}

TEST_P(WriteGlbCurves, SupportZeroDuration) {
    source::Model model = make_animated_model(GetParam(), {0, 1});
    model.clips[0].duration = 0;
    EXPECT_THAT(write_and_read(model).clips.at(0).node_tracks.at(0).scale.times, testing::ElementsAre(0));
}

TEST_P(WriteGlbCurves, MergeMorphCurvesOfMixedInterpolation) {
    for (const Interpolation other : {Interpolation::step, Interpolation::linear, Interpolation::cubic}) {
        source::Model model = make_animated_model(GetParam(), {0, 0.3, 0.9});
        model.clips[0].morph_tracks.push_back(
            {0, 0, make_curve<double>(other, {0.1, 0.3, 0.5, 0.5, 0.8}, make_scalar)});
        EXPECT_EQ(write_and_read(model).clips.at(0).morph_tracks.size(), 2);
    }
}

TEST_P(WriteGlbCurves, HaveRotationsOfUnitLength) {
    source::Model model = make_animated_model(GetParam(), {0, 0.5, 1});
    model.clips[0].node_tracks[0].rotation.values[1] *= 1.5;
    const source::Model read = write_and_read(model, 1e-4);
    ASSERT_THAT(read.clips.at(0).node_tracks.at(0).rotation.values, testing::Not(testing::IsEmpty()));
    for (const glm::dquat& key : read.clips.at(0).node_tracks.at(0).rotation.values) {
        EXPECT_NEAR(glm::length(key), 1, 1e-6);
    }
}

TEST(WriteGlb, KeepsAClipWithNoTracks) {
    source::Model model = make_small_model();
    model.clips = {{.name = "pause", .duration = 2.5}};
    EXPECT_EQ(write_and_read(model).clips.at(0).duration, 2.5);
}

TEST(WriteGlb, RejectsMorphKeysAboveFileSizeLimit) {
    source::Model model = make_small_model();
    model.meshes[0].morphs.resize(5000);
    source::Curve<double> weight;
    for (int key = 0; key < 60000; ++key) weight.add(key, key % 2);
    model.clips = {{.name = "long", .duration = 60000, .morph_tracks = {{0, 0, weight}}}};
    EXPECT_THAT(get_write_error(model), testing::HasSubstr("clip \"long\": the .glb needs at least"));
}

}  // namespace
}  // namespace kineo::test
