#include "formats/gltf/write/primitives.h"

#include <algorithm>
#include <limits>
#include <map>

#include "formats/gltf/write/model_data/weights.h"
#include "support/error.h"

namespace kineo::formats::glb {
namespace {

/// glTF numbers sets without gaps, so an empty set before the last non-empty one is written as `fill`.
template <class T, class Sanitize>
void add_attribute_sets(std::string_view prefix, const std::vector<T>& first_set,
                        const std::vector<std::vector<T>>& extra_sets, const std::vector<T>& fill,
                        const Sanitize& sanitize, Document& document, Json& attributes) {
    const auto get_set = [&](size_t index) -> const std::vector<T>& {
        return index == 0 ? first_set : extra_sets[index - 1];
    };
    size_t set_count = 1 + extra_sets.size();
    while (set_count > 0 && get_set(set_count - 1).empty()) --set_count;
    for (size_t index = 0; index < set_count; ++index) {
        std::vector<T> values = get_set(index).empty() ? fill : get_set(index);
        std::ranges::transform(values, values.begin(), sanitize);
        attributes[fmt::format("{}{}", prefix, index)] = add_attribute(values, document);
    }
}

void add_custom_attribute(const source::CustomAttribute& attribute, Document& document, Json& attributes) {
    std::vector<float> numbers;
    numbers.reserve(attribute.values.size() * attribute.component_count);
    for (const Vec4& value : attribute.values)
        numbers.insert(numbers.end(), &value.x, &value.x + attribute.component_count);
    // glTF reserves all other names.
    const bool is_valid_name = attribute.name.starts_with('_') || attribute.name.contains(':');
    attributes[is_valid_name ? attribute.name : "_" + attribute.name] =
        document.add_accessor<float>(numbers, attribute.component_count, Target::vertices);
}

Json add_attributes(const source::Mesh& mesh, Document& document) {
    const uint32_t positions = add_attribute(mesh.positions, document);
    document.add_range(positions, as_floats(mesh.positions), 3);
    Json attributes{{"POSITION", positions}};

    const auto add = [&](const char* name, auto values, const auto& sanitize) {
        std::ranges::transform(values, values.begin(), sanitize);
        if (!values.empty()) attributes[name] = add_attribute(values, document);
    };
    add("NORMAL", mesh.normals, sanitize_normal);
    if (!mesh.normals.empty()) add("TANGENT", mesh.tangents, sanitize_tangent);

    const size_t count = mesh.positions.size();
    std::vector<Vec2> uv_fill = mesh.extra_uv_sets.empty() ? std::vector<Vec2>() : mesh.uvs;
    uv_fill.resize(mesh.extra_uv_sets.empty() ? 0 : count, Vec2(0));
    add_attribute_sets("TEXCOORD_", mesh.uvs, mesh.extra_uv_sets, uv_fill, std::identity{}, document, attributes);
    const std::vector<Vec4> color_fill(mesh.extra_color_sets.empty() ? 0 : count, Vec4(1));
    const auto saturate = [](Vec4 colour) { return glm::clamp(colour, 0.0f, 1.0f); };
    add_attribute_sets("COLOR_", mesh.colours, mesh.extra_color_sets, color_fill, saturate, document, attributes);
    for (const source::CustomAttribute& attribute : mesh.custom_attributes) {
        if (attribute.values.size() == count) add_custom_attribute(attribute, document, attributes);
    }
    if (!mesh.influences.empty()) add_weight_attributes(mesh, document, attributes);
    return attributes;
}

/// A sparse accessor over `count` vertices. `offsets` is either empty or pairs with `vertices`.
uint32_t add_offsets(std::span<const uint32_t> vertices, std::span<const Vec3> offsets, size_t count,
                     Document& document) {
    std::map<uint32_t, Vec3> sums;
    for (size_t index = 0; index < offsets.size(); ++index)
        sums.try_emplace(vertices[index], 0).first->second += offsets[index];
    std::vector<uint32_t> indices;
    std::vector<Vec3> values;
    for (const auto& [vertex, sum] : sums) {
        indices.push_back(vertex);
        values.push_back(sum);
    }

    Json json{{"componentType", component_type<float>}, {"count", count}, {"type", "VEC3"}};
    if (!indices.empty()) {
        const uint32_t index_view = document.add_view(std::as_bytes(std::span(indices)));
        json["sparse"] = {{"count", indices.size()},
                          {"indices", {{"bufferView", index_view}, {"componentType", component_type<uint32_t>}}},
                          {"values", {{"bufferView", document.add_view(std::as_bytes(std::span(values)))}}}};
    }
    const uint32_t accessor = document.add("accessors", std::move(json));
    if (values.size() < count) values.emplace_back(0);
    document.add_range(accessor, as_floats(values), 3);
    return accessor;
}

Json add_target(const source::Morph& morph, const Json& attributes, size_t count, Document& document) {
    Json target{{"POSITION", add_offsets(morph.vertices, morph.positions, count, document)}};
    const auto add = [&](const char* name, const std::vector<Vec3>& offsets) {
        if (offsets.empty() || !attributes.contains(name)) return;
        target[name] = add_offsets(morph.vertices, offsets, count, document);
    };
    add("NORMAL", morph.normals);
    add("TANGENT", morph.tangents);
    return target;
}

uint32_t add_indices(std::span<const uint32_t> indices, Document& document) {
    // The highest 16-bit value is reserved for restarting strips.
    if (std::ranges::max(indices) >= std::numeric_limits<uint16_t>::max()) {
        return document.add_accessor(indices, 1, Target::indices);
    }
    return document.add_accessor<uint16_t>(std::vector<uint16_t>(indices.begin(), indices.end()), 1, Target::indices);
}

}  // namespace

std::vector<Json> add_primitives(const source::Mesh& mesh, std::span<const uint32_t> morph_indices,
                                 Document& document) {
    std::vector<SubMesh> sub_meshes = mesh.sub_meshes;
    if (sub_meshes.empty()) sub_meshes.push_back({0, static_cast<uint32_t>(mesh.indices.size())});
    if (std::ranges::max(sub_meshes, {}, &SubMesh::index_count).index_count == 0) return {};

    Json shared_primitive{{"attributes", add_attributes(mesh, document)}};
    for (const uint32_t morph : morph_indices) {
        shared_primitive["targets"].push_back(
            add_target(mesh.morphs[morph], shared_primitive["attributes"], mesh.positions.size(), document));
    }
    std::vector<Json> primitives(sub_meshes.size());
    for (size_t index = 0; index < sub_meshes.size(); ++index) {
        const auto [first, count] = sub_meshes[index];
        if (count == 0) continue;
        primitives[index] = shared_primitive;
        primitives[index]["indices"] = add_indices(std::span(mesh.indices).subspan(first, count), document);
    }
    return primitives;
}

Json add_empty_target(size_t vertex_count, Document& document) {
    return {{"POSITION", add_offsets({}, {}, vertex_count, document)}};
}

void add_weight_attributes(const source::Mesh& mesh, Document& document, Json& attributes) {
    const std::vector<WeightSet> sets = make_weight_sets(mesh);
    for (size_t set = 0; set < sets.size(); ++set) {
        const std::string number = std::to_string(set);
        attributes["JOINTS_" + number] = document.add_accessor<uint16_t>(sets[set].joints, 4, Target::vertices);
        attributes["WEIGHTS_" + number] = document.add_accessor<float>(sets[set].weights, 4, Target::vertices);
    }
}

Vec3 sanitize_normal(Vec3 normal) {
    return normal == Vec3(0) ? Vec3(0, 1, 0) : Vec3(glm::normalize(glm::dvec3(normal)));
}

Vec4 sanitize_tangent(Vec4 tangent) {
    return {sanitize_normal(Vec3(tangent)), tangent.w < 0 ? -1 : 1};
}

}  // namespace kineo::formats::glb
