#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

// The checksum by which a command recognises its unchanged output. It is embedded in the file, so it survives copying
// and version control, and it covers the contents and the part of the file's name that follows the stem. "hero-1.png"
// is therefore valid either as a page of "hero" or as the only page of "hero-1", and a renamed copy is valid as
// neither.
namespace kineo::cli {

/// Bytes to write in place of the first `replaced_size` bytes of a file.
struct ChecksumHeader {
    std::string bytes;
    size_t replaced_size = 0;
};

/// `bytes` must come from Kineo's writer for the extension of `file_name`: .png, .json, .glb, .exr, .glsl or .hlsl.
/// Throws for any other extension.
ChecksumHeader make_checksum_header(const std::filesystem::path& file_name, std::string_view stem,
                                    std::span<const std::byte> bytes);

enum class ChecksumStatus {
    valid,
    mismatch,
    /// The file has no checksum, or cannot be read.
    missing,
};

/// Line endings in text files are ignored, because a git checkout may convert them.
ChecksumStatus verify_checksum(const std::filesystem::path& path, std::string_view stem);

/// Whether `file_name` could be an output for `stem` alone. A shader is not: all bakes in a directory share it.
bool is_derived_name(std::string_view file_name, std::string_view stem);

}  // namespace kineo::cli
