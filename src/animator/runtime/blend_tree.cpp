#include "animator/runtime/blend_tree.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "kineo/core/math.h"

namespace kineo::detail {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
/// The maximum weight of one child of a direct tree.
constexpr double max_child_weight = 16;
/// The maximum weight of a leaf under nested direct trees.
constexpr float max_leaf_weight = 1024;

float cross(Vec2 a, Vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/// From -pi to pi, for two angles in that range.
float compute_angle_difference(float from, float to) {
    const float angle_difference = to - from;
    if (angle_difference > pi) return angle_difference - 2 * pi;
    return angle_difference < -pi ? angle_difference + 2 * pi : angle_difference;
}

void normalize_weights(std::span<float> weights) {
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0f);
    for (float& weight : weights) weight = total > 0 ? weight / total : 0;
}

/// Barycentric, in the triangle of the origin and the two children on either side of the point.
void compute_simple_directional_weights(std::span<const Node> children, Vec2 point, std::span<float> weights) {
    const float angle = std::atan2(point.y, point.x);
    std::optional<size_t> center_index;
    std::optional<size_t> left_index;
    std::optional<size_t> right_index;
    const auto get_counterclockwise_angle = [&](size_t child) {
        const float angle_difference = children[child].angle - angle;
        return angle_difference < 0 ? angle_difference + 2 * pi : angle_difference;
    };
    for (size_t child = 0; child < children.size(); ++child) {
        weights[child] = 0;
        if (children[child].length == 0) {
            center_index = child;
            continue;
        }
        if (!left_index || get_counterclockwise_angle(child) < get_counterclockwise_angle(*left_index))
            left_index = child;
        if (!right_index || get_counterclockwise_angle(child) > get_counterclockwise_angle(*right_index))
            right_index = child;
    }

    float outer_weight = 0;
    if (left_index) {
        const Vec2 a = children[*right_index].position;
        const Vec2 b = children[*left_index].position;
        // Neighbours that are pi or more apart form no triangle around the point, so it is projected onto each.
        const bool is_triangle = cross(a, b) > 1e-6f * children[*right_index].length * children[*left_index].length;
        weights[*right_index] =
            std::max(is_triangle ? cross(point, b) / cross(a, b) : glm::dot(point, a) / glm::dot(a, a), 0.0f);
        weights[*left_index] =
            std::max(is_triangle ? cross(a, point) / cross(a, b) : glm::dot(point, b) / glm::dot(b, b), 0.0f);
        outer_weight = weights[*left_index] + (left_index != right_index ? weights[*right_index] : 0);
    }
    if (outer_weight >= 1) {
        normalize_weights(weights);
    } else if (center_index) {
        weights[*center_index] = 1 - outer_weight;
    } else {
        for (float& weight : weights) weight += (1 - outer_weight) / static_cast<float>(weights.size());
    }
}

/// Gradient bands (Johansen, "Automated Semi-Procedural Animation for Character Locomotion", 6.3): a child's weight
/// falls from 1 at its own position to 0 at that of each other child. `get_offsets(from, to)` returns the vectors from
/// child `from` to child `to` and to the sample point.
template <class GetOffsets>
void compute_gradient_band_weights(std::span<const Node> children, const GetOffsets& get_offsets,
                                   std::span<float> weights) {
    for (size_t child = 0; child < children.size(); ++child) {
        float weight = 1;
        for (size_t other = 0; other < children.size() && weight > 0; ++other) {
            if (other == child) continue;
            const auto [to_other, to_point] = get_offsets(children[child], children[other]);
            weight = std::min(weight, 1 - glm::dot(to_point, to_other) / glm::dot(to_other, to_other));
        }
        weights[child] = std::max(weight, 0.0f);
    }
    if (std::ranges::max(weights) == 0) std::ranges::fill(weights, 1);
    normalize_weights(weights);
}

void compute_cartesian_weights(std::span<const Node> children, Vec2 point, std::span<float> weights) {
    const auto get_offsets = [&](const Node& from, const Node& to) {
        return std::pair(to.position - from.position, point - from.position);
    };
    compute_gradient_band_weights(children, get_offsets, weights);
}

/// In polar form, so that a blend of two directions keeps their speed.
void compute_polar_weights(std::span<const Node> children, Vec2 point, std::span<float> weights) {
    constexpr float angle_scale = 2;
    const float length = glm::length(point);
    const float angle = std::atan2(point.y, point.x);
    const auto get_offsets = [&](const Node& from, const Node& to) {
        // The origin has no direction, so between it and another child only the distance counts.
        const float angle_difference =
            from.length > 0 && to.length > 0 ? compute_angle_difference(from.angle, to.angle) : 0;
        const float point_angle_difference = compute_angle_difference(from.angle, angle);
        const float mean_length = (from.length + to.length) / 2;
        return std::pair(Vec2((to.length - from.length) / mean_length, angle_scale * angle_difference),
                         Vec2((length - from.length) / mean_length, angle_scale * point_angle_difference));
    };
    compute_gradient_band_weights(children, get_offsets, weights);
}

/// For any tree but a linear one.
[[gnu::noinline]] void compute_child_weights(const Node& tree, std::span<const Node> children, const double* parameters,
                                             float* weights) {
    const std::span<float> out(weights, children.size());
    const auto get_point = [&] { return Vec2(parameters[tree.x], parameters[tree.y]); };
    switch (tree.blend) {
        case spec::Blend::simple_directional:
            return compute_simple_directional_weights(children, get_point(), out);
        case spec::Blend::freeform_directional:
            return compute_polar_weights(children, get_point(), out);
        case spec::Blend::freeform_cartesian:
            return compute_cartesian_weights(children, get_point(), out);
        case spec::Blend::direct:
        case spec::Blend::linear:
        case spec::Blend::none:
            break;
    }
    for (size_t child = 0; child < children.size(); ++child) {
        out[child] = static_cast<float>(std::clamp(parameters[children[child].weight], 0.0, max_child_weight));
    }
    if (tree.normalize) normalize_weights(out);
}

/// Visits the branches that have a nonzero weight.
struct BlendTreeVisitor {
    [[gnu::always_inline]] void visit(const Node& node, float weight) {
        if (!(weight > 0)) return;
        if (node.child_count > 0) return visit_children(node, weight);
        if (node.leaf.clip == invalid_index) return;
        *out = node.leaf;
        out++->weight = weight;
        // A single pose does not contribute to the duration of the cycle.
        timed_weight += node.leaf.seconds > 0 ? weight : 0;
        weighted_seconds += weight * node.leaf.seconds;
    }

    void visit_children(const Node& tree, float weight) {
        const std::span children(nodes + tree.first_child, tree.child_count);
        if (tree.blend != spec::Blend::linear) {
            float* child_weights = scratch + tree.first_child;
            compute_child_weights(tree, children, parameters, child_weights);
            for (const Node& child : children) visit(child, std::min(*child_weights++ * weight, max_leaf_weight));
            return;
        }
        // The children are sorted by threshold.
        const auto x = static_cast<float>(parameters[tree.x]);
        const Node* lower_child = children.data();
        while (lower_child != &children.back() && lower_child[1].position.x <= x) ++lower_child;
        if (lower_child == &children.back() || x < lower_child->position.x) return visit(*lower_child, weight);
        const float fraction = (x - lower_child->position.x) / (lower_child[1].position.x - lower_child->position.x);
        visit(lower_child[0], (1 - fraction) * weight);
        visit(lower_child[1], fraction * weight);
    }

    const Node* nodes;
    const double* parameters;
    float* scratch;
    Leaf* out;
    double timed_weight = 0;
    double weighted_seconds = 0;
};

}  // namespace

[[gnu::noinline]] BlendTreeResult compute_blend_weights(const Node* nodes, const double* parameters, float* scratch,
                                                        Leaf* out) {
    BlendTreeVisitor visitor{nodes, parameters, scratch, out};
    visitor.visit(nodes[0], 1);
    return {static_cast<Index>(visitor.out - out),
            visitor.weighted_seconds > 0 ? visitor.timed_weight / visitor.weighted_seconds : 1};
}

}  // namespace kineo::detail
