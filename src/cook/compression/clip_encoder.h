#pragma once

#include "cook/compression/tracks.h"
#include "cook/rig.h"
#include "skeletal/packed_clip.h"

namespace kineo::cooking {

/// Encodes quantised tracks. The result has no name or timing.
detail::PackedClip encode_clip(const Timeline& timeline, std::span<const Track> tracks, const Rig& rig);

/// Computes `PackedClip::keyed_at_rest` for `packed`, which was cooked from `clip`.
std::vector<uint16_t> find_tracks_keyed_at_rest(const source::Clip& clip, const detail::PackedClip& packed,
                                                const Rig& rig);

}  // namespace kineo::cooking
