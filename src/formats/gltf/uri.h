#pragma once

#include "kineo/formats/file_resolver.h"

namespace kineo::formats::gltf {

/// Returns the bytes of a data: URI, or of the external file that a relative URI names.
Result<std::vector<std::byte>> read_uri(std::string_view uri, const Neighbours& file_resolver);

/// The last part of the URI's path, decoded; empty for a data: URI.
std::string get_uri_file_name(std::string_view uri);

/// Whether `uri` is a data: URI or has a glTF buffer extension. Any bytes are valid vertex data, so other files must
/// not be read as buffers.
bool is_buffer_uri(std::string_view uri);

}  // namespace kineo::formats::gltf
