#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kineo::test {

struct MalformedInput {
    /// Enough to reproduce the input from its seed.
    std::string description;
    std::vector<std::byte> bytes;
};

/// Copies of `seed` in which one field has a boundary value: each number in its text, and each 32-bit word of its
/// binary data. Unlike random changes, these leave the syntax valid, so they reach validation, cooking and playback.
std::vector<MalformedInput> make_malformed_inputs(std::string_view seed_name, std::span<const std::byte> seed);

}  // namespace kineo::test
