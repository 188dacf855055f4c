#pragma once

#include "formats/controller/clip_finder.h"
#include "formats/unity/import_settings.h"
#include "formats/unity/project.h"

// The metadata that a project has for a motion's clip, and the matching clip of a target.
namespace kineo::formats::unity {

/// How a model's import settings make a clip from a take.
struct TakeRange {
    ClipSettings settings;
    /// None if the model is not a readable FBX file.
    std::optional<fbx::Take> take;
    /// Candidate names of the whole take in a target.
    std::vector<std::string> take_names;
};

/// A project's metadata for one animation clip.
struct ClipMetadata {
    /// Candidate names in a model, most likely first. Empty if the clip was not found.
    std::vector<std::string> names;
    std::optional<double> seconds;
    std::optional<Wrap> wrap;
    /// Timed in fractions of its length.
    std::vector<Event> events;
    /// For a skeletal .anim file: by how many seconds a target's clip may differ in length and be the same motion.
    std::optional<double> length_tolerance;
    std::optional<TakeRange> range;
};

/// `file` is null if it is missing. The clips of `target`, which may be null, are candidates for a hashed `file_id`.
ClipMetadata read_clip_metadata(const Document* file, int64_t file_id, const ControllerTarget* target);

struct ClipMatch {
    /// Null if the target has no clip for the motion.
    const ControllerTarget::Clip* clip = nullptr;
    /// The edit that derives the motion from `clip`; empty if `clip` is the motion.
    std::optional<source::ClipEdit> edit;
    /// Without `clip`: one that has the motion's name and another length, if there is one.
    const ControllerTarget::Clip* rejected = nullptr;
};

/// Searches the target for the motion, under `names` in turn, and for the take that it is a range of.
ClipMatch find_matching_clip(const ClipMetadata& metadata, std::span<const std::string> names,
                             const ClipFinder& finder);

/// The match for a clip that the user chose for the motion, whatever its length.
ClipMatch match_chosen_clip(const ClipMetadata& metadata, const ControllerTarget::Clip& clip);

}  // namespace kineo::formats::unity
