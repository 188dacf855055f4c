#pragma once

#include <string>

namespace kineo {

/// A named time in a clip, such as a footstep.
struct Event {
    std::string name;
    /// The time from the start of the clip.
    double seconds = 0;

    bool operator==(const Event&) const = default;
};

}  // namespace kineo
