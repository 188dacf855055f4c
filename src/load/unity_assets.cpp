#include "kineo/load/unity_assets.h"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <set>

#include "formats/unity/import_settings.h"
#include "kineo/core/limits.h"
#include "kineo/support/text.h"
#include "support/error.h"

namespace kineo {
namespace {

namespace fs = std::filesystem;

/// Returns the GUID of a .meta file, which is on its second line, or an empty string.
std::string read_meta_guid(const fs::path& meta_path) {
    const std::vector<std::byte> prefix = read_file_prefix(meta_path, 256).value_or(std::vector<std::byte>());
    std::string text = to_lower_case(as_text(prefix));
    // Removing NULs also matches a UTF-16 file, so that the YAML reader can report its encoding.
    std::erase(text, '\0');
    const size_t key_offset = text.find("guid:");
    const size_t value_offset =
        key_offset == std::string::npos ? key_offset : text.find_first_not_of(" \t\"'", key_offset + 5);
    return value_offset == std::string::npos
               ? ""
               : text.substr(value_offset, text.find_first_of(" \t\"'\r\n", value_offset) - value_offset);
}

/// Reads .meta files breadth first until one has the requested GUID.
class GuidSearch {
public:
    explicit GuidSearch(const fs::path& file) {
        std::error_code ignored;
        const fs::path file_directory = fs::weakly_canonical(fs::absolute(file, ignored).parent_path(), ignored);
        roots_.push_back(file_directory);
        for (fs::path directory = file_directory; directory.has_relative_path(); directory = directory.parent_path()) {
            if (to_lower_case(directory.filename().string()) == "assets") roots_.push_back(directory);
        }
        outermost_root_ = roots_.back();
    }

    fs::path find_meta_file(const std::string& guid) {
        while (!meta_paths_by_guid_.contains(guid)) {
            std::deque<fs::path>& queue = pending_directories_.empty() ? roots_ : pending_directories_;
            if (queue.empty())
                throw_error(ErrorCode::not_found, "no .meta file below {} has the GUID {}", outermost_root_.string(),
                            guid);
            const fs::path directory = std::move(queue.front());
            queue.pop_front();
            if (visited_.insert(directory).second) scan_directory(directory);
        }
        return meta_paths_by_guid_.at(guid);
    }

private:
    void scan_directory(const fs::path& directory) {
        std::vector<fs::directory_entry> entries;
        std::error_code error;
        for (fs::directory_iterator entry(directory, error); !error && entry != end(entry); entry.increment(error)) {
            if (++entry_count_ > limits::max_searched_file_count) {
                throw_error(ErrorCode::limit_exceeded, "the search for a GUID below {} exceeds the limit of {} files",
                            outermost_root_.string(), limits::max_searched_file_count);
            }
            // Unity ignores these too.
            const std::string name = entry->path().filename().string();
            if (!name.starts_with('.') && !name.ends_with('~')) entries.push_back(*entry);
        }
        std::ranges::sort(entries);
        for (const fs::directory_entry& entry : entries) {
            if (entry.is_directory(error) && !entry.is_symlink(error)) {
                pending_directories_.push_back(entry.path());
            } else if (to_lower_case(entry.path().extension().string()) == ".meta") {
                if (std::string guid = read_meta_guid(entry.path()); !guid.empty())
                    meta_paths_by_guid_.emplace(std::move(guid), entry.path());
            }
        }
    }

    std::deque<fs::path> roots_;
    fs::path outermost_root_;
    std::deque<fs::path> pending_directories_;
    std::set<fs::path> visited_;
    std::map<std::string, fs::path> meta_paths_by_guid_;
    size_t entry_count_ = 0;
};

}  // namespace

formats::UnityAssetResolver make_unity_asset_finder(const fs::path& file, const FileReadCallback& on_read) {
    return [search = std::make_shared<GuidSearch>(file), on_read](std::string_view guid) {
        return catch_to_result([&] {
            const fs::path meta = search->find_meta_file(to_lower_case(guid));
            const std::string name = meta.stem().string();
            Result<std::vector<std::byte>> bytes = neighbours_of(meta, on_read)(name);
            formats::UnityAsset asset{.name = name, .meta = value_or_throw(read_file(meta, on_read))};
            // A model's .meta file describes its clips, also where the model is a Git LFS pointer.
            if (bytes) {
                asset.bytes = std::move(*bytes);
            } else if (!formats::unity::has_model_importer(asset.meta)) {
                throw ErrorException(bytes.error());
            }
            return asset;
        });
    };
}

}  // namespace kineo
