#include "load/sprites/frame_directory.h"

#include <algorithm>

#include "load/directory_listing.h"
#include "load/sprites/merge_sprite_inputs.h"

namespace kineo {
namespace {

namespace fs = std::filesystem;

FileListing list_image_files(const fs::path& directory) {
    std::vector<fs::path> paths = list_directory(directory);
    std::erase_if(paths, [](const fs::path& path) {
        std::error_code ignored;
        return is_hidden_path(path) || !has_image_extension(path) || fs::is_directory(path, ignored);
    });
    if (paths.empty())
        throw_error(ErrorCode::not_found, "the directory contains no PNG, JPEG, WebP, GIF, TGA or BMP files");
    sort_in_frame_order(paths);
    FileListing inputs;
    for (fs::path& path : paths) inputs.files.push_back({std::move(path), true});
    return inputs;
}

}  // namespace

source::Sprites read_frame_directory(const fs::path& directory, const SpriteLoadOptions& options,
                                     source::FrameImageStore& store) {
    const FileListing inputs = options.recursive ? value_or_throw(find_sprite_inputs({&directory, 1}, options.output))
                                                 : list_image_files(directory);
    if (inputs.files.empty())
        throw_error(ErrorCode::not_found,
                    "the directory contains no image, GIF, Aseprite file, atlas or Unity sprite clip");
    source::Sprites sprites = merge_sprite_inputs(inputs.files, options, std::nullopt, directory, store);
    sprites.name = normalize_path(directory).filename().string();
    for (const auto& [path, reason] : inputs.skipped) {
        sprites.warnings.push_back(fmt::format("skipped {}: {}", path.lexically_relative(directory).string(), reason));
    }

    const size_t file_count = inputs.files.size();
    const bool is_one_series = file_count > 1 && sprites.frames.size() == file_count && sprites.clips.size() == 1 &&
                               sprites.clips[0].keys.size() == file_count &&
                               normalize_path(inputs.files[0].path).parent_path() == normalize_path(directory);
    if (is_one_series) sprites.clips.clear();
    return sprites;
}

}  // namespace kineo
