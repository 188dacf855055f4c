#include <algorithm>
#include <filesystem>
#include <iterator>

#include "formats/atlas/fields.h"
#include "kineo/document/value.h"
#include "kineo/formats/atlas.h"
#include "kineo/formats/image.h"
#include "kineo/support/text.h"
#include "support/checks.h"
#include "support/names.h"

namespace kineo::formats {
namespace atlas {
namespace {

using document::Member;
using document::Value;

/// Moves `members` into an object. An initializer list would copy every subtree.
template <size_t Count>
Value make_object(Member (&&members)[Count]) {  // NOLINT(modernize-avoid-c-arrays): deduces the count.
    return Value::make_object({std::make_move_iterator(members), std::make_move_iterator(members + Count)});
}

template <class Vector>
Value make_point_json(const Vector& point) {
    return make_object({{"x", point.x}, {"y", point.y}});
}

Value make_rect_json(const PixelRect& rect) {
    return make_object({{"x", rect.x}, {"y", rect.y}, {"w", rect.width}, {"h", rect.height}});
}

/// `identity` is the `filename` or the `copyOf` member.
Value make_frame_json(const AtlasRegion& region, Member identity) {
    const PixelRect trim = region.rect.empty() ? PixelRect{} : region.get_trim_rect();
    return make_object({std::move(identity),
                        {"frame", make_rect_json({region.rect.x, region.rect.y, trim.width, trim.height})},
                        {"rotated", region.rotated},
                        {"trimmed", trim != PixelRect{0, 0, region.size.x, region.size.y}},
                        {"spriteSourceSize", make_rect_json(trim)},
                        {"sourceSize", make_object({{"w", region.size.x}, {"h", region.size.y}})},
                        {"anchor", make_point_json(region.pivot)},
                        {"pivot", make_point_json(region.pivot)},
                        {"duration", region.seconds * 1000}});
}

Value make_slice_json(const SpriteSlice& slice) {
    std::vector<Value> keys;
    keys.reserve(slice.keys.size());
    for (const SpriteSlice::Key& key : slice.keys) {
        std::vector<Member> members{{"frame", key.frame}, {"bounds", make_rect_json(key.rect)}};
        if (key.centre) members.push_back({"center", make_rect_json(*key.centre)});
        if (key.pivot) members.push_back({"pivot", make_point_json(*key.pivot)});
        keys.push_back(Value::make_object(std::move(members)));
    }
    return make_object({{"name", slice.name}, {"keys", Value::make_array(std::move(keys))}});
}

/// Appends `elements` to `members` as the array `key`, unless there are none.
void append_nonempty_array(std::string key, std::vector<Value> elements, std::vector<Member>& members) {
    if (!elements.empty()) members.push_back({std::move(key), Value::make_array(std::move(elements))});
}

/// Phaser plays "pingpong_reverse" forwards, so such a clip is written as a plain ping-pong over reversed entries.
bool has_reversed_entries(const SpriteSequence& clip) {
    return clip.playback.wrap == Wrap::ping_pong && clip.playback.reverse;
}

size_t get_entry_index(const SpriteSequence& clip, size_t first_entry, size_t key_index) {
    return first_entry + (has_reversed_entries(clip) ? clip.keys.size() - 1 - key_index : key_index);
}

Value make_tag_json(const SpriteSequence& clip, std::string_view name, size_t first_entry, size_t clip_index) {
    const auto [wrap, reverse, repeats] = clip.playback;
    const char* loop_direction = reverse ? "reverse" : "forward";
    std::vector<Member> members{{"name", name},
                                {"from", first_entry},
                                {"to", first_entry + clip.keys.size() - 1},
                                {"direction", wrap == Wrap::ping_pong ? "pingpong" : loop_direction},
                                {"index", clip_index}};
    if (has_reversed_entries(clip)) members.push_back({"reversedEntries", true});
    if (wrap == Wrap::once) {
        members.push_back({"repeat", "1"});
        members.push_back({"once", true});
    } else if (repeats > 0) {
        members.push_back({"repeat", std::to_string(repeats)});
    }

    std::vector<Value> events;
    events.reserve(clip.events.size());
    for (const Event& event : clip.events) {
        events.push_back(make_object({{"name", event.name}, {"seconds", event.seconds}}));
    }
    append_nonempty_array("events", std::move(events), members);

    std::vector<Value> root_samples;
    root_samples.reserve(clip.root_path.size());
    for (const Vec4& sample : clip.root_path) root_samples.push_back(Value::make_number_array({&sample.x, 4}));
    append_nonempty_array("rootMotion", std::move(root_samples), members);
    return Value::make_object(std::move(members));
}

/// One full cycle in playback order, since PixiJS has no playback directions.
Value make_pixi_animation_json(const SpriteSequence& clip, size_t first_entry) {
    std::vector<Value> entry_keys;
    for (const size_t key_index : clip.get_play_order()) {
        entry_keys.emplace_back(std::to_string(get_entry_index(clip, first_entry, key_index)));
    }
    return Value::make_array(std::move(entry_keys));
}

/// The keys that a Phaser animation shows, and how often it shows them again.
struct PhaserPlayback {
    std::vector<size_t> key_order;
    /// -1 is infinite.
    int64_t repeat_count = -1;
};

/// Phaser repeats whole cycles, so a ping-pong of few passes is unrolled, and one of many is rounded up to a cycle.
PhaserPlayback plan_phaser_playback(const SpriteSequence& clip) {
    constexpr uint32_t max_unrolled_pass_count = 16;
    const std::vector<size_t> cycle = clip.get_play_order();
    const uint32_t pass_count = clip.playback.wrap == Wrap::once ? 1 : clip.playback.repeats;
    if (pass_count == 0 || clip.playback.wrap != Wrap::ping_pong) return {cycle, int64_t{pass_count} - 1};
    if (pass_count > max_unrolled_pass_count) return {cycle, (int64_t{pass_count} - 1) / 2};
    std::vector<size_t> order(pass_count * (clip.keys.size() - 1) + 1);
    for (size_t step = 0; step < order.size(); ++step) order[step] = cycle[step % cycle.size()];
    return {order, 0};
}

class AtlasWriter {
public:
    AtlasWriter(const source::Sprites& sprites, std::string_view file_name)
        : sprites_(sprites), file_name_(file_name), pages_(sprites.pages.size()) {
        for (size_t page_index = 0; page_index < pages_.size(); ++page_index) {
            pages_[page_index].stem = get_atlas_page_stem(file_name, page_index);
        }
        for (const AtlasRegion& region : sprites.frames) add_entry(region, {"filename", region.name});
        std::vector<std::string> names;
        names.reserve(sprites.clips.size());
        for (const SpriteSequence& clip : sprites.clips) names.push_back(clip.name);
        names = make_unique_names(std::move(names), "clip");
        for (size_t clip_index = 0; clip_index < names.size(); ++clip_index) add_clip(clip_index, names[clip_index]);
        for (const SpriteSlice& slice : sprites.slices) pages_.front().slices.push_back(make_slice_json(slice));
    }

    std::vector<AtlasFile> write_files() && {
        std::vector<AtlasFile> files;
        for (size_t page_index = pages_.size(); page_index-- > 0;) {
            files.push_back({get_image_name(page_index), value_or_throw(write_png(sprites_.pages[page_index].image))});
            std::string text = release_page_json(page_index).to_text();
            if (!text.ends_with('\n')) text += '\n';
            const std::span bytes = std::as_bytes(std::span(text));
            files.push_back({get_json_name(page_index), {bytes.begin(), bytes.end()}});
        }
        return files;
    }

private:
    struct Page {
        std::string stem;
        std::vector<Member> frames, animations;
        std::vector<Value> tags, multi_page_tags, slices, phaser_animations;
    };

    void add_entry(const AtlasRegion& region, Member identity) {
        pages_[region.page].frames.push_back(
            {std::to_string(entry_pages_.size()), make_frame_json(region, std::move(identity))});
        entry_pages_.push_back(region.page);
    }

    /// Whether `keys` show consecutive frames, each for the frame's own duration.
    bool is_frame_range(std::span<const SpriteKey> keys) const {
        for (size_t index = 0; index < keys.size(); ++index) {
            if (!keys[index].frame || *keys[index].frame != *keys[0].frame + index) return false;
            if (keys[index].seconds != sprites_.frames[*keys[index].frame].seconds) return false;
        }
        return true;
    }

    /// A tag is a range of entries, so any other clip gets entries of its own, which share the frames' pixels.
    void add_copies(std::span<const SpriteKey> keys, const AtlasRegion& first_visible) {
        const AtlasRegion blank{.page = first_visible.page, .size = first_visible.size, .pivot = first_visible.pivot};
        for (const SpriteKey& key : keys) {
            AtlasRegion region = key.frame ? sprites_.frames[*key.frame] : blank;
            region.seconds = key.seconds;
            add_entry(region, {"copyOf", key.frame ? int64_t{*key.frame} : -1});
        }
    }

    void add_clip(size_t clip_index, const std::string& name) {
        const SpriteSequence& clip = sprites_.clips[clip_index];
        const auto visible_key =
            std::ranges::find_if(clip.keys, [](const SpriteKey& key) { return key.frame.has_value(); });
        const AtlasRegion& first_visible = sprites_.frames[visible_key == clip.keys.end() ? 0 : *visible_key->frame];
        std::vector<SpriteKey> keys = clip.keys;
        if (has_reversed_entries(clip)) std::ranges::reverse(keys);
        const bool is_range = is_frame_range(keys);
        const size_t first_entry = is_range ? *keys.front().frame : entry_pages_.size();
        if (!is_range) add_copies(keys, first_visible);

        // Phaser would silently play only the part of a tag that is on the tag's page.
        Page& page = pages_[first_visible.page];
        (sprites_.spans_multiple_pages(clip) ? page.multi_page_tags : page.tags)
            .push_back(make_tag_json(clip, name, first_entry, clip_index));
        page.animations.push_back({name, make_pixi_animation_json(clip, first_entry)});
        pages_.front().phaser_animations.push_back(make_phaser_animation_json(clip, name, first_entry));
    }

    /// For Phaser's `anims.fromJSON`, where each frame names its own texture: here, the stem of its page.
    Value make_phaser_animation_json(const SpriteSequence& clip, std::string_view name, size_t first_entry) const {
        const auto [key_order, repeat_count] = plan_phaser_playback(clip);
        std::vector<Value> frames;
        frames.reserve(key_order.size());
        for (const size_t key_index : key_order) {
            const size_t entry_index = get_entry_index(clip, first_entry, key_index);
            frames.push_back(make_object({{"key", pages_[entry_pages_[entry_index]].stem},
                                          {"frame", std::to_string(entry_index)},
                                          {"duration", clip.keys[key_index].seconds * 1000}}));
        }
        return make_object({{"key", name}, {"repeat", repeat_count}, {"frames", Value::make_array(std::move(frames))}});
    }

    std::string get_json_name(size_t page_index) const {
        return page_index == 0 ? std::string(file_name_) : pages_[page_index].stem + ".json";
    }
    std::string get_image_name(size_t page_index) const { return pages_[page_index].stem + ".png"; }

    /// Moves the page's values into its root object.
    Value release_page_json(size_t page_index) {
        Page& page = pages_[page_index];
        const Image& image = sprites_.pages[page_index].image;
        std::vector<Member> meta{{"app", kineo_app_name},
                                 {"image", get_image_name(page_index)},
                                 {"format", "RGBA8888"},
                                 {"size", make_object({{"w", image.width}, {"h", image.height}})},
                                 {"scale", fmt::format("{}", sprites_.resolution)}};
        meta.push_back({"frameTags", Value::make_array(std::move(page.tags))});
        std::vector<Value> related_files;
        for (size_t other_index = 0; other_index < pages_.size(); ++other_index) {
            if (other_index != page_index) related_files.emplace_back(get_json_name(other_index));
        }
        append_nonempty_array("multiPageTags", std::move(page.multi_page_tags), meta);
        append_nonempty_array("slices", std::move(page.slices), meta);
        append_nonempty_array("related_multi_packs", std::move(related_files), meta);

        std::vector<Member> root;
        root.push_back({"frames", Value::make_object(std::move(page.frames))});
        root.push_back({"animations", Value::make_object(std::move(page.animations))});
        if (page_index == 0) root.push_back({"anims", Value::make_array(std::move(page.phaser_animations))});
        root.push_back({"meta", Value::make_object(std::move(meta))});
        return Value::make_object(std::move(root));
    }

    const source::Sprites& sprites_;
    std::string_view file_name_;
    std::vector<Page> pages_;
    /// The page index of each entry. An entry's index is its key in `frames`.
    std::vector<uint32_t> entry_pages_;
};

}  // namespace
}  // namespace atlas

std::string get_atlas_page_stem(std::string_view file_name, size_t page_index) {
    const std::string stem = std::filesystem::path(file_name).stem().string();
    return page_index == 0 ? stem : fmt::format("{}-{}", stem, page_index);
}

Result<std::vector<AtlasFile>> write_atlas(const source::Sprites& sprites, std::string_view file_name) {
    return catch_to_result([&] {
        if (!to_lower_case(file_name).ends_with(".json"))
            throw_error(ErrorCode::invalid_argument,
                        "the atlas file name is \"{}\"; expected a name that ends in .json", file_name);
        value_or_throw(source::validate(sprites));
        check_limit(sprites.pages.size(), limits::max_atlas_page_count, "pages");
        return atlas::AtlasWriter(sprites, file_name).write_files();
    });
}

}  // namespace kineo::formats
