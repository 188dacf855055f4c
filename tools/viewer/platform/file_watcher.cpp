#include "file_watcher.h"

#include <utility>

namespace kineo::viewer {

FileWatcher::FileStatus FileWatcher::get_file_status(const std::filesystem::path& path) {
    std::error_code ignored_error;
    return {std::filesystem::last_write_time(path, ignored_error), std::filesystem::file_size(path, ignored_error)};
}

void FileWatcher::add_file(const std::filesystem::path& path) {
    statuses_.try_emplace(path, get_file_status(path));
}

bool FileWatcher::poll_changes() {
    bool is_changing = false;
    for (auto& [path, status] : statuses_) {
        const FileStatus current_status = get_file_status(path);
        is_changing |= std::exchange(status, current_status) != current_status;
    }
    return std::exchange(was_changing_, is_changing) && !is_changing;
}

}  // namespace kineo::viewer
