#include "formats/fbx/animation/visibility.h"

#include <algorithm>
#include <cmath>

#include "formats/fbx/animation/fit.h"
#include "source/hiding_morph.h"

namespace kineo::formats::fbx {
namespace {

/// A step curve that is 1 while a node is hidden and 0 while it is visible. Its first key is at time 0, and each
/// further key changes the value.
using HiddenCurve = source::Curve<double>;

/// Appends a key unless it repeats the last value. A key at the time of the last one replaces it.
void append_state(double seconds, bool is_hidden, HiddenCurve& curve) {
    curve.interpolation = source::Interpolation::step;
    if (!curve.empty() && curve.times.back() == seconds) {
        curve.times.pop_back();
        curve.values.pop_back();
    }
    const double value = is_hidden ? 1 : 0;
    if (curve.empty() || curve.values.back() != value) curve.add(seconds, value);
}

HiddenCurve make_constant_state(bool is_hidden) {
    HiddenCurve curve;
    append_state(0, is_hidden, curve);
    return curve;
}

/// Hidden while either is hidden.
HiddenCurve unite_hidden_curves(const HiddenCurve& first, const HiddenCurve& second, Budget& budget) {
    std::vector<double> times;
    std::ranges::merge(first.times, second.times, std::back_inserter(times));
    budget.consume_steps(16 * times.size());
    HiddenCurve curve;
    for (const double time : times) append_state(time, first.evaluate(time) + second.evaluate(time) > 0, curve);
    return curve;
}

/// Hidden while `visibility` is below `threshold`.
HiddenCurve find_hidden_intervals(const source::Curve<double>& visibility, double threshold, Budget& budget) {
    constexpr int samples_per_interval = 4;
    constexpr int bisection_count = 32;
    const auto is_hidden = [&](double seconds, Side side) { return visibility.evaluate(seconds, side) < threshold; };
    HiddenCurve curve = make_constant_state(is_hidden(0, Side::after));
    for (size_t key = 1; key < visibility.times.size(); ++key) {
        budget.consume_steps(256);
        const double start = visibility.times[key - 1];
        const double end = visibility.times[key];
        double previous = start;
        for (int sample = 1; sample <= samples_per_interval && end > start; ++sample) {
            const double time = std::lerp(start, end, static_cast<double>(sample) / samples_per_interval);
            const bool state = is_hidden(time, Side::before);
            double crossing = time;
            if (state != (curve.values.back() > 0)) {
                for (int step = 0; step < bisection_count; ++step) {
                    const double middle = (previous + crossing) / 2;
                    (is_hidden(middle, Side::before) == state ? crossing : previous) = middle;
                }
            }
            append_state(crossing, state, curve);
            previous = time;
        }
        append_state(end, is_hidden(end, Side::after), curve);
    }
    return curve;
}

bool is_in_hidden_layer(const Object& node) {
    return std::ranges::any_of(node.outputs, [](const Connection& link) {
        return link.object->subtype == "DisplayLayer" && link.object->properties.get_integer("Show", 1) == 0;
    });
}

/// Evaluates the visibility of the rig's nodes.
class VisibilityEvaluator {
public:
    VisibilityEvaluator(Scene& scene, const Rig& rig, std::span<const InstanceSource> instances)
        : scene_(scene),
          rig_(rig),
          nodes_(rig.nodes.size()),
          // Maya rounds the value to a bool. Elsewhere it is an opacity, and only 0 is invisible.
          threshold_(scene.has_maya_semantics ? 0.5 : 1e-4) {
        for (const InstanceSource& instance : instances) nodes_[instance.rig_node].is_needed = true;
        for (size_t index = nodes_.size(); index-- > 0;) {
            NodeSettings& node = nodes_[index];
            if (!node.is_needed) continue;
            const Object& object = *rig.nodes[index].object;
            scene.budget.consume_steps(object.outputs.size() * 16);
            node.rest_visibility = object.properties.get_number("Visibility", 1);
            node.is_in_hidden_layer = is_in_hidden_layer(object);
            node.has_show_flag = object.properties.get_integer("Show", 1) != 0;
            // Blender writes the inheritance flag, but hiding an object there leaves its children visible.
            if (!scene.is_from_blender && object.properties.get_integer("Visibility Inheritance", 1) != 0) {
                node.inherits_from = rig.nodes[index].parent;
            }
            if (node.inherits_from) nodes_[*node.inherits_from].is_needed = true;
        }
    }

    /// One curve for each of the rig's nodes, valid for those that hold a mesh. Without `stack`, the state at rest.
    std::vector<HiddenCurve> evaluate_nodes(const AnimationStack* stack) const {
        scene_.budget.consume_steps(nodes_.size());
        std::vector<HiddenCurve> curves(nodes_.size());
        for (size_t index = 0; index < nodes_.size(); ++index) {
            const NodeSettings& node = nodes_[index];
            if (!node.is_needed) continue;
            const auto evaluate = [&] { return evaluate_local_state(index, stack); };
            curves[index] = with_context(evaluate, "node \"{}\"", rig_.nodes[index].object->name);
            if (node.inherits_from) {
                curves[index] = unite_hidden_curves(curves[index], curves[*node.inherits_from], scene_.budget);
            }
        }
        // Unlike Visibility, Show does not reach a node's children.
        for (size_t index = 0; index < nodes_.size(); ++index) {
            if (!nodes_[index].has_show_flag) curves[index] = make_constant_state(true);
        }
        return curves;
    }

private:
    struct NodeSettings {
        /// Whether it holds a mesh, or a node that does inherits its visibility.
        bool is_needed = false;
        bool has_show_flag = true;
        bool is_in_hidden_layer = false;
        double rest_visibility = 1;
        std::optional<uint32_t> inherits_from;
    };

    HiddenCurve evaluate_local_state(size_t index, const AnimationStack* stack) const {
        const NodeSettings& node = nodes_[index];
        if (node.is_in_hidden_layer) return make_constant_state(true);
        if (stack == nullptr) return make_constant_state(node.rest_visibility < threshold_);

        scene_.budget.consume_steps(64);
        const AnimatedProperty property =
            stack->read_property_curves(*rig_.nodes[index].object, "Visibility", {node.rest_visibility, 0, 0});
        const source::Curve<double> visibility =
            fit_scalar(property, stack->get_timeline().duration, tolerance::morph_weight, scene_.budget);
        return find_hidden_intervals(visibility, threshold_, scene_.budget);
    }

    Scene& scene_;
    const Rig& rig_;
    std::vector<NodeSettings> nodes_;
    double threshold_;
};

}  // namespace

std::vector<bool> add_visibility(Scene& scene, std::span<const AnimationStack> stacks, const Rig& rig,
                                 std::span<const InstanceSource> instances, source::Model& model) {
    const VisibilityEvaluator evaluator(scene, rig, instances);
    const std::vector<HiddenCurve> rest_curves = evaluator.evaluate_nodes(nullptr);
    for (size_t index = 0; index < instances.size(); ++index) {
        model.instances[index].hidden = rest_curves[instances[index].rig_node].values.front() > 0;
    }

    std::vector<bool> changes_visibility(stacks.size());
    std::map<uint32_t, uint32_t> morphs_by_mesh;
    for (size_t clip = 0; clip < stacks.size(); ++clip) {
        const std::vector<HiddenCurve> curves = with_context([&] { return evaluator.evaluate_nodes(&stacks[clip]); },
                                                             "clip \"{}\"", stacks[clip].get_name());
        scene.budget.consume_steps(instances.size());
        for (uint32_t index = 0; index < instances.size(); ++index) {
            const HiddenCurve& curve = curves[instances[index].rig_node];
            if (curve.values == rest_curves[instances[index].rig_node].values) continue;
            source::MeshInstance& instance = model.instances[index];
            const uint32_t morph = instance.hiding_morph ? *instance.hiding_morph
                                                         : source::add_hiding_morph(instance, morphs_by_mesh, model);
            scene.budget.consume_memory<glm::dvec2>(curve.times.size() + 16);
            model.clips[clip].morph_tracks.push_back({index, morph, curve});
            changes_visibility[clip] = true;
        }
    }
    return changes_visibility;
}

}  // namespace kineo::formats::fbx
