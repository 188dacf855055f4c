#pragma once

#include "formats/fbx/takes.h"
#include "formats/unity/yaml.h"
#include "kineo/core/events.h"
#include "kineo/core/playhead.h"
#include "kineo/source/clip_edit.h"

// The import settings of a model: the ModelImporter object of its .meta file.
namespace kineo::formats::unity {

/// A .meta file counts in frames and does not state their rate. This applies if the model does not state it either.
inline constexpr double default_frame_rate = 30;

/// One entry of `clipAnimations`: a clip that Unity makes from a range of a take.
struct ClipSettings {
    std::string name;
    /// Empty for the model's first take.
    std::string take_name;
    /// Its file ID; 0 in files that keep IDs in a table, or that leave them to `hash_clip_name`.
    int64_t file_id = 0;
    /// On the model's timeline, where a take need not start at frame 0. Without a last frame, the take's end.
    double first_frame = 0;
    std::optional<double> last_frame;
    Wrap wrap = Wrap::once;
    bool is_mirrored = false;
    /// From 0 up to 1; 0 unless the clip loops.
    double cycle_offset = 0;
    /// Timed in fractions of the clip's length, with the cycle offset applied.
    std::vector<Event> events;
};

bool has_model_importer(std::span<const std::byte> meta);

std::vector<ClipSettings> read_clip_settings(const Yaml& importer);

/// The edit that makes the clip from `take`, in seconds from the start of the take.
source::ClipEdit make_clip_edit(const ClipSettings& settings, const fbx::Take& take);

/// The file ID that Unity derives from the name of a model's clip, since version 2019.
int64_t hash_clip_name(std::string_view name);

/// A list of animation events, timed in fractions of `length`.
std::vector<Event> read_event_phases(const Yaml& list, double length);

}  // namespace kineo::formats::unity
