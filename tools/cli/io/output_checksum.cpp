#include "output_checksum.h"

#include <fmt/format.h>
#include <libdeflate.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>

#include <fmt/format.h>
#include "kineo/load/files.h"
#include "kineo/support/exception.h"
#include "kineo/support/text.h"

namespace kineo::cli {
namespace checksum {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

static_assert(std::endian::native == std::endian::little, "GLB and EXR fields are copied without conversion");

/// The marker is this prefix and `digit_count` hexadecimal digits, within the first `search_size` bytes of a file.
constexpr std::string_view prefix = "kineo-xxh3:";
constexpr size_t digit_count = 16;
constexpr size_t search_size = 256;

template <class Integer>
Integer load_integer(std::string_view bytes, size_t offset) {
    Integer value = 0;
    std::memcpy(&value, &bytes[offset], sizeof value);
    return value;
}

template <class Integer>
std::string encode_integer(Integer value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// A tEXt chunk after IHDR. https://www.w3.org/TR/png-3/#11tEXt
ChecksumHeader embed_in_png(std::string_view file, std::string_view marker) {
    constexpr size_t ihdr_end = 33;
    const std::string chunk = fmt::format("tEXtChecksum{}{}", '\0', marker);
    const auto data_size = static_cast<uint32_t>(chunk.size() - "tEXt"sv.size());
    const uint32_t crc = libdeflate_crc32(0, chunk.data(), chunk.size());
    return {fmt::format("{}{}{}{}", file.substr(0, ihdr_end), encode_integer(std::byteswap(data_size)), chunk,
                        encode_integer(std::byteswap(crc))),
            ihdr_end};
}

/// The first member of the root object, which has others.
ChecksumHeader embed_in_json(std::string_view /*file*/, std::string_view marker) {
    return {fmt::format("{{\n  \"checksum\": \"{}\",", marker), 1};
}

/// A member of the root's `extras`. Some loaders reject an additional chunk, although the format allows one.
ChecksumHeader embed_in_glb(std::string_view file, std::string_view marker) {
    constexpr size_t json_offset = 20;
    const size_t json_size = load_integer<uint32_t>(file, 12);
    nlohmann::ordered_json root;
    root["extras"]["checksum"] = marker;
    root.update(nlohmann::ordered_json::parse(file.substr(json_offset, json_size)), true);
    std::string json = root.dump();
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto file_size = static_cast<uint32_t>(file.size() - json_size + json.size());
    return {fmt::format("{}{}{}JSON{}", file.substr(0, 8), encode_integer(file_size),
                        encode_integer(static_cast<uint32_t>(json.size())), json),
            json_offset + json_size};
}

/// A string attribute before the others, which moves every block in the offset table.
/// https://openexr.com/en/latest/OpenEXRFileLayout.html
ChecksumHeader embed_in_exr(std::string_view file, std::string_view marker) {
    constexpr size_t attributes_offset = 8;
    size_t offset = attributes_offset;
    while (file[offset] != '\0') {
        const size_t type_offset = file.find('\0', offset) + 1;
        const size_t size_offset = file.find('\0', type_offset) + 1;
        offset = size_offset + sizeof(uint32_t) + load_integer<uint32_t>(file, size_offset);
    }
    const size_t table_offset = offset + 1;
    // The first block directly follows the table.
    const auto table_end = load_integer<uint64_t>(file, table_offset);

    const std::string attribute =
        fmt::format("{}{}{}", "checksum\0string\0"sv, encode_integer(static_cast<uint32_t>(marker.size())), marker);
    std::string header = std::string(file.substr(0, table_offset)).insert(attributes_offset, attribute);
    for (size_t entry = table_offset; entry < table_end; entry += sizeof(uint64_t)) {
        header += encode_integer<uint64_t>(load_integer<uint64_t>(file, entry) + attribute.size());
    }
    return {header, table_end};
}

ChecksumHeader embed_in_shader(std::string_view /*file*/, std::string_view marker) {
    return {fmt::format("// {}\n", marker), 0};
}

struct Format {
    std::string_view extension;
    ChecksumHeader (*embed)(std::string_view file, std::string_view marker);
    bool is_text = false;
    /// Whether all bakes in a directory write the same file, whose name has no stem.
    bool is_shared = false;
    /// The bytes after the digits that depend on them, and that the checksum therefore skips.
    size_t crc_size = 0;
};

constexpr std::array file_formats{
    Format{.extension = ".png", .embed = embed_in_png, .crc_size = 4},
    Format{.extension = ".json", .embed = embed_in_json, .is_text = true},
    Format{.extension = ".glb", .embed = embed_in_glb},
    Format{.extension = ".exr", .embed = embed_in_exr},
    Format{.extension = ".glsl", .embed = embed_in_shader, .is_text = true, .is_shared = true},
    Format{.extension = ".hlsl", .embed = embed_in_shader, .is_text = true, .is_shared = true},
};

const Format* find_format(const fs::path& path) {
    const auto* format = std::ranges::find(file_formats, to_lower_case(path.extension().string()), &Format::extension);
    return format == file_formats.end() ? nullptr : format;
}

/// The offset of the digits in `file`, or `npos`.
size_t find_digits(std::string_view file) {
    const size_t offset = file.substr(0, search_size).find(prefix);
    return offset == std::string_view::npos ? offset : offset + prefix.size();
}

/// Computes the checksum digits of a file that has `prefix_bytes` before the digits and `suffix_parts` after them.
std::string compute_digits(const fs::path& path, std::string_view stem, const Format& format,
                           std::string_view prefix_bytes, std::span<const std::string_view> suffix_parts) {
    std::string name = path.filename().string();
    // No file name contains a slash, so this cannot equal the name of a shared file.
    if (is_derived_name(name, stem)) name.replace(0, stem.size(), "/");
    name += '\0';

    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    if (XXH3_64bits_reset(state.get()) != XXH_OK) throw std::bad_alloc();
    const auto hash_bytes = [&](std::string_view bytes) {
        std::string text;
        if (format.is_text) {
            std::erase(text = bytes, '\r');
            bytes = text;
        }
        XXH3_64bits_update(state.get(), bytes.data(), bytes.size());
    };
    hash_bytes(name);
    hash_bytes(prefix_bytes);
    std::ranges::for_each(suffix_parts, hash_bytes);
    return fmt::format("{:0{}x}", XXH3_64bits_digest(state.get()), digit_count);
}

}  // namespace
}  // namespace checksum

ChecksumHeader make_checksum_header(const std::filesystem::path& file_name, std::string_view stem,
                                    std::span<const std::byte> bytes) {
    using namespace checksum;
    const Format* format = find_format(file_name);
    if (format == nullptr) {
        throw ErrorException(
            {file_name.string() + ": the file type does not support a checksum", ErrorCode::unsupported});
    }
    const std::string_view file = as_text(bytes);
    const ChecksumHeader placeholder = format->embed(file, std::string(prefix).append(digit_count, '0'));
    const std::string_view header = placeholder.bytes;
    const size_t offset = find_digits(header);
    const std::array suffix_parts{header.substr(offset + digit_count + format->crc_size),
                                  file.substr(placeholder.replaced_size)};
    return format->embed(
        file, std::string(prefix) + compute_digits(file_name, stem, *format, header.substr(0, offset), suffix_parts));
}

ChecksumStatus verify_checksum(const std::filesystem::path& path, std::string_view stem) {
    using namespace checksum;
    const Format* format = find_format(path);
    if (format == nullptr) return ChecksumStatus::missing;
    // A directory may hold many large files that are not outputs.
    const Result<std::vector<std::byte>> start = read_file_prefix(path, search_size);
    const size_t offset = start ? find_digits(as_text(*start)) : std::string_view::npos;
    if (offset == std::string_view::npos) return ChecksumStatus::missing;

    const Result<std::vector<std::byte>> bytes = read_file(path);
    if (!bytes) return ChecksumStatus::missing;
    const std::string_view file = as_text(*bytes);
    const size_t end = offset + digit_count + format->crc_size;
    if (end > file.size()) return ChecksumStatus::mismatch;
    const std::string expected =
        compute_digits(path, stem, *format, file.substr(0, offset), std::array{file.substr(end)});
    return file.substr(offset, digit_count) == expected ? ChecksumStatus::valid : ChecksumStatus::mismatch;
}

bool is_derived_name(std::string_view file_name, std::string_view stem) {
    const checksum::Format* format = checksum::find_format(file_name);
    return format != nullptr && !format->is_shared && file_name.starts_with(stem);
}

}  // namespace kineo::cli
