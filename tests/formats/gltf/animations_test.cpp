#include <numbers>

#include "formats/gltf/gltf_file.h"
#include "support/near.h"

namespace kineo::test {
namespace {

constexpr std::string_view translation = R"({"node": 0, "path": "translation"})";

/// Two morphs, which move the first vertex by 1 along x and along y.
GltfFile make_morph_file() {
    GltfFile file;
    file.set("/meshes/0/primitives/0/targets/0/POSITION", file.add(3, {1, 0, 0, 0, 0, 0, 0, 0, 0}));
    file.set("/meshes/0/primitives/0/targets/1/POSITION", file.add(3, {0, 1, 0, 0, 0, 0, 0, 0, 0}));
    return file;
}

TEST(GltfAnimations, SupportStepLinearAndCubicInterpolation) {
    const auto sample_midpoint = [](std::string_view interpolation, const std::vector<float>& output) {
        GltfFile file;
        file.add_channel(translation, {1, 3}, file.add(3, output), interpolation);
        const source::Model model = file.read();
        EXPECT_EQ(model.clips.at(0).duration, 3);
        return compute_posed_vertices(model, 2)[0];
    };
    EXPECT_TRUE(is_near(sample_midpoint("STEP", {2, 0, 0, 6, 0, 0}), {2, 0, 0}));
    EXPECT_TRUE(is_near(sample_midpoint("LINEAR", {2, 0, 0, 6, 0, 0}), {4, 0, 0}));
    // Midway, a slope adds an eighth of itself times the span.
    EXPECT_TRUE(
        is_near(sample_midpoint("CUBICSPLINE", {9, 9, 9, 2, 0, 0, 0, 4, 0, 0, 0, 8, 6, 0, 0, 9, 9, 9}), {4, 1, -2}));
}

TEST(GltfAnimations, ApplyQuantizedRotationAndScale) {
    GltfFile file;
    file.add_channel(R"({"node": 0, "path": "rotation"})", {0, 1},
                     file.add<int16_t>(4, {0, 0, 0, 32767, 0, 0, 23170, 23170}, true));
    file.add_channel(R"({"node": 0, "path": "scale"})", {0}, file.add(3, {2, 1, 1}));
    EXPECT_TRUE(is_near(compute_posed_vertices(file.read(), 0.5)[1], {std::numbers::sqrt2, std::numbers::sqrt2, 0}));
}

TEST(GltfAnimations, SplitWeightsAmongMorphs) {
    GltfFile file = make_morph_file();
    file.add_channel(R"({"node": 0, "path": "weights"})", {0, 1}, file.add(1, {0, 0, 0, 1, 8, 0, 0, 0, 1, 0, 0, 0}),
                     "CUBICSPLINE");
    EXPECT_TRUE(is_near(compute_posed_vertices(file.read(), 0.5)[0], {1.5, 0.5, 0}));
}

TEST(GltfAnimations, FollowPointersToTransformsAndWeights) {
    GltfFile file = make_morph_file();
    file.add_channel(make_pointer_target("/nodes/0/translation"), {0}, file.add(3, {0, 0, 7}));
    file.add_channel(make_pointer_target("/nodes/0/weights"), {0}, file.add(1, {0.5, 0.5}));
    file.add_channel(make_pointer_target("/nodes/0/weights/1"), {0}, file.add(1, {0.25}));
    file.add_channel(make_pointer_target("/materials/0/alphaCutoff"), {4}, file.add(1, {0.25}));
    const source::Model model = file.read();
    EXPECT_TRUE(is_near(compute_posed_vertices(model, 0)[0], {0.5, 0.25, 7}));
    EXPECT_EQ(model.clips.at(0).duration, 4);
    EXPECT_THAT(model.warnings, testing::ElementsAre(testing::StartsWith("animations[0]: channels")));
}

TEST(GltfAnimations, KeepNamesAndIndicesAsInTheFile) {
    const source::Model model = GltfFile().set("/animations", R"([{"name": "walk"}, {}, {"name": "walk"}])").read();
    ASSERT_EQ(model.clips.size(), 3);
    EXPECT_EQ(model.clips[1].name, "");
    EXPECT_EQ(model.clips[2].name, "walk");
    EXPECT_EQ(model.clips[2].source_index, 2);
}

TEST(GltfAnimations, RejectUnsortedOrMismatchedKeys) {
    const auto read_error = [](const std::vector<float>& times) {
        GltfFile file;
        file.add_channel(translation, times, 0);
        return file.read_error_message();
    };
    EXPECT_EQ(read_error({0, 2, 1}), "animations[0].samplers[0].input: key 2 (1 s) comes before key 1 (2 s)");
    EXPECT_EQ(read_error({0, 1}), "animations[0].samplers[0].output: the accessor has 3 values; expected 2 for 2 keys");
}

}  // namespace
}  // namespace kineo::test
