#pragma once

#include "formats/gltf/accessor.h"

namespace kineo::formats::gltf {

inline constexpr const char* draco_extension = "KHR_draco_mesh_compression";

/// The decoded KHR_draco_mesh_compression data of a primitive.
struct DracoMesh {
    struct Attribute {
        std::vector<std::byte> bytes;
        /// Points into `bytes`.
        ElementLayout layout;
    };

    /// Three per triangle.
    std::vector<uint32_t> indices;
    /// By glTF's names, such as POSITION.
    std::map<std::string_view, Attribute> attributes;
};

DracoMesh decode_draco(Document& document, const Json& primitive);

}  // namespace kineo::formats::gltf
