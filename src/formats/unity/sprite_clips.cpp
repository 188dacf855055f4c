#include "formats/unity/sprite_clips.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "source/pixel_regions.h"

namespace kineo::formats {
namespace unity {
namespace {

constexpr int animation_clip_class = 74;

std::vector<Yaml> list_sprite_curves(const Yaml& clip) {
    std::vector<Yaml> curves = clip["m_PPtrCurves"].get_children();
    std::erase_if(curves, [](const Yaml& curve) {
        return curve["attribute"].as_string("") != "m_Sprite" || curve["curve"].get_children().empty();
    });
    return curves;
}

size_t count_curves(const Yaml& clip) {
    size_t count = 0;
    for (const char* list_key :
         {"m_PPtrCurves", "m_RotationCurves", "m_EulerCurves", "m_PositionCurves", "m_ScaleCurves", "m_FloatCurves"}) {
        count += clip[list_key].get_children().size();
    }
    return count;
}

/// Times are stored with few digits, so a time within rounding error of a sample is snapped to it.
double snap_to_sample(double seconds, double sample_rate) {
    const double snapped_seconds = std::round(seconds * sample_rate) / sample_rate;
    return std::max(std::abs(seconds - snapped_seconds) <= 1e-5 * std::max(seconds, 1.0) ? snapped_seconds : seconds,
                    0.0);
}

/// Values by time. Each holds until the next, and the first from the start.
using StepCurve = std::map<double, Yaml>;

StepCurve read_step_curve(const Yaml& keys, double sample_rate) {
    StepCurve step_curve;
    for (const Yaml& key : keys.get_children())
        step_curve.insert_or_assign(snap_to_sample(key["time"].as_double(), sample_rate), key["value"]);
    return step_curve;
}

const Yaml& sample_step_curve(const StepCurve& step_curve, double seconds) {
    const auto next_key = step_curve.upper_bound(seconds);
    return (next_key == step_curve.begin() ? next_key : std::prev(next_key))->second;
}

/// The curves of one sprite renderer.
struct SpriteTrack {
    StepCurve sprites;
    StepCurve flip_x;
    StepCurve flip_y;

    size_t get_curve_count() const { return 1 + (flip_x.empty() ? 0 : 1) + (flip_y.empty() ? 0 : 1); }

    glm::bvec2 sample_flip(double seconds) const {
        const auto is_flipped = [&](const StepCurve& flip) {
            return !flip.empty() && sample_step_curve(flip, seconds).as_double() != 0;
        };
        return {is_flipped(flip_x), is_flipped(flip_y)};
    }

    /// When each key starts, in order.
    std::vector<double> list_key_times() const {
        std::vector<double> times{0};
        for (const auto& [seconds, value] : sprites) {
            if (seconds != sprites.begin()->first) times.push_back(seconds);
        }
        for (const StepCurve* flip : {&flip_x, &flip_y}) {
            for (const auto& [seconds, value] : *flip) {
                if (sample_flip(seconds) != sample_flip(std::nextafter(seconds, -1.0))) times.push_back(seconds);
            }
        }
        std::ranges::sort(times);
        times.erase(std::unique(times.begin(), times.end()), times.end());
        return times;
    }
};

SpriteTrack read_primary_track(const Yaml& clip, double sample_rate) {
    const std::vector<Yaml> curves = list_sprite_curves(clip);
    if (curves.empty()) throw_error("the clip switches no sprites; expected an m_Sprite curve");
    // The object nearest the root is the character; those below it are its shadow, its weapon and the like.
    const Yaml sprites = std::ranges::min(curves, {}, [](const Yaml& candidate) {
        const std::string_view path = candidate["path"].as_string("");
        return std::pair(!path.empty(), std::ranges::count(path, '/'));
    });
    SpriteTrack track{read_step_curve(sprites["curve"], sample_rate)};
    for (const Yaml& curve : clip["m_FloatCurves"].get_children()) {
        if (curve["path"].as_string("") != sprites["path"].as_string("")) continue;
        const std::string_view attribute = curve["attribute"].as_string("");
        if (attribute == "m_FlipX") track.flip_x = read_step_curve(curve["curve"]["m_Curve"], sample_rate);
        if (attribute == "m_FlipY") track.flip_y = read_step_curve(curve["curve"]["m_Curve"], sample_rate);
    }
    return track;
}

}  // namespace

bool has_sprite_curve(const Yaml& clip) {
    return !list_sprite_curves(clip).empty();
}

SpriteClipBuilder::Page& SpriteClipBuilder::get_or_load_page(const std::string& guid) {
    if (const auto existing = pages_.find(guid); existing != pages_.end()) return existing->second;
    if (!find_asset_)
        throw_error(ErrorCode::not_found, "textures are found by GUID, so the clip must be loaded from a file path");
    Texture texture = read_texture(value_or_throw(find_asset_(guid)));
    // A clip may have a large, mostly transparent texture for each frame.
    if (texture.sprites.size() == 1 && !pages_.empty()) {
        texture.page.image = source::trim_frame(texture.page.image, texture.sprites[0]);
        sprites_.is_prepacked = false;
    }
    budget_.consume(texture.page.image.width, texture.page.image.height);
    const auto index = static_cast<uint32_t>(sprites_.pages.size());
    sprites_.pages.push_back(std::move(texture.page));
    return pages_.emplace(guid, Page{index, std::move(texture)}).first->second;
}

void SpriteClipBuilder::mirror_region(AtlasRegion& region, glm::bvec2 flip) {
    const Image source_image = source::trim_frame(sprites_.pages[region.page].image, region);
    budget_.consume(source_image.width, source_image.height);
    Image mirrored(source_image.width, source_image.height);
    for (uint32_t y = 0; y < source_image.height; ++y) {
        for (uint32_t x = 0; x < source_image.width; ++x) {
            mirrored.at(x, y) =
                source_image.at(flip.x ? source_image.width - 1 - x : x, flip.y ? source_image.height - 1 - y : y);
        }
    }
    region = {
        .name = region.name + " flipped",
        .page = static_cast<uint32_t>(sprites_.pages.size()),
        .rect = region.rect,
        .size = region.size,
        .offset = glm::mix(region.offset,
                           region.size - region.offset - glm::ivec2(source_image.width, source_image.height), flip),
        .pivot = glm::mix(region.pivot, 1.0f - region.pivot, flip),
        .seconds = region.seconds};
    sprites_.pages.push_back({.image = std::move(mirrored)});
    sprites_.is_prepacked = false;
}

std::optional<uint32_t> SpriteClipBuilder::get_or_add_frame(const Reference& sprite, glm::bvec2 flip, double seconds) {
    if (sprite.file_id == 0) return std::nullopt;
    Page& page = get_or_load_page(sprite.guid);
    const auto sprite_entry = page.texture.indices_by_file_id.find(sprite.file_id);
    if (sprite_entry == page.texture.indices_by_file_id.end()) {
        throw_error(ErrorCode::not_found, "{}.meta has no sprite with the ID {}", sprites_.pages[page.index].name,
                    sprite.file_id);
    }
    const auto [frame, is_new] =
        page.frames.emplace(std::tuple(sprite.file_id, flip.x, flip.y), sprites_.frames.size());
    if (is_new) {
        AtlasRegion& region = sprites_.frames.emplace_back(page.texture.sprites[sprite_entry->second]);
        region.page = page.index;
        region.seconds = seconds;
        if (flip.x || flip.y) mirror_region(region, flip);
    }
    return frame->second;
}

size_t SpriteClipBuilder::add(const Yaml& clip) {
    SpriteSequence sequence{.name = std::string(clip["m_Name"].as_string(""))};
    const double sample_rate = clip["m_SampleRate"].as_double();
    if (sample_rate <= 0) clip["m_SampleRate"].throw_error("is {}; expected more than 0", sample_rate);
    const Yaml settings = clip["m_AnimationClipSettings"];
    sequence.playback.wrap = settings["m_LoopTime"].as_int64() != 0 ? Wrap::loop : Wrap::once;

    const SpriteTrack track = read_primary_track(clip, sample_rate);
    if (count_curves(clip) > track.get_curve_count()) {
        sprites_.warnings.push_back(
            fmt::format("clip \"{}\": all but one object's sprites and flips are left out", sequence.name));
    }
    const double end_seconds = std::max(snap_to_sample(track.sprites.rbegin()->first + 1 / sample_rate, sample_rate),
                                        snap_to_sample(settings["m_StopTime"].as_double(0), sample_rate));
    const std::vector<double> key_times = track.list_key_times();
    for (size_t key = 0; key < key_times.size() && key_times[key] < end_seconds; ++key) {
        const double seconds =
            (key + 1 < key_times.size() ? std::min(key_times[key + 1], end_seconds) : end_seconds) - key_times[key];
        const Reference sprite = sample_step_curve(track.sprites, key_times[key]).as_reference();
        const auto frame = with_context(
            [&] { return get_or_add_frame(sprite, track.sample_flip(key_times[key]), seconds); }, "key {}", key);
        sequence.keys.push_back({frame, seconds});
    }
    for (const Yaml& event : clip["m_Events"].get_children()) {
        sequence.events.push_back(
            {std::string(event["functionName"].as_string()), snap_to_sample(event["time"].as_double(), sample_rate)});
    }
    sprites_.clips.push_back(std::move(sequence));
    return sprites_.clips.size() - 1;
}

source::Sprites SpriteClipBuilder::finish() && {
    // A clip may show nothing from start to end, but sprites have at least one frame.
    if (sprites_.frames.empty()) sprites_.add_frame("", Image(1, 1));
    value_or_throw(source::validate(sprites_));
    return std::move(sprites_);
}

}  // namespace unity

bool is_unity_clip(std::span<const std::byte> bytes) {
    return unity::starts_with_class(bytes, unity::animation_clip_class);
}

Result<source::Sprites> read_unity_clip(std::span<const std::byte> bytes, const UnityAssetResolver& find_asset) {
    return catch_to_result([&] {
        const std::vector<unity::YamlObject> objects = unity::parse_yaml(bytes);
        const unity::Yaml clip = objects[0]["AnimationClip"];
        if (!clip) clip.throw_error("is missing");
        unity::SpriteClipBuilder builder(find_asset);
        builder.add(clip);
        return std::move(builder).finish();
    });
}

}  // namespace kineo::formats
