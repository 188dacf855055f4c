#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace kineo {

/// The name of a file or of a frame series, with its directory.
struct PathName {
    /// Absolute and normal.
    std::filesystem::path directory;
    /// May be empty if `includes_directory` is set.
    std::string name;
    /// Whether the label has at least the directory's own name in it.
    bool includes_directory = false;
};

/// Prefixes each of `names` with the fewest parent directories that distinguish it from equal names in other
/// directories, as in `desktop/idle` and `mobile/idle`. All names in one directory get the same prefix.
std::vector<std::string> make_path_labels(std::span<const PathName> names);

}  // namespace kineo
