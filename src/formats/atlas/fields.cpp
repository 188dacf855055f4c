#include "formats/atlas/fields.h"
#include "kineo/core/math.h"

#include <cmath>
#include <glm/common.hpp>

#include "kineo/support/text.h"
#include "support/checks.h"

namespace kineo::formats::atlas {
namespace {

/// Larger than any image, and small enough that the sum of a few fits 32 bits.
constexpr double max_pixel_coordinate = 1 << 24;

int32_t read_pixels(const Json& value) {
    const double pixels = std::floor(value.as_number());
    if (std::abs(pixels) > max_pixel_coordinate)
        value.throw_error("the value is {:g} pixels; expected {:.0f} to {:.0f}", pixels, -max_pixel_coordinate,
                          max_pixel_coordinate);
    return static_cast<int32_t>(pixels);
}

glm::ivec2 read_point(const Json& point) {
    return {read_pixels(point["x"]), read_pixels(point["y"])};
}

PixelRect read_rect(const Json& rect) {
    const glm::ivec2 origin = read_point(rect);
    const glm::ivec2 size = read_size(rect);
    return {origin.x, origin.y, size.x, size.y};
}

/// Aseprite counts its "inner padding" in `frame`, but not in `spriteSourceSize`.
PixelRect remove_inner_padding(const PixelRect& rect, const Json& trim) {
    if (!trim["w"] || !trim["h"]) return rect;
    const glm::ivec2 size = read_size(trim);
    const int32_t padding = rect.width - size.x;
    if (padding <= 0 || padding % 2 != 0 || padding != rect.height - size.y) return rect;
    return {rect.x + padding / 2, rect.y + padding / 2, size.x, size.y};
}

/// The `rootMotion` member of `tag`, an array of four-number samples. Empty if `tag` has none.
std::vector<Vec4> read_root_motion(const Json& tag) {
    const Json samples = tag["rootMotion"];
    if (samples.size() == 1) samples.throw_error("the sample count is 1; expected at least 2");
    std::vector<Vec4> root_path;
    for (const Json& sample : samples.get_elements()) {
        const glm::dvec4 values = sample.as_vector(glm::dvec4(0));
        if (!is_finite_and_bounded(values)) sample.throw_error("a component's magnitude exceeds {:g}", max_magnitude);
        root_path.emplace_back(values);
    }
    return root_path;
}

}  // namespace

double read_number_or_numeric_string(const Json& value, double fallback) {
    if (!value.is_string()) return value.as_number(fallback);
    const std::optional<double> number = parse_number<double>(value.as_string());
    if (!number || !std::isfinite(*number))
        value.throw_error("the value is \"{:.64}\"; expected a number", value.as_string());
    return *number;
}

glm::ivec2 read_size(const Json& size) {
    return {read_pixels(size["w"]), read_pixels(size["h"])};
}

AtlasRegion read_region(const Json& frame, double default_seconds) {
    const Json trim = frame["spriteSourceSize"];
    AtlasRegion region{.rect = remove_inner_padding(read_rect(frame["frame"]), trim),
                       .rotated = frame["rotated"].as_bool()};
    region.size = {region.rect.width, region.rect.height};
    if (region.rotated) std::swap(region.rect.width, region.rect.height);

    if (!frame["trimmed"] || frame["trimmed"].as_bool()) {
        if (trim) region.offset = read_point(trim);
        // In a scaled atlas, rounding may leave the stored pixels one past the edge.
        region.size += region.offset;
        if (frame["sourceSize"]) region.size = glm::max(region.size, read_size(frame["sourceSize"]));
    }
    if (const Json pivot = frame["anchor"] ? frame["anchor"] : frame["pivot"]) {
        region.pivot = Vec2(pivot["x"].as_number(), pivot["y"].as_number());
    }
    const double milliseconds = read_number_or_numeric_string(frame["duration"], 0);
    region.seconds = milliseconds == 0 ? default_seconds : milliseconds / 1000;
    return region;
}

SpriteSlice read_slice(const Json& slice) {
    SpriteSlice result{.name = std::string(slice["name"].as_string_or_empty())};
    for (const Json& key : slice["keys"].get_elements()) {
        SpriteSlice::Key& slice_key = result.keys.emplace_back();
        slice_key.frame = static_cast<uint32_t>(key["frame"].as_uint32(0));
        slice_key.rect = read_rect(key["bounds"]);
        if (key["center"]) slice_key.centre = read_rect(key["center"]);
        if (key["pivot"]) slice_key.pivot = read_point(key["pivot"]);
    }
    return result;
}

SpriteSequence read_tag(const Json& tag) {
    SpriteSequence clip{.name = std::string(tag["name"].as_string_or_empty())};
    const size_t direction = tag["direction"].as_choice({"forward", "reverse", "pingpong", "pingpong_reverse"}, 0);
    clip.playback.wrap = direction >= 2 ? Wrap::ping_pong : Wrap::loop;
    clip.playback.reverse = direction % 2 == 1;

    const double repeats = read_number_or_numeric_string(tag["repeat"], 0);
    if (repeats < 0 || repeats > UINT32_MAX)
        tag["repeat"].throw_error("the repeat count is {:g}; expected 0 to {}", repeats, UINT32_MAX);
    if (tag["once"].as_bool()) {
        clip.playback.wrap = Wrap::once;
    } else {
        clip.playback.repeats = static_cast<uint32_t>(repeats);
    }
    for (const Json& event : tag["events"].get_elements()) {
        clip.events.push_back({std::string(event["name"].as_string_or_empty()), event["seconds"].as_number()});
    }
    clip.root_path = read_root_motion(tag);
    return clip;
}

}  // namespace kineo::formats::atlas
