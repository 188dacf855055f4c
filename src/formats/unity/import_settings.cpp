#include "formats/unity/import_settings.h"

#include <xxhash.h>

#include <algorithm>
#include <cmath>

#include "kineo/support/text.h"
#include "support/checks.h"

namespace kineo::formats::unity {
namespace {

/// The legacy animation system has a wrap mode in place of the loop flag.
Wrap read_wrap(const Yaml& clip, const Yaml& importer) {
    constexpr int64_t legacy_animation_type = 1;
    constexpr int64_t loop_mode = 2;
    constexpr int64_t ping_pong_mode = 4;
    if (importer["animationType"].as_int64(0) != legacy_animation_type) {
        return clip["loopTime"].as_int64(0) != 0 ? Wrap::loop : Wrap::once;
    }
    int64_t mode = clip["wrapMode"].as_int64(0);
    if (mode == 0) mode = importer["animations"]["animationWrapMode"].as_int64(0);
    if (mode == ping_pong_mode) return Wrap::ping_pong;
    return mode == loop_mode ? Wrap::loop : Wrap::once;
}

ClipSettings read_clip_entry(const Yaml& clip, const Yaml& importer) {
    ClipSettings settings{.name = std::string(clip["name"].as_string("")),
                          .take_name = std::string(clip["takeName"].as_string("")),
                          .file_id = clip["internalID"].as_int64(0),
                          .first_frame = clip["firstFrame"].as_double(0),
                          .wrap = read_wrap(clip, importer),
                          .is_mirrored = clip["mirror"].as_int64(0) != 0,
                          .events = read_event_phases(clip["events"], 1)};
    if (clip["lastFrame"]) settings.last_frame = clip["lastFrame"].as_double();
    const double offset = settings.wrap == Wrap::loop ? clip["cycleOffset"].as_double(0) : 0;
    settings.cycle_offset = std::fmod(offset - std::floor(offset), 1);
    for (Event& event : settings.events) {
        event.seconds += (event.seconds < settings.cycle_offset ? 1 : 0) - settings.cycle_offset;
    }
    return settings;
}

}  // namespace

bool has_model_importer(std::span<const std::byte> meta) {
    return as_text(meta).starts_with("ModelImporter:") || as_text(meta).contains("\nModelImporter:");
}

std::vector<ClipSettings> read_clip_settings(const Yaml& importer) {
    const std::vector<Yaml> clips = importer["animations"]["clipAnimations"].get_children();
    check_limit(clips.size(), limits::max_clip_count, "clips");
    std::vector<ClipSettings> settings;
    settings.reserve(clips.size());
    for (const Yaml& clip : clips) settings.push_back(read_clip_entry(clip, importer));
    return settings;
}

source::ClipEdit make_clip_edit(const ClipSettings& settings, const fbx::Take& take) {
    const double rate = take.frame_rate > 0 ? take.frame_rate : default_frame_rate;
    const double start = settings.first_frame / rate - take.start_seconds;
    const double end = settings.last_frame ? *settings.last_frame / rate - take.start_seconds : take.duration;
    if (end - start > limits::max_clip_seconds) {
        throw_error(ErrorCode::limit_exceeded, "clip \"{}\": the duration of {:g} s exceeds the limit of {:g} s",
                    settings.name, end - start, limits::max_clip_seconds);
    }
    return {start, std::max(start, end), settings.is_mirrored, settings.cycle_offset};
}

int64_t hash_clip_name(std::string_view name) {
    // The last digit counts earlier clips of the same name.
    const std::string key = fmt::format("Type:AnimationClip->{}0", name);
    return static_cast<int64_t>(XXH64(key.data(), key.size(), 0));
}

std::vector<Event> read_event_phases(const Yaml& list, double length) {
    std::vector<Event> events;
    for (const Yaml& event : list.get_children()) {
        const double phase = length > 0 ? event["time"].as_double() / length : 0;
        events.push_back({std::string(event["functionName"].as_string()), std::clamp(phase, 0.0, 1.0)});
    }
    return events;
}

}  // namespace kineo::formats::unity
