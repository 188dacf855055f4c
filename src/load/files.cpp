#include "kineo/load/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <set>

#include "formats/unsupported/unsupported_formats.h"
#include "kineo/core/limits.h"
#include "kineo/support/text.h"
#include "load/directory_listing.h"
#include "load/file_sync.h"
#include "support/error.h"
#include "support/parallel.h"

namespace kineo {
namespace {

namespace fs = std::filesystem;

std::unexpected<Error> make_file_error(const fs::path& path, ErrorCode code, std::string_view cause) {
    return format_error(code, "{}: {}", path.string(), cause);
}

std::unexpected<Error> make_file_error(const fs::path& path, std::error_code error) {
    return make_error(make_file_system_error(path, error));
}

std::error_code get_last_system_error() {
    return {errno, std::generic_category()};
}

std::string get_lowercase_extension(const fs::path& path) {
    return to_lower_case(path.extension().string());
}

bool is_asset_data(const fs::path& path) {
    constexpr std::array extensions{".bin", ".bmp", ".dds", ".gif", ".jpeg", ".jpg", ".ktx2", ".png", ".tga", ".webp"};
    return std::ranges::contains(extensions, get_lowercase_extension(path));
}

/// Creates `directory` and its missing parents, and appends those that it creates to `created_directories`, outermost
/// first.
std::error_code create_missing_directories(const fs::path& directory, std::vector<fs::path>& created_directories) {
    std::error_code error;
    fs::path current_path;
    for (const fs::path& name : directory) {
        current_path /= name;
        if (fs::is_directory(current_path, error)) continue;
        if (fs::create_directory(current_path, error)) created_directories.push_back(current_path);
        if (error) return error == std::errc::file_exists ? make_error_code(std::errc::not_a_directory) : error;
    }
    return {};
}

Result<void> write_temporary_file(const FileToWrite& file, const fs::path& temporary_path,
                                  std::vector<fs::path>& created_directories) {
    if (const auto error = create_missing_directories(file.path.parent_path(), created_directories)) {
        return make_file_error(file.path, error);
    }
    std::error_code error;
    const fs::file_status file_status = fs::status(file.path, error);
    // A name that is too long would otherwise fail only after other files had been renamed.
    if (!fs::status_known(file_status)) return make_file_error(file.path, error);
    if (fs::is_directory(file_status)) return make_file_error(file.path, make_error_code(std::errc::is_a_directory));
    // The rename would replace a device or a pipe with a regular file.
    if (fs::is_other(file_status)) return make_file_error(file.path, ErrorCode::io_failure, "not a regular file");

    std::ofstream stream(temporary_path, std::ios::binary);
    stream << as_text(file.header) << as_text(file.bytes);
    stream.close();
    if (!stream) return make_file_error(file.path, get_last_system_error());
    return {};
}

Result<void> sync_temporary_files(std::span<const FileToWrite> files, std::span<const fs::path> temporary_paths,
                                  size_t max_thread_count) {
    const auto sync_file = [&](size_t index, size_t /*worker*/) {
        const std::error_code error = sync_to_storage(temporary_paths[index]);
        if (error) throw ErrorException(make_file_system_error(files[index].path, error));
    };
    return catch_to_result(
        [&] { for_each_index(files.size(), compute_worker_count(files.size(), max_thread_count), sync_file); });
}

/// Makes the names of `files` and of `created_directories` durable.
Result<void> sync_parent_directories(std::span<const FileToWrite> files,
                                     std::span<const fs::path> created_directories) {
    std::set<fs::path> parents;
    for (const FileToWrite& file : files) parents.insert(file.path.parent_path() / ".");
    for (const fs::path& directory : created_directories) parents.insert(directory.parent_path() / ".");
    for (const fs::path& parent : parents) {
        if (const std::error_code error = sync_to_storage(parent)) return make_file_error(parent, error);
    }
    return {};
}

template <class Bytes>
Result<Bytes> read_bytes(const fs::path& path, size_t max_byte_count, const FileReadCallback& on_read) {
    std::error_code error;
    const uintmax_t size = fs::file_size(path, error);
    if (error == std::errc::not_supported) return make_file_error(path, ErrorCode::io_failure, "not a regular file");
    if (error) return make_file_error(path, error);
    if (size > limits::max_file_bytes) {
        return format_error(ErrorCode::limit_exceeded, "{}: the file has {} bytes; expected at most {}", path.string(),
                            size, limits::max_file_bytes);
    }

    Bytes bytes;
    if (const auto allocation = catch_to_result([&] { bytes.resize(std::min<uintmax_t>(size, max_byte_count)); });
        !allocation) {
        return make_error(allocation.error().with_context(path.string()));
    }
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()))) {
        return make_file_error(path, get_last_system_error());
    }
    if (on_read) on_read(path);
    return bytes;
}

}  // namespace

Result<std::vector<std::byte>> read_file(const fs::path& path, const FileReadCallback& on_read) {
    return read_bytes<std::vector<std::byte>>(path, limits::max_file_bytes, on_read);
}

Result<AlignedBytes> read_aligned_file(const fs::path& path, const FileReadCallback& on_read) {
    return read_bytes<AlignedBytes>(path, limits::max_file_bytes, on_read);
}

Result<std::vector<std::byte>> read_file_prefix(const fs::path& path, size_t max_byte_count) {
    return read_bytes<std::vector<std::byte>>(path, max_byte_count, {});
}

Result<void> write_file(const fs::path& path, std::span<const std::byte> bytes) {
    return write_files(std::array{FileToWrite{path, bytes}});
}

Result<void> write_files(std::span<const FileToWrite> files, size_t max_sync_thread_count) {
    std::random_device random;
    std::vector<fs::path> temporary_paths;
    std::vector<fs::path> created_directories;
    Result<void> result;
    for (size_t index = 0; result && index < files.size(); ++index) {
        temporary_paths.push_back(files[index].path.parent_path() /
                                  fmt::format(".kineo-{:08x}-{}.part", random(), index));
        result = write_temporary_file(files[index], temporary_paths.back(), created_directories);
    }
    if (result) result = sync_temporary_files(files, temporary_paths, max_sync_thread_count);
    std::error_code error;
    for (size_t index = 0; index < temporary_paths.size(); ++index) {
        if (result) fs::rename(temporary_paths[index], files[index].path, error);
        if (result && error) result = make_file_error(files[index].path, error);
        if (!result) fs::remove(temporary_paths[index], error);
    }
    // Directories that are not empty remain.
    for (; !result && !created_directories.empty(); created_directories.pop_back())
        fs::remove(created_directories.back(), error);
    return result.and_then([&] { return sync_parent_directories(files, created_directories); });
}

formats::Neighbours neighbours_of(const fs::path& path, const FileReadCallback& on_read) {
    return [directory = path.parent_path(), on_read](std::string_view relative_path) -> Result<std::vector<std::byte>> {
        const fs::path normal_path = fs::path(relative_path).lexically_normal();
        if (normal_path.empty()) return make_error("the path is empty");
        // The operating system would truncate the path at the NUL, before the extension that is checked below.
        if (relative_path.contains('\0')) return make_error("the path contains a NUL character");
        if (normal_path.has_root_path())
            return make_file_error(normal_path, ErrorCode::invalid_data, "a file may refer only to relative paths");
        if (*normal_path.begin() == ".." && !is_asset_data(normal_path)) {
            return make_file_error(
                normal_path, ErrorCode::invalid_data,
                "outside the referencing file's directory, paths may refer only to buffers and images");
        }
        const fs::path file = find_path_case_insensitive(directory, normal_path);
        std::error_code canonical_error;
        if (const fs::path canonical_path = fs::canonical(file, canonical_error);
            !canonical_error && get_lowercase_extension(canonical_path) != get_lowercase_extension(file)) {
            return make_file_error(file, ErrorCode::invalid_data,
                                   fmt::format("the path is a link to a file with the different extension \"{}\"",
                                               get_lowercase_extension(canonical_path)));
        }
        Result<std::vector<std::byte>> bytes = read_file(file, on_read);
        if (const auto cause = bytes ? describe_unreadable_asset(*bytes) : std::nullopt)
            return make_file_error(file, ErrorCode::unsupported, *cause);
        return bytes;
    };
}

}  // namespace kineo
