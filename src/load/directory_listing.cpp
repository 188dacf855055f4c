#include "load/directory_listing.h"

#include <algorithm>
#include <array>

#include "kineo/support/text.h"
#include "source/frame_name.h"
#include "source/frame_series.h"
#include "support/checks.h"

namespace kineo {

namespace fs = std::filesystem;

std::vector<fs::path> list_directory(const fs::path& directory) {
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::directory_iterator entry(directory.empty() ? "." : directory, error); !error && entry != end(entry);
         entry.increment(error)) {
        paths.push_back(directory / entry->path().filename());
        check_limit(paths.size(), limits::max_searched_file_count, "files");
    }
    if (error) throw ErrorException(make_file_system_error(directory, error));
    return paths;
}

void sort_in_frame_order(std::vector<fs::path>& paths) {
    std::vector<std::pair<std::string, fs::path>> keyed_paths;
    keyed_paths.reserve(paths.size());
    for (fs::path& path : paths)
        keyed_paths.emplace_back(source::make_natural_sort_key(path.stem().string()), std::move(path));
    std::ranges::sort(keyed_paths);
    paths.clear();

    std::vector<std::string> names;
    names.reserve(keyed_paths.size());
    // An empty name is a series of its own.
    for (const auto& [key, path] : keyed_paths)
        names.push_back(has_image_extension(path) ? path.filename().string() : "");
    for (const source::FrameSeries& series : source::group_frame_names(names, source::UnnumberedName::starts_series)) {
        for (const uint32_t index : series.indices) paths.push_back(std::move(keyed_paths[index].second));
    }
}

Error make_file_system_error(const fs::path& path, std::error_code error) {
    const ErrorCode code = error == std::errc::no_such_file_or_directory ? ErrorCode::not_found : ErrorCode::io_failure;
    return {fmt::format("{}: {}", path.string(), error.message()), code};
}

fs::path normalize_path(const fs::path& path) {
    std::error_code ignored;
    return (fs::absolute(path.empty() ? "." : path, ignored) / "").lexically_normal().parent_path();
}

bool is_hidden_path(const fs::path& path) {
    return path.filename().string().starts_with('.');
}

bool has_file_extension(const fs::path& path, std::string_view extension) {
    return to_lower_case(path.extension().string()) == extension;
}

bool has_image_extension(const fs::path& path) {
    constexpr std::array extensions{".bmp", ".gif", ".jpeg", ".jpg", ".png", ".tga", ".webp"};
    return std::ranges::contains(extensions, to_lower_case(path.extension().string()));
}

}  // namespace kineo
