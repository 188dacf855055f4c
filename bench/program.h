#pragma once

#include <map>

#include "workload.h"

namespace kineo::bench {

/// A model with clips, which is made only if it is to be timed.
struct Rig {
    std::string name;
    std::function<Result<source::Model>()> make_model;
};

/// By library: sets it up for a subject, or returns null if it can't hold it.
using Peers = std::map<std::string, std::function<std::unique_ptr<Engine>(const Workload&)>>;

struct Suite {
    /// Timed unless the command line names files.
    std::vector<Rig> rigs;
    /// Besides ozz-animation, which takes part if the build was given it.
    Peers peers;
    /// Whether controllers and sprites are timed too.
    bool beyond_skeletons = true;
};

/// The whole of a benchmark's `main`: reads the command line, times the cases, prints, and returns the exit status.
int run_program(int argc, char** argv, const Suite& suite);

}  // namespace kineo::bench
