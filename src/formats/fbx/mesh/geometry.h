#pragma once

#include <cstdint>
#include <vector>

#include "formats/fbx/coordinate_conversion.h"
#include "kineo/source/model.h"

namespace kineo::formats::fbx {

/// A mesh, and how it relates to the file's control points, by which skins and shapes are given. A point has one
/// vertex for each different set of attributes among its corners.
struct Geometry {
    static constexpr uint32_t invalid_index = UINT32_MAX;

    source::Mesh mesh;
    /// For each sub-mesh, its position among a node's materials.
    std::vector<int32_t> material_slots;

    /// The names by which textures select the mesh's UV sets, from set 0.
    std::vector<std::string_view> uv_set_names;

    /// A linked list of each control point's vertices, terminated by `invalid_index`.
    std::vector<uint32_t> first_vertex;
    std::vector<uint32_t> next_vertex;

    /// `invalid_index` also for a point that does not exist.
    uint32_t get_first_vertex(int32_t point) const {
        return static_cast<size_t>(point) < first_vertex.size() ? first_vertex[point] : invalid_index;
    }
};

/// Reads a Geometry object's polygons and their attributes, converted to Kineo's units and axes.
Geometry read_geometry(Scene& scene, const Object& object, const CoordinateConversion& space);

}  // namespace kineo::formats::fbx
