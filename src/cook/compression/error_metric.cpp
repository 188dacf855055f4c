#include "cook/compression/error_metric.h"

#include <algorithm>
#include <cmath>

namespace kineo::cooking {
namespace {

/// The distance in metres at which the error of a joint without vertices is measured: about that of a prop or skin.
constexpr double unskinned_joint_radius = 0.03;

/// A hiding morph moves no vertex. It counts as moving one by this fraction of the model's size, which keeps its
/// weight, and so the times at which it crosses the threshold, within about 2% under the default error bound.
constexpr double hiding_morph_size_fraction = 0.01;

/// Returns the bounds of each vertex for morph weights from 0 to 1.
std::vector<Bounds> compute_vertex_ranges(const source::Mesh& mesh) {
    std::vector<Bounds> ranges;
    ranges.reserve(mesh.positions.size());
    for (const Vec3& position : mesh.positions) ranges.push_back({position, position});
    for (const source::Morph& morph : mesh.morphs) {
        for (size_t entry = 0; entry < morph.vertices.size(); ++entry) {
            ranges[morph.vertices[entry]].min += glm::min(morph.positions[entry], Vec3(0));
            ranges[morph.vertices[entry]].max += glm::max(morph.positions[entry], Vec3(0));
        }
    }
    return ranges;
}

void add_vertices(const source::Mesh& mesh, std::span<const Bounds> ranges, const source::MeshInstance& instance,
                  std::span<Bounds> boxes) {
    std::vector<Mat3x4> mesh_to_node;
    for (const source::Binding& binding : instance.bindings) mesh_to_node.push_back(Mat3x4::from(binding.inverse_bind));
    const auto add_range = [&](const Bounds& range, size_t binding) {
        Bounds& box = boxes[instance.bindings[binding].node];
        if (range.min == range.max) {
            box.add(mesh_to_node[binding].transform_point(range.min));
        } else {
            box.add(range.get_transformed(mesh_to_node[binding]));
        }
    };
    for (size_t vertex = 0; vertex < ranges.size(); ++vertex) {
        bool is_weighted = false;
        for (const auto [binding, weight] : mesh.get_influences(vertex)) {
            if (weight > 0) add_range(ranges[vertex], binding);
            is_weighted |= weight > 0;
        }
        if (!is_weighted) add_range(ranges[vertex], 0);
    }
}

double compute_rest_size(const source::Model& model, const source::Pose& rest, std::span<const glm::dmat4> world) {
    Bounds bounds;
    for (size_t instance = 0; instance < model.instances.size(); ++instance) {
        if (model.instances[instance].hidden) continue;
        for (const glm::dvec3& position : source::compute_deformed_positions(model, instance, rest, world))
            bounds.add(position);
    }
    if (bounds.size() > 0) return bounds.size();
    // Other nodes, such as a camera, may be far from the skeleton.
    for (size_t node = 0; node < world.size(); ++node) {
        if (model.nodes[node].kind == source::NodeKind::joint) bounds.add(world[node][3]);
    }
    return bounds.size();
}

}  // namespace

ErrorMetric::ErrorMetric(const source::Model& model) : model_(model), node_bounds_(model.nodes.size()) {
    std::vector<std::vector<Bounds>> ranges;
    for (const source::Mesh& mesh : model.meshes) {
        ranges.push_back(compute_vertex_ranges(mesh));
        std::vector<double>& offset_lengths = max_offset_lengths_.emplace_back();
        for (const source::Morph& morph : mesh.morphs) {
            double& length = offset_lengths.emplace_back();
            for (const Vec3& offset : morph.positions) length = std::max(length, glm::length(glm::dvec3(offset)));
        }
    }
    std::vector<Bounds> boxes(model.nodes.size());
    for (const source::MeshInstance& instance : model.instances) {
        if (!instance.hidden) add_vertices(model.meshes[instance.mesh], ranges[instance.mesh], instance, boxes);
    }

    const source::Pose rest = source::make_rest_pose(model);
    const std::vector<glm::dmat4> world = source::compute_world_matrices(model, rest);
    model_size_ = compute_rest_size(model, rest, world);
    for (size_t node = 0; node < boxes.size(); ++node) {
        Bounds& box = boxes[node];
        if (box.empty()) {
            const double scale = compute_max_axis_scale(world[node]);
            node_bounds_[node].half_size =
                glm::dvec3(scale > 1e-9 ? unskinned_joint_radius / scale : unskinned_joint_radius);
        } else {
            box.add(Vec3(0));
            node_bounds_[node] = {true, glm::dvec3(box.max + box.min) / 2.0, glm::dvec3(box.max - box.min) / 2.0};
        }
        node_bounds_[node].rest_radius = compute_node_radius(node, {world[node]});
    }
}

double ErrorMetric::compute_node_radius(size_t node, const Affine& world) const {
    return std::sqrt(node_bounds_[node].compute_max_squared_distance({world.linear}));
}

double ErrorMetric::compute_morph_displacement(size_t instance, size_t morph, double instance_scale) const {
    if (model_.instances[instance].hiding_morph == morph) return hiding_morph_size_fraction * model_size_;
    return max_offset_lengths_[model_.instances[instance].mesh][morph] * instance_scale;
}

double ErrorMetric::compute_instance_scale(size_t instance, std::span<const Affine> world) const {
    double scale = 0;
    for (const source::Binding& binding : model_.instances[instance].bindings) {
        scale = std::max(scale, compute_max_axis_scale(world[binding.node].linear * glm::dmat3(binding.inverse_bind)));
    }
    return scale;
}

double ErrorMetric::compute_morph_error(const source::Pose& exact, const source::Pose& lossy,
                                        std::span<const Affine> world) const {
    double morph_error = 0;
    for (size_t instance = 0; instance < exact.morph_weights.size(); ++instance) {
        const std::vector<double>& weights = exact.morph_weights[instance];
        if (weights == lossy.morph_weights[instance]) continue;
        const double scale = compute_instance_scale(instance, world);
        double sum = 0;
        for (size_t morph = 0; morph < weights.size(); ++morph) {
            sum += std::abs(weights[morph] - lossy.morph_weights[instance][morph]) *
                   compute_morph_displacement(instance, morph, scale);
        }
        morph_error = std::max(morph_error, sum);
    }
    return morph_error;
}

}  // namespace kineo::cooking
