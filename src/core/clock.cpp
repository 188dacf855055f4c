#include "kineo/core/clock.h"

#include <algorithm>
#include <cmath>

namespace kineo {

Ticks to_ticks(double seconds) {
    constexpr auto limit = static_cast<double>(max_ticks);
    return std::isnan(seconds) ? 0 : std::llround(std::clamp(seconds * ticks_per_second, -limit, limit));
}

}  // namespace kineo
