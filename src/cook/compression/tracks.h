#pragma once

#include <cmath>
#include <vector>

#include "cook/compression/key_reduction.h"

namespace kineo::cooking {

/// In the order of a block's track groups.
enum class Channel : uint8_t { rotation, translation, scale, weight };
enum class Storage : uint8_t { rest, constant, animated };

/// No segment of a packed clip spans more intervals than this.
inline constexpr size_t max_segment_length = 96;

/// Returns the rotation that is stored as `xyz / (1 + w)`.
inline glm::dquat unproject_rotation(const glm::dvec3& stored) {
    const double scale = 2 / (1 + glm::dot(stored, stored));
    return {scale - 1, stored * scale};
}

/// One curve of a clip, sampled on its timeline in the form in which it is stored. A weight uses only `x`.
struct Track {
    Channel channel = Channel::rotation;
    /// A node, or for a weight a mesh instance.
    uint32_t target = 0;
    uint32_t morph = 0;

    /// One value per sample, or a single value if all are equal.
    std::vector<glm::dvec3> values;
    glm::dvec3 rest{0};
    glm::dvec3 min_value{0};
    glm::dvec3 max_value{0};
    /// The greatest change of a component between adjacent samples.
    double max_sample_delta = 0;

    /// Set together by `set_step`.
    double step = 0;
    Storage storage = Storage::animated;
    /// For each sample of an animated track.
    std::vector<glm::ivec3> stored;

    /// Returns the smallest quantisation step that the format can store.
    double compute_min_step() const;
    /// Sets the storable step that is nearest to `requested_step`. A track that varies by less than a step is not
    /// animated.
    void set_step(double requested_step);

    int get_component_count() const { return channel == Channel::weight ? 1 : 3; }
    const glm::dvec3& get_exact_value(size_t sample) const { return values[values.size() == 1 ? 0 : sample]; }
    glm::dvec3 get_midpoint() const { return (min_value + max_value) / 2.0; }
    /// Quantises a sample, and returns the value that the runtime decodes. `correction` is limited to a few steps, so
    /// that it is invisible in a blend, and to the track's range, so that it costs no bits.
    glm::dvec3 quantize_value(size_t sample, const glm::dvec3& correction = glm::dvec3(0)) {
        if (storage != Storage::animated) return storage == Storage::constant ? get_midpoint() : rest;
        const glm::dvec3 corrected = values[sample] + glm::clamp(correction, -16 * step, 16 * step);
        // Adding and subtracting this rounds to an integer, several times faster than a call to `round`.
        constexpr double rounding_bias = 0x1.8p52;
        const glm::dvec3 step_count =
            glm::clamp(corrected, min_value, max_value) * (1 / step) + rounding_bias - rounding_bias;
        stored[sample] = step_count;
        return step_count * step;
    }
    /// In quantisation steps.
    glm::dvec3 get_quantized(size_t sample) const { return stored[sample]; }
};

inline bool is_animated(const Track* track) {
    return track != nullptr && track->storage == Storage::animated;
}

std::vector<Track> sample_tracks(const source::Clip& clip, const Timeline& timeline, const source::Pose& rest);

}  // namespace kineo::cooking
