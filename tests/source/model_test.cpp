#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "kineo/source/evaluate.h"
#include "support/near.h"

namespace kineo::source {
namespace {

TEST(Curve, InterpolatesAndClampsOutsideKeys) {
    Curve<double> curve;
    curve.add(1, 10, 0, 8);
    curve.add(3, 20, -4, 0);
    EXPECT_EQ(curve.evaluate(0), 10);
    EXPECT_EQ(curve.evaluate(1.5), 12.5);
    EXPECT_EQ(curve.evaluate(9), 20);

    curve.interpolation = Interpolation::step;
    EXPECT_EQ(curve.evaluate(3, Side::before), 10);
    EXPECT_EQ(curve.evaluate(3), 20);

    // A Hermite spline's middle is the mean, plus an eighth of its span times the difference of its slopes.
    curve.interpolation = Interpolation::cubic;
    EXPECT_EQ(curve.evaluate(2), 15 + 2.0 * (8 + 4) / 8);
}

TEST(Curve, SlerpsAlongShorterArc) {
    Curve<glm::dquat> curve;
    curve.add(0, {2, 0, 0, 0});
    curve.add(4, -glm::angleAxis(glm::radians(120.0), glm::dvec3(0, 0, 1)));
    EXPECT_TRUE(test::is_near(curve.evaluate(1) * glm::dvec3(1, 0, 0), {std::sqrt(0.75), 0.5, 0}, 1e-12));
}

Model make_leg_model() {
    Model model;
    const uint32_t knee = model.add_joint("knee.L", model.add_joint("hip"));
    Mesh& mesh = model.meshes.emplace_back(Mesh{.name = "skin", .indices = {0, 0, 0}});
    mesh.add_vertex({}, {{1, 1}});
    model.instances.push_back({.name = "leg", .bindings = model.bind_at_rest({0, knee})});
    NodeTrack track{knee};
    track.rotation.add(0, {1, 0, 0, 0});
    track.rotation.add(0.4, {1, 0, 0, 0});
    model.clips.push_back({.name = "walk", .duration = 1, .node_tracks = {track}});
    return model;
}

TEST(Validate, ReportsLocationAndCause) {
    EXPECT_TRUE(validate(make_leg_model()));
    const std::vector<std::pair<std::function<void(Model&)>, std::string>> cases{
        {[](Model& model) { model.clips[0].node_tracks[0].rotation.add(0.35, {1, 0, 0, 0}); },
         R"(clip "walk": joint "knee.L", rotation: key 2 (0.35 s) comes before key 1 (0.4 s))"},
        {[](Model& model) { model.clips[0].node_tracks[0].rotation.values[1].w = 0; },
         "key 1 is a rotation of length 0"},
        {[](Model& model) { model.clips[0].node_tracks[0].rotation.interpolation = Interpolation::cubic; },
         "slopes_in has 0 entries and slopes_out has 0; expected 2 each"},
        {[](Model& model) { model.clips[0].node_tracks.push_back({1}); }, R"(joint "knee.L" has two tracks)"},
        {[](Model& model) { model.clips[0].morph_tracks.push_back({}); }, "morph index is 0; expected less than 0"},
        {[](Model& model) { model.clips[0].duration = NAN; }, "duration is nan s; expected 0 to 86400 s"},
        {[](Model& model) { model.nodes[0].parent = 1; }, R"(node "hip": parent index is 1; expected less than 0)"},
        {[](Model& model) { model.nodes[1].rest.scale.y = INFINITY; },
         R"(node "knee.L": scale has the value inf; expected -1e15 to 1e15)"},
        {[](Model& model) { model.meshes[0].indices[2] = 7; },
         R"(mesh "skin": vertex index is 7; expected less than 1)"},
        {[](Model& model) { model.meshes[0].influences[0].weight = -1; }, "vertex 0 has a weight of -1"},
        {[](Model& model) { model.meshes[0].normals.resize(2); }, "normal count is 2; expected 0 or 1"},
        {[](Model& model) { model.meshes[0].sub_meshes = {{3, 3}}; },
         "first_index 3 and index_count 3; expected multiples of 3 that sum to at most 3"},
        {[](Model& model) { model.instances[0].bindings.pop_back(); },
         R"(mesh instance "leg": joint binding index is 1; expected less than 1)"},
        {[](Model& model) { model.instances[0].materials = {0}; }, "material index is 0; expected less than 0"},
    };
    for (const auto& [corrupt_model, message] : cases) {
        Model model = make_leg_model();
        corrupt_model(model);
        const Result<void> result = validate(model);
        ASSERT_FALSE(result) << message;
        EXPECT_THAT(result.error().message, testing::HasSubstr(message));
        EXPECT_EQ(result.error().code, ErrorCode::invalid_data) << message;
    }
}

TEST(Validate, ReportsExceededLimit) {
    Model model = make_leg_model();
    model.nodes.resize(70000);
    const Result<void> result = validate(model);
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().message, "70000 nodes exceed the limit of 65536");
    EXPECT_EQ(result.error().code, ErrorCode::limit_exceeded);
}

}  // namespace
}  // namespace kineo::source
