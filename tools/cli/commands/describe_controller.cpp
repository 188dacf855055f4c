#include "describe.h"

namespace kineo::cli {
namespace {

struct StateEntry {
    std::string path;
    const spec::State* state;
};

void list_states(const spec::Machine& machine, const std::string& prefix, std::vector<StateEntry>& out) {
    for (const spec::State& state : machine.states) out.push_back({prefix + state.name, &state});
    for (const spec::Machine& inner : machine.machines) list_states(inner, prefix + inner.name + "/", out);
}

std::vector<StateEntry> list_layer_states(const spec::Layer& layer) {
    std::vector<StateEntry> states;
    list_states(layer.machine, "", states);
    return states;
}

std::string_view get_type_name(spec::Type type) {
    return std::array{"float", "int", "bool", "trigger"}[static_cast<size_t>(type)];
}

}  // namespace

Json to_json(const ControllerFile& file) {
    Json json{{"clips", Json::array()}};
    json["parameters"] = Json::array();
    for (const auto& [name, type, initial] : file.spec.parameters) {
        json["parameters"].push_back({{"name", name}, {"type", get_type_name(type)}, {"initial", initial}});
    }
    for (const spec::Layer& layer : file.spec.layers) {
        Json states = Json::array();
        for (const StateEntry& entry : list_layer_states(layer)) states.push_back(entry.path);
        json["layers"].push_back(
            {{"name", layer.name}, {"additive", layer.additive}, {"mask", layer.mask}, {"states", states}});
    }
    json["warnings"] = file.warnings;
    return json;
}

std::string to_text(const ControllerFile& file) {
    const auto describe_parameter = [](const spec::Parameter& parameter) {
        return fmt::format("{}{}", get_type_name(parameter.type),
                           parameter.initial == 0 ? "" : fmt::format(", at first {:g}", parameter.initial));
    };
    const auto describe_state = [](const StateEntry& entry) {
        const spec::Motion& motion = entry.state->motion;
        const std::string clip = motion.clip.empty() ? "plays nothing" : fmt::format("plays \"{}\"", motion.clip);
        return fmt::format("{}; {}",
                           motion.children.empty() ? clip : "blends " + format_count(motion.children.size(), "motion"),
                           format_count(entry.state->transitions.size(), "transition"));
    };
    const spec::Controller& spec = file.spec;
    std::string text = fmt::format("A controller of {}\n", format_count(spec.layers.size(), "layer")) +
                       format_section("Parameters", spec.parameters, &spec::Parameter::name, describe_parameter);
    for (const spec::Layer& layer : spec.layers) {
        text += format_section(fmt::format("States of \"{}\"", layer.name), list_layer_states(layer), &StateEntry::path,
                               describe_state);
    }
    return text;
}

}  // namespace kineo::cli
