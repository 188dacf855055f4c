#include "cook/compression/tracks.h"

#include <algorithm>

#include "cook/compression/key_times.h"

namespace kineo::cooking {
namespace {

double compute_max_abs(const glm::dvec3& value) {
    return std::max({std::abs(value.x), std::abs(value.y), std::abs(value.z)});
}

/// Converts successive values to their stored form.
class Projector {
public:
    glm::dvec3 operator()(double weight) { return {weight, 0, 0}; }
    glm::dvec3 operator()(const glm::dvec3& vector) { return vector; }

    /// `q` and `-q` are the same rotation. Choosing the one nearer to the previous keeps ranges narrow, even around 180
    /// degrees, until it approaches the pole at w = -1.
    glm::dvec3 operator()(const glm::dquat& input_rotation) {
        glm::dquat rotation = glm::dot(input_rotation, previous_rotation_) < 0 ? -input_rotation : input_rotation;
        if (rotation.w < -0.5) rotation = -rotation;
        previous_rotation_ = rotation;
        return glm::dvec3(rotation.x, rotation.y, rotation.z) / (1 + rotation.w);
    }

private:
    glm::dquat previous_rotation_{1, 0, 0, 0};
};

template <class T>
void add_track(Track track, const source::Curve<T>& curve, const T& rest, const Timeline& timeline,
               std::vector<Track>& tracks) {
    if (curve.empty()) return;
    Projector project_value;
    track.rest = project_value(rest);
    track.min_value = glm::dvec3(INFINITY);
    track.max_value = -track.min_value;
    const std::span<const Sample> samples =
        std::span(timeline.samples).first(is_constant_curve(curve) ? 1 : timeline.samples.size());
    track.values.reserve(samples.size());
    for (const Sample& sample : samples) {
        const glm::dvec3 value = project_value(curve.evaluate(sample.seconds, sample.side));
        if (!track.values.empty())
            track.max_sample_delta = std::max(track.max_sample_delta, compute_max_abs(value - track.values.back()));
        track.values.push_back(value);
        track.min_value = glm::min(track.min_value, value);
        track.max_value = glm::max(track.max_value, value);
    }
    if (track.min_value == track.max_value) track.values = {track.min_value};
    if (track.min_value != track.max_value || track.min_value != track.rest) tracks.push_back(std::move(track));
}

}  // namespace

double Track::compute_min_step() const {
    const double range_in_segment =
        std::min(compute_max_abs(max_value - min_value), max_segment_length * max_sample_delta);
    return std::max({compute_max_abs(min_value) * 0x1p-24, compute_max_abs(max_value) * 0x1p-24,
                     range_in_segment * 0x1p-23, 0x1p-60});
}

void Track::set_step(double requested_step) {
    // A track may move nothing that is visible in this clip and still matter in a blend, so no step is very coarse.
    const double magnitude = std::max(compute_max_abs(min_value), compute_max_abs(max_value));
    const double max_step = (channel == Channel::translation ? std::max(magnitude, compute_max_abs(rest)) : 1.0) / 256;
    const double range = compute_max_abs(max_value - min_value);
    step = static_cast<float>(std::max(compute_min_step(), requested_step < max_step ? requested_step : max_step));

    if (std::max(compute_max_abs(min_value - rest), compute_max_abs(max_value - rest)) <= step / 4) {
        storage = Storage::rest;
    } else {
        storage = range <= step ? Storage::constant : Storage::animated;
    }
    stored.resize(values.size());
}

std::vector<Track> sample_tracks(const source::Clip& clip, const Timeline& timeline, const source::Pose& rest) {
    std::vector<Track> tracks;
    for (const source::NodeTrack& track : clip.node_tracks) {
        const source::Transform& local = rest.local[track.node];
        add_track({Channel::rotation, track.node}, track.rotation, local.rotation, timeline, tracks);
        add_track({Channel::translation, track.node}, track.translation, local.translation, timeline, tracks);
        add_track({Channel::scale, track.node}, track.scale, local.scale, timeline, tracks);
    }
    for (const source::MorphTrack& track : clip.morph_tracks) {
        add_track({Channel::weight, track.instance, track.morph}, track.weight,
                  rest.morph_weights[track.instance][track.morph], timeline, tracks);
    }
    return tracks;
}

}  // namespace kineo::cooking
