#include "sprite_io.h"

#include <fmt/format.h>

#include "console.h"

namespace kineo::cli {
namespace {

SpriteLoadOptions make_recursive(SpriteLoadOptions options) {
    options.recursive = true;
    return options;
}

}  // namespace

Result<Flipbook> open_flipbook(const std::filesystem::path& file, const SpriteLoadOptions& options) {
    return print_warnings(load_flipbook(file, make_recursive(options)));
}

Result<FlipbookInfo> open_flipbook_info(const std::filesystem::path& file, const SpriteLoadOptions& options) {
    return print_warnings(load_flipbook_info(file, make_recursive(options)));
}

void report_skipped_files(std::span<const SkippedFile> files) {
    for (const auto& [path, reason] : files) print_warning(fmt::format("skipped {}: {}", path.string(), reason));
}

void warn_about_split_clips(const source::Sprites& atlas) {
    for (const SpriteSequence& clip : atlas.clips) {
        if (atlas.spans_multiple_pages(clip)) {
            print_warning(
                fmt::format("clip \"{}\" spans several pages, so PixiJS and Phaser must collect the frames from all "
                            "pages, as docs/sprites.md shows; a larger --max-size keeps the clip on one page",
                            clip.name));
        }
    }
}

}  // namespace kineo::cli
