#include "formats/gltf/channel_target.h"

#include <charconv>

namespace kineo::formats::gltf {
namespace {

std::optional<Target> make_channel_target(uint32_t node, std::string_view path) {
    if (path == "translation") return Target{node, Property::translation};
    if (path == "rotation") return Target{node, Property::rotation};
    if (path == "scale") return Target{node, Property::scale};
    if (path == "weights") return Target{node, Property::weights};
    return std::nullopt;
}

/// Removes `prefix` and the number after it from the front of `text`, and returns the number.
std::optional<uint32_t> consume_prefixed_number(std::string_view prefix, std::string_view& text) {
    if (!text.starts_with(prefix)) return std::nullopt;
    uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(static_cast<size_t>(end - text.data()));
    return number;
}

}  // namespace

std::optional<Target> read_target(const Json& target, size_t node_count) {
    const Json pointer = target.get_extension("KHR_animation_pointer")["pointer"];
    if (!pointer) {
        if (!target["node"].is_reference()) return std::nullopt;
        return make_channel_target(target["node"].as_index("nodes"), target["path"].as_string());
    }
    std::string_view path = pointer.as_string();
    const std::optional<uint32_t> node = consume_prefixed_number("/nodes/", path);
    if (!node || !path.starts_with('/')) return std::nullopt;
    if (*node >= node_count) pointer.throw_error("node index is {}; expected less than {}", *node, node_count);
    if (const auto morph = consume_prefixed_number("/weights/", path); morph && path.empty()) {
        return Target{*node, Property::weights, morph};
    }
    if (path == visibility_pointer_suffix) return Target{*node, Property::visibility};
    return make_channel_target(*node, path.substr(1));
}

}  // namespace kineo::formats::gltf
