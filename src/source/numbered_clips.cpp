#include "source/numbered_clips.h"

#include <algorithm>
#include <charconv>

#include "source/frame_name.h"
#include "source/frame_series.h"

namespace kineo::source {

std::optional<NumberedName> split_trailing_number(std::string_view name) {
    const std::string stem = split_name_suffixes(name).stem;
    name = trim_name_end(stem, ")]");
    const std::string_view prefix = trim_name_end(name, "0123456789");
    // A number that overflows keeps this value, and so sorts last.
    NumberedName split{.stem = std::string(trim_name_end(prefix, " _-.:/#([")), .number = UINT64_MAX};
    const auto parse_result = std::from_chars(name.data() + prefix.size(), name.data() + name.size(), split.number);
    return parse_result.ec != std::errc::invalid_argument ? std::optional(split) : std::nullopt;
}

std::vector<SpriteSequence> make_numbered_clips(std::span<const AtlasRegion> frames,
                                                std::span<const uint32_t> frame_indices,
                                                std::string_view default_name) {
    std::vector<std::string> names;
    names.reserve(frame_indices.size());
    for (const uint32_t frame : frame_indices) names.push_back(frames[frame].name);
    std::vector<SpriteSequence> clips;
    for (const FrameSeries& series : group_frame_names(names, UnnumberedName::separate)) {
        if (series.indices.size() < 2) continue;
        SpriteSequence& clip = clips.emplace_back();
        clip.name = series.name.empty() ? default_name : series.name;
        for (const uint32_t index : series.indices)
            clip.keys.push_back({frame_indices[index], frames[frame_indices[index]].seconds});
    }
    std::ranges::sort(clips, {}, [](const SpriteSequence& clip) { return clip.keys.front().frame; });
    return clips;
}

}  // namespace kineo::source
