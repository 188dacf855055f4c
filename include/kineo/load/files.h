#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "kineo/archive/bytes.h"
#include "kineo/core/result.h"
#include "kineo/formats/file_resolver.h"

namespace kineo {

/// Receives the path of each file that a loader has read, for dependency tracking. May be empty.
using FileReadCallback = std::function<void(const std::filesystem::path&)>;

/// Reads the regular file at `path`, of at most `limits::max_file_bytes`, and reports it to `on_read`. Errors name the
/// file.
Result<std::vector<std::byte>> read_file(const std::filesystem::path& path, const FileReadCallback& on_read = {});
/// Reads the regular file at `path`, of at most `limits::max_file_bytes`, into memory that is aligned for using a
/// .kineo file in place, and reports it to `on_read`. Errors name the file.
Result<AlignedBytes> read_aligned_file(const std::filesystem::path& path, const FileReadCallback& on_read = {});
/// Reads at most the first `max_byte_count` bytes of the regular file at `path`. Fails, naming the file, where
/// `read_file` would.
Result<std::vector<std::byte>> read_file_prefix(const std::filesystem::path& path, size_t max_byte_count);

/// Writes `bytes` to `path` atomically, and creates missing directories. On failure an existing file is unchanged.
/// Syncs the data to storage before the rename to `path`, and the directory after it. Errors name the file.
Result<void> write_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

/// One output of `write_files`. Borrows its bytes.
struct FileToWrite {
    std::filesystem::path path;
    std::span<const std::byte> bytes;
    /// Written before `bytes`, so that a large file can get another header without being copied.
    std::span<const std::byte> header;
};
/// Writes each of `files` as `write_file` does, but renames none of them until all are written, and then renames them
/// in order. Up to `max_sync_thread_count` threads, including the caller's, sync files concurrently, which is many
/// times faster for small files.
Result<void> write_files(std::span<const FileToWrite> files, size_t max_sync_thread_count = 1);

/// Returns `directory / relative_path`, with each component of `relative_path` in the letter case that it has on disk.
/// A component that does not exist is unchanged.
std::filesystem::path find_path_case_insensitive(const std::filesystem::path& directory,
                                                 const std::filesystem::path& relative_path);

/// Returns a resolver that reads files relative to the directory of `path`, and reports them to `on_read`. It ignores
/// letter case, as files from Windows require. It rejects absolute paths, and outside that directory reads only files
/// with the extension of a buffer or an image.
formats::Neighbours neighbours_of(const std::filesystem::path& path, const FileReadCallback& on_read = {});

}  // namespace kineo
