#pragma once

#include <span>
#include <vector>

#include "cook/compression/affine.h"
#include "kineo/core/bounds.h"
#include "kineo/source/evaluate.h"

namespace kineo::cooking {

/// Measures the distance in metres between a model's vertices in two poses, without skinning them. Each node has a
/// bounding box of the vertices that it moves. A matrix's error is convex, so it is greatest at a corner of the box,
/// and a vertex's error is at most that of its worst joint.
class ErrorMetric {
public:
    explicit ErrorMetric(const source::Model& model);

    const source::Model& get_model() const { return model_; }
    /// The diagonal of the bounds of the vertices at rest, or of the joints if there are no vertices.
    double get_model_size() const { return model_size_; }

    /// Returns the squared error of the vertices of `node`, given its exact and lossy model-space transforms.
    double compute_squared_error(size_t node, const Affine& exact, const Affine& lossy) const {
        return node_bounds_[node].compute_max_squared_distance(
            {lossy.linear - exact.linear, lossy.origin - exact.origin});
    }
    /// Returns the greatest distance from `node` to its vertices.
    double compute_node_radius(size_t node, const Affine& world) const;
    double get_rest_radius(size_t node) const { return node_bounds_[node].rest_radius; }
    /// Returns the centre of the vertices of `node`, in node space.
    const glm::dvec3& get_node_center(size_t node) const { return node_bounds_[node].center; }
    /// Returns the greatest displacement of a vertex at a morph weight of 1.
    double compute_morph_displacement(size_t instance, size_t morph, double instance_scale) const;
    /// Returns the scale from a mesh to its instance.
    double compute_instance_scale(size_t instance, std::span<const Affine> world) const;

    /// Returns the greatest vertex displacement that the difference in morph weights causes.
    double compute_morph_error(const source::Pose& exact, const source::Pose& lossy,
                               std::span<const Affine> world) const;

private:
    /// The points at which a node's error is measured, in node space: the corners of a box, or for a node without
    /// vertices the centres of its faces.
    struct NodeBounds {
        double compute_max_squared_distance(const Affine& matrix) const {
            const glm::dvec3 x = matrix.linear[0] * half_size.x;
            const glm::dvec3 y = matrix.linear[1] * half_size.y;
            const glm::dvec3 z = matrix.linear[2] * half_size.z;
            const glm::dvec3 transformed_center = has_vertices ? matrix.origin + matrix.linear * center : matrix.origin;
            // The squared distance of the farther of the points at `offset` from the centre, less that of the centre.
            const auto compute_squared_excess = [&](const glm::dvec3& offset) {
                return glm::dot(offset, offset) + 2 * std::abs(glm::dot(offset, transformed_center));
            };
            return glm::dot(transformed_center, transformed_center) +
                   (has_vertices
                        ? std::max({compute_squared_excess(x + y + z), compute_squared_excess(x + y - z),
                                    compute_squared_excess(x - y + z), compute_squared_excess(x - y - z)})
                        : std::max({compute_squared_excess(x), compute_squared_excess(y), compute_squared_excess(z)}));
        }

        bool has_vertices = false;
        glm::dvec3 center{0};
        glm::dvec3 half_size{0};
        double rest_radius = 0;
    };

    const source::Model& model_;
    double model_size_ = 0;
    std::vector<NodeBounds> node_bounds_;
    /// For each mesh and each of its morphs.
    std::vector<std::vector<double>> max_offset_lengths_;
};

}  // namespace kineo::cooking
