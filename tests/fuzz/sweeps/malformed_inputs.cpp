#include "fuzz/sweeps/malformed_inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "kineo/support/text.h"
#include "support/ascii_image.h"

namespace kineo::test {
namespace {

constexpr std::array<std::string_view, 6> boundary_numbers{"0", "-1", "99", "4294967295", "3e38", "1e-40"};
/// As floats, the last three are -0, the largest finite value and NaN.
constexpr std::array<uint32_t, 5> boundary_words{0, 99, 0x80000000, 0x7F7FFFFF, 0xFFFFFFFF};

constexpr size_t glb_json_offset = 20;

/// Restores the container's lengths after its JSON text has changed size. `binary_size` bytes follow that text.
void repair_glb_lengths(std::string& file, size_t binary_size) {
    const size_t json_end = file.size() - binary_size;
    file.insert(json_end, (4 - json_end % 4) % 4, ' ');
    const auto json_size = static_cast<int64_t>(file.size() - binary_size - glb_json_offset);
    file.replace(8, 8, encode_little_endian(4, {std::ssize(file), json_size}));
}

/// The end of the text in `file`: all of a text file, a GLB's JSON chunk, or 0.
size_t find_text_end(std::string_view file) {
    if (file.starts_with("glTF")) return std::min(file.find(std::string_view("BIN\0", 4)) - 4, file.size());
    return file.contains('\0') ? 0 : file.size();
}

}  // namespace

std::vector<MalformedInput> make_malformed_inputs(std::string_view seed_name, std::span<const std::byte> seed) {
    const std::string_view file = as_text(seed);
    const bool is_glb = file.starts_with("glTF");
    const std::string_view text = file.substr(0, find_text_end(file));
    std::vector<MalformedInput> inputs;

    size_t end = is_glb ? glb_json_offset : 0;
    for (size_t start = 0; (start = text.find_first_of("-0123456789", end)) != std::string_view::npos;) {
        end = std::min(text.find_first_not_of("0123456789.", start + 1), text.size());
        for (const std::string_view number : boundary_numbers) {
            std::string mutated = std::string(file).replace(start, end - start, number);
            if (is_glb) repair_glb_lengths(mutated, file.size() - text.size());
            inputs.push_back({fmt::format("{} with {} at byte {}", seed_name, number, start), copy_to_bytes(mutated)});
        }
    }
    for (size_t offset = text.size(); offset + 4 <= file.size(); offset += 4) {
        for (const uint32_t word : boundary_words) {
            inputs.push_back({fmt::format("{} with {:#x} at byte {}", seed_name, word, offset),
                              copy_to_bytes(std::string(file).replace(offset, 4, encode_little_endian(4, {word})))});
        }
    }
    return inputs;
}

}  // namespace kineo::test
