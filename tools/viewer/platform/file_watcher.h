#pragma once

#include <filesystem>
#include <map>

namespace kineo::viewer {

/// Detects the modification, creation or removal of files and directories, by polling.
class FileWatcher {
public:
    /// Records the current status of `path`, unless `path` is already watched.
    void add_file(const std::filesystem::path& path);
    void add_files(const FileWatcher& other) { statuses_.insert(other.statuses_.begin(), other.statuses_.end()); }
    /// Returns true once after a change, on the first call that finds no newer change. It therefore returns false while
    /// a file is being written.
    bool poll_changes();

private:
    using FileStatus = std::pair<std::filesystem::file_time_type, uintmax_t>;
    static FileStatus get_file_status(const std::filesystem::path& path);

    std::map<std::filesystem::path, FileStatus> statuses_;
    bool was_changing_ = false;
};

}  // namespace kineo::viewer
