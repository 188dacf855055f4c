#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace kineo::formats::gltf {

using Bytes = std::span<const std::byte>;

/// The parts of a .glb file, or the text of a .gltf.
struct Container {
    std::string_view json;
    std::optional<Bytes> binary;
};

Container parse_container(Bytes file);

[[noreturn]] void throw_unsupported_version(std::string_view version);

}  // namespace kineo::formats::gltf
