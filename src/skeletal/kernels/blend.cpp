#include "kineo/skeletal/blend.h"

#include <algorithm>

#include "core/precondition.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "skeletal/kernels/blend.cpp"
#include <hwy/foreach_target.h>

#include "skeletal/kernels/mix-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kineo::HWY_NAMESPACE {

struct JointValues {
    Rows<4> rotation;
    Rows<3> translation;
    Rows<3> scale;
};

/// The position of one SIMD vector of joints or morphs in a pose.
struct LaneRange {
    size_t block;
    size_t lane;

    HWY_INLINE JointValues load_joints(const Pose& pose) const {
        const PoseBlock& from = pose.get_blocks()[block];
        return {load_rows<4>(from.rotation.data(), lane), load_rows<3>(from.translation.data(), lane),
                load_rows<3>(from.scale.data(), lane)};
    }
    HWY_INLINE FloatVector load_values(std::span<const SimdBlock> blocks) const {
        return hn::Load(f32, blocks[block].data() + lane);
    }
};

/// Fills `out` from `blend_joints(range, weights)` and `blend_morphs(range, weights)`.
template <class BlendJoints, class BlendMorphs>
HWY_INLINE void combine_poses(float weight, const Mask* mask, const BlendJoints& blend_joints,
                              const BlendMorphs& blend_morphs, Pose& out) {
    const FloatVector uniform_weight = hn::Set(f32, weight);
    for (size_t joint = 0, joint_count = out.get_joint_count(); joint < joint_count; joint += width) {
        const LaneRange range{joint / block_size, joint % block_size};
        const JointValues values = blend_joints(
            range, mask != nullptr ? uniform_weight * range.load_values(mask->get_joint_blocks()) : uniform_weight);
        PoseBlock& block = out.get_blocks()[range.block];
        store_rows(values.rotation, block.rotation.data(), range.lane);
        store_rows(values.translation, block.translation.data(), range.lane);
        store_rows(values.scale, block.scale.data(), range.lane);
    }
    for (size_t morph = 0; morph < out.morph_weights().size(); morph += width) {
        const LaneRange range{morph / block_size, morph % block_size};
        const FloatVector values = blend_morphs(
            range, mask != nullptr ? uniform_weight * range.load_values(mask->get_morph_blocks()) : uniform_weight);
        hn::Store(values, f32, out.get_weight_blocks()[range.block].data() + range.lane);
    }
}

template <size_t Count>
HWY_INLINE Rows<Count> interpolate_rows(const Rows<Count>& from, const Rows<Count>& to, FloatVector weight) {
    return normalize_if_rotation(mix_rows(from, hn::Set(f32, 1) - weight, to, weight));
}

/// The rotation `b` and then `a`.
HWY_INLINE Rows<4> multiply_quaternions(const Rows<4>& a, const Rows<4>& b) {
    const auto [x, y, z, w] = a;
    return {dot<4>({w, hn::Neg(z), y, x}, b), dot<4>({z, w, hn::Neg(x), y}, b), dot<4>({hn::Neg(y), x, w, z}, b),
            hn::MulSub(w, b[3], dot<3>({x, y, z}, {b[0], b[1], b[2]}))};
}

void blend_poses(const Pose& from, const Pose& to, float weight, const Mask* mask, Pose& out) {
    const auto blend_joints = [&](LaneRange range, FloatVector weights) HWY_ATTR {
        const JointValues a = range.load_joints(from);
        const JointValues b = range.load_joints(to);
        return JointValues{interpolate_rows(a.rotation, b.rotation, weights),
                           interpolate_rows(a.translation, b.translation, weights),
                           interpolate_rows(a.scale, b.scale, weights)};
    };
    const auto blend_morphs = [&](LaneRange range, FloatVector weights) HWY_ATTR {
        return interpolate_rows<1>({range.load_values(from.get_weight_blocks())},
                                   {range.load_values(to.get_weight_blocks())}, weights)[0];
    };
    combine_poses(weight, mask, blend_joints, blend_morphs, out);
}

void add_pose_difference(const Pose& base, const Pose& reference, const Pose& target, float weight, const Mask* mask,
                         Pose& out) {
    const auto blend_joints = [&](LaneRange range, FloatVector weights) HWY_ATTR {
        const FloatVector zero = hn::Zero(f32);
        const FloatVector one = hn::Set(f32, 1);
        const JointValues from = range.load_joints(reference);
        const JointValues to = range.load_joints(target);
        JointValues sum = range.load_joints(base);

        const auto [x, y, z, w] = from.rotation;
        const Rows<4> delta_rotation = multiply_quaternions({x, y, z, hn::Neg(w)}, to.rotation);
        sum.rotation = normalize_rows(multiply_quaternions(
            sum.rotation, mix_rows<4>({zero, zero, zero, one}, one - weights, delta_rotation, weights)));
        KINEO_UNROLL for (size_t axis = 0; axis < 3; ++axis) {
            sum.translation[axis] =
                hn::MulAdd(to.translation[axis] - from.translation[axis], weights, sum.translation[axis]);
            // There is no ratio to a scale of 0, so there the difference is added.
            const FloatVector scale_ratio = hn::IfThenElse(hn::Abs(from.scale[axis]) < hn::Set(f32, 1e-6f), one,
                                                           sum.scale[axis] / from.scale[axis]);
            sum.scale[axis] = hn::MulAdd((to.scale[axis] - from.scale[axis]) * scale_ratio, weights, sum.scale[axis]);
        }
        return sum;
    };
    const auto blend_morphs = [&](LaneRange range, FloatVector weights) HWY_ATTR {
        return hn::MulAdd(
            range.load_values(target.get_weight_blocks()) - range.load_values(reference.get_weight_blocks()), weights,
            range.load_values(base.get_weight_blocks()));
    };
    combine_poses(weight, mask, blend_joints, blend_morphs, out);
}

}  // namespace kineo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kineo {

HWY_EXPORT(blend_poses);
HWY_EXPORT(add_pose_difference);

Mask::Mask(const Skeleton& skeleton)
    : joints_(skeleton.get_rest_pose().get_blocks().size()),
      morphs_(skeleton.get_rest_pose().get_weight_blocks().size()) {}

namespace {

/// `name` is the function and its parameter.
void check_blend_input(const char* name, const Pose& input, const Pose& out) {
    detail::check_joint_count(name, input.get_joint_count(), out.get_joint_count());
    detail::check_precondition(input.morph_weights().size() >= out.morph_weights().size(),
                               "{} has {} morphs; expected {}", name, input.morph_weights().size(),
                               out.morph_weights().size());
}

void check_blend_mask(const char* name, const Mask* mask, const Pose& out) {
    detail::check_precondition(mask == nullptr || (mask->get_joint_blocks().size() >= out.get_blocks().size() &&
                                                   mask->get_morph_blocks().size() >= out.get_weight_blocks().size()),
                               "{} has fewer joints or morphs than out", name);
}

}  // namespace

void blend(const Pose& from, const Pose& to, float weight, Pose& out, const Mask* mask) noexcept {
    check_blend_input("blend: from", from, out);
    check_blend_input("blend: to", to, out);
    check_blend_mask("blend: mask", mask, out);
    HWY_DYNAMIC_DISPATCH(blend_poses)(from, to, weight > 0 ? std::min(weight, 1.0f) : 0, mask, out);
}

void blend_additive(const Pose& base, const Pose& reference, const Pose& target, float weight, Pose& out,
                    const Mask* mask) noexcept {
    check_blend_input("blend_additive: base", base, out);
    check_blend_input("blend_additive: target", target, out);
    check_blend_mask("blend_additive: mask", mask, out);
    detail::check_precondition(reference.get_joint_count() >= out.get_joint_count() &&
                                   reference.morph_weights().size() >= out.morph_weights().size(),
                               "blend_additive: reference has fewer joints or morphs than out");
    HWY_DYNAMIC_DISPATCH(add_pose_difference)(base, reference, target, weight > 0 ? std::min(weight, 1024.0f) : 0, mask,
                                              out);
}

}  // namespace kineo
#endif
