#pragma once

#include <algorithm>

#include "core/precondition.h"
#include "kineo/skeletal/mesh.h"

namespace kineo::detail {

/// Aborts if a buffer that was given to `deform` is too short. The palette is of matrices or of dual quaternions.
inline void check_deform_buffers(const Mesh& mesh, const MeshInstance& instance, size_t palette_size,
                                 size_t morph_weight_count, const DeformedVertices& out) noexcept {
    if (!instance.matrices.empty())
        check_buffer_size("deform: the palette", palette_size, size_t{std::ranges::max(instance.matrices)} + 1);
    if (!mesh.morph_names.empty())
        check_buffer_size("deform: morph_weights", morph_weight_count, instance.first_morph + mesh.morph_names.size());
    if (!out.positions.empty()) check_buffer_size("deform: out.positions", out.positions.size(), mesh.vertex_count);
    if (!out.normals.empty()) check_buffer_size("deform: out.normals", out.normals.size(), mesh.vertex_count);
    if (!out.tangents.empty()) check_buffer_size("deform: out.tangents", out.tangents.size(), mesh.vertex_count);
}

}  // namespace kineo::detail
