#include "describe.h"
#include "kineo/core/wrap_names.h"

namespace kineo::cli {

Json to_json(const FlipbookInfo& flipbook) {
    Json json;
    for (const char* list : {"clips", "frames", "pages", "slices"}) json[list] = Json::array();
    for (const SpriteClip& clip : flipbook.clips) {
        const SpriteSequence& sequence = clip.get_sequence();
        Json events = Json::array();
        for (const Event& event : sequence.events) events.push_back({{"name", event.name}, {"time", event.seconds}});
        json["clips"].push_back({{"name", clip.get_name()},
                                 {"source_index", json["clips"].size()},
                                 {"duration", clip.cycle()},
                                 {"frame_count", sequence.keys.size()},
                                 {"wrap", get_wrap_name(sequence.playback.wrap)},
                                 {"reverse", sequence.playback.reverse},
                                 {"repeats", sequence.playback.repeats},
                                 {"events", events}});
    }
    for (const AtlasRegion& cell : flipbook.cells) {
        json["frames"].push_back({{"name", cell.name},
                                  {"width", cell.size.x},
                                  {"height", cell.size.y},
                                  {"pivot", {cell.pivot.x, cell.pivot.y}},
                                  {"duration", cell.seconds}});
    }
    for (const glm::uvec2 size : flipbook.page_sizes) json["pages"].push_back({{"width", size.x}, {"height", size.y}});
    for (const SpriteSlice& slice : flipbook.slices) json["slices"].push_back({{"name", slice.name}});
    json["warnings"] = flipbook.warnings;
    return json;
}

std::string to_text(const FlipbookInfo& flipbook) {
    const auto describe_clip = [](const SpriteClip& clip) {
        const auto& [wrap, reverse, repeats] = clip.get_sequence().playback;
        return fmt::format("{:7.3f} s  {}, {}{}{}", clip.cycle(),
                           format_count(clip.get_sequence().keys.size(), "frame"), get_wrap_name(wrap),
                           reverse ? ", reversed" : "", repeats == 0 ? "" : ", " + format_count(repeats, "time"));
    };
    const auto describe_slice = [](const SpriteSlice& slice) { return format_count(slice.keys.size(), "key"); };
    glm::ivec2 max_size(0);
    for (const AtlasRegion& cell : flipbook.cells) max_size = glm::max(max_size, cell.size);
    const bool has_uniform_size =
        std::ranges::all_of(flipbook.cells, [&](const AtlasRegion& cell) { return cell.size == max_size; });
    return fmt::format("{} of {}{}x{} pixels\n", format_count(flipbook.cells.size(), "frame"),
                       has_uniform_size ? "" : "up to ", max_size.x, max_size.y) +
           format_section("Clips", flipbook.clips, &SpriteClip::get_name, describe_clip) +
           format_section("Slices", flipbook.slices, &SpriteSlice::name, describe_slice);
}

Json to_json(const Flipbook& flipbook) {
    return to_json(get_flipbook_info(flipbook));
}

std::string to_text(const Flipbook& flipbook) {
    return to_text(get_flipbook_info(flipbook));
}

}  // namespace kineo::cli
