#include <algorithm>
#include <bit>

#include "archive/checks.h"
#include "archive/layout.h"
#include "archive/scans.h"
#include "archive/sections.h"
#include "kineo/archive/open.h"
#include "kineo/core/limits.h"

namespace kineo {
namespace archive {
namespace {

struct FlipbookRecord {
    std::string name;
    std::vector<Image> pages;
    std::vector<AtlasRegion> cells;
    SharedArray<SpriteFrame> frames;
    std::vector<SpriteSequence> clips;
    std::vector<SpriteSlice> slices;
};

Result<void> check_key_duration(const char* field, double seconds) {
    return check_range(field, seconds, limits::min_sprite_key_seconds, limits::max_clip_seconds);
}

Result<void> check_region(const AtlasRegion& region, std::span<const Image> pages) {
    KINEO_RETURN_IF_ERROR(check_index("page", region.page, pages.size()));
    const Image& page = pages[region.page];
    if (!region.rect.is_inside_image(page.width, page.height)) {
        return format_error("rect is outside page {}, which is {}x{}", region.page, page.width, page.height);
    }
    KINEO_RETURN_IF_ERROR(check_range("size.x", region.size.x, 1, limits::max_image_dimension));
    KINEO_RETURN_IF_ERROR(check_range("size.y", region.size.y, 1, limits::max_image_dimension));
    if (!region.rect.empty() && !region.get_trim_rect().is_inside_image(region.size.x, region.size.y)) {
        return format_error("offset is ({}, {}); expected the trimmed rectangle to be inside the size of {}x{}",
                            region.offset.x, region.offset.y, region.size.x, region.size.y);
    }
    return check_key_duration("seconds", region.seconds);
}

Result<void> check_frame(const FlipbookRecord& record, size_t index) {
    const SpriteFrame& frame = record.frames[index];
    const auto words = std::bit_cast<std::array<float, sizeof(SpriteFrame) / sizeof(float)>>(frame);
    if (!are_all_finite({words.data(), offsetof(SpriteFrame, page) / sizeof(float)})) {
        return make_error("a coordinate is NaN or infinite; expected finite numbers");
    }
    if (frame.index != index) return format_error("index is {}; expected {}", frame.index, index);
    if (index == record.cells.size() && !frame.empty()) return make_error("the last frame has an area; expected none");
    return check_index("page", frame.page, record.pages.size());
}

Result<void> check_sequence(const SpriteSequence& clip, size_t frame_count) {
    KINEO_RETURN_IF_ERROR(check_min_array_size("keys", clip.keys.size(), 1));
    for (const SpriteKey& key : clip.keys) {
        KINEO_RETURN_IF_ERROR(check_index("the frame of a key", key.frame.value_or(0), frame_count));
        KINEO_RETURN_IF_ERROR(check_key_duration("the duration of a key", key.seconds));
    }
    for (const Event& event : clip.events) {
        KINEO_RETURN_IF_ERROR(check_range("an event time", event.seconds, 0, limits::max_clip_seconds));
    }
    for (const Vec4& sample : clip.root_path) {
        if (glm::any(glm::greaterThan(glm::abs(sample), Vec4(1e15f)))) {
            return make_error("a number in root_path exceeds 1e15 in magnitude");
        }
    }
    return check_root_motion_size(clip.root_path.size());
}

Result<void> check_flipbook_counts(const FlipbookRecord& record) {
    size_t key_count = 0;
    for (const SpriteSequence& clip : record.clips) key_count += clip.keys.size();
    KINEO_RETURN_IF_ERROR(check_min_array_size("cells", record.cells.size(), 1));
    KINEO_RETURN_IF_ERROR(check_min_array_size("clips", record.clips.size(), 1));
    KINEO_RETURN_IF_ERROR(check_count_limit("frame", record.cells.size(), limits::max_sprite_frame_count));
    KINEO_RETURN_IF_ERROR(check_count_limit("clip", record.clips.size(), limits::max_clip_count));
    KINEO_RETURN_IF_ERROR(check_count_limit("key", key_count, limits::max_sprite_key_count));
    return check_array_size("frames", record.frames.size(), record.cells.size() + 1);
}

Result<void> check_flipbook(const FlipbookRecord& record) {
    for (size_t index = 0; index < record.pages.size(); ++index) {
        const Image& page = record.pages[index];
        const Result<void> result = check_image_size(page.width, page.height, std::span(page.pixels).size_bytes());
        if (!result) return add_item_context(result.error(), "page", index);
    }
    KINEO_RETURN_IF_ERROR(check_flipbook_counts(record));
    KINEO_RETURN_IF_ERROR(check_unique_names("frame", list_names(record.cells)));
    KINEO_RETURN_IF_ERROR(check_unique_names("clip", list_names(record.clips)));
    KINEO_RETURN_IF_ERROR(check_each(record.cells, "frame",
                                     [&](const AtlasRegion& region) { return check_region(region, record.pages); }));
    for (size_t index = 0; index < record.frames.size(); ++index) {
        const Result<void> result = check_frame(record, index);
        if (!result) return add_item_context(result.error(), "frame", index);
    }
    return check_each(record.clips, "clip",
                      [&](const SpriteSequence& clip) { return check_sequence(clip, record.cells.size()); });
}

Result<Flipbook> to_flipbook(FlipbookRecord record) {
    KINEO_RETURN_IF_ERROR(check_flipbook(record));
    Flipbook flipbook{.name = std::move(record.name),
                      .pages = std::move(record.pages),
                      .cells = std::move(record.cells),
                      .frames = record.frames,
                      .slices = std::move(record.slices)};
    for (SpriteSequence& sequence : record.clips) flipbook.clips.emplace_back(std::move(sequence), record.frames);
    return flipbook;
}

}  // namespace

KINEO_TABLE(AtlasRegion, AtlasRegion, name, page, rect, rotated, size, offset, pivot, seconds);
KINEO_TABLE(SpriteKey, SpriteKey, frame, seconds);
KINEO_TABLE(SpritePlayback, SpritePlayback, wrap, reverse, repeats);
KINEO_TABLE(SpriteSequence, SpriteSequence, name, keys, playback, events, root_path);
KINEO_TABLE(SpriteSlice::Key, SliceKey, frame, rect, centre, pivot);
KINEO_TABLE(SpriteSlice, SpriteSlice, name, keys);
KINEO_TABLE(FlipbookRecord, Flipbook, name, pages, cells, frames, clips, slices);

Result<SectionData> write_section(const Flipbook& flipbook) {
    FlipbookRecord record{flipbook.name, flipbook.pages, flipbook.cells, flipbook.frames, {}, flipbook.slices};
    for (const SpriteClip& clip : flipbook.clips) record.clips.push_back(clip.get_sequence());
    return TableWriter::write_section(SectionKind::flipbook, record);
}

}  // namespace archive

Result<Flipbook> open_flipbook(const ArchiveBytes& bytes) {
    using namespace archive;
    return TableReader::read_section<FlipbookRecord>(bytes, SectionKind::flipbook).and_then(to_flipbook);
}

}  // namespace kineo
