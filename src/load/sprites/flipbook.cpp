#include "kineo/load/flipbook.h"

#include "cook/stored_flipbook.h"
#include "kineo/load/asset_kind.h"
#include "kineo/load/flipbook_info.h"
#include "load/archive_file.h"
#include "load/file_context.h"
#include "load/sprites/frame_directory.h"
#include "load/sprites/sprite_file.h"

namespace kineo {
namespace {

namespace fs = std::filesystem;

/// The result has pages, or is stored in `store`. Errors and warnings name `path`.
Result<source::Sprites> read_sprite_path(const fs::path& path, const SpriteLoadOptions& options,
                                         source::FrameImageStore& store) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
        return add_path_to_messages(path, catch_to_result([&] { return read_frame_directory(path, options, store); }));
    }
    const auto read_bytes = [&](std::span<const std::byte> bytes, const formats::Neighbours& file_resolver) {
        return catch_to_result([&] { return read_named_sprites({bytes, path, file_resolver, options, store}); });
    };
    return load_from_file(path, read_bytes, options.on_read);
}

Result<Flipbook> cook_sprite_path(const fs::path& path, const SpriteLoadOptions& options, bool keep_pixels) {
    if (is_archive_file(path) && !options.grid) return load_from_archive_file(path, open_flipbook, options.on_read);
    source::FrameImageStore store({.keep_pixels = keep_pixels});
    return read_sprite_path(path, options, store).and_then([&](source::Sprites sprites) {
        return add_path_to_error(path, catch_to_result([&] { return cook_stored_sprites(std::move(sprites), store); }));
    });
}

}  // namespace

Result<source::Sprites> load_sprites(std::span<const std::byte> bytes, const SpriteLoadOptions& options,
                                     const formats::Neighbours& file_resolver) {
    return catch_to_result([&] {
        source::FrameImageStore store;
        source::Sprites sprites = read_named_sprites({bytes, {}, file_resolver, options, store});
        return std::move(store).attach_pages(std::move(sprites));
    });
}

Result<source::Sprites> load_sprites(const fs::path& path, const SpriteLoadOptions& options) {
    source::FrameImageStore store;
    return read_sprite_path(path, options, store).and_then([&](source::Sprites sprites) {
        return add_path_to_error(path,
                                 catch_to_result([&] { return std::move(store).attach_pages(std::move(sprites)); }));
    });
}

Result<Flipbook> load_flipbook(std::span<const std::byte> bytes, const SpriteLoadOptions& options,
                               const formats::Neighbours& file_resolver) {
    if (is_archive(bytes) && !options.grid) return open_flipbook(copy_to_archive_bytes(bytes));
    return catch_to_result([&] {
        source::FrameImageStore store;
        return cook_stored_sprites(read_named_sprites({bytes, {}, file_resolver, options, store}), store);
    });
}

Result<Flipbook> load_flipbook(const fs::path& path, const SpriteLoadOptions& options) {
    return cook_sprite_path(path, options, true);
}

FlipbookInfo get_flipbook_info(const Flipbook& flipbook) {
    FlipbookInfo info{{}, flipbook.cells, flipbook.clips, flipbook.slices, flipbook.warnings};
    for (const Image& page : flipbook.pages) info.page_sizes.emplace_back(page.width, page.height);
    return info;
}

Result<FlipbookInfo> load_flipbook_info(const fs::path& path, const SpriteLoadOptions& options) {
    return cook_sprite_path(path, options, false).transform(get_flipbook_info);
}

}  // namespace kineo
