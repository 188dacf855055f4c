#pragma once

#include <tuple>

#include "formats/unity/texture.h"
#include "formats/unity/yaml.h"
#include "support/pixel_budget.h"

namespace kineo::formats::unity {

/// Whether an `AnimationClip` object switches sprites.
bool has_sprite_curve(const Yaml& clip);

/// Collects sprite clips, reading each texture once and storing each sprite once. Throws for invalid input.
class SpriteClipBuilder {
public:
    explicit SpriteClipBuilder(UnityAssetResolver find_asset) : find_asset_(std::move(find_asset)) {}

    /// Adds an `AnimationClip` object, and returns its clip index.
    size_t add(const Yaml& clip);
    /// The clips, and the sprites that they show in the order of first use.
    source::Sprites finish() &&;

private:
    struct Page {
        uint32_t index;
        /// Its image has moved to `sprites_`.
        Texture texture;
        /// Frames by file ID and flips.
        std::map<std::tuple<int64_t, bool, bool>, uint32_t> frames;
    };

    Page& get_or_load_page(const std::string& guid);
    void mirror_region(AtlasRegion& region, glm::bvec2 flip);
    std::optional<uint32_t> get_or_add_frame(const Reference& sprite, glm::bvec2 flip, double seconds);

    UnityAssetResolver find_asset_;
    std::map<std::string, Page> pages_;
    PixelBudget budget_;
    source::Sprites sprites_{.is_prepacked = true};
};

}  // namespace kineo::formats::unity
