#pragma once

#include <libdeflate.h>

#include <optional>

#include "kineo/formats/aseprite.h"
#include "support/ascii_image.h"

// Writes Aseprite files, chunk by chunk.
namespace kineo::test::ase {

inline std::string make_zero_bytes(size_t count) {
    return std::string(count, '\0');
}

inline std::string encode_string(const std::string& content) {
    return encode_little_endian(2, {std::ssize(content)}) + content;
}

inline std::string make_chunk(int type, const std::string& body) {
    return encode_little_endian(4, {std::ssize(body) + 6}) + encode_little_endian(2, {type}) + body;
}

inline std::string deflate_bytes(const std::string& bytes) {
    libdeflate_compressor* compressor = libdeflate_alloc_compressor(1);
    std::string compressed = make_zero_bytes(libdeflate_zlib_compress_bound(compressor, bytes.size()));
    compressed.resize(
        libdeflate_zlib_compress(compressor, bytes.data(), bytes.size(), compressed.data(), compressed.size()));
    libdeflate_free_compressor(compressor);
    return compressed;
}

inline std::string to_rgba_bytes(const Image& image) {
    return {reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size() * 4};
}

constexpr int hidden = 0, visible = 1, background = 9, reference = 65;
constexpr int group = 1, tilemap = 2;

struct Layer {
    int flags = visible;
    int type = 0;
    int depth = 0;
    int mode = 0;
    int opacity = 255;
};

inline std::string make_layer_chunk(const Layer& options = {}) {
    return make_chunk(0x2004,
                      encode_little_endian(2, {options.flags, options.type, options.depth, 0, 0, options.mode}) +
                          encode_little_endian(4, {options.opacity}) + encode_string("paint") +
                          make_zero_bytes(options.type == tilemap ? 4 : 0));
}

struct Cel {
    int layer = 0;
    int x = 0;
    int y = 0;
    int opacity = 255;
    int z = 0;
};

inline std::string make_cel_chunk(const Cel& options, int type, const std::string& body) {
    return make_chunk(0x2005, encode_little_endian(2, {options.layer, options.x, options.y}) +
                                  encode_little_endian(1, {options.opacity}) +
                                  encode_little_endian(2, {type, options.z}) + make_zero_bytes(5) + body);
}

inline std::string make_image_cel(const Cel& options, int64_t width, int64_t height, const std::string& pixels) {
    return make_cel_chunk(options, 2, encode_little_endian(2, {width, height}) + deflate_bytes(pixels));
}

inline std::string make_image_cel(const Cel& options, const Image& image) {
    return make_image_cel(options, image.width, image.height, to_rgba_bytes(image));
}

inline std::string make_image_cel(const Cel& options, std::string_view art) {
    return make_image_cel(options, parse_ascii_image(art));
}

inline std::string make_linked_cel(const Cel& options, int frame) {
    return make_cel_chunk(options, 1, encode_little_endian(2, {frame}));
}

struct Frame {
    std::vector<std::string> chunks;
    int milliseconds = 100;
};

struct FileHeader {
    int64_t width = 1;
    int64_t height = 1;
    int depth = 32;
    /// 1: layers have opacity. 2: groups are blended by themselves.
    int flags = 1;
    int transparent_index = 0;

    std::string encode(const std::vector<Frame>& frames) const {
        std::string body;
        for (const auto& [chunks, milliseconds] : frames) {
            std::string frame =
                encode_little_endian(2, {0xF1FA, std::ssize(chunks), milliseconds}) + make_zero_bytes(6);
            for (const std::string& chunk : chunks) frame += chunk;
            body += encode_little_endian(4, {std::ssize(frame) + 4}) + frame;
        }
        return encode_little_endian(4, {std::ssize(body) + 128}) +
               encode_little_endian(2, {0xA5E0, std::ssize(frames), width, height, depth}) +
               encode_little_endian(4, {flags}) + encode_little_endian(2, {70}) + make_zero_bytes(8) +
               encode_little_endian(1, {transparent_index}) + make_zero_bytes(99) + body;
    }
};

inline Result<source::Sprites> read_bytes(const std::string& file) {
    return formats::read_aseprite(copy_to_bytes(file));
}

inline Result<source::Sprites> read_frames(const FileHeader& file, const std::vector<Frame>& frames) {
    return read_bytes(file.encode(frames));
}

inline Result<source::Sprites> read_single_frame(const FileHeader& file, const std::vector<std::string>& chunks) {
    return read_frames(file, {Frame{chunks}});
}

}  // namespace kineo::test::ase
