#pragma once

#include <map>
#include <string>
#include <vector>

#include "workload.h"

namespace kineo::bench {

/// Something to time, in each of the libraries that can do it.
struct Case {
    std::string name;
    /// The characters, vertices or sprites that one step handles.
    size_t item_count = 1;
    /// By library: sets up, which is not timed, and returns the step, or none if it has no such thing.
    std::map<std::string, std::function<Step()>> step_factories;
    /// The line of the summary that it counts in, if any.
    std::string summary_row;
};

/// By library.
using Engines = std::map<std::string, std::shared_ptr<Engine>>;

/// The skeletal cases for one character, which must outlive them.
std::vector<Case> make_skeletal_cases(const Workload& workload, const Engines& engines);

/// Skinning at lower qualities and by dual quaternions, and bounds, for a character with this many vertices in all.
std::vector<Case> make_skinning_cases(const Workload& workload, size_t vertex_count);

/// Opening the character, with 50 clips, from a .kineo file in memory. The character must outlive them.
std::vector<Case> make_archive_cases(const Workload& workload);

/// The C API, beside the same calls in C++. The workload must outlive them.
std::vector<Case> make_c_cases(const Workload& workload);

/// Sprite batches of several sizes, beside a plain copy of what they write.
std::vector<Case> make_sprite_cases();

/// A two-layer locomotion controller on the mannequin.
std::vector<Case> make_controller_cases();

/// From clips to skinning matrices through a `Crowd`, whose controller blends `clips_each` clips for each member. The
/// workload must outlive the step.
Step make_crowd_palette_step(const Workload& workload, size_t count, size_t clips_each);

/// The same crowd's logic alone, and the crowd at several sizes, on two threads and with levels of detail.
std::vector<Case> make_crowd_cases(const Workload& workload);

/// By library: nanoseconds of CPU time an item, the median of several runs, interleaved at random with the others'.
std::map<std::string, double> measure_case(const Case& benchmark_case);

}  // namespace kineo::bench
