#pragma once

#include <filesystem>
#include <string_view>

#include "kineo/load/character.h"

// Standard output, warnings and character loading for the commands.
namespace kineo::cli {

void print_warning(std::string_view warning);

template <class Asset>
Result<Asset> print_warnings(Result<Asset> asset) {
    if (asset) {
        for (const std::string& warning : asset->warnings) print_warning(warning);
    }
    return asset;
}

/// Loads the file, on all cores, and prints its warnings.
Result<Character> open_character(const std::filesystem::path& file, LoadOptions options = {});

/// Returns a function for `transform_error` that prefixes an error with `file`.
inline auto make_file_context(const std::filesystem::path& file) {
    return [name = file.string()](const Error& error) { return error.with_context(name); };
}

/// Writes `text` to standard output. Fails with `io_failure` if the write does, as on a full disk.
Result<void> print_text(std::string_view text);

}  // namespace kineo::cli
