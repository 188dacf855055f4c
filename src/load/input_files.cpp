#include "kineo/load/input_files.h"

#include <algorithm>
#include <set>
#include <utility>

#include "kineo/support/text.h"
#include "load/directory_listing.h"
#include "source/frame_name.h"
#include "support/checks.h"

namespace kineo {
namespace {

namespace fs = std::filesystem;

/// Whether `names` are sorted as a shell sorts a glob: by bytes, by letters and digits alone, or by numbers' values.
/// Any other order was chosen by the user.
bool is_in_glob_order(const std::vector<std::string>& names) {
    const auto strip_separators = [](const std::string& name) {
        std::string stripped = to_lower_case(name);
        std::erase_if(stripped, [](char character) { return source::name_separators.contains(character); });
        return stripped;
    };
    return std::ranges::is_sorted(names) || std::ranges::is_sorted(names, {}, to_lower_case) ||
           std::ranges::is_sorted(names, {}, strip_separators) ||
           std::ranges::is_sorted(names, {}, source::make_natural_sort_key);
}

/// Whether `paths`, which share a parent directory, are what a glob of all its entries gives.
bool is_directory_glob(std::span<const fs::path> paths) {
    std::vector<std::string> names;
    for (const fs::path& path : paths) names.push_back(path.filename().string());
    if (!is_in_glob_order(names)) return false;
    const std::set<std::string> argument_names(names.begin(), names.end());
    size_t visible_count = 0;
    std::error_code error;
    const fs::path directory = normalize_path(paths.front().parent_path());
    for (fs::directory_iterator entry(directory, error); !error && entry != end(entry); entry.increment(error)) {
        if (is_hidden_path(entry->path())) continue;
        if (!argument_names.contains(entry->path().filename().string())) return false;
        ++visible_count;
    }
    return !error && visible_count == paths.size();
}

class FileLister {
public:
    explicit FileLister(const fs::path& output) : output_(output) {}

    /// `paths` share a parent directory.
    void add_arguments(std::span<const fs::path> paths) {
        if (is_directory_glob(paths)) {
            mark_listed(paths.front().parent_path());
            return add_entries({paths.begin(), paths.end()}, 0);
        }
        for (const fs::path& path : paths) {
            std::error_code error;
            const fs::file_status status = fs::status(path, error);
            if (error) throw ErrorException(make_file_system_error(path, error));
            if (fs::is_directory(status)) {
                add_directory(path, 0);
            } else {
                add_file({path, false});
            }
        }
    }

    FileListing take_listing() { return std::move(listing_); }

private:
    bool mark_listed(const fs::path& directory) {
        std::error_code ignored;
        return listed_directories_.insert(fs::canonical(directory.empty() ? "." : directory, ignored).string()).second;
    }

    void add_directory(const fs::path& directory, size_t depth) {
        with_context([&] { check_limit(depth, limits::max_nesting_depth, "levels of directories"); }, "{}",
                     directory.string());
        if (mark_listed(directory)) {
            add_entries(list_directory(directory), depth);
        } else {
            listing_.skipped.push_back({directory, "the directory is already an input"});
        }
    }

    void add_entries(std::vector<fs::path> entries, size_t depth) {
        check_limit(entry_count_ += entries.size(), limits::max_searched_file_count, "files and directories");
        // Hidden files are removed first, so that they cannot change how the other names are grouped.
        std::ranges::sort(entries);
        for (const fs::path& path : entries) {
            if (is_hidden_path(path)) listing_.skipped.push_back({path, "the name starts with a dot"});
        }
        std::erase_if(entries, is_hidden_path);
        sort_in_frame_order(entries);

        std::vector<fs::path> subdirectories;
        for (fs::path& path : entries) {
            if (std::error_code ignored; !fs::is_directory(path, ignored)) {
                add_file({std::move(path), true});
            } else if (fs::equivalent(path, output_, ignored)) {
                listing_.skipped.push_back({std::move(path), "the directory is the output"});
            } else {
                subdirectories.push_back(std::move(path));
            }
        }
        for (const fs::path& subdirectory : subdirectories) add_directory(subdirectory, depth + 1);
    }

    void add_file(InputFile file) {
        if (listed_files_.insert(normalize_path(file.path).string()).second) listing_.files.push_back(std::move(file));
    }

    const fs::path& output_;
    FileListing listing_;
    std::set<std::string> listed_directories_;
    std::set<std::string> listed_files_;
    size_t entry_count_ = 0;
};

/// Removes and returns the leading elements of `paths`, which must not be empty, that share a parent directory.
std::span<const fs::path> consume_sibling_paths(std::span<const fs::path>& paths) {
    const fs::path parent = paths.front().parent_path();
    const auto has_other_parent = [&](const fs::path& path) { return path.parent_path() != parent; };
    const auto sibling_count = static_cast<size_t>(std::ranges::find_if(paths, has_other_parent) - paths.begin());
    return std::exchange(paths, paths.subspan(sibling_count)).first(sibling_count);
}

}  // namespace

Result<FileListing> list_input_files(std::span<const fs::path> paths, const fs::path& output) {
    return catch_to_result([&] {
        FileLister lister(output);
        while (!paths.empty()) lister.add_arguments(consume_sibling_paths(paths));
        return lister.take_listing();
    });
}

std::vector<fs::path> collapse_directory_globs(std::span<const fs::path> paths) {
    const auto is_file = [](const fs::path& path) {
        std::error_code ignored;
        return !fs::is_directory(path, ignored);
    };
    std::vector<fs::path> collapsed_paths;
    while (!paths.empty()) {
        const std::span siblings = consume_sibling_paths(paths);
        if (siblings.size() > 1 && is_directory_glob(siblings) && std::ranges::any_of(siblings, is_file)) {
            const fs::path parent = siblings.front().parent_path();
            collapsed_paths.push_back(parent.empty() ? "." : parent);
        } else {
            collapsed_paths.insert(collapsed_paths.end(), siblings.begin(), siblings.end());
        }
    }
    return collapsed_paths;
}

}  // namespace kineo
