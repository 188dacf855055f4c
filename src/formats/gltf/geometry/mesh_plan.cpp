#include "formats/gltf/geometry/mesh_plan.h"

#include <algorithm>

#include "formats/gltf/geometry/draco.h"

namespace kineo::formats::gltf {
namespace {

uint64_t get_element_count(const Json& accessor) {
    return accessor.resolve_index("accessors")["count"].as_uint32();
}

/// Returns a key that is equal for primitives that share their vertices.
std::string make_vertex_key(const Json& primitive) {
    std::string key = fmt::format("{}", primitive.get_extension(draco_extension)["bufferView"].as_number(-1));
    const auto append_attributes = [&](const Json& attributes) {
        key += '|';
        for (const auto& [name, accessor] : attributes.get_sorted_members()) {
            key += fmt::format("{}:{}={},", name.size(), name, accessor.as_number(-1));
        }
    };
    append_attributes(primitive["attributes"]);
    append_attributes(primitive.get_extension(draco_extension)["attributes"]);
    for (const Json& target : primitive["targets"].get_elements()) append_attributes(target);
    return key;
}

uint64_t get_index_count(const Json& primitive) {
    return get_element_count(primitive["indices"].is_reference() ? primitive["indices"]
                                                                 : primitive["attributes"]["POSITION"]);
}

}  // namespace

Topology read_topology(const Json& primitive) {
    const auto topology =
        static_cast<Topology>(primitive["mode"].as_uint32(static_cast<uint32_t>(Topology::triangles)));
    if (topology > Topology::fan)
        primitive["mode"].throw_error("the mode is {}; expected 0 to 6", primitive["mode"].as_uint32());
    return topology;
}

uint64_t compute_triangle_count(Topology topology, uint64_t index_count) {
    return topology == Topology::triangles ? index_count / 3 : std::max<uint64_t>(index_count, 2) - 2;
}

MeshPlan plan_mesh(const Json& mesh) {
    MeshPlan plan{.json = mesh};
    std::map<std::string, size_t> part_indices;
    for (size_t index = 0; index < mesh["primitives"].size(); ++index) {
        const Json primitive = mesh["primitives"].at(index);
        const Json attributes = primitive["attributes"];
        if (read_topology(primitive) < Topology::triangles) {
            plan.has_points_or_lines = true;
            continue;
        }
        if (!attributes["POSITION"].is_reference()) continue;
        const uint64_t triangles = compute_triangle_count(read_topology(primitive), get_index_count(primitive));
        if (triangles == 0) continue;

        std::optional<uint32_t> material;
        if (primitive["material"].is_reference()) material = primitive["material"].as_index("materials");
        const auto [entry, is_new] = part_indices.try_emplace(make_vertex_key(primitive), plan.parts.size());
        if (is_new) plan.parts.emplace_back();
        plan.parts[entry->second].primitives.push_back(primitive);
        plan.parts[entry->second].sub_meshes.push_back(plan.materials.size());
        plan.materials.push_back(material);
        plan.primitive_indices.push_back(index);
        plan.triangle_count += triangles;
        plan.morph_count = std::max(plan.morph_count, primitive["targets"].size());
        plan.has_weights |= attributes["JOINTS_0"].is_reference() && attributes["WEIGHTS_0"].is_reference();
    }
    for (const PartPlan& part : plan.parts) {
        uint64_t total_index_count = 0;
        for (const Json& primitive : part.primitives) total_index_count += get_index_count(primitive);
        plan.vertex_count +=
            std::min(total_index_count, get_element_count(part.primitives[0]["attributes"]["POSITION"]));
    }
    return plan;
}

}  // namespace kineo::formats::gltf
