#pragma once

#include <filesystem>
#include <system_error>
#include <vector>

#include "kineo/load/input_files.h"

namespace kineo {

/// Returns the entries of `directory` in unspecified order, each prefixed with `directory`. An empty `directory` is
/// the current directory. Throws if it cannot be listed, or has more than `limits::max_searched_file_count` entries.
std::vector<std::filesystem::path> list_directory(const std::filesystem::path& directory);

/// Sorts the entries of one directory in natural order, with each image series contiguous and in playback order.
void sort_in_frame_order(std::vector<std::filesystem::path>& paths);

/// Converts the failure of a file system call on `path`. The code is `not_found` or `io_failure`.
Error make_file_system_error(const std::filesystem::path& path, std::error_code error);

}  // namespace kineo
