#include "support/base64.h"

#include <array>
#include <cstdint>

namespace kineo {
namespace {

constexpr uint8_t skipped_value = 64;
constexpr uint8_t invalid_value = 65;

/// The six bits of each character, in both the standard and the URL-safe alphabet.
constexpr auto base64_values = [] {
    std::array<uint8_t, 256> values{};
    values.fill(invalid_value);
    uint8_t next_value = 0;
    for (const uint8_t character :
         std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
        values[character] = next_value++;
    }
    values['-'] = values['+'];
    values['_'] = values['/'];
    for (const uint8_t character : std::string_view("= \t\r\n")) values[character] = skipped_value;
    return values;
}();

}  // namespace

std::optional<std::vector<std::byte>> decode_base64(std::string_view text) {
    std::vector<std::byte> bytes(text.size() / 4 * 3 + 2);
    std::byte* output = bytes.data();
    uint32_t bits = 0;
    int bit_count = 0;
    for (const uint8_t character : text) {
        const uint8_t value = base64_values[character];
        if (value >= skipped_value) {
            if (value == invalid_value) return std::nullopt;
            continue;
        }
        bits = bits << 6 | value;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        *output++ = static_cast<std::byte>(bits >> bit_count);
    }
    bytes.resize(static_cast<size_t>(output - bytes.data()));
    return bytes;
}

}  // namespace kineo
