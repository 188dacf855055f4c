#include "kineo/cook/flipbook.h"

#include <algorithm>

#include "cook/atlas/pack.h"
#include "cook/stored_flipbook.h"
#include "kineo/core/limits.h"
#include "support/error.h"
#include "support/names.h"

namespace kineo {

Flipbook cook_stored_sprites(source::Sprites sprites, source::FrameImageStore& store) {
    if (sprites.clips.empty()) sprites.clips.push_back(sprites.make_default_clip());
    if (!sprites.is_prepacked) {
        store.move_frames_from(sprites);
        // A frame of the maximum size leaves no space for extrusion.
        const bool can_extrude = std::ranges::all_of(sprites.frames, [](const AtlasRegion& cell) {
            return static_cast<size_t>(std::max(cell.rect.width, cell.rect.height)) + 2 <= limits::max_image_dimension;
        });
        atlas::pack_stored_sprites({.extrude = can_extrude ? 1U : 0U, .enlarge_for_clips = false}, store, sprites);
    }
    deduplicate_item_names(sprites.frames, "frame");
    deduplicate_item_names(sprites.clips, "clip");

    Flipbook flipbook{.name = std::move(sprites.name),
                      .cells = std::move(sprites.frames),
                      .slices = std::move(sprites.slices),
                      .warnings = std::move(sprites.warnings)};
    for (source::SpritePage& page : sprites.pages) flipbook.pages.push_back(std::move(page.image));
    flipbook.frames = make_frames(flipbook.cells, flipbook.pages, sprites.resolution);
    for (SpriteSequence& sequence : sprites.clips) flipbook.clips.emplace_back(std::move(sequence), flipbook.frames);
    return flipbook;
}

Result<Flipbook> cook(source::Sprites sprites) {
    return catch_to_result([&] {
        value_or_throw(source::validate(sprites));
        source::FrameImageStore store;
        return cook_stored_sprites(std::move(sprites), store);
    });
}

}  // namespace kineo
