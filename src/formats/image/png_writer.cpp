// PNG is written on libdeflate, which takes a fraction of the time of libpng's zlib. https://www.w3.org/TR/png-3/
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "formats/image/codecs.h"
#include "support/error.h"

namespace kineo::formats {
namespace image {
namespace {

constexpr int compression_level = 5;
constexpr size_t pixel_bytes = sizeof(Rgba8);

enum Filter : uint8_t { none = 0, sub = 1, up = 2, paeth = 4 };

/// In 16 bits and without branches, so that it vectorises well.
uint8_t predict_paeth(int16_t left, int16_t above, int16_t upper_left) {
    const auto compute_distance = [](int difference) {
        return std::max(static_cast<int16_t>(difference), static_cast<int16_t>(-difference));
    };
    const int16_t left_distance = compute_distance(above - upper_left);
    const int16_t above_distance = compute_distance(left - upper_left);
    const int16_t upper_left_distance = compute_distance(left + above - 2 * upper_left);
    const int16_t nearest_upper = above_distance <= upper_left_distance ? above : upper_left;
    return static_cast<uint8_t>(left_distance <= std::min(above_distance, upper_left_distance) ? left : nearest_upper);
}

/// Writes each byte minus `predict(left, above, upper_left)`, and returns the sum of the absolute residuals.
template <class Predictor>
uint32_t filter_row(const uint8_t* row, const uint8_t* above, size_t size, const Predictor& predict, uint8_t* output) {
    for (size_t offset = 0; offset < pixel_bytes; ++offset) output[offset] = row[offset] - predict(0, above[offset], 0);
    for (size_t offset = pixel_bytes; offset < size; ++offset) {
        output[offset] = row[offset] - predict(row[offset - pixel_bytes], above[offset], above[offset - pixel_bytes]);
    }
    uint32_t cost = 0;
    for (size_t offset = 0; offset < size; ++offset) cost += std::min<uint8_t>(output[offset], -output[offset]);
    return cost;
}

/// Each row, prefixed with and filtered by the filter that gives the smallest residuals.
std::vector<uint8_t> filter_rows(const Image& image) {
    const size_t size = image.width * pixel_bytes;
    std::vector<uint8_t> rows;
    rows.reserve((size + 1) * image.height);
    const std::vector<uint8_t> zeros(size);
    std::vector<uint8_t> best_row(size);
    std::vector<uint8_t> candidate_row(size);
    for (uint32_t y = 0; y < image.height; ++y) {
        const uint8_t* row = &image.at(0, y).r;
        uint32_t min_cost = UINT32_MAX;
        Filter best_filter = none;
        const auto try_filter = [&](Filter filter, const auto& predict) {
            const uint32_t cost =
                filter_row(row, y > 0 ? row - size : zeros.data(), size, predict, candidate_row.data());
            if (cost >= min_cost) return;
            min_cost = cost;
            best_filter = filter;
            best_row.swap(candidate_row);
        };
        try_filter(none, [](uint8_t, uint8_t, uint8_t) { return 0; });
        try_filter(sub, [](uint8_t left, uint8_t, uint8_t) { return left; });
        try_filter(up, [](uint8_t, uint8_t above, uint8_t) { return above; });
        try_filter(paeth, [](uint8_t left, uint8_t above, uint8_t upper_left) {
            return predict_paeth(left, above, upper_left);
        });
        rows.push_back(best_filter);
        rows.insert(rows.end(), best_row.begin(), best_row.end());
    }
    return rows;
}

void append_text(std::vector<std::byte>& file, std::string_view text) {
    append_bytes(file, reinterpret_cast<const uint8_t*>(text.data()), text.size());
}

void append_big_endian(std::vector<std::byte>& file, size_t number) {
    for (int shift = 24; shift >= 0; shift -= 8) file.push_back(static_cast<std::byte>(number >> shift));
}

void append_chunk(std::vector<std::byte>& file, std::string_view type, Bytes data) {
    append_big_endian(file, data.size());
    const size_t start = file.size();
    append_text(file, type);
    file.insert(file.end(), data.begin(), data.end());
    append_big_endian(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

std::vector<std::byte> deflate_bytes(std::span<const uint8_t> data) {
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(compression_level), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    const size_t capacity = libdeflate_zlib_compress_bound(compressor.get(), data.size());
    // Uninitialised, so the unused part is never committed to memory.
    const auto output = std::make_unique_for_overwrite<std::byte[]>(capacity);
    return {output.get(), output.get() + libdeflate_zlib_compress(compressor.get(), data.data(), data.size(),
                                                                  output.get(), capacity)};
}

std::vector<std::byte> encode_png(const Image& image) {
    check_encodable_image(image);
    std::vector<std::byte> header;
    append_big_endian(header, image.width);
    append_big_endian(header, image.height);
    constexpr std::array<uint8_t, 5> rgba8_not_interlaced{8, 6, 0, 0, 0};
    append_bytes(header, rgba8_not_interlaced.data(), rgba8_not_interlaced.size());
    constexpr std::array perceptual_intent{std::byte{0}};

    std::vector<std::byte> file;
    append_text(file, "\x89PNG\r\n\x1A\n");
    append_chunk(file, "IHDR", header);
    append_chunk(file, "sRGB", perceptual_intent);
    append_chunk(file, "IDAT", deflate_bytes(filter_rows(image)));
    append_chunk(file, "IEND", {});
    return file;
}

}  // namespace
}  // namespace image

Result<std::vector<std::byte>> write_png(const Image& image) {
    return catch_to_result([&] { return image::encode_png(image); });
}

}  // namespace kineo::formats
