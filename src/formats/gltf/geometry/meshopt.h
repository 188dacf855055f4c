#pragma once

#include <array>

#include "document/json/json.h"
#include "formats/gltf/container.h"

namespace kineo::formats::gltf {

inline constexpr std::array meshopt_extensions{"EXT_meshopt_compression", "KHR_meshopt_compression"};

/// The object of one of `meshopt_extensions` on `buffer_view`. Absent if the view is not compressed.
Json find_meshopt_compression(const Json& buffer_view);

std::vector<std::byte> decode_meshopt(const Json& compression, Bytes compressed);

}  // namespace kineo::formats::gltf
