#include "formats/gltf/container.h"

#include <array>
#include <bit>
#include <cstring>

#include "document/json/json.h"
#include "kineo/core/limits.h"
#include "kineo/formats/gltf.h"

static_assert(std::endian::native == std::endian::little, "glTF numbers are read without byte swapping");
#include "kineo/support/text.h"

namespace kineo::formats {
namespace gltf {
namespace {

constexpr size_t header_size = 12;
constexpr size_t chunk_header_size = 8;

bool is_glb(Bytes file) {
    return as_text(file).starts_with("glTF");
}

size_t read_uint32(Bytes bytes, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
}

/// Removes the first chunk from `remaining` and returns its contents, if the chunk has `type`.
std::optional<Bytes> consume_chunk(Bytes& remaining, std::string_view type) {
    // The format counts padding in a chunk's length, but not every exporter does.
    for (size_t padding = 0; padding < 4 && padding + chunk_header_size <= remaining.size(); ++padding) {
        if (!as_text(remaining).substr(padding + 4).starts_with(type)) continue;
        const size_t length = read_uint32(remaining, padding);
        const Bytes body = remaining.subspan(padding + chunk_header_size);
        if (length > body.size())
            throw_error("the {} chunk is truncated to {} bytes; expected {}", type, body.size(), length);
        remaining = body.subspan(length);
        return body.first(length);
    }
    return std::nullopt;
}

}  // namespace

Container parse_container(Bytes file) {
    if (file.size() > limits::max_file_bytes)
        throw_error(ErrorCode::limit_exceeded, "the file has {} bytes; expected at most {}", file.size(),
                    limits::max_file_bytes);
    if (!is_glb(file)) return {.json = as_text(file)};

    if (file.size() < header_size)
        throw_error("the file is truncated to {} bytes; expected a header of {}", file.size(), header_size);
    if (read_uint32(file, 4) != 2) throw_unsupported_version(fmt::format("{}.0", read_uint32(file, 4)));
    const size_t length = read_uint32(file, 8);
    if (length > file.size()) throw_error("the file is truncated to {} bytes; expected {}", file.size(), length);

    Bytes remaining = file.subspan(header_size);
    const std::optional<Bytes> json = consume_chunk(remaining, "JSON");
    if (!json) throw_error("the file does not start with a JSON chunk");
    const std::string_view padded = as_text(*json);
    return {padded.substr(0, padded.find_last_not_of('\0') + 1), consume_chunk(remaining, "BIN")};
}

void throw_unsupported_version(std::string_view version) {
    throw_error(
        ErrorCode::unsupported,
        "the glTF version is {:.16}; expected 2.0: export the file again, or convert the file with gltf-pipeline",
        version);
}

}  // namespace gltf

bool is_gltf(std::span<const std::byte> bytes) {
    constexpr std::array<std::string_view, 3> identifying_keys{"asset", "accessors", "bufferViews"};
    return gltf::is_glb(bytes) || has_top_level_key(as_text(bytes), identifying_keys);
}

}  // namespace kineo::formats
