#include "formats/atlas/tag_owners.h"

#include <algorithm>
#include <map>
#include <set>

#include "kineo/core/limits.h"
#include "kineo/support/text.h"
#include "source/frame_name.h"
#include "source/numbered_clips.h"

namespace kineo::formats::atlas {
namespace {

/// Longer names are not matched as parts of other names, which bounds the work.
constexpr size_t max_matched_name_size = 64;

/// Splits the stem as Aseprite's default format, `{title} ({layer}) #{tag}`, joins it.
FrameRun make_frame_run(uint32_t first_frame, const std::string& stem) {
    FrameRun run{.first_frame = first_frame, .stem = stem, .title = stem.substr(0, stem.find(" #"))};
    if (const size_t parenthesis_offset = run.title.find(" (");
        parenthesis_offset != std::string::npos && run.title.ends_with(')')) {
        run.layer = run.title.substr(parenthesis_offset + 2, run.title.size() - parenthesis_offset - 3);
        run.title.resize(parenthesis_offset);
    }
    return run;
}

std::vector<TagOwner> group_layer_runs(std::span<const FrameRun> runs) {
    std::vector<TagOwner> owners;
    for (const FrameRun& run : runs) {
        const FrameRun* first = owners.empty() ? nullptr : &owners.back().runs.front();
        if (first == nullptr || first->title != run.title || first->layer == run.layer) owners.emplace_back();
        owners.back().runs.push_back(run);
    }
    return owners;
}

/// For each tag, the index of the sprite whose title starts its name. Empty unless every tag has one.
std::vector<size_t> match_titles(std::span<const Tag> tags, std::span<const TagOwner> owners) {
    std::map<std::string_view, size_t> indices_by_title;
    for (size_t index = 0; index < owners.size(); ++index) indices_by_title.emplace(owners[index].runs[0].title, index);
    std::vector<size_t> indices;
    for (const Tag& tag : tags) {
        const std::string_view name = tag.json["name"].as_string_or_empty();
        size_t size = std::min(name.size(), max_matched_name_size);
        const auto is_title_boundary = [&] {
            return size < name.size() && source::name_separators.contains(name[size]) &&
                   indices_by_title.contains(name.substr(0, size));
        };
        while (size > 0 && !is_title_boundary()) --size;
        if (size == 0) return {};
        indices.push_back(indices_by_title.at(name.substr(0, size)));
    }
    return indices;
}

/// Consecutive tags that are in the order in which Aseprite keeps those of one sprite.
struct TagBlock {
    std::vector<Tag> tags;
    uint64_t last_frame = 0;
};

/// A sprite's tags are sorted by their first frame, and then from the longest to the shortest.
std::vector<TagBlock> split_into_blocks(std::span<const Tag> tags, bool splits_equal_ranges) {
    std::vector<TagBlock> blocks;
    for (const Tag& tag : tags) {
        const auto is_ordered_after = [&](const Tag& previous) {
            if (tag.from != previous.from) return tag.from > previous.from;
            return tag.to == previous.to ? !splits_equal_ranges : tag.to < previous.to;
        };
        if (blocks.empty() || !is_ordered_after(blocks.back().tags.back())) blocks.emplace_back();
        blocks.back().tags.push_back(tag);
        blocks.back().last_frame = std::max(blocks.back().last_frame, tag.to);
    }
    return blocks;
}

/// For each block, the index of the first sprite (or, if `from_end`, the last) that it can have while the blocks stay
/// in order. Empty if there is no such assignment.
template <class Predicate>
std::vector<size_t> assign_blocks(std::span<const TagBlock> blocks, std::span<const TagOwner> owners, bool from_end,
                                  const Predicate& is_compatible) {
    std::vector<size_t> indices(blocks.size());
    size_t assigned_count = 0;
    for (size_t iteration = 0; iteration < owners.size() && assigned_count < blocks.size(); ++iteration) {
        const size_t owner = from_end ? owners.size() - 1 - iteration : iteration;
        const size_t block = from_end ? blocks.size() - 1 - assigned_count : assigned_count;
        const uint64_t length = std::ranges::max(owners[owner].runs, {}, &FrameRun::timeline_length).timeline_length;
        // Numbers may start from 1.
        const bool overlaps_frames = owners[owner].runs[0].min_number <= blocks[block].last_frame + 1;
        if (!overlaps_frames || !is_compatible(blocks[block], length)) continue;
        indices[block] = owner;
        ++assigned_count;
    }
    if (assigned_count < blocks.size()) indices.clear();
    return indices;
}

/// For each block, the index of its sprite. Empty if the blocks do not fit the sprites.
std::vector<size_t> find_block_owners(std::span<const TagBlock> blocks, std::span<const TagOwner> owners) {
    // "Ignore Empty" may have dropped the frames at the end of a tag.
    const auto is_start_in_range = [](const TagBlock& block, uint64_t length) {
        return block.tags.back().from < length;
    };
    if (blocks.size() == owners.size()) return assign_blocks(blocks, owners, false, is_start_in_range);

    const auto is_end_in_range = [](const TagBlock& block, uint64_t length) { return block.last_frame < length; };
    std::vector<size_t> indices = assign_blocks(blocks, owners, false, is_end_in_range);
    if (indices == assign_blocks(blocks, owners, true, is_end_in_range)) return indices;

    const auto is_end_at_last_frame = [](const TagBlock& block, uint64_t length) {
        return block.last_frame + 1 == length;
    };
    indices = assign_blocks(blocks, owners, false, is_end_at_last_frame);
    if (indices.empty() || indices != assign_blocks(blocks, owners, true, is_end_at_last_frame)) {
        throw_error(
            "meta.frameTags: the sheet holds {} sprites, and the tags fit them in more than one way: "
            "export it with --tagname-format \"{{title}}/{{tag}}\"",
            owners.size());
    }
    return indices;
}

}  // namespace

std::vector<FrameRun> find_frame_runs(std::span<const AtlasRegion> frames) {
    std::vector<FrameRun> runs;
    std::set<uint64_t> run_numbers;
    std::optional<uint64_t> previous_number;
    bool has_restart = false;
    bool has_number = false;
    for (uint32_t frame = 0; frame < frames.size(); ++frame) {
        // A sprite of one frame has no number.
        const std::optional<source::NumberedName> name = source::split_trailing_number(frames[frame].name);
        const std::string stem = name ? name->stem : source::split_name_suffixes(frames[frame].name).stem;
        const uint64_t number = name ? std::min<uint64_t>(name->number, limits::max_sprite_frame_count) : 0;
        if (runs.empty() || runs.back().stem != stem || run_numbers.contains(number)) {
            has_restart = has_restart || (previous_number && number <= *previous_number);
            runs.push_back(make_frame_run(frame, stem));
            run_numbers.clear();
        }
        run_numbers.insert(number);
        previous_number = number;
        has_number = has_number || name.has_value();
        FrameRun& run = runs.back();
        ++run.frame_count;
        run.min_number = *run_numbers.begin();
        const bool is_contiguous = *run_numbers.rbegin() - run.min_number + 1 == run.frame_count;
        run.timeline_length = *run_numbers.rbegin() + (is_contiguous && run.min_number == 1 ? 0 : 1);
    }
    if (!has_restart || !has_number) runs.clear();
    return runs;
}

std::vector<size_t> match_runs_by_tag_name(std::span<const Tag> tags, std::span<const FrameRun> runs) {
    // Each run is listed under its length and each word that its stem ends with.
    std::multimap<std::pair<std::string, uint64_t>, size_t> candidates;
    for (size_t index = 0; index < runs.size(); ++index) {
        const std::string stem = to_lower_case(runs[index].stem);
        for (size_t start = stem.size() - std::min(stem.size(), max_matched_name_size); start < stem.size(); ++start) {
            if (start > 0 && !source::name_separators.contains(stem[start - 1])) continue;
            candidates.emplace(std::pair(stem.substr(start), runs[index].frame_count), index);
        }
    }
    std::vector<size_t> indices;
    std::vector<bool> is_matched(runs.size());
    for (const Tag& tag : tags) {
        const std::pair key(to_lower_case(tag.json["name"].as_string_or_empty()), tag.to - tag.from + 1);
        auto [candidate, end] = candidates.equal_range(key);
        while (candidate != end && is_matched[candidate->second]) candidate = candidates.erase(candidate);
        if (candidate == end) return {};
        is_matched[candidate->second] = true;
        indices.push_back(candidate->second);
    }
    return indices;
}

std::vector<TagOwner> assign_tags_to_sprites(std::span<const Tag> tags, std::span<const FrameRun> runs,
                                             bool is_aseprite_export) {
    std::vector<TagOwner> owners = group_layer_runs(runs);
    if (const std::vector<size_t> indices = match_titles(tags, owners); !indices.empty()) {
        const auto is_start_in_range = [&](const Tag& tag) {
            return tag.from < owners[indices[&tag - tags.data()]].runs[0].timeline_length;
        };
        if (!std::ranges::all_of(tags, is_start_in_range)) return {};
        for (size_t tag = 0; tag < tags.size(); ++tag) owners[indices[tag]].tags.push_back(tags[tag]);
        return owners;
    }
    std::vector<TagBlock> blocks = split_into_blocks(tags, true);
    if (blocks.size() > owners.size()) blocks = split_into_blocks(tags, false);
    const uint64_t frame_count = runs.back().first_frame + runs.back().frame_count;
    if (blocks.size() == 1 && (!is_aseprite_export || blocks[0].last_frame + 1 == frame_count)) return {};
    const std::vector<size_t> indices = find_block_owners(blocks, owners);
    if (indices.empty()) return {};
    for (size_t block = 0; block < blocks.size(); ++block) owners[indices[block]].tags = std::move(blocks[block].tags);
    return owners;
}

}  // namespace kineo::formats::atlas
