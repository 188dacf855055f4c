#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace kineo {

/// Decodes base 64 (RFC 4648) in either alphabet, and skips padding and white space. Returns `std::nullopt` if `text`
/// has any other character.
std::optional<std::vector<std::byte>> decode_base64(std::string_view text);

}  // namespace kineo
