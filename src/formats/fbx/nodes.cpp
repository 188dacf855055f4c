#include <algorithm>
#include <utility>

#include "formats/fbx/animation/node_motion.h"

// FBX has three ways to inherit a parent's scale, and a plain hierarchy has only the first. While the parent's scale is
// uniform, the others come down to a factor on the child's. Otherwise the parent's scale moves to a helper below it,
// which such children bypass, taking from that scale just what their mode allows.
namespace kineo::formats::fbx {
namespace {

enum class InheritMode {
    /// The whole matrix, so a rotated child is sheared ("RSrs").
    matrix,
    /// The child is scaled along its own axes ("RrSs").
    local_axes,
    /// The parent's own scale moves the child but does not scale it ("Rrs", Maya's segment scale compensation).
    ignore_parent_scale,
};

InheritMode get_inherit_mode(const RigNode& node) {
    const int64_t type = node.object->properties.get_integer("InheritType", 1);
    if (!node.parent || (type != 0 && type != 2)) return InheritMode::matrix;
    return type == 0 ? InheritMode::local_axes : InheritMode::ignore_parent_scale;
}

/// Properties of a node's local scale that hold at rest and throughout every clip.
struct ScaleRange {
    /// Exporters leave this much noise on a scale of 1.
    static constexpr double tolerance = 1e-5;

    bool is_unit = true;
    bool is_uniform = true;
    /// Far enough from zero to divide by.
    bool is_invertible = true;

    void add_scale(const glm::dvec3& scale, const glm::dvec3& previous) {
        const double size = glm::length(scale);
        is_unit = is_unit && glm::distance(scale, glm::dvec3(1)) <= tolerance;
        is_uniform = is_uniform && glm::distance(scale, glm::dvec3(scale.x)) <= tolerance * size;
        is_invertible = is_invertible && size > 1e-3 && scale.x * previous.x > 0;
    }

    /// A spline lies in the convex hull of its Bézier control points.
    void add_scale(const source::Curve<glm::dvec3>& curve) {
        for (size_t key = 0; key < curve.times.size(); ++key) {
            const size_t previous_key = key > 0 ? key - 1 : 0;
            add_scale(curve.values[key], curve.values[previous_key]);
            if (curve.interpolation != source::Interpolation::cubic) continue;
            const double third_span = (curve.times[key] - curve.times[previous_key]) / 3;
            add_scale(curve.values[previous_key] + curve.slopes_out[previous_key] * third_span,
                      curve.values[previous_key]);
            add_scale(curve.values[key] - curve.slopes_in[key] * third_span, curve.values[previous_key]);
        }
    }
};

ScaleRange compute_scale_range(const RigNode& node, std::span<const AnimationStack> stacks, Budget& budget) {
    ScaleRange range;
    range.add_scale(node.scale, node.scale);
    for (const AnimationStack& stack : stacks) {
        budget.consume_steps(64);
        const AnimatedProperty scale = read_local_scale(node, &stack);
        if (!scale.is_driven()) continue;
        Signal<glm::dvec3> signal{
            .evaluate = [&](double seconds, Side side) { return scale.evaluate_scale(seconds, side); },
            .is_cubic = scale.is_cubic()};
        scale.list_curves(signal.curves);
        range.add_scale(fit_curve(signal, stack.get_timeline().duration, tolerance::scale, budget));
    }
    return range;
}

bool is_bone_type(std::string_view subtype) {
    return subtype == "LimbNode" || subtype == "Limb" || subtype == "Root";
}

bool is_joint(const Object& node) {
    const auto is_bone_attribute = [](const Connection& link) {
        return link.object->type == "NodeAttribute" && is_bone_type(link.object->subtype);
    };
    return is_bone_type(node.subtype) || std::ranges::any_of(node.inputs, is_bone_attribute) ||
           std::ranges::any_of(node.outputs, [](const Connection& link) { return link.object->subtype == "Cluster"; });
}

/// Sets the node's scale factors and returns the index of its parent in the model.
uint32_t attach_to_parent(RigNode& node, const RigNode& parent, const ScaleRange& parent_range, Budget& budget) {
    const InheritMode mode = get_inherit_mode(node);
    if (mode == InheritMode::matrix) return parent.scale_node;
    if (parent.scale_node == parent.transform_node) {
        if (mode == InheritMode::ignore_parent_scale && !parent_range.is_unit)
            node.scale_factors = {{*node.parent, true}};
        return parent.transform_node;
    }
    budget.consume_memory<ScaleFactor>(2 * parent.scale_factors.size());
    node.translation_factors = parent.scale_factors;
    if (!parent_range.is_unit) node.translation_factors.push_back({*node.parent});
    node.scale_factors = mode == InheritMode::local_axes ? node.translation_factors : parent.scale_factors;
    return parent.transform_node;
}

}  // namespace

void add_nodes(Scene& scene, std::span<const AnimationStack> stacks, Rig& rig, source::Model& model) {
    // For each node, the most demanding mode among its children.
    std::vector<InheritMode> required_modes(rig.nodes.size(), InheritMode::matrix);
    for (const RigNode& node : rig.nodes) {
        if (node.parent) required_modes[*node.parent] = std::max(required_modes[*node.parent], get_inherit_mode(node));
    }

    std::vector<ScaleRange> ranges(rig.nodes.size());
    const auto has_uniform_scale = [&](const ScaleFactor& factor) { return ranges[factor.node].is_uniform; };
    for (size_t index = 0; index < rig.nodes.size(); ++index) {
        RigNode& node = rig.nodes[index];
        std::optional<uint32_t> parent;
        if (node.parent) parent = attach_to_parent(node, rig.nodes[*node.parent], ranges[*node.parent], scene.budget);

        bool needs_helper = false;
        if (required_modes[index] != InheritMode::matrix) {
            const ScaleRange& range = ranges[index] = with_context(
                [&] { return compute_scale_range(node, stacks, scene.budget); }, "node \"{}\"", node.object->name);
            needs_helper = !range.is_uniform || !std::ranges::all_of(node.scale_factors, has_uniform_scale) ||
                           (required_modes[index] == InheritMode::ignore_parent_scale && !range.is_invertible);
        }

        node.transform_node = node.scale_node = static_cast<uint32_t>(model.nodes.size());
        model.nodes.push_back({.name = std::string(node.object->name),
                               .parent = parent,
                               .rest = NodeMotion(rig, node, nullptr, scene.budget).evaluate_start_transform(),
                               .kind = is_joint(*node.object) ? source::NodeKind::joint : source::NodeKind::object,
                               .source_index = node.source_index});
        if (!needs_helper) continue;
        node.scale_node = node.transform_node + 1;
        const glm::dvec3 scale = std::exchange(model.nodes.back().rest.scale, glm::dvec3(1));
        model.nodes.push_back({.name = fmt::format("{} (scale)", node.object->name),
                               .parent = node.transform_node,
                               .rest = {.scale = scale},
                               .kind = source::NodeKind::helper});
    }
}

}  // namespace kineo::formats::fbx
