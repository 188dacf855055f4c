#pragma once

#include <random>

#include "kineo/cook/character.h"
#include "kineo/skeletal/character.h"
#include "kineo/source/model.h"

// Models made for tests, and ways to compare the runtime's results with the reference evaluator's.
namespace kineo::test {

/// A seeded random number generator.
class Rng {
public:
    explicit Rng(uint32_t seed) : engine_(seed) {}

    double next_uniform(double min, double max) {
        return min + (max - min) * (static_cast<double>(engine_()) / 0x1p32);
    }
    uint32_t next_index(size_t count) { return static_cast<uint32_t>(engine_() % count); }
    /// Each component within `max_magnitude` of 0.
    glm::dvec3 next_vector(double max_magnitude) {
        return {next_uniform(-max_magnitude, max_magnitude), next_uniform(-max_magnitude, max_magnitude),
                next_uniform(-max_magnitude, max_magnitude)};
    }
    glm::dquat next_rotation(double max_radians) {
        const double angle = next_uniform(0, max_radians);
        return glm::angleAxis(angle, glm::normalize(next_vector(1)));
    }

private:
    std::mt19937 engine_;
};

struct RigOptions {
    size_t joint_count = 40;
    /// Each joint's parent is at most this many indices before it: 1 makes a chain.
    size_t max_parent_distance = 6;
    size_t root_count = 1;
    /// Gives some joints a non-uniform or mirrored scale.
    bool has_scale = true;
};

source::Model make_random_rig(const RigOptions& options, Rng& rng);

/// One second of linear keys at 30 a second, with a mix of animated, constant and resting tracks, on morphs too.
source::Clip make_random_clip(const source::Model& model, Rng& rng);

/// Adds a mesh instance of loose vertices near the joints, with normals, tangents and up to `influences` joints each.
void add_random_mesh(source::Model& model, size_t vertices, size_t influences, size_t morphs, Rng& rng);

/// Cooks, or throws the error so that the test fails with it.
Character cook_or_throw(const source::Model& model, const CookOptions& options = {});

/// How far the cooked clip's joints and vertices are, at worst, from the reference evaluator's at these times.
double compute_max_clip_error(const source::Model& model, const Character& character, size_t clip,
                              std::span<const double> times);

/// `count` evenly spread times from 0 to `duration`.
std::vector<double> make_sample_times(double duration, size_t count);

}  // namespace kineo::test
