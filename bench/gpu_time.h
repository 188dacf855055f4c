#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "kineo/render/renderer.h"

namespace kineo::bench {

/// The seconds that the GPU takes over a frame, by its own timestamps: the median of 41, at 60 a second.
inline Result<double> measure_median_gpu_seconds(render::Renderer& renderer, render::Size size,
                                                 const std::function<render::Scene(double seconds)>& make_scene) {
    std::vector<double> times;
    for (int frame = 0; frame < 41; ++frame) {
        const Result<double> seconds = renderer.time(make_scene(frame / 60.0), size);
        if (!seconds) return make_error(seconds.error());
        times.push_back(*seconds);
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

}  // namespace kineo::bench
