#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "kineo/load/files.h"
#include "kineo/load/flipbook.h"

// Output file writing for the commands.
namespace kineo::cli {

/// The files that a command has read, which its outputs must not replace.
class InputFileSet {
public:
    void add(const std::filesystem::path& input);
    /// Returns a callback that adds each path to this set. The callback must not outlive the set.
    FileReadCallback on_read();
    /// Returns `options` with a callback that adds each file that is read to this set.
    SpriteLoadOptions with_read_tracking(SpriteLoadOptions options);

    Result<void> check_output(const std::filesystem::path& output) const;

private:
    /// By device and inode: a file has many paths, as on a drive that ignores letter case.
    std::set<std::pair<uint64_t, uint64_t>> files_;
};

/// Writes all of `files`, which the user named, or none of them, and never replaces one of `inputs`. Defers signals
/// until it returns, so that no temporary file remains.
Result<void> write_outputs(std::span<const FileToWrite> files, const InputFileSet& inputs);
Result<void> write_output(const std::filesystem::path& path, std::span<const std::byte> bytes,
                          const InputFileSet& inputs);

struct ReplacePolicy {
    /// Whether to replace files that are not Kineo's unchanged output. Inputs are never replaced.
    bool force = false;
    /// The file name that the user gave, if any. That file is always replaced, and gets no checksum.
    std::filesystem::path named_file;
};

/// `write_outputs` for files whose names Kineo derives from `stem`, all in one directory. Each gets an embedded
/// checksum, and replaces only a file with a valid checksum or with the same contents; otherwise nothing is written.
/// Afterwards, unchanged files that an earlier run derived from `stem`, and that are not among `files`, are removed.
Result<void> write_output_set(std::span<const FileToWrite> files, std::string_view stem, const InputFileSet& inputs,
                              const ReplacePolicy& policy);

/// `write_output_set` for files that each have a `name` in `directory`, and `bytes`. The last is the main file: its
/// name without the extension is the stem.
template <class Files>
Result<void> write_to_directory(const std::filesystem::path& directory, const Files& files, const InputFileSet& inputs,
                                const ReplacePolicy& policy = {}) {
    std::vector<FileToWrite> outputs;
    for (const auto& file : files) outputs.push_back({directory / file.name, file.bytes});
    return write_output_set(outputs, outputs.back().path.stem().string(), inputs, policy);
}

}  // namespace kineo::cli
