#include "skeletal/keyed_tracks.h"

#include <algorithm>
#include <bit>

#include "skeletal/packed_clip.h"

namespace kineo::detail {
namespace {

/// `source` and `out` are the component rows of the track group with index `group`.
void copy_unkeyed_lanes(const PackedClip& clip, size_t group, std::span<const SimdBlock> source,
                        std::span<SimdBlock> out) {
    const uint32_t keyed_lanes = clip.groups[group].animated | clip.groups[group].constant |
                                 (group < clip.keyed_at_rest.size() ? clip.keyed_at_rest[group] : 0);
    for (size_t row = 0; row < out.size(); ++row) {
        SimdBlock values = source[row];
        for (uint32_t lanes = keyed_lanes; lanes != 0; lanes &= lanes - 1) {
            const auto lane = static_cast<size_t>(std::countr_zero(lanes));
            values[lane] = out[row][lane];
        }
        out[row] = values;
    }
}

}  // namespace

void copy_unkeyed_tracks(const Clip& clip, const Pose& source, Pose& out) noexcept {
    const PackedClip& packed = clip.get_packed();
    for (size_t block = 0; block < out.get_blocks().size(); ++block) {
        const PoseBlock& from = source.get_blocks()[block];
        PoseBlock& to = out.get_blocks()[block];
        copy_unkeyed_lanes(packed, 3 * block, from.rotation, to.rotation);
        copy_unkeyed_lanes(packed, 3 * block + 1, from.translation, to.translation);
        copy_unkeyed_lanes(packed, 3 * block + 2, from.scale, to.scale);
    }
    const size_t first_morph_group = 3 * packed.rest->get_blocks().size();
    for (size_t block = 0; block < out.get_weight_blocks().size(); ++block) {
        copy_unkeyed_lanes(packed, first_morph_group + block, source.get_weight_blocks().subspan(block, 1),
                           out.get_weight_blocks().subspan(block, 1));
    }
}

}  // namespace kineo::detail
