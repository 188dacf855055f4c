#include "formats/fbx/animation/stack.h"

#include <algorithm>
#include <limits>

namespace kineo::formats::fbx {
namespace {

constexpr std::array<std::string_view, 3> axis_names{"d|X", "d|Y", "d|Z"};

/// Since header version 1004, a file may opt in to a coarser tick by giving anything but 127 here.
double get_ticks_per_second(const Document& document) {
    const Record& header = document.root["FBXHeaderExtension"];
    const Record& definition = header["OtherFlags"]["TCDefinition"];
    const bool has_coarse_ticks =
        header["FBXHeaderVersion"].get_value().integer >= 1004 && definition && definition.get_value().integer != 127;
    return has_coarse_ticks ? 141'120'000.0 : 46'186'158'000.0;
}

AnimationLayer::Blend read_blend_mode(const Properties& layer) {
    const int64_t mode = layer.get_integer("BlendMode");
    if (mode == 0) return AnimationLayer::Blend::add;
    return mode == 2 ? AnimationLayer::Blend::mix : AnimationLayer::Blend::replace;
}

}  // namespace

AnimationStack::AnimationStack(Scene& scene, const Object& stack) : scene_(scene), name_(stack.name) {
    std::vector<Connection> layers = scene.list_inputs(stack, "AnimationLayer");
    std::erase_if(layers, [](const Connection& layer) { return layer.object->properties.get_integer("Mute") != 0; });
    for (size_t layer = 0; layer < layers.size(); ++layer) {
        for (const Connection& curve_node : scene.list_inputs(*layers[layer].object, "AnimationCurveNode")) {
            scene.budget.consume_steps(16 * curve_node.object->outputs.size());
            for (const auto& [target, property] : curve_node.object->outputs) {
                if (property.empty()) continue;
                std::vector<CurveBinding>& bindings = bindings_[{target, property}];
                if (bindings.empty() || bindings.back().layer != layer) bindings.push_back({layer, curve_node.object});
            }
        }
    }
    read_time_span(stack);

    // The lowest layer has nothing to blend with.
    layers_.resize(layers.size());
    for (size_t index = 1; index < layers.size(); ++index) {
        const Properties& properties = layers[index].object->properties;
        const double percent = properties.get_number("Weight", 100);
        const auto binding = bindings_.find({layers[index].object, "Weight"});
        layers_[index] = {.blend = read_blend_mode(properties),
                          .composes_rotation = properties.get_integer("RotationAccumulationMode") == 0,
                          .multiplies_scale = properties.get_integer("ScaleAccumulationMode") == 0,
                          .composes_as_xyz = scene.has_maya_semantics,
                          .percent = binding == bindings_.end()
                                         ? Curve(percent)
                                         : read_curves(*binding->second.front().curve_node, glm::dvec3(percent))[0]};
    }
}

void AnimationStack::read_time_span(const Object& stack) {
    const Properties& properties = stack.properties;
    std::pair span{properties.get_integer("LocalStart"), properties.get_integer("LocalStop")};
    const auto is_span_empty = [&] { return span.second <= span.first; };
    if (is_span_empty()) span = {properties.get_integer("ReferenceStart"), properties.get_integer("ReferenceStop")};
    if (is_span_empty()) {
        const auto takes = scene_.document.root["Takes"].children;
        scene_.budget.consume_steps(takes.size());
        const auto take =
            std::ranges::find_if(takes, [&](auto& t) { return t.name == "Take" && t.get_text() == stack.name; });
        if (take != takes.end())
            span = {(*take)["LocalTime"].get_value(0).integer, (*take)["LocalTime"].get_value(1).integer};
    }
    if (is_span_empty()) span = compute_key_span();

    timeline_ = {get_ticks_per_second(scene_.document), static_cast<double>(span.first)};
    timeline_.duration = std::max(0.0, timeline_.to_seconds(span.second));
    if (timeline_.duration > limits::max_clip_seconds && !bindings_.empty()) {
        throw_error(ErrorCode::limit_exceeded, "the duration of {:g} s exceeds the limit of {:g} s", timeline_.duration,
                    limits::max_clip_seconds);
    }
}

std::pair<int64_t, int64_t> AnimationStack::compute_key_span() const {
    std::pair span{std::numeric_limits<int64_t>::max(), std::numeric_limits<int64_t>::min()};
    for (const auto& [property, bindings] : bindings_) {
        for (const CurveBinding& binding : bindings) {
            for (const Connection& curve : scene_.list_inputs(*binding.curve_node, "AnimationCurve")) {
                const auto ticks = scene_.arrays.read<int64_t>((*curve.object)["KeyTime"]);
                if (!ticks.empty()) span = {std::min(span.first, ticks.front()), std::max(span.second, ticks.back())};
            }
        }
    }
    return span;
}

std::array<Curve, 3> AnimationStack::read_curves(const Object& curve_node, const glm::dvec3& rest) const {
    const Properties& defaults = curve_node.properties;
    std::array<Curve, 3> curves;
    for (int axis = 0; axis < 3; ++axis) curves[axis] = Curve(defaults.get_number(axis_names[axis], rest[axis]));
    for (const auto& [curve, channel] : scene_.list_inputs(curve_node, "AnimationCurve")) {
        // A property of one number names its channel after itself.
        const int axis = static_cast<int>(std::ranges::find(axis_names, channel) - axis_names.begin()) % 3;
        curves[axis] = Curve(scene_, *curve, timeline_, defaults.get_number(channel, rest[axis]));
    }
    return curves;
}

AnimatedProperty AnimationStack::read_property_curves(const Object& target, std::string_view property,
                                                      const glm::dvec3& rest) const {
    AnimatedProperty result(rest);
    const auto bindings = bindings_.find({&target, property});
    if (bindings == bindings_.end()) return result;
    for (const CurveBinding& binding : bindings->second) {
        result.add_layer(layers_[binding.layer],
                         with_context([&] { return read_curves(*binding.curve_node, rest); }, "{}", property));
    }
    return result;
}

}  // namespace kineo::formats::fbx
