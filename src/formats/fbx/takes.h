#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace kineo::formats::fbx {

/// The position of an AnimationStack on the file's timeline.
struct Take {
    std::string name;
    /// The time on the timeline that is time 0 of the stack's clip.
    double start_seconds = 0;
    double duration = 0;
    /// Frames per second; 0 if the file does not state it.
    double frame_rate = 0;
};

/// Every stack of an FBX file, so that `source::Clip::source_index` is an index into the result. Decodes no meshes.
/// Throws for an invalid file.
std::vector<Take> read_takes(std::span<const std::byte> bytes);

}  // namespace kineo::formats::fbx
