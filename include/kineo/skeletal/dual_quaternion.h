#pragma once

#include <array>
#include <span>

#include "kineo/skeletal/mesh.h"

namespace kineo {

/// A skinning matrix in the form that dual-quaternion skinning blends. These 128 bytes upload without conversion.
///
/// Each vertex is blended about its own position: a joint contributes its rotation, and the translation that moves this
/// vertex to where the matrix does. For rigid matrices that is the standard method (Kavan et al. 2008). It also
/// supports scale and shear, with a result that is independent of the origin.
struct DualQuaternion {
    /// The rotation nearest to the matrix, or to its negative if it mirrors, as x, y, z, w.
    Vec4 real{0, 0, 0, 1};
    /// For the vertex `p`, each row times `(p, 1)` is a component of the quaternion `(matrix * p) * real`.
    std::array<Vec4, 4> dual{Vec4(1, 0, 0, 0), Vec4(0, 1, 0, 0), Vec4(0, 0, 1, 0), Vec4(0)};
    /// The scale and shear that the matrix applies to directions before it rotates them.
    Mat3x4 stretch;
};

/// Converts each of the skinning `matrices` to an element of `out`, which must be at least as long. Does not allocate.
void to_dual_quaternions(std::span<const Mat3x4> matrices, std::span<DualQuaternion> out) noexcept;

/// Applies morphs to `mesh` and skins it into model space with dual quaternions, which preserve a vertex's distance
/// from a bent or twisted joint and rotate it by the shorter arc. `joints` (from `to_dual_quaternions`) and
/// `morph_weights` are those of the whole character. A vertex with one influence gets the same position as with linear
/// blending. Does not allocate.
void deform(const Mesh& mesh, const MeshInstance& instance, std::span<const DualQuaternion> joints,
            std::span<const float> morph_weights, const DeformedVertices& out) noexcept;

}  // namespace kineo
