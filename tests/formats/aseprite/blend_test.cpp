#include <cmath>

#include "file.h"

namespace kineo::test::ase {
namespace {

using Color = glm::dvec3;

Color to_color(Rgba8 pixel) {
    return Color(pixel.r, pixel.g, pixel.b) / 255.0;
}

/// The separable modes of the W3C's "Compositing and Blending Level 1", and addition, subtraction and division.
double evaluate_reference_blend(int mode, double b, double s) {
    const auto blend_hard_light = [](double base, double layer_value) {
        return layer_value <= 0.5 ? 2 * base * layer_value : 1 - 2 * (1 - base) * (1 - layer_value);
    };
    const double d = b <= 0.25 ? 16 * b * b * b - 12 * b * b + 4 * b : std::sqrt(b);
    const std::array<double, 19> results{s,
                                         b * s,
                                         1 - (1 - b) * (1 - s),
                                         blend_hard_light(s, b),
                                         std::min(b, s),
                                         std::max(b, s),
                                         b == 0 ? 0 : b / (1 - s),
                                         b == 1 ? 1 : 1 - (1 - b) / s,
                                         blend_hard_light(b, s),
                                         b + (2 * s - 1) * (s <= 0.5 ? b - b * b : d - b),
                                         std::abs(b - s),
                                         b + s - 2 * b * s,
                                         0,
                                         0,
                                         0,
                                         0,
                                         b + s,
                                         b - s,
                                         b == 0 ? 0 : b / s};
    return std::clamp(results.at(mode), 0.0, 1.0);
}

Rgba8 blend_pixels(int mode, Rgba8 backdrop, Rgba8 source_pixels, int opacity = 255) {
    const auto sprites = read_single_frame(
        {}, {make_layer_chunk(), make_layer_chunk({.mode = mode, .opacity = opacity}),
             make_image_cel({0}, Image(1, 1, backdrop)), make_image_cel({1}, Image(1, 1, source_pixels))});
    return sprites.value().get_frame_image(0).at(0, 0);
}

class SeparableMode : public testing::TestWithParam<int> {};

TEST_P(SeparableMode, MatchesReferenceFormulaForAllValuePairs) {
    Image backdrop(256, 256);
    Image source_pixels(256, 256);
    for (uint32_t index = 0; index < backdrop.pixels.size(); ++index) {
        const auto low = static_cast<uint8_t>(index);
        const auto high = static_cast<uint8_t>(index >> 8);
        backdrop.pixels[index] = {low, high, low, 255};
        source_pixels.pixels[index] = {high, low, low, 255};
    }
    const Image result =
        read_single_frame({256, 256}, {make_layer_chunk(), make_layer_chunk({.mode = GetParam()}),
                                       make_image_cel({0}, backdrop), make_image_cel({1}, source_pixels)})
            .value()
            .get_frame_image(0);
    // Exclusion doubles a rounded product.
    const double half_step = (GetParam() == 11 ? 1.0 : 0.5) / 255 + 1e-9;
    for (size_t index = 0; index < result.pixels.size(); ++index) {
        for (const int channel : {0, 1, 2}) {
            const double b = to_color(backdrop.pixels[index])[channel];
            const double s = to_color(source_pixels.pixels[index])[channel];
            ASSERT_NEAR(to_color(result.pixels[index])[channel], evaluate_reference_blend(GetParam(), b, s), half_step)
                << b << " " << s;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Aseprite, SeparableMode, testing::Values(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 16, 17, 18));

// Luminosity is 0.3 r + 0.59 g + 0.11 b, saturation is the greatest channel less the least, and results round down.
TEST(AsepriteBlend, SwapsHueSaturationAndLuminosity) {
    constexpr Rgba8 backdrop{200, 100, 50, 255};      // Luminosity 124.5, saturation 150.
    constexpr Rgba8 source_pixels{40, 80, 120, 255};  // Luminosity 72.4, saturation 80.
    // (0, 75, 150) has a luminosity of 60.75, so it gains 63.75.
    EXPECT_EQ(blend_pixels(12, backdrop, source_pixels), (Rgba8{63, 138, 213, 255}));
    // (80, 26.67, 0) has 39.73, and gains 84.77.
    EXPECT_EQ(blend_pixels(13, backdrop, source_pixels), (Rgba8{164, 111, 84, 255}));
    EXPECT_EQ(blend_pixels(14, backdrop, source_pixels), (Rgba8{92, 132, 172, 255}));
    // (147.9, 47.9, -2.1) is drawn towards 72.4 by 72.4 / 74.5.
    EXPECT_EQ(blend_pixels(15, backdrop, source_pixels), (Rgba8{145, 48, 0, 255}));
    // Under (250, 250, 250), (325.5, 225.5, 175.5) is drawn towards 250 by 5 / 75.5.
    EXPECT_THAT(blend_pixels(15, backdrop, {250, 250, 250, 255}), testing::FieldsAre(testing::Ge(254), 248, 245, 255));
}

TEST(AsepriteBlend, UsesLegacySaturationForFilesBefore135) {
    std::vector chunks{make_layer_chunk(), make_layer_chunk({.mode = 13}),
                       make_image_cel({0}, Image(1, 1, {101, 101, 101, 255})), make_image_cel({1}, "r")};
    const auto read_result = [&] { return read_single_frame({}, chunks).value().get_frame_image(0).at(0, 0); };
    EXPECT_EQ(read_result().r, read_result().g);
    chunks.push_back(make_chunk(0x2019, encode_little_endian(4, {1, 0, 0}) + make_zero_bytes(14)));
    chunks.push_back(make_chunk(4, make_zero_bytes(2)));
    // Red is passed over: (101, 0, 0) has a luminosity of 30.3, and gains 70.7.
    EXPECT_EQ(read_result(), (Rgba8{171, 70, 70, 255}));
}

TEST(AsepriteBlend, WeightsBlendModeByBackdropAlpha) {
    constexpr int multiply = 1;
    constexpr Rgba8 source_pixels{100, 200, 0, 255};
    EXPECT_EQ(blend_pixels(multiply, {}, source_pixels), source_pixels);
    // A fifth of the way from the backdrop to the product, (100, 40, 0).
    EXPECT_EQ(blend_pixels(multiply, {255, 51, 100, 255}, source_pixels, 51), (Rgba8{224, 49, 80, 255}));
    // Over black that is a fifth there, a fifth of the way to black, twice.
    EXPECT_EQ(blend_pixels(multiply, {0, 0, 0, 51}, source_pixels), (Rgba8{64, 128, 0, 255}));
    // Two fifths over a third cover three fifths, of which two thirds are the top's.
    EXPECT_EQ(blend_pixels(0, {0, 50, 90, 85}, {90, 200, 0, 102}), (Rgba8{60, 150, 30, 153}));
}

}  // namespace
}  // namespace kineo::test::ase
