#include <gmock/gmock.h>
#include <stb_image.h>
#include <webp/demux.h>

#include <cmath>
#include <cstring>

#include "formats/image/codecs.h"
#include "kineo/formats/image.h"

namespace kineo::formats {
namespace {

/// An animation as another library plays it.
struct DecodedAnimation {
    std::vector<Image> frames;
    /// When each frame ends, in milliseconds.
    std::vector<int> end_times;

    void add(const uint8_t* pixels, const Image& prototype, int end) {
        Image& frame = frames.emplace_back(prototype);
        std::memcpy(&frame.pixels[0].r, pixels, frame.pixels.size() * sizeof(Rgba8));
        for (Rgba8& pixel : frame.pixels) pixel = pixel.a == 0 ? Rgba8{} : pixel;
        end_times.push_back(end);
    }
};

DecodedAnimation decode_gif_frames(image::Bytes file, const Image& prototype) {
    int* delays = nullptr;
    int side = 0;
    int count = 0;
    stbi_uc* pixels = stbi_load_gif_from_memory(image::as_uint8_pointer(file), static_cast<int>(file.size()), &delays,
                                                &side, &side, &count, nullptr, 4);
    DecodedAnimation decoded;
    for (int frame = 0, end = 0; frame < count; ++frame) {
        decoded.add(pixels + prototype.pixels.size() * sizeof(Rgba8) * static_cast<size_t>(frame), prototype,
                    end += delays[frame]);
    }
    stbi_image_free(delays);
    stbi_image_free(pixels);
    return decoded;
}

DecodedAnimation decode_webp_frames(image::Bytes file, const Image& prototype) {
    const WebPData data{image::as_uint8_pointer(file), file.size()};
    WebPAnimDecoder* decoder = WebPAnimDecoderNew(&data, nullptr);
    DecodedAnimation decoded;
    uint8_t* pixels = nullptr;
    for (int end = 0; WebPAnimDecoderGetNext(decoder, &pixels, &end) != 0;) decoded.add(pixels, prototype, end);
    WebPAnimDecoderDelete(decoder);
    return decoded;
}

DecodedAnimation round_trip(AnimationFormat format, const std::vector<Image>& frames, double seconds,
                            bool lossless = true) {
    AnimationWriter writer(format, {.lossless = lossless});
    for (const Image& frame : frames) EXPECT_TRUE(writer.add(frame, seconds));
    return (format == AnimationFormat::gif ? decode_gif_frames : decode_webp_frames)(writer.finish().value(),
                                                                                     frames[0]);
}

/// A black dot that moves one pixel a frame.
std::vector<Image> make_moving_dot(uint32_t count, Rgba8 background) {
    std::vector<Image> frames(count, Image(37, 21, background));
    for (uint32_t frame = 0; frame < count; ++frame) frames[frame].at(frame % 37, frame % 21) = {0, 0, 0, 255};
    return frames;
}

Image make_gradient(uint32_t blue) {
    Image image(128, 128);
    for (uint32_t y = 0; y < 128; ++y) {
        for (uint32_t x = 0; x < 128; ++x) {
            image.at(x, y) = {static_cast<uint8_t>(64 + x), static_cast<uint8_t>(64 + y), static_cast<uint8_t>(blue),
                              255};
        }
    }
    return image;
}

class AnimationFormats : public testing::TestWithParam<AnimationFormat> {};

TEST_P(AnimationFormats, PreserveSmallPaletteAndTransparency) {
    for (const Rgba8 background : {Rgba8{}, Rgba8{10, 200, 30, 255}}) {
        const std::vector<Image> frames = make_moving_dot(40, background);
        EXPECT_EQ(round_trip(GetParam(), frames, 0.1).frames, frames);
    }
    const std::vector<Image> transparent_then_black{Image(4, 4), Image(4, 4, {0, 0, 0, 255})};
    EXPECT_EQ(round_trip(GetParam(), transparent_then_black, 0.1).frames, transparent_then_black);
}

TEST_P(AnimationFormats, Preserve256Colors) {
    std::vector<Image> frames(2, Image(16, 16));
    for (size_t index = 0; index < 256; ++index) {
        frames[0].pixels[index] = frames[1].pixels[255 - index] = {static_cast<uint8_t>(index), 7, 7, 255};
    }
    EXPECT_EQ(round_trip(GetParam(), frames, 0.1).frames, frames);
}

TEST_P(AnimationFormats, DoNotAccumulateTimingError) {
    const DecodedAnimation decoded = round_trip(GetParam(), make_moving_dot(300, {}), 1.0 / 30);
    ASSERT_EQ(decoded.end_times.size(), 300);
    const double half_tick = GetParam() == AnimationFormat::gif ? 5 : 0.5;
    for (int frame = 0; frame < 300; ++frame)
        EXPECT_NEAR(decoded.end_times[frame], (frame + 1) * 1000.0 / 30, half_tick);
}

TEST_P(AnimationFormats, DropFramesBelowMinimumDuration) {
    const DecodedAnimation decoded = round_trip(GetParam(), make_moving_dot(240, {}), 1.0 / 240);
    EXPECT_NEAR(decoded.end_times.back(), 1000, 10);
    for (size_t frame = 1; frame < decoded.end_times.size(); ++frame)
        EXPECT_GT(decoded.end_times[frame] - decoded.end_times[frame - 1], 10);
}

TEST_P(AnimationFormats, MergeEqualFrames) {
    const std::vector<Image> two_frames = make_moving_dot(2, {});
    EXPECT_THAT(round_trip(GetParam(), {two_frames[0], two_frames[0], two_frames[0], two_frames[1]}, 0.25).end_times,
                testing::ElementsAre(750, 1000));
    EXPECT_EQ(round_trip(GetParam(), two_frames, 0).frames.size(), 1);
}

TEST_P(AnimationFormats, BoundColorErrorOfChangingGradients) {
    const std::vector<Image> frames{make_gradient(40), make_gradient(41), make_gradient(200)};
    const DecodedAnimation decoded = round_trip(GetParam(), frames, 0.1, false);
    ASSERT_EQ(decoded.frames.size(), 3);
    for (size_t frame = 0; frame < 3; ++frame) {
        double squared_error = 0;
        for (size_t index = 0; index < frames[frame].pixels.size(); ++index) {
            const Rgba8 expected = frames[frame].pixels[index];
            const Rgba8 actual = decoded.frames[frame].pixels[index];
            squared_error += std::pow(expected.r - actual.r, 2) + std::pow(expected.g - actual.g, 2) +
                             std::pow(expected.b - actual.b, 2);
        }
        // 256 colours spread evenly over this square would lie 8 apart.
        EXPECT_LT(std::sqrt(squared_error / (128 * 128)), 8 * 0.75) << frame;
    }
}

TEST_P(AnimationFormats, RejectInvalidFrames) {
    AnimationWriter writer(GetParam());
    EXPECT_FALSE(writer.finish());
    EXPECT_FALSE(writer.add({}, 1));
    EXPECT_EQ(writer.add(Image(2, 2), -1).error().code, ErrorCode::invalid_argument);
    EXPECT_FALSE(writer.add(Image(2, 2), NAN));
    EXPECT_TRUE(writer.add(Image(2, 2), 1));
    EXPECT_EQ(writer.add(Image(3, 2), 1).error().message,
              "the frame size is 3x2; expected 2x2, the size of the first frame");
    EXPECT_TRUE(writer.finish());
    EXPECT_TRUE(writer.add(Image(3, 2), 1));
}

INSTANTIATE_TEST_SUITE_P(Both, AnimationFormats, testing::Values(AnimationFormat::webp, AnimationFormat::gif),
                         [](const auto& format) { return format.param == AnimationFormat::gif ? "gif" : "webp"; });

}  // namespace
}  // namespace kineo::formats
