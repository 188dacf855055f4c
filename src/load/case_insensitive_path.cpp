#include <chrono>
#include <map>

#include "kineo/load/files.h"
#include "kineo/support/text.h"

namespace kineo {
namespace {

namespace fs = std::filesystem;

/// The entry names of a directory by their lowercase form. Of names that differ only in case, the lowest is stored.
using LowercaseNameMap = std::map<std::string, fs::path>;

LowercaseNameMap list_lowercase_names(const fs::path& directory) {
    LowercaseNameMap names;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error); !error && entry != end(entry); entry.increment(error)) {
        const fs::path name = entry->path().filename();
        fs::path& stored_name = names.try_emplace(to_lower_case(name.string()), name).first->second;
        stored_name = std::min(stored_name, name);
    }
    return names;
}

/// Caches the last listing until its directory changes; otherwise finding each image's .meta file would take quadratic
/// time.
const LowercaseNameMap& get_cached_listing(const fs::path& directory) {
    // Modification times may be this coarse, so a second change within this interval would go undetected.
    constexpr std::chrono::seconds timestamp_resolution{2};
    thread_local LowercaseNameMap listing;
    thread_local std::pair<fs::path, fs::file_time_type> cached_key;
    std::error_code error;
    const fs::path absolute_path = fs::absolute(directory, error);
    const std::pair current_key(absolute_path, fs::last_write_time(absolute_path, error));
    if (error || current_key != cached_key) {
        const bool is_cacheable =
            !error && current_key.second < fs::file_time_type::clock::now() - timestamp_resolution;
        listing = list_lowercase_names(directory);
        cached_key = is_cacheable ? current_key : decltype(cached_key)();
    }
    return listing;
}

fs::path find_entry_case_insensitive(const fs::path& directory, const fs::path& name) {
    if (std::error_code ignored; fs::exists(directory / name, ignored)) return directory / name;
    const LowercaseNameMap& names = get_cached_listing(directory.empty() ? "." : directory);
    const auto match = names.find(to_lower_case(name.string()));
    return directory / (match == names.end() ? name : match->second);
}

}  // namespace

fs::path find_path_case_insensitive(const fs::path& directory, const fs::path& relative_path) {
    fs::path resolved_path = directory;
    for (const fs::path& name : relative_path) resolved_path = find_entry_case_insensitive(resolved_path, name);
    return resolved_path;
}

}  // namespace kineo
