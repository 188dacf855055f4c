#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/core/result.h"

// Expands file and directory arguments to a list of files, from which the model and sprite loaders select their inputs.
namespace kineo {

/// A file that was passed by name or found in a directory.
struct InputFile {
    std::filesystem::path path;
    /// Whether the file was found by listing a directory, or belongs to a glob of a whole directory.
    bool is_from_directory = false;
};

/// A file or directory that is not an input.
struct SkippedFile {
    std::filesystem::path path;
    /// Why `path` is skipped. The text does not contain the path.
    std::string reason;
};

/// The input files below a list of paths, and the entries that were skipped.
struct FileListing {
    /// The inputs in load order. May be empty.
    std::vector<InputFile> files;
    std::vector<SkippedFile> skipped;
};

/// Expands the directories among `paths` recursively, and lists each file once. Paths that name every entry of a
/// directory, as the shell's `DIR/*` does, count as that directory. Skips hidden entries, `output` if it is a
/// directory, and links to directories that are already listed. Fails if a path does not exist, a directory cannot be
/// listed, or the listing exceeds `limits::max_searched_file_count`.
Result<FileListing> list_input_files(std::span<const std::filesystem::path> paths,
                                     const std::filesystem::path& output = {});

/// Returns `paths` with each expansion of the shell's `DIR/*` replaced by `DIR`. An expansion that is a single path,
/// or has only directories, is not replaced.
std::vector<std::filesystem::path> collapse_directory_globs(std::span<const std::filesystem::path> paths);

/// Returns `path` as an absolute path without dot components or a trailing slash. Does not resolve links.
std::filesystem::path normalize_path(const std::filesystem::path& path);

/// Whether the last component of `path` starts with a dot.
bool is_hidden_path(const std::filesystem::path& path);

/// Whether the extension of `path`, in any letter case, is `extension`, which is lowercase and starts with a dot.
bool has_file_extension(const std::filesystem::path& path, std::string_view extension);

/// Whether `path` has the extension of a PNG, JPEG, WebP, GIF, TGA or BMP file, in any letter case.
bool has_image_extension(const std::filesystem::path& path);

}  // namespace kineo
