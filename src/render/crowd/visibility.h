#pragma once

#include <span>
#include <vector>

#include "kineo/skeletal/character.h"

// A GPU crowd samples no morph weights. Each mesh instance with animated visibility gets skinning matrices of its own
// instead, which are zero while it is invisible.
namespace kineo::render {

struct VisibilityTrack {
    /// The instance's range of the crowd's skinning matrices.
    uint32_t first_matrix = 0;
    uint32_t matrix_count = 0;
    /// For each clip, the ascending times in seconds at which visibility changes. The instance starts visible, so a
    /// clip that hides it from the start has a toggle at 0.
    std::vector<std::vector<float>> toggles;

    bool is_hidden(size_t clip_index, double seconds) const;
};

/// Returns a track for each instance of `character` that one of its clips hides. Their matrices are appended to
/// `entries`, one track after another, and the instances are pointed at them. Clears every `hiding_morph`.
std::vector<VisibilityTrack> extract_visibility_tracks(Character& character, std::vector<SkinEntry>& entries);

}  // namespace kineo::render
