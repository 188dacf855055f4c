// Writes a clip's animated, constant and rest tracks to their lanes in a pose.
#if defined(KINEO_SKELETAL_DECODE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KINEO_SKELETAL_DECODE_INL_H
#undef KINEO_SKELETAL_DECODE_INL_H
#else
#define KINEO_SKELETAL_DECODE_INL_H
#endif

#include "skeletal/kernels/unpack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kineo::HWY_NAMESPACE {

/// Contiguous values for the `lanes` of a group, in rows that are `stride` floats apart.
struct PackedRows {
    const float* values;
    size_t stride;
    uint32_t lanes;

    /// Writes the values of the vector that starts at `lane` to their lanes in `rows`. `selection_bits` is negative in
    /// those lanes.
    template <size_t Count>
    HWY_INLINE void expand_into(IntVector ranks, IntVector selection_bits, size_t lane, Rows<Count>& rows) const {
        if (lanes == 0) return;
        const size_t first_value = hwy::PopCount(lanes & ((1U << lane) - 1));
        const IntVector source_lanes = ranks - hn::Set(i32, static_cast<int32_t>(first_value));
        const FloatMask is_selected = hn::RebindMask(f32, selection_bits < hn::Zero(i32));
        KINEO_UNROLL for (size_t row = 0; row < Count; ++row) {
            const FloatVector permuted =
                permute_lanes(hn::LoadU(f32, values + row * stride + first_value), source_lanes);
            rows[row] = hn::IfThenElse(is_selected, permuted, rows[row]);
        }
    }
};

/// Decodes the track groups of a clip in order, at one sample time, and passes their values to `Store`.
template <class Store>
class PoseDecoder {
public:
    HWY_INLINE PoseDecoder(const detail::PackedClip& clip, const detail::FramePair& frames, const Store& store)
        : unpacker_(frames, clip.steps.data()),
          group_(clip.groups.data()),
          constants_(clip.constants.data()),
          store_(store) {}

    /// `rest` is the whole section. `out` receives its first `joint_count` joints.
    HWY_INLINE void decode_section(std::span<const PoseBlock> rest, size_t joint_count, PoseBlock* out) {
        size_t rotation_count = 0;
        size_t scalar_count = 0;
        for (const detail::TrackGroup* groups = group_; groups != group_ + 3 * rest.size(); groups += 3) {
            rotation_count += hwy::PopCount(groups[0].animated);
            scalar_count += 3 * (hwy::PopCount(groups[1].animated) + hwy::PopCount(groups[2].animated));
        }
        UnpackedTracks unpacked;
        unpacker_.unpack_scalars(scalar_count, unpacked);
        unpacker_.unpack_rotations(rotation_count, joint_count, unpacked);

        const float* rotations = unpacked.rotations.data();
        const float* scalars = unpacked.scalars.data();
        for (size_t block = 0; block < get_block_count(joint_count); ++block) {
            const size_t lanes = std::min(joint_count - block * block_size, block_size);
            decode_group<4>(rest[block].rotation.data(), rotations, lanes, out[block].rotation.data());
            decode_group<3>(rest[block].translation.data(), scalars, lanes, out[block].translation.data());
            decode_group<3>(rest[block].scale.data(), scalars, lanes, out[block].scale.data());
        }
    }

    /// Moves a new decoder past all `block_count` blocks of joints, to the morph weights.
    HWY_INLINE void skip_joints(size_t block_count) {
        size_t rotation_count = 0;
        size_t scalar_count = 0;
        for (const detail::TrackGroup* end = group_ + 3 * block_count; group_ != end; group_ += 3) {
            rotation_count += hwy::PopCount(group_[0].animated);
            scalar_count += 3 * (hwy::PopCount(group_[1].animated) + hwy::PopCount(group_[2].animated));
            constants_ += 4 * hwy::PopCount(group_[0].constant) +
                          3 * (hwy::PopCount(group_[1].constant) + hwy::PopCount(group_[2].constant));
        }
        unpacker_.skip_components(3 * rotation_count + scalar_count, rotation_count + scalar_count);
    }

    HWY_INLINE void decode_weights(const SimdBlock& rest, SimdBlock& out) {
        UnpackedTracks unpacked;
        unpacker_.unpack_scalars(hwy::PopCount(group_->animated), unpacked);
        const float* scalars = unpacked.scalars.data();
        decode_group<1>(&rest, scalars, block_size, &out);
    }

private:
    /// Reads the group's animated values from `unpacked`, and advances that pointer.
    template <size_t Count>
    HWY_INLINE void decode_group(const SimdBlock* rest, const float*& unpacked, size_t lane_count, SimdBlock* out) {
        const detail::TrackGroup& group = *group_++;
        if ((group.animated | group.constant) == 0) {
            for_each_vector(lane_count, [&](size_t lane) HWY_ATTR { store_(load_rows<Count>(rest, lane), out, lane); });
            return;
        }

        const size_t animated_count = hwy::PopCount(group.animated);
        const PackedRows animated{unpacked, Count == 4 ? UnpackedTracks::rotation_stride : animated_count,
                                  group.animated};
        const PackedRows constant{constants_, hwy::PopCount(group.constant), group.constant};
        for_each_vector(lane_count, [&](size_t lane) HWY_ATTR {
            const hn::Rebind<uint8_t, decltype(i32)> u8;
            const IntVector lane_ranks = hn::PromoteTo(i32, hn::LoadU(u8, group.lane_ranks.data() + lane));
            Rows<Count> values = load_rows<Count>(rest, lane);
            constant.expand_into(lane_ranks, hn::ShiftLeft<31 - detail::TrackGroup::constant_bit>(lane_ranks), lane,
                                 values);
            animated.expand_into(lane_ranks, hn::ShiftLeft<31 - detail::TrackGroup::animated_bit>(lane_ranks), lane,
                                 values);
            store_(values, out, lane);
        });
        constants_ += Count * constant.stride;
        unpacked += Count == 4 ? animated_count : Count * animated_count;
    }

    Unpacker unpacker_;
    const detail::TrackGroup* group_;
    const float* constants_;
    Store store_;
};

}  // namespace kineo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
