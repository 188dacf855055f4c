#pragma once

#include <filesystem>
#include <system_error>

namespace kineo {

/// Blocks until the data of the file, or the entries of the directory, at `path` would survive a power failure.
/// Succeeds without effect where that cannot be requested: on Windows, on a file system without `fsync`, and without
/// read permission.
std::error_code sync_to_storage(const std::filesystem::path& path);

}  // namespace kineo
