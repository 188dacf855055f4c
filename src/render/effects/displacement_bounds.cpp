#include "render/effects/displacement_bounds.h"

#include <algorithm>
#include <cmath>

#include "render/culling.h"

namespace kineo::render {
namespace {

/// Interval bounds do not track individual points, so the result overestimates by up to the size of a cell.
float compute_rest_displacement(EffectState& state, const RestShape& shape) {
    constexpr int cells_per_axis = 4;
    const Bounds& rest = shape.bounds;
    const Vec3 cell_size = (rest.max - rest.min) / float{cells_per_axis};
    float max_displacement = 0;
    for (int index = 0; index < cells_per_axis * cells_per_axis * cells_per_axis; ++index) {
        const Vec3 cell_min = rest.min + cell_size * Vec3(glm::ivec3(index, index / cells_per_axis,
                                                                     index / cells_per_axis / cells_per_axis) %
                                                          cells_per_axis);
        const Bounds displaced = state.bounds({cell_min, cell_min + cell_size}, shape.uvs);
        // Interval arithmetic gives no bound for some displacements, such as division by a distance.
        if (!std::isfinite(displaced.size())) return INFINITY;
        max_displacement = std::max(
            max_displacement, glm::length(glm::max(displaced.max - cell_min, cell_min + cell_size - displaced.min)));
    }
    return max_displacement;
}

/// Returns an upper bound on the factor by which the pose and the placement scale a rest-pose offset.
float compute_max_stretch(const Object& object, const MeshInstance& instance, const RestShape& rest) {
    const glm::mat3 placement(object.placement.to_mat4());
    const glm::mat3 to_mesh = glm::inverse(glm::mat3(rest.to_model.to_mat4()));
    float max_eigenvalue = 0;
    for (const uint32_t matrix : instance.matrices) {
        const glm::mat3 linear_part = placement * glm::mat3(object.matrices[matrix].to_mat4()) * to_mesh;
        // No eigenvalue is larger than the largest sum along a column.
        const glm::mat3 gram_matrix = glm::transpose(linear_part) * linear_part;
        for (int column = 0; column < 3; ++column)
            max_eigenvalue = std::max(max_eigenvalue, glm::dot(glm::abs(gram_matrix[column]), Vec3(1)));
    }
    return std::sqrt(max_eigenvalue);
}

}  // namespace

float compute_max_displacement(EffectPass& effects, const GpuModel& model, const Object& object) {
    if (has_fixed_bounds(object)) return 0;
    float max_displacement = 0;
    for (const MaterialOverride& material_override : object.materials) {
        if (!material_override.effect) continue;
        EffectProgram& program = effects.update_program(*material_override.effect);
        if (!program.get_shaders().moves_vertices()) continue;
        const RestShape& rest = model.rest[material_override.instance];
        if (rest.bounds.empty() || !is_visible(model.instances[material_override.instance], object.morph_weights))
            continue;
        max_displacement = std::max(max_displacement,
                                    compute_rest_displacement(program.get_state(), rest) *
                                        compute_max_stretch(object, model.instances[material_override.instance], rest));
    }
    return max_displacement;
}

}  // namespace kineo::render
