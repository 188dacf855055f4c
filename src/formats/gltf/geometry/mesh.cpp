#include "formats/gltf/geometry/mesh.h"

#include <algorithm>
#include <numeric>

#include "formats/gltf/geometry/flat_normals.h"
#include "formats/gltf/geometry/mesh_part.h"
#include "formats/gltf/geometry/tangents.h"

namespace kineo::formats::gltf {
namespace {

/// Appends `part_data` to `target`, which grows from `old_size` to `new_size` entries. If only one of the two is empty,
/// `fill` replaces its entries.
template <class T>
void append_data(std::vector<T>& target, const std::vector<T>& part_data, size_t old_size, size_t new_size, T fill) {
    if (target.empty() && part_data.empty()) return;
    target.resize(old_size, fill);
    target.insert(target.end(), part_data.begin(), part_data.end());
    target.resize(new_size, fill);
}

void append_with_offset(std::vector<uint32_t>& target, std::span<const uint32_t> part_data, size_t offset) {
    for (const uint32_t value : part_data) target.push_back(value + static_cast<uint32_t>(offset));
}

void append_data(source::Morph& target, const source::Morph& part_data, size_t first_vertex) {
    const size_t old_size = target.vertices.size();
    append_with_offset(target.vertices, part_data.vertices, first_vertex);
    for (const auto offsets : {&source::Morph::positions, &source::Morph::normals, &source::Morph::tangents}) {
        append_data(target.*offsets, part_data.*offsets, old_size, target.vertices.size(), Vec3(0));
    }
}

void append_data(source::Mesh& target, const source::Mesh& part_data) {
    const size_t old_size = target.positions.size();
    const size_t new_size = old_size + part_data.positions.size();
    append_data(target.positions, part_data.positions, old_size, new_size, Vec3(0));
    append_data(target.normals, part_data.normals, old_size, new_size, Vec3(0));
    append_data(target.tangents, part_data.tangents, old_size, new_size, Vec4(0));
    append_data(target.uvs, part_data.uvs, old_size, new_size, Vec2(0));
    append_data(target.colours, part_data.colours, old_size, new_size, Vec4(1));
    for (size_t set = 0; set < target.extra_uv_sets.size(); ++set) {
        append_data(target.extra_uv_sets[set], part_data.extra_uv_sets[set], old_size, new_size, Vec2(0));
    }
    for (size_t set = 0; set < target.extra_color_sets.size(); ++set) {
        append_data(target.extra_color_sets[set], part_data.extra_color_sets[set], old_size, new_size, Vec4(1));
    }
    for (size_t index = 0; index < target.custom_attributes.size(); ++index) {
        append_data(target.custom_attributes[index].values, part_data.custom_attributes[index].values, old_size,
                    new_size, Vec4(0));
    }
    append_with_offset(target.indices, part_data.indices, old_size);
    append_with_offset(target.influence_ends, part_data.influence_ends, target.influences.size());
    target.influences.insert(target.influences.end(), part_data.influences.begin(), part_data.influences.end());
    for (size_t index = 0; index < part_data.morphs.size(); ++index)
        append_data(target.morphs[index], part_data.morphs[index], old_size);
}

/// Gives all parts the same list of UV sets, colour sets and custom attributes, some of which may be empty.
void align_extra_attributes(Document& document, const Json& json, std::vector<source::Mesh>& parts) {
    size_t uv_set_count = 0;
    size_t color_set_count = 0;
    std::map<std::string, uint32_t> component_counts;
    for (const source::Mesh& part : parts) {
        uv_set_count = std::max(uv_set_count, part.extra_uv_sets.size());
        color_set_count = std::max(color_set_count, part.extra_color_sets.size());
        for (const source::CustomAttribute& attribute : part.custom_attributes) {
            component_counts[attribute.name] = std::max(component_counts[attribute.name], attribute.component_count);
        }
    }
    for (source::Mesh& part : parts) {
        const size_t vec4_count = color_set_count + component_counts.size();
        document.consume_budget(json, part.positions.size(), uv_set_count * sizeof(Vec2) + vec4_count * sizeof(Vec4));
        part.extra_uv_sets.resize(uv_set_count);
        // A map reads set 0 where its own set is missing.
        for (std::vector<Vec2>& set : part.extra_uv_sets) {
            if (set.empty()) set = part.uvs;
        }
        part.extra_color_sets.resize(color_set_count);

        // Both lists are sorted by name.
        std::vector<source::CustomAttribute> part_attributes = std::exchange(part.custom_attributes, {});
        auto next = part_attributes.begin();
        for (const auto& [name, component_count] : component_counts) {
            document.consume_budget(json, 1, sizeof(source::CustomAttribute) + name.size());
            part.custom_attributes.push_back({name, component_count});
            if (next != part_attributes.end() && next->name == name)
                part.custom_attributes.back().values = std::move(next++->values);
        }
    }
}

/// Gives all parts the attributes that have no neutral value, if any part has them.
void unify_required_attributes(Document& document, const Json& json, std::vector<source::Mesh>& parts,
                               size_t joint_count) {
    const bool has_normals = std::ranges::any_of(parts, [](const auto& part) { return !part.normals.empty(); });
    const bool has_tangents = std::ranges::any_of(parts, [](const auto& part) { return !part.tangents.empty(); });
    for (source::Mesh& part : parts) {
        if (has_normals && part.normals.empty()) {
            document.consume_budget(json, part.indices.size() / 3, estimate_flat_triangle_bytes(part));
            part = make_flat_shaded_mesh(part);
        }
        if (has_tangents && part.tangents.empty()) part.tangents = compute_tangents(part);
        if (joint_count > 0 && part.influence_ends.empty()) {
            part.influences.assign(part.positions.size(), {static_cast<uint32_t>(joint_count), 1});
            part.influence_ends.resize(part.positions.size());
            std::iota(part.influence_ends.begin(), part.influence_ends.end(), 1);
        }
    }
}

/// glTF has no property for morph names, but exporters write `extras.targetNames` on the mesh or on its primitives.
Json find_morph_names(const MeshPlan& plan) {
    for (const Json& owner : {plan.json, plan.parts[0].primitives[0]}) {
        if (owner["extras"]["targetNames"].is_array()) return owner["extras"]["targetNames"];
    }
    return {};
}

}  // namespace

source::Mesh read_mesh(Document& document, const MeshPlan& plan, size_t joint_count) {
    std::vector<source::Mesh> parts;
    parts.reserve(plan.parts.size());
    for (const PartPlan& part : plan.parts) parts.push_back(read_part(document, part, joint_count));
    unify_required_attributes(document, plan.json, parts, joint_count);
    if (parts.size() > 1) align_extra_attributes(document, plan.json, parts);

    std::vector<SubMesh> sub_meshes(plan.materials.size());
    uint32_t first_index = 0;
    for (size_t part = 0; part < parts.size(); ++part) {
        for (size_t sub_mesh_index = 0; sub_mesh_index < parts[part].sub_meshes.size(); ++sub_mesh_index) {
            const uint32_t index_count = parts[part].sub_meshes[sub_mesh_index].index_count;
            sub_meshes[plan.parts[part].sub_meshes[sub_mesh_index]] = {first_index, index_count};
            first_index += index_count;
        }
    }

    source::Mesh mesh = std::move(parts[0]);
    mesh.name = document.copy_name(plan.json["name"]);
    mesh.sub_meshes = std::move(sub_meshes);
    mesh.morphs.resize(plan.morph_count);
    for (source::Mesh& part : std::span(parts).subspan(1)) append_data(mesh, std::exchange(part, {}));
    const Json names = find_morph_names(plan);
    for (size_t index = 0; index < plan.morph_count; ++index)
        mesh.morphs[index].name = document.copy_name(names.at(index));
    return mesh;
}

}  // namespace kineo::formats::gltf
