#include "formats/atlas/timeline.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "formats/atlas/fields.h"
#include "formats/atlas/tag_owners.h"
#include "kineo/support/text.h"
#include "source/numbered_clips.h"
#include "support/checks.h"

namespace kineo::formats::atlas {
namespace {

using source::NumberedName;

constexpr std::string_view export_hint = "export all frames, without \"Ignore Empty\", or with {frame} in their names";

std::vector<Tag> read_ranges(const Json& tags) {
    check_limit(tags.size(), limits::max_clip_count, "tags");
    std::vector<Tag> ranges;
    size_t key_count = 0;
    for (const Json& tag : tags.get_elements()) {
        const Tag& range = ranges.emplace_back(Tag{tag, tag["from"].as_uint32(), tag["to"].as_uint32()});
        if (range.to < range.from)
            tag.throw_error("\"to\" is {}; expected at least \"from\", which is {}", range.to, range.from);
        if (range.to >= limits::max_sprite_frame_count)
            tag.throw_error(ErrorCode::limit_exceeded, "\"to\" is {}; expected less than the limit of {}", range.to,
                            limits::max_sprite_frame_count);
        key_count += range.to - range.from + 1;
    }
    check_limit(key_count, limits::max_sprite_key_count, "keys");
    return ranges;
}

/// Tools that rewrite JSON sort a hash's keys, which puts "man 10" before "man 2". This undoes that for frames that
/// differ only in their numbers.
void sort_frames_by_number(std::span<AtlasRegion> frames) {
    std::map<uint64_t, AtlasRegion> frames_by_number;
    for (const AtlasRegion& frame : frames) {
        const auto name = source::split_trailing_number(frame.name);
        const auto first = source::split_trailing_number(frames.front().name);
        if (!name || !first || name->stem != first->stem || !frames_by_number.emplace(name->number, frame).second)
            return;
    }
    std::ranges::transform(frames_by_number, frames.begin(), [](const auto& numbered) { return numbered.second; });
}

/// The frames of one sheet, and the timeline position of each.
class Timeline {
public:
    Timeline(std::span<const AtlasRegion> frames, std::span<const Tag> tags) : timeline_positions_(frames.size()) {
        std::iota(timeline_positions_.begin(), timeline_positions_.end(), 0);
        for (const AtlasRegion& frame : frames) {
            if (const auto name = source::split_trailing_number(frame.name)) names_.push_back(*name);
        }
        if (names_.size() < frames.size()) names_.clear();
        if (names_.empty() || tags.empty()) return;

        for (uint32_t frame = 0; frame < names_.size(); ++frame) frames_by_stem_[names_[frame].stem].push_back(frame);
        for (const Tag& tag : tags) {
            Tag& span = spans_by_name_.emplace(tag.json["name"].as_string_or_empty(), tag).first->second;
            span.from = std::min(span.from, tag.from);
            span.to = std::max(span.to, tag.to);
        }
        is_increasing_ =
            std::ranges::adjacent_find(names_, std::greater_equal(), &NumberedName::number) == names_.end();
        if (is_increasing_) assign_positions_from_numbers(std::ranges::max(tags, {}, &Tag::to).to);
    }

    /// The index of the first frame at or after timeline position `position`.
    uint32_t find_first_frame_from(uint64_t position) const {
        return static_cast<uint32_t>(std::ranges::lower_bound(timeline_positions_, position) -
                                     timeline_positions_.begin());
    }

    /// The frame index for each position in the tag's range; empty where the export omitted the frame.
    std::vector<std::optional<uint32_t>> list_tag_frames(const Tag& tag) const {
        // Names such as "{tag} {tagframe}" restart with each tag, and identify the tag's frames directly.
        const auto stem_entry = frames_by_stem_.find(tag.json["name"].as_string_or_empty());
        if (!is_increasing_ && stem_entry != frames_by_stem_.end() &&
            stem_entry->second.size() == tag.to - tag.from + 1) {
            return {stem_entry->second.begin(), stem_entry->second.end()};
        }
        if (!is_increasing_ && tag.to >= timeline_positions_.size()) {
            tag.json.throw_error("\"to\" is {}; expected less than the frame count, {}: {}", tag.to,
                                 timeline_positions_.size(), export_hint);
        }
        std::vector<std::optional<uint32_t>> frames(tag.to - tag.from + 1);
        for (uint32_t frame = find_first_frame_from(tag.from); frame < find_first_frame_from(tag.to + 1); ++frame) {
            if (contradicts_tag(frame, tag))
                tag.json.throw_error("the tag's range does not match the frame names: {}", export_hint);
            frames[timeline_positions_[frame] - tag.from] = frame;
        }
        return frames;
    }

private:
    void assign_positions_from_numbers(uint64_t last_tagged_position) {
        const uint64_t first = names_.front().number;
        const uint64_t last = names_.back().number;
        const bool is_contiguous = last - first + 1 == names_.size();
        // Numbering may start from 1, or from where an exported range began.
        if (is_contiguous && (last_tagged_position + 1 == names_.size() || (first == 1 && last_tagged_position < last)))
            return;
        if (!is_contiguous && first > 0 && last_tagged_position < last) {
            throw_error("the frames' numbers have gaps, so the first number is ambiguous (tags count from 0): {}",
                        export_hint);
        }
        std::ranges::transform(names_, timeline_positions_.begin(), &NumberedName::number);
    }

    /// Whether the frame's name shows that it isn't where the tag expects it.
    bool contradicts_tag(uint32_t frame, const Tag& tag) const {
        if (names_.empty()) return false;
        const NumberedName& name = names_[frame];
        if (!is_increasing_ && frame > tag.from) {
            const NumberedName& previous_name = names_[frame - 1];
            if (previous_name.stem == name.stem && name.number > previous_name.number + 1) return true;
        }
        // A stem that all frames share is the file's name, whatever the tags are called.
        if (frames_by_stem_.size() == 1) return false;
        const auto owner = spans_by_name_.find(name.stem);
        return owner != spans_by_name_.end() && (owner->second.to < tag.from || owner->second.from > tag.to);
    }

    std::vector<uint64_t> timeline_positions_;
    /// Empty unless every frame has a number.
    std::vector<NumberedName> names_;
    bool is_increasing_ = false;
    std::map<std::string_view, std::vector<uint32_t>> frames_by_stem_;
    /// From the first to the last frame of the tags of each name.
    std::map<std::string_view, Tag> spans_by_name_;
};

/// `frames` count from `first_frame`. The clip's name is `prefix` and then the tag's.
void add_clip(const Tag& tag, std::string_view prefix, const std::vector<std::optional<uint32_t>>& frames,
              uint32_t first_frame, source::Sprites& sprites) {
    SpriteSequence clip = read_tag(tag.json);
    clip.name.insert(0, prefix);
    const auto first_visible = std::ranges::find_if(frames, &std::optional<uint32_t>::has_value);
    if (first_visible == frames.end()) {
        sprites.warnings.push_back(
            fmt::format("tag \"{}\" is left out: the file has no frame in the tag's range", clip.name));
        return;
    }
    if (const auto missing_count = std::ranges::count(frames, std::optional<uint32_t>()); missing_count > 0) {
        sprites.warnings.push_back(
            fmt::format("tag \"{}\" lacks {} of its frames; each is blank, with the duration of the adjacent frame",
                        clip.name, missing_count));
    }
    double seconds = sprites.frames[first_frame + **first_visible].seconds;
    for (const std::optional<uint32_t>& frame : frames) {
        if (frame) seconds = sprites.frames[first_frame + *frame].seconds;
        clip.keys.push_back({frame ? std::optional(first_frame + *frame) : std::nullopt, seconds});
    }
    sprites.clips.push_back(std::move(clip));
}

/// Reads the tags and slices of one sheet.
class TimelineReader {
public:
    TimelineReader(const Json& meta, bool is_hash, uint32_t first_frame, uint32_t frame_count, source::Sprites& sprites)
        : meta_(meta),
          tags_(read_ranges(meta["frameTags"])),
          restores_order_(is_hash && !tags_.empty()),
          first_frame_(first_frame),
          frames_(std::span(sprites.frames).subspan(first_frame, frame_count)),
          sprites_(sprites) {
        for (const Tag& tag : tags_) ++tag_name_counts_[tag.json["name"].as_string_or_empty()];
    }

    void read_clips_and_slices() {
        const std::vector<FrameRun> runs = tags_.empty() ? std::vector<FrameRun>() : find_frame_runs(frames_);
        if (runs.empty()) return read_single_timeline();
        if (const std::vector<size_t> matches = match_runs_by_tag_name(tags_, runs); !matches.empty()) {
            return read_named_runs(runs, matches);
        }
        const bool is_aseprite_export = to_lower_case(meta_["app"].as_string_or_empty()).contains("aseprite") ||
                                        to_lower_case(frames_.front().name).contains(".ase");
        const std::vector<TagOwner> owners = assign_tags_to_sprites(tags_, runs, is_aseprite_export);
        if (owners.empty()) return read_single_timeline();
        std::vector<Timeline> timelines;
        timelines.reserve(owners.size());
        for (const TagOwner& owner : owners) timelines.push_back(read_sprite(owner, owners.size() > 1));
        read_sprite_slices(owners, timelines);
    }

private:
    std::span<AtlasRegion> get_ordered_frames(const FrameRun& run) const {
        const std::span frames = frames_.subspan(run.first_frame, run.frame_count);
        if (restores_order_) sort_frames_by_number(frames);
        return frames;
    }

    /// `title/` for a tag whose name another sprite uses too.
    std::string make_title_prefix(const Tag& tag, const FrameRun& run, bool has_other_sprites) const {
        return has_other_sprites && tag_name_counts_.at(tag.json["name"].as_string_or_empty()) > 1 ? run.title + "/"
                                                                                                   : "";
    }

    /// Reads a slice whose keys count on `timeline`, which is that of the frames in `run`.
    SpriteSlice read_run_slice(const Json& json, const Timeline& timeline, const FrameRun& run) const {
        SpriteSlice slice = read_slice(json);
        for (SpriteSlice::Key& key : slice.keys) key.frame = timeline.find_first_frame_from(key.frame);
        std::erase_if(slice.keys, [&](const SpriteSlice::Key& key) { return key.frame >= run.frame_count; });
        for (SpriteSlice::Key& key : slice.keys) key.frame += first_frame_ + run.first_frame;
        std::ranges::stable_sort(slice.keys, {}, &SpriteSlice::Key::frame);
        return slice;
    }

    void read_sheet_slices(const Timeline& timeline) {
        for (const Json& json : meta_["slices"].get_elements()) {
            sprites_.slices.push_back(read_run_slice(json, timeline, get_sheet_run()));
        }
    }

    FrameRun get_sheet_run() const { return {.frame_count = static_cast<uint32_t>(frames_.size())}; }

    void read_single_timeline() {
        const Timeline timeline(get_ordered_frames(get_sheet_run()), tags_);
        for (const Tag& tag : tags_) add_clip(tag, "", timeline.list_tag_frames(tag), first_frame_, sprites_);
        read_sheet_slices(timeline);
    }

    /// `matches` has the index in `runs` of each tag's frames.
    void read_named_runs(std::span<const FrameRun> runs, std::span<const size_t> matches) {
        const bool has_other_sprites = runs.front().title != runs.back().title;
        for (size_t index = 0; index < tags_.size(); ++index) {
            const FrameRun& run = runs[matches[index]];
            std::vector<std::optional<uint32_t>> frames(get_ordered_frames(run).size());
            std::iota(frames.begin(), frames.end(), run.first_frame);
            const bool has_title = has_other_sprites && run.title != tags_[index].json["name"].as_string_or_empty();
            add_clip(tags_[index], make_title_prefix(tags_[index], run, has_title), frames, first_frame_, sprites_);
        }
        read_sheet_slices(Timeline(frames_, {}));
    }

    /// Adds the clips of each of the sprite's layers, and returns the timeline of the first.
    Timeline read_sprite(const TagOwner& owner, bool has_other_sprites) {
        for (const FrameRun& run : owner.runs) {
            const Timeline timeline(get_ordered_frames(run), owner.tags);
            const std::string layer_prefix = &run == &owner.runs.front() ? "" : run.layer + "/";
            for (const Tag& tag : owner.tags) {
                check_limit(key_count_ += tag.to - tag.from + 1, limits::max_sprite_key_count, "keys");
                add_clip(tag, make_title_prefix(tag, run, has_other_sprites) + layer_prefix,
                         timeline.list_tag_frames(tag), first_frame_ + run.first_frame, sprites_);
            }
            if (owner.tags.empty() && run.frame_count > 1) add_untagged_clip(run);
        }
        return {get_ordered_frames(owner.runs.front()), owner.tags};
    }

    void add_untagged_clip(const FrameRun& run) {
        sprites_.warnings.push_back(fmt::format("sprite \"{}\" is taken to have no tags, and is one clip", run.stem));
        SpriteSequence& clip = sprites_.clips.emplace_back();
        clip.name = run.stem;
        for (uint32_t frame = run.first_frame; frame < run.first_frame + run.frame_count; ++frame) {
            clip.keys.push_back({first_frame_ + frame, frames_[frame].seconds});
        }
    }

    /// Slices do not name their sprite either. One that every sprite has becomes a single slice with all their keys.
    void read_sprite_slices(std::span<const TagOwner> owners, std::span<const Timeline> timelines) {
        std::map<std::string_view, std::vector<Json>> slices_by_name;
        for (const Json& json : meta_["slices"].get_elements())
            slices_by_name[json["name"].as_string_or_empty()].push_back(json);
        const Timeline sheet_timeline(frames_, {});
        for (const Json& json : meta_["slices"].get_elements()) {
            const std::string_view name = json["name"].as_string_or_empty();
            std::vector<Json>& matching_slices = slices_by_name.at(name);
            if (matching_slices.size() == owners.size()) {
                SpriteSlice& merged_slice = sprites_.slices.emplace_back(std::string(name));
                for (size_t index = 0; index < owners.size(); ++index) {
                    const SpriteSlice sprite_slice =
                        read_run_slice(matching_slices[index], timelines[index], owners[index].runs[0]);
                    merged_slice.keys.insert(merged_slice.keys.end(), sprite_slice.keys.begin(),
                                             sprite_slice.keys.end());
                }
                matching_slices.clear();
            } else if (!matching_slices.empty()) {
                sprites_.slices.push_back(read_run_slice(json, sheet_timeline, get_sheet_run()));
                sprites_.warnings.push_back(fmt::format(
                    "slice \"{}\" applies to all the sprites: the file does not say which sprite owns the slice",
                    name));
            }
        }
    }

    Json meta_;
    std::vector<Tag> tags_;
    bool restores_order_;
    uint32_t first_frame_;
    std::span<AtlasRegion> frames_;
    source::Sprites& sprites_;
    std::map<std::string_view, size_t> tag_name_counts_;
    size_t key_count_ = 0;
};

}  // namespace

void read_timeline(const Json& meta, bool is_hash, uint32_t first_frame, uint32_t frame_count,
                   source::Sprites& sprites) {
    TimelineReader(meta, is_hash, first_frame, frame_count, sprites).read_clips_and_slices();
}

}  // namespace kineo::formats::atlas
