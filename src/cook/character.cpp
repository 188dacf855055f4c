#include "kineo/cook/character.h"

#include <algorithm>

#include "cook/compression/bit_allocation.h"
#include "cook/compression/clip_encoder.h"
#include "cook/mesh/instances.h"
#include "cook/mesh/materials.h"
#include "support/error.h"
#include "support/names.h"
#include "support/parallel.h"

namespace kineo {
namespace {

using namespace cooking;

ErrorBounds resolve_error_bounds(const CookOptions& options, double model_size) {
    // A model with no extent, such as a lone joint, counts as a metre across.
    const double size = model_size > 0 ? model_size : 1;
    const double max_error = options.max_error.value_or(std::min(0.0001, 0.0002 * size));
    const double between_frames_error = options.max_error_between_frames.value_or(0.0005 * size);
    if (!std::isfinite(max_error) || max_error <= 0) {
        throw_error(ErrorCode::invalid_argument, "max_error is {}; expected a finite number above 0", max_error);
    }
    if (std::isnan(between_frames_error)) {
        throw_error(ErrorCode::invalid_argument, "max_error_between_frames is nan; expected 0 to infinity");
    }
    // Below float precision, more samples would not reduce the error.
    const double clamped_error = std::max(max_error, 0x1p-22 * size);
    return {clamped_error, std::max(between_frames_error, clamped_error)};
}

ClipTiming make_clip_timing(const source::Clip& clip) {
    std::vector<Event> events = clip.events;
    std::ranges::stable_sort(events, {}, &Event::seconds);
    return {clip.duration, clip.wrap, std::move(events), RootMotionTrack(clip.root_path)};
}

std::vector<Clip> make_clips(const source::Model& model, const Rig& rig, const CookOptions& options) {
    if (model.clips.empty()) return {};
    const ErrorMetric metric(model);
    const ErrorBounds bounds = resolve_error_bounds(options, metric.get_model_size());
    const source::Pose rest = source::make_rest_pose(model);

    std::vector<std::string> names(model.clips.size());
    std::ranges::transform(model.clips, names.begin(), &source::Clip::name);
    names = make_unique_names(std::move(names), "clip");
    std::vector<detail::PackedClip> packed_clips(names.size());
    for_each_index(packed_clips.size(), compute_worker_count(packed_clips.size(), options.threads),
                   [&](size_t index, size_t /*worker*/) {
                       const source::Clip& clip = model.clips[index];
                       const auto compress_clip = [&] {
                           const Timeline timeline = choose_sample_times(clip, metric, bounds);
                           std::vector<Track> tracks = sample_tracks(clip, timeline, rest);
                           allocate_bits(timeline, metric, tracks);
                           return encode_clip(timeline, tracks, rig);
                       };
                       detail::PackedClip& packed = packed_clips[index] =
                           with_context(compress_clip, "clip \"{}\"", names[index]);
                       packed.keyed_at_rest = find_tracks_keyed_at_rest(clip, packed, rig);
                       packed.name = names[index];
                       packed.source_index = clip.source_index;
                       packed.timing = make_clip_timing(clip);
                   });
    std::vector<Clip> clips;
    clips.reserve(packed_clips.size());
    for (detail::PackedClip& packed : packed_clips) clips.emplace_back(std::move(packed));
    return clips;
}

Character make_character(const source::Model& model, const CookOptions& options) {
    value_or_throw(source::validate(model));
    const Rig rig = make_rig(model);
    Character character{.skeleton = rig.skeleton, .skin = Skin(std::span<const Mat3x4>()), .warnings = model.warnings};
    cook_instances(model, rig, character);
    character.skin = make_skin(model, rig, character.instances);
    cook_materials(model, character);
    character.clips = make_clips(model, rig, options);
    return character;
}

}  // namespace

Result<Character> cook(const source::Model& model, const CookOptions& options) {
    return catch_to_result([&] { return make_character(model, options); });
}

}  // namespace kineo
