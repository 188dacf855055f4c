// From a pose to model-space matrices, and from those to skinning matrices.
#include "core/precondition.h"
#include "core/prefetch.h"
#include "kineo/skeletal/batch.h"
#include "skeletal/hierarchy_plan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "skeletal/kernels/hierarchy.cpp"
#include <hwy/foreach_target.h>

#include "skeletal/kernels/affine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kineo::HWY_NAMESPACE {

/// Executes a `HierarchyPlan`, one vector of joints at a time.
class HierarchySolver {
public:
    HWY_INLINE HierarchySolver(const detail::HierarchyPlans& plans, const MatrixBlock* model)
        : vector_(plans.get_plan(width).vectors.data()),
          ancestors_(plans.get_plan(width).ancestors.data()),
          model_(reinterpret_cast<const SimdBlock*>(model)) {}

    /// Converts the next vector's local matrices to model space.
    HWY_INLINE void solve_next(Matrices& matrices) {
        for (uint32_t round = 0; round < vector_->round_count; ++round) {
            const IntVector lanes = hn::LoadU(i32, ancestors_++->lanes.data());
            const auto get_ancestor_row = [&](size_t row) HWY_ATTR {
                return select_ancestor_lanes(lanes, permute_row(get_matrix_row(matrices, row), lanes),
                                             make_identity_row(row));
            };
            assign(multiply_matrices(get_ancestor_row, matrices), matrices);
        }
        if (vector_->fetch_count > 0) assign(multiply_by_fetched(matrices), matrices);
        advance();
    }

    /// Returns the matrices that this vector fetches from solved joints, times `inner`.
    HWY_INLINE Matrices multiply_by_fetched(const Matrices& inner) const {
        const detail::HierarchyPlan::Vector vector = *vector_;
        return multiply_matrices(
            [&](size_t row) HWY_ATTR {
                Rows<4> ancestor_row = fetch_row(0, row);
                if (HWY_UNLIKELY(vector.has_roots))
                    assign(select_ancestor_lanes(load_ancestor_lanes(0), ancestor_row, make_identity_row(row)),
                           ancestor_row);
                for (size_t fetch = 1; fetch < vector.fetch_count; ++fetch) {
                    assign(select_ancestor_lanes(load_ancestor_lanes(fetch), fetch_row(fetch, row), ancestor_row),
                           ancestor_row);
                }
                return ancestor_row;
            },
            inner);
    }

    HWY_INLINE void advance() { ancestors_ += vector_++->fetch_count; }

private:
    static HWY_INLINE Rows<4> make_identity_row(size_t row) {
        return {hn::Set(f32, row == 0 ? 1 : 0), hn::Set(f32, row == 1 ? 1 : 0), hn::Set(f32, row == 2 ? 1 : 0),
                hn::Zero(f32)};
    }

    static HWY_INLINE Rows<4> permute_row(const Rows<4>& row, IntVector lanes) {
        return {permute_lanes(row[0], lanes), permute_lanes(row[1], lanes), permute_lanes(row[2], lanes),
                permute_lanes(row[3], lanes)};
    }

    static HWY_INLINE Rows<4> select_ancestor_lanes(IntVector lanes, const Rows<4>& row, const Rows<4>& fallback) {
        const FloatMask has_ancestor = hn::RebindMask(f32, hn::Gt(lanes, hn::Set(i32, -1)));
        Rows<4> selected;
        KINEO_UNROLL for (size_t column = 0; column < 4; ++column) selected[column] =
            hn::IfThenElse(has_ancestor, row[column], fallback[column]);
        return selected;
    }

    HWY_INLINE IntVector load_ancestor_lanes(size_t fetch) const {
        return hn::LoadU(i32, ancestors_[fetch].lanes.data());
    }

    HWY_INLINE Rows<4> fetch_row(size_t fetch, size_t row) const {
        return permute_row(load_rows<4>(model_ + 4 * row, ancestors_[fetch].offset), load_ancestor_lanes(fetch));
    }

    const detail::HierarchyPlan::Vector* vector_;
    const detail::HierarchyPlan::Ancestors* ancestors_;
    const SimdBlock* model_;
};

/// Writes a skin's matrices.
class PaletteWriter {
public:
    HWY_INLINE PaletteWriter(const Skin& skin, Mat3x4* out, std::span<const Mat3x4> next_out)
        : skin_(skin),
          inverse_binds_(skin.get_inverse_bind_blocks().data()),
          joint_count_(skin.get_joint_count()),
          out_(out),
          next_out_(next_out) {}

    HWY_INLINE void write_joints(size_t first, const Matrices& model) const {
        prefetch_next(first);
        const auto get_model_row = [&](size_t row) HWY_ATTR { return get_matrix_row(model, row); };
        store_items(multiply_matrices(get_model_row, load_matrices(inverse_binds_, first)), joint_count_ - first,
                    out_ + first);
    }

    HWY_INLINE void write_extra_entries(const MatrixBlock* model) const {
        const size_t count = skin_.get_extra_joints().size();
        if (count == 0) return;
        HierarchySolver solver(skin_.get_extra_plans(), model);
        for (size_t first = 0; first < count; first += width) {
            prefetch_next(joint_count_ + first);
            store_items(
                solver.multiply_by_fetched(load_matrices(inverse_binds_ + get_block_count(joint_count_), first)),
                count - first, out_ + joint_count_ + first);
            solver.advance();
        }
    }

private:
    /// Prefetches a few lines on each call, since the processor has a limited number of outstanding misses.
    HWY_INLINE void prefetch_next(size_t first) const {
        if (first + width > next_out_.size()) return;
        KINEO_UNROLL for (size_t byte = 0; byte < width * sizeof(Mat3x4); byte += cache_line_size) {
            hwy::Prefetch(reinterpret_cast<const std::byte*>(&next_out_[first]) + byte);
        }
    }

    const Skin& skin_;
    const MatrixBlock* inverse_binds_;
    size_t joint_count_;
    Mat3x4* out_;
    std::span<const Mat3x4> next_out_;
};

/// Stores each vector of model-space matrices, and passes it to `on_vector`.
template <class OnVector>
HWY_INLINE void solve_vectors(const Skeleton& skeleton, const PoseBlock* pose, MatrixBlock* model,
                              const OnVector& on_vector) {
    HierarchySolver solver(skeleton.get_hierarchy_plans(), model);
    for (size_t joint = 0, count = skeleton.get_joint_count(); joint < count; joint += width) {
        Matrices matrices = compute_local_matrices(pose[joint / block_size], joint % block_size);
        solver.solve_next(matrices);
        store_rows(matrices, model[joint / block_size].elements.data(), joint % block_size);
        on_vector(joint, matrices);
    }
}

void solve_hierarchy(const Skeleton& skeleton, const PoseBlock* pose, MatrixBlock* model) {
    solve_vectors(skeleton, pose, model, [](size_t, const Matrices&) {});
}

void apply_inverse_binds(const Skin& skin, const MatrixBlock* model, Mat3x4* out) {
    const PaletteWriter writer(skin, out, {});
    for (size_t joint = 0; joint < skin.get_joint_count(); joint += width) {
        writer.write_joints(joint, load_matrices(model, joint));
    }
    writer.write_extra_entries(model);
}

void solve_palette(const Skeleton& skeleton, const Skin& skin, const PoseBlock* pose, MatrixBlock* model, Mat3x4* out,
                   std::span<const Mat3x4> next_out) {
    const PaletteWriter writer(skin, out, next_out);
    solve_vectors(skeleton, pose, model,
                  [&](size_t joint, const Matrices& matrices) HWY_ATTR { writer.write_joints(joint, matrices); });
    writer.write_extra_entries(model);
}

}  // namespace kineo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kineo {

HWY_EXPORT(solve_hierarchy);
HWY_EXPORT(apply_inverse_binds);
HWY_EXPORT(solve_palette);

void to_model_space(const Skeleton& skeleton, const Pose& pose, ModelPose& out) noexcept {
    detail::check_joint_count("to_model_space: pose", pose.get_joint_count(), skeleton.get_joint_count());
    detail::check_joint_count("to_model_space: out", out.get_joint_count(), skeleton.get_joint_count());
    HWY_DYNAMIC_DISPATCH(solve_hierarchy)(skeleton, pose.get_blocks().data(), out.get_blocks().data());
}

void to_skinning(const Skin& skin, const ModelPose& model, std::span<Mat3x4> out) noexcept {
    detail::check_joint_count("to_skinning: model", model.get_joint_count(), skin.get_joint_count());
    detail::check_buffer_size("to_skinning: out", out.size(), skin.size());
    HWY_DYNAMIC_DISPATCH(apply_inverse_binds)(skin, model.get_blocks().data(), out.data());
}

void to_skinning(const Skeleton& skeleton, const Skin& skin, PoseWorkspace& workspace, std::span<Mat3x4> out,
                 std::span<const Mat3x4> next_out) noexcept {
    detail::check_joint_count("to_skinning: skin", skin.get_joint_count(), skeleton.get_joint_count());
    detail::check_joint_count("to_skinning: workspace.pose", workspace.pose.get_joint_count(),
                              skeleton.get_joint_count());
    detail::check_joint_count("to_skinning: workspace.model", workspace.model.get_joint_count(),
                              skeleton.get_joint_count());
    detail::check_buffer_size("to_skinning: out", out.size(), skin.size());
    HWY_DYNAMIC_DISPATCH(solve_palette)(skeleton, skin, workspace.pose.get_blocks().data(),
                                        workspace.model.get_blocks().data(), out.data(), next_out);
}

}  // namespace kineo
#endif
