#include "kineo/formats/exr.h"

#include <tinyexr.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "support/error.h"

namespace kineo::formats {
namespace {

/// A file lists its channels by name, which is the reverse of this order.
constexpr std::string_view exr_channel_names = "RGBA";

[[noreturn]] void throw_exr_error(const char* message) {
    const std::unique_ptr<const char, decltype(&FreeEXRErrorMessage)> owner(message, FreeEXRErrorMessage);
    throw_error("EXR: {}", message != nullptr ? message : "the file is corrupt");
}

std::vector<std::byte> encode_exr(const FloatImage& image, const ExrOptions& options) {
    const size_t channel_count = image.channels.size();
    const auto has_valid_size = [&](const auto& channel) {
        return channel.size() == size_t{image.width} * image.height;
    };
    if (channel_count < 3 || channel_count > 4 || image.channels[0].empty() ||
        !std::ranges::all_of(image.channels, has_valid_size)) {
        throw_error(ErrorCode::invalid_argument,
                    "the {}x{} EXR image has {} channels; expected 3 or 4, each with one value for each pixel",
                    image.width, image.height, channel_count);
    }
    std::array<EXRChannelInfo, 4> channels{};
    std::array<unsigned char*, 4> planes{};
    std::array<int, 4> input_types{};
    std::array<int, 4> stored_types{};
    for (size_t index = 0; index < channel_count; ++index) {
        const size_t channel = channel_count - 1 - index;
        channels[index].name[0] = exr_channel_names[channel];
        planes[index] = reinterpret_cast<unsigned char*>(const_cast<float*>(image.channels[channel].data()));
        input_types[index] = TINYEXR_PIXELTYPE_FLOAT;
        stored_types[index] = options.half ? TINYEXR_PIXELTYPE_HALF : TINYEXR_PIXELTYPE_FLOAT;
    }
    const EXRHeader header{
        .channels = channels.data(),
        .pixel_types = input_types.data(),
        .num_channels = static_cast<int>(channel_count),
        .compression_type = options.compress ? TINYEXR_COMPRESSIONTYPE_ZIP : TINYEXR_COMPRESSIONTYPE_NONE,
        .requested_pixel_types = stored_types.data()};
    const EXRImage pixels{.images = planes.data(),
                          .width = static_cast<int>(image.width),
                          .height = static_cast<int>(image.height),
                          .num_channels = header.num_channels};

    unsigned char* memory = nullptr;
    const char* message = nullptr;
    const size_t size = SaveEXRImageToMemory(&pixels, &header, &memory, &message);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(memory, std::free);
    if (size == 0) throw_exr_error(message);
    const std::span bytes = std::as_bytes(std::span(memory, size));
    return {bytes.begin(), bytes.end()};
}

FloatImage decode_exr(std::span<const std::byte> bytes) {
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    const char* message = nullptr;
    EXRVersion version{};
    EXRHeader header{};
    const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> header_owner(&header, FreeEXRHeader);
    if (ParseEXRVersionFromMemory(&version, data, bytes.size()) != TINYEXR_SUCCESS ||
        ParseEXRHeaderFromMemory(&header, &version, data, bytes.size(), &message) != TINYEXR_SUCCESS) {
        throw_exr_error(message);
    }
    if (header.tiled != 0 || header.num_channels < 3 || header.num_channels > 4) {
        throw_error(ErrorCode::unsupported, "EXR: the image is {} with {} channels; expected scan lines with 3 or 4",
                    header.tiled != 0 ? "tiled" : "in scan lines", header.num_channels);
    }
    std::fill_n(header.requested_pixel_types, header.num_channels, TINYEXR_PIXELTYPE_FLOAT);

    EXRImage pixels{};
    const std::unique_ptr<EXRImage, decltype(&FreeEXRImage)> pixels_owner(&pixels, FreeEXRImage);
    if (LoadEXRImageFromMemory(&pixels, &header, data, bytes.size(), &message) != TINYEXR_SUCCESS)
        throw_exr_error(message);
    FloatImage image(pixels.width, pixels.height, 0);
    for (int index = header.num_channels - 1; index >= 0; --index) {
        const auto* plane = reinterpret_cast<const float*>(pixels.images[index]);
        image.channels.emplace_back(plane, plane + size_t{image.width} * image.height);
    }
    return image;
}

}  // namespace

Result<std::vector<std::byte>> write_exr(const FloatImage& image, const ExrOptions& options) {
    return catch_to_result([&] { return encode_exr(image, options); });
}

Result<FloatImage> read_exr(std::span<const std::byte> bytes) {
    return catch_to_result([&] { return decode_exr(bytes); });
}

}  // namespace kineo::formats
