#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <map>
#include <numeric>

#include "formats/atlas/fields.h"
#include "formats/atlas/polygons.h"
#include "formats/atlas/sheets.h"
#include "formats/atlas/timeline.h"
#include "kineo/formats/atlas.h"
#include "kineo/support/text.h"
#include "source/numbered_clips.h"
#include "source/slice_pivots.h"
#include "support/checks.h"
#include "support/pixel_budget.h"

namespace kineo::formats {
namespace atlas {
namespace {

using source::Sprites;

void read_pages(std::span<const Sheet> sheets, const Neighbours& resolver, Sprites& sprites) {
    check_page_pixel_limit(sheets, resolver);
    PixelBudget budget;
    size_t entry_count = 0;
    for (const Sheet& sheet : sheets) {
        check_limit(entry_count += sheet.entries.size(), limits::max_sprite_frame_count + limits::max_sprite_key_count,
                    "frames");
        sprites.pages.push_back(sheet.with_file_context([&] { return read_page(sheet, resolver, sprites.warnings); }));
        budget.consume(sprites.pages.back().image.width, sprites.pages.back().image.height);
    }
}

AtlasRegion read_page_region(uint32_t page, std::string_view name, const Json& frame, double default_seconds) {
    AtlasRegion region = read_region(frame, default_seconds);
    region.name = name;
    region.page = page;
    return region;
}

/// Adds the clips of `animations` that no tag has given. TexturePacker lists a clip on each page that has a part of it.
void read_animations(std::span<const Sheet> sheets, Sprites& sprites) {
    std::map<std::string_view, uint32_t> frames;
    for (uint32_t frame = 0; frame < sprites.frames.size(); ++frame) frames.emplace(sprites.frames[frame].name, frame);
    std::map<std::string, size_t> clips;
    const size_t tagged_clip_count = sprites.clips.size();
    for (size_t clip = 0; clip < tagged_clip_count; ++clip) clips.emplace(sprites.clips[clip].name, clip);

    std::map<size_t, bool> is_split_by_clip;
    const auto add_animation = [&](std::string_view name, const Json& frame_names) {
        std::vector<SpriteKey> keys;
        for (const Json& frame_name : frame_names.get_elements()) {
            const auto found = frames.find(frame_name.as_string());
            if (found == frames.end()) frame_name.throw_error("there is no frame \"{:.64}\"", frame_name.as_string());
            keys.push_back({found->second, sprites.frames[found->second].seconds});
        }
        if (keys.empty()) return;
        const auto [clip, is_new] = clips.emplace(name, sprites.clips.size());
        if (is_new) sprites.clips.push_back({.name = std::string(name)});
        std::vector<SpriteKey>& clip_keys = sprites.clips[clip->second].keys;
        if (clip->second < tagged_clip_count || clip_keys == keys) return;
        is_split_by_clip[clip->second] = !is_new;
        clip_keys.insert(clip_keys.end(), keys.begin(), keys.end());
    };
    for (const Sheet& sheet : sheets) {
        for (const auto& animation : sheet.animations)
            sheet.with_file_context([&] { add_animation(animation.first, animation.second); });
    }

    const auto get_frame_number = [&](const SpriteKey& key) {
        return source::split_trailing_number(sprites.frames[*key.frame].name).value_or(source::NumberedName()).number;
    };
    for (const auto& [clip, is_split] : is_split_by_clip) {
        if (is_split) std::ranges::stable_sort(sprites.clips[clip].keys, {}, get_frame_number);
    }
}

void read_third_party_frames(std::span<const Sheet> sheets, double default_seconds, Sprites& sprites) {
    std::vector<Json> entries;
    for (uint32_t page = 0; page < sheets.size(); ++page) {
        const Sheet& sheet = sheets[page];
        check_limit(entries.size() + sheet.entries.size(), limits::max_sprite_frame_count, "frames");
        for (const FrameEntry& entry : sheet.entries) {
            sprites.frames.push_back(sheet.with_file_context(
                [&] { return read_page_region(page, entry.name, entry.frame, default_seconds); }));
            entries.push_back(entry.frame);
        }
    }
    value_or_throw(source::validate(sprites));
    extract_polygon_frames(entries, sprites);
}

void read_third_party_atlas(std::span<const Sheet> sheets, double default_seconds, Sprites& sprites) {
    read_third_party_frames(sheets, default_seconds, sprites);
    uint32_t first = 0;
    for (const Sheet& sheet : sheets) {
        const auto count = static_cast<uint32_t>(sheet.entries.size());
        const bool is_hash = Json(*sheet.document)["frames"].is_object();
        sheet.with_file_context([&] { read_timeline(sheet.meta, is_hash, first, count, sprites); });
        first += count;
    }
    const auto has_default_pivot = [](const AtlasRegion& frame) { return frame.pivot == AtlasRegion().pivot; };
    if (std::ranges::all_of(sprites.frames, has_default_pivot)) source::apply_slice_pivots(sprites);
    read_animations(sheets, sprites);
    if (!sprites.clips.empty()) return;
    std::vector<uint32_t> frame_indices(sprites.frames.size());
    std::iota(frame_indices.begin(), frame_indices.end(), 0);
    sprites.clips = source::make_numbered_clips(sprites.frames, frame_indices, sprites.name);
}

struct PagedEntry {
    Json frame;
    uint32_t page = 0;
};

/// In a Kineo atlas, the keys of `frames` are consecutive indices across all pages.
std::vector<PagedEntry> sort_entries_by_key(std::span<const Sheet> sheets) {
    size_t count = 0;
    for (const Sheet& sheet : sheets) count += sheet.entries.size();
    std::vector<PagedEntry> entries(count);
    for (uint32_t page = 0; page < sheets.size(); ++page) {
        for (const auto& [name, frame] : sheets[page].entries) {
            size_t key = count;
            std::from_chars(name.data(), name.data() + name.size(), key);
            if (key >= count || entries[key].frame || !frame) {
                throw_error("{}: frame \"{:.64}\" has an invalid key; expected each of 0 to {} once across all pages",
                            sheets[page].file, name, count - 1);
            }
            entries[key] = {frame, page};
        }
    }
    return entries;
}

void read_kineo_atlas(std::span<const Sheet> sheets, double default_seconds, Sprites& sprites) {
    std::vector<SpriteKey> keys;
    for (const PagedEntry& entry : sort_entries_by_key(sheets)) {
        sheets[entry.page].with_file_context([&] {
            AtlasRegion region = read_page_region(entry.page, entry.frame["filename"].as_string_or_empty(), entry.frame,
                                                  default_seconds);
            SpriteKey& key = keys.emplace_back(SpriteKey{.seconds = region.seconds});
            if (const Json copy_source = entry.frame["copyOf"]) {
                if (copy_source.is_reference()) key.frame = static_cast<uint32_t>(copy_source.as_uint32());
                return;
            }
            key.frame = static_cast<uint32_t>(sprites.frames.size());
            sprites.frames.push_back(std::move(region));
        });
    }

    std::multimap<uint64_t, SpriteSequence> clips;
    size_t key_count = 0;
    const auto add_tag = [&](const Json& tag) {
        const uint64_t from = tag["from"].as_uint32();
        const uint64_t to = tag["to"].as_uint32();
        if (from > to || to >= keys.size())
            tag.throw_error("the frame range is {} to {}; expected an increasing range below {}", from, to,
                            keys.size());
        check_limit(key_count += to - from + 1, limits::max_sprite_key_count, "keys");
        SpriteSequence& clip = clips.emplace(tag["index"].as_uint32(UINT32_MAX), read_tag(tag))->second;
        clip.keys.assign(&keys[from], &keys[to] + 1);
        if (tag["reversedEntries"].as_bool()) {
            std::ranges::reverse(clip.keys);
            clip.playback.reverse = true;
        }
    };
    for (const Sheet& sheet : sheets) {
        sheet.with_file_context([&] {
            for (const Json& tag : sheet.meta["frameTags"].get_elements()) add_tag(tag);
            for (const Json& tag : sheet.meta["multiPageTags"].get_elements()) add_tag(tag);
            for (const Json& slice : sheet.meta["slices"].get_elements()) sprites.slices.push_back(read_slice(slice));
        });
    }
    for (auto& [index, clip] : clips) sprites.clips.push_back(std::move(clip));
}

}  // namespace
}  // namespace atlas

bool is_atlas(std::span<const std::byte> bytes) {
    constexpr std::array<std::string_view, 2> atlas_keys{"frames", "textures"};
    constexpr std::array<std::string_view, 1> gltf_keys{"asset"};
    return has_top_level_key(as_text(bytes), atlas_keys) && !has_top_level_key(as_text(bytes), gltf_keys);
}

Result<source::Sprites> read_atlas(std::span<const std::byte> bytes, std::string_view file_name,
                                   const Neighbours& resolver, double default_seconds) {
    return catch_to_result([&] {
        const std::vector<atlas::Sheet> sheets = atlas::read_sheets(as_text(bytes), file_name, resolver);
        const Json meta = sheets.front().meta;
        source::Sprites sprites{.name = std::filesystem::path(file_name).stem().string(),
                                .is_prepacked = true,
                                .resolution = atlas::read_number_or_numeric_string(meta["scale"], 1)};
        atlas::read_pages(sheets, resolver, sprites);
        if (meta["app"].as_string_or_empty() == atlas::kineo_app_name) {
            atlas::read_kineo_atlas(sheets, default_seconds, sprites);
        } else {
            atlas::read_third_party_atlas(sheets, default_seconds, sprites);
        }
        value_or_throw(source::validate(sprites));
        return sprites;
    });
}

}  // namespace kineo::formats
