#pragma once

#include <cstddef>
#include <memory>
#include <span>

struct libdeflate_decompressor;

namespace kineo::formats {

/// The maximum expansion ratio of a deflate stream.
inline constexpr size_t max_deflate_ratio = 1032;

/// Decompresses zlib streams whose size is known.
class Inflater {
public:
    Inflater();

    /// Returns whether `stream` is valid and decompresses to exactly the size of `output`.
    [[nodiscard]] bool inflate(std::span<const std::byte> stream, std::span<std::byte> output) const;

private:
    std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor_;
};

}  // namespace kineo::formats
