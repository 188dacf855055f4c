#include "bake/sidecar.h"

#include <fmt/format.h>

#include <charconv>

#include "kineo/core/wrap_names.h"

namespace kineo::bake {
namespace {

/// The double that prints as the float does: 0.1, and not 0.10000000149011612.
double to_shortest_double(float value) {
    const std::string text = fmt::format("{}", value);
    double widened = value;
    std::from_chars(text.data(), text.data() + text.size(), widened);
    return widened;
}

Sidecar describe_events(const PlannedClip& clip) {
    // Times that were floats in a file fall a little short of their frames.
    constexpr double frame_epsilon = 1e-3;
    Sidecar events = Sidecar::array();
    for (const Event& event : clip.timing.events) {
        const auto frame = static_cast<uint32_t>(event.seconds * clip.fps + frame_epsilon);
        events.push_back(
            {{"name", event.name}, {"time", event.seconds}, {"frame", std::min(frame, clip.frame_count - 1)}});
    }
    return events;
}

Sidecar describe_root_motion(const PlannedClip& clip) {
    if (clip.timing.root.empty()) return nullptr;
    Sidecar samples = Sidecar::array();
    for (uint32_t step = 0; step <= clip.step_count; ++step) {
        const RootMotion motion = clip.get_root_motion(step);
        const Vec4 root_sample(motion.translation, motion.yaw);
        samples.push_back(to_json_array(std::array{root_sample.x, root_sample.y, root_sample.z, root_sample.w}));
    }
    return samples;
}

/// Indents objects and lists of them, but keeps each list of plain values on one line.
void print_sidecar(const Sidecar& value, const std::string& indent, std::string& out) {
    const auto dump_inline = [](const Sidecar& element) {
        return element.dump(-1, ' ', false, Sidecar::error_handler_t::replace);
    };
    if (value.is_primitive() || value.empty() || (value.is_array() && value[0].is_primitive())) {
        out += dump_inline(value);
        return;
    }
    const std::string inner_indent = indent + "  ";
    const char* separator = value.is_object() ? "{\n" : "[\n";
    for (const auto& item : value.items()) {
        out += std::exchange(separator, ",\n") + inner_indent;
        if (value.is_object()) out += dump_inline(item.key()) + ": ";
        print_sidecar(item.value(), inner_indent, out);
    }
    out += "\n" + indent + (value.is_object() ? "}" : "]");
}

}  // namespace

Sidecar to_json_array(std::span<const float> values) {
    Sidecar array = Sidecar::array();
    for (const float value : values) array.push_back(to_shortest_double(value));
    return array;
}

Sidecar to_json_array(const Mat3x4& matrix) {
    return to_json_array(std::bit_cast<std::array<float, 12>>(matrix));
}

Sidecar describe_clip(const Skeleton& skeleton, const Plan& plan, const PlannedClip& clip) {
    Sidecar sockets = Sidecar::object();
    for (const auto& [name, socket] : plan.sockets) {
        for (const Mat3x4& matrix : compute_socket_path(skeleton, clip, socket))
            sockets[name].push_back(to_json_array(matrix));
    }
    return {{"name", clip.name},
            {"duration", clip.timing.duration},
            {"wrap", get_wrap_name(clip.timing.wrap)},
            {"fps", clip.fps},
            {"steps", clip.step_count},
            {"frame_count", clip.frame_count},
            {"first_frame", clip.first_frame},
            {"events", describe_events(clip)},
            {"root_motion", describe_root_motion(clip)},
            {"sockets", std::move(sockets)}};
}

OutputFile make_sidecar_file(std::string name, const Sidecar& sidecar) {
    std::string text;
    print_sidecar(sidecar, "", text);
    return make_text_file(std::move(name), text + "\n");
}

OutputFile make_text_file(std::string name, std::string_view text) {
    const std::span bytes = std::as_bytes(std::span(text));
    return {std::move(name), {bytes.begin(), bytes.end()}};
}

}  // namespace kineo::bake
