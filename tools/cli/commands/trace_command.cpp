#include <fmt/format.h>

#include <algorithm>

#include "cli/io/controller_io.h"
#include "commands.h"
#include "json.h"
#include "kineo/animator/animator.h"
#include "kineo/support/text.h"

namespace kineo::cli {
namespace {

/// With all the digits of a double, so that a long trace's times stay apart.
using TraceJson = nlohmann::ordered_json;

/// Rounds `value` so that it prints with at most `digits` significant digits; by default those of a float.
double round_to_digits(double value, int digits = 7) {
    return parse_number<double>(fmt::format("{:.{}g}", value, digits)).value_or(value) + 0.0;
}

TraceJson to_json(const glm::dvec3& vector) {
    return {round_to_digits(vector.x), round_to_digits(vector.y), round_to_digits(vector.z)};
}

TraceJson to_name_or_null(std::string_view path) {
    return path.empty() ? TraceJson() : TraceJson(path);
}

std::string_view get_leaf_name(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

TraceJson make_layer_json(const Animator& animator, const Controller& controller, size_t layer) {
    const LayerStatus status = animator.status(layer);
    TraceJson clips = TraceJson::array();
    for (const auto& [clip, weight, seconds] : animator.clips(layer)) {
        clips.push_back({{"name", controller.get_clip_name(clip)},
                         {"weight", round_to_digits(weight)},
                         {"time", round_to_digits(seconds)}});
    }
    return {{"name", controller.get_layer_name(layer)},          {"state", to_name_or_null(status.state)},
            {"next", to_name_or_null(status.next.value_or(""))}, {"fade", round_to_digits(status.fade)},
            {"cycles", round_to_digits(status.cycles)},          {"clips", clips}};
}

class Tracer {
public:
    Tracer(const BoundController& bound_controller, const TraceOptions& options)
        : bound_controller_(bound_controller), options_(options), animator_(bound_controller.make_animator()) {}

    Animator& make_animator() { return animator_; }

    TraceJson advance_step(uint64_t step) {
        const Controller& controller = bound_controller_.controller;
        TraceJson events = TraceJson::array();
        TraceJson transition_traces = TraceJson::array();
        const auto on_event = [&](const PassedEvent& passed_event) { events.push_back(passed_event.event.name); };
        const auto on_trace = [&](const TransitionTrace& transition_trace) {
            transition_traces.push_back({{"layer", controller.get_layer_name(transition_trace.layer)},
                                         {"from", transition_trace.from},
                                         {"to", transition_trace.to},
                                         {"fired", transition_trace.fired},
                                         {"reason", to_name_or_null(transition_trace.reason)}});
        };
        if (options_.explains_transitions) {
            animator_.advance(options_.dt, on_event, on_trace);
        } else {
            animator_.advance(options_.dt, on_event);
        }
        const RootMotion& root_motion = animator_.root_motion();
        total_motion_ = total_motion_.then(root_motion);

        const LayerStatus base = animator_.status();
        TraceJson line{{"step", step},
                       {"time", round_to_digits(options_.dt * static_cast<double>(step + 1), 15)},
                       {"state", to_name_or_null(get_leaf_name(base.state))},
                       {"next", to_name_or_null(get_leaf_name(base.next.value_or("")))},
                       {"sprite", to_name_or_null(get_sprite_name())},
                       {"events", events},
                       {"root_motion", to_json(root_motion.translation)},
                       {"root_yaw", round_to_digits(root_motion.yaw)},
                       {"total_motion", to_json(total_motion_.translation)},
                       {"total_yaw", round_to_digits(total_motion_.yaw)}};
        for (size_t layer = 0; layer < controller.get_layer_count(); ++layer)
            line["layers"].push_back(make_layer_json(animator_, controller, layer));
        if (options_.explains_transitions) line["why"] = std::move(transition_traces);
        return line;
    }

private:
    std::string_view get_sprite_name() const {
        if (!bound_controller_.flipbook) return {};
        const std::vector<AtlasRegion>& cells = bound_controller_.flipbook->cells;
        const size_t frame = animator_.sprite().index;
        return frame < cells.size() ? cells[frame].name : std::string_view();
    }

    const BoundController& bound_controller_;
    const TraceOptions& options_;
    Animator animator_;
    RootMotion total_motion_;
};

Result<void> print_trace(const BoundController& bound_controller, const TraceOptions& options) {
    std::multimap<uint64_t, std::pair<ParameterId, double>> changes;
    for (const auto& [step, name, value] : options.settings) {
        const Result<ParameterId> parameter = bound_controller.controller.parameter(name);
        if (!parameter) return make_error(parameter.error().with_context("--set").with_context(options.file.string()));
        changes.emplace(step, std::pair(*parameter, value));
    }
    Tracer tracer(bound_controller, options);
    auto change = changes.begin();
    for (uint64_t step = 0; step < options.steps; ++step) {
        for (; change != changes.end() && change->first == step; ++change)
            tracer.make_animator().set(change->second.first, change->second.second);
        if (Result<void> result = print_json(tracer.advance_step(step)); !result) return result;
    }
    return {};
}

}  // namespace

Result<void> run_trace(const TraceOptions& options) {
    return load_bound_controller(options.file, options.model, options.sprites, options.renamed)
        .and_then([&](const BoundController& bound_controller) { return print_trace(bound_controller, options); });
}

}  // namespace kineo::cli
