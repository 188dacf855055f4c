#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "document/json/json.h"
#include "kineo/core/sprite.h"

// Aseprite can export several sprites to one sheet. Their tags are then in one list, each counts from 0 in its own
// sprite, and nothing names that sprite.
namespace kineo::formats::atlas {

struct Tag {
    Json json;
    uint64_t from = 0;
    uint64_t to = 0;
};

/// Consecutive frames whose names differ only in their numbers, such as `hero (body) 0` to `hero (body) 7`.
struct FrameRun {
    uint32_t first_frame = 0;
    uint32_t frame_count = 0;
    uint64_t min_number = 0;
    /// The length of its timeline, which is more than `frame_count` if the export left frames out.
    uint64_t timeline_length = 1;
    std::string stem;
    std::string title;
    std::string layer;
};

/// Empty unless the frames' numbers restart, since the frames are otherwise on one timeline.
std::vector<FrameRun> find_frame_runs(std::span<const AtlasRegion> frames);

/// For each tag, the index of the run that is named after it and has its length. Empty unless every tag has one.
std::vector<size_t> match_runs_by_tag_name(std::span<const Tag> tags, std::span<const FrameRun> runs);

/// One of the sprites in a sheet.
struct TagOwner {
    /// One run, or one for each layer if the export split them.
    std::vector<FrameRun> runs;
    std::vector<Tag> tags;
};

/// The sprites that `runs` belong to, each with its tags. Empty if the tags index the whole sheet. Throws if the
/// assignment is ambiguous.
std::vector<TagOwner> assign_tags_to_sprites(std::span<const Tag> tags, std::span<const FrameRun> runs,
                                             bool is_aseprite_export);

}  // namespace kineo::formats::atlas
