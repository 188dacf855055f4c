#pragma once

#include <span>
#include <vector>

#include "kineo/source/curve.h"

namespace kineo::formats::glb {

/// The data of one glTF animation sampler.
struct SamplerData {
    source::Interpolation interpolation = source::Interpolation::step;
    /// Strictly increasing, from 0 or later to the clip's duration.
    std::vector<float> times;
    /// For each time, every curve's value. Cubic keys have the slopes in before the values and the slopes out after.
    std::vector<float> values;
};

/// Puts curves on one set of times and one interpolation without changing their shapes, as glTF needs for the morph
/// weights of a mesh. Every curve has a key.
template <class T>
SamplerData make_sampler_data(std::span<const source::Curve<T>* const> curves, double duration);

}  // namespace kineo::formats::glb
