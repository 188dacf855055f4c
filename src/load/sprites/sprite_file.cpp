#include "load/sprites/sprite_file.h"

#include <cmath>

#include "kineo/flipbook/grid.h"
#include "support/checks.h"

namespace kineo {
namespace {

source::Sprites split_into_cells(const source::Sprites& sheet_sprites, const SpriteGrid& grid, double fps,
                                 const std::string& name) {
    const GridFlipbook layout{grid.columns, grid.rows, grid.count, grid.first_frame};
    value_or_throw(layout.validate());
    check_limit(layout.get_frame_count(), limits::max_sprite_frame_count, "frames");
    if (sheet_sprites.frames.size() != 1)
        throw_error(ErrorCode::invalid_argument, "the file has {} frames; a grid requires a single image",
                    sheet_sprites.frames.size());

    Image sheet = sheet_sprites.get_frame_image(0);
    if (sheet.width % grid.columns != 0 || sheet.height % grid.rows != 0) {
        throw_error(ErrorCode::invalid_argument, "grid is {}x{}; expected divisors of the image size {}x{}",
                    grid.columns, grid.rows, sheet.width, sheet.height);
    }
    const glm::ivec2 size(sheet.width / grid.columns, sheet.height / grid.rows);
    source::Sprites sprites{.is_prepacked = true, .warnings = sheet_sprites.warnings};
    sprites.pages.push_back({sheet_sprites.pages[0].name, std::move(sheet)});
    for (uint32_t frame = 0; frame < layout.get_frame_count(); ++frame) {
        const uint32_t cell = grid.first_frame + frame;
        const glm::ivec2 corner = size * glm::ivec2(cell % grid.columns, cell / grid.columns);
        sprites.frames.push_back({.name = fmt::format("{}_{}", name.empty() ? "frame" : name, frame),
                                  .rect = {corner.x, corner.y, size.x, size.y},
                                  .size = size,
                                  .seconds = 1 / fps});
    }
    return sprites;
}

/// A grid needs the pixels, which `file.store` may not keep.
source::Sprites read_grid_cells(const SpriteFile& file, const SpriteGrid& grid, const std::string& name) {
    source::FrameImageStore store;
    source::Sprites sheet_sprites = read_sprite_file({file.bytes, file.path, file.file_resolver, file.options, store});
    return split_into_cells(std::move(store).attach_pages(std::move(sheet_sprites)), grid, file.options.fps, name);
}

}  // namespace

source::Sprites read_named_sprites(const SpriteFile& file) {
    const SpriteLoadOptions& options = file.options;
    if (!std::isfinite(options.fps) || options.fps <= 0)
        throw_error(ErrorCode::invalid_argument, "fps is {:g}; expected a finite number above 0", options.fps);
    const std::string name = file.path.stem().string();
    source::Sprites sprites = options.grid ? read_grid_cells(file, *options.grid, name) : read_sprite_file(file);
    if (!name.empty()) sprites.name = name;
    if (sprites.clips.size() == 1 && sprites.clips[0].name.empty()) sprites.clips[0].name = name;
    if (sprites.pages.empty()) {
        source::check_sprites(sprites, file.store.get_sizes());
    } else {
        value_or_throw(source::validate(sprites));
    }
    return sprites;
}

}  // namespace kineo
