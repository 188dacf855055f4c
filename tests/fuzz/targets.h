#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "kineo/archive/bytes.h"

namespace kineo::test {

/// Reads any bytes as one format, then cooks and plays whatever loads.
struct FuzzTarget {
    /// Also the name of its directory in tests/fuzz/cases.
    std::string_view name;
    /// Returns whether the bytes loaded. Throws if an asset violates an invariant.
    bool (*run)(std::span<const std::byte> bytes);
};

std::span<const FuzzTarget> get_fuzz_targets();

/// Plays whatever opens in a .kineo file, and returns how many of its four kinds did.
int play_archive(const AlignedBytes& file);

/// Recomputes the checksums of a .kineo file, implemented from docs/formats.md alone.
void update_checksums(std::span<std::byte> file);

}  // namespace kineo::test
