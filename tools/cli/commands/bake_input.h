#pragma once

#include <filesystem>

#include "cli/io/outputs.h"
#include "cli/io/progress.h"
#include "kineo/bake/output.h"
#include "kineo/bake/plan.h"

// Character loading and planning for all `bake` commands.
namespace kineo::cli {

/// A model to attach to a joint.
struct PropFile {
    std::string joint;
    std::filesystem::path file;
};

struct BakeOptions {
    std::filesystem::path file;
    /// The output directory.
    std::filesystem::path output;
    bake::PlanOptions plan;
    /// The mode for clips that neither `root_motion` nor `in_place` selects.
    RootMotionMode root_motion_mode = RootMotionMode::keep;
    ClipSelection root_motion;
    ClipSelection in_place;
    /// Patterns, as for `bake::hide_meshes`.
    std::vector<std::string> hidden_meshes;
    std::vector<PropFile> props;
    bool force = false;
};

struct BakeInput {
    /// Without the hidden meshes, and with the props.
    Character character;
    /// The character as loaded.
    Character original;
    bake::Plan plan;
    InputFileSet inputs;
};

/// Loads the character, prints its warnings and plans its frames. `inputs` are the files read so far.
Result<BakeInput> load_bake_input(const BakeOptions& options, InputFileSet inputs = {});
/// Applies the mesh options to `original`, plans its frames and prints the warnings.
Result<BakeInput> plan_bake(Character original, const BakeOptions& options, InputFileSet inputs);

/// A line that lists the meshes of `bake_input`.
std::string format_mesh_names(const BakeInput& bake_input);

/// Returns a callback that displays "frame 3 of 40" on `progress_line`, which must outlive it.
bake::ProgressCallback make_progress_callback(const ProgressLine& progress_line);

}  // namespace kineo::cli
