#include "formats/gltf/write/attribute_repair.h"

#include <algorithm>
#include <cmath>

#include "formats/gltf/accessor.h"
#include "formats/gltf/geometry/draco.h"
#include "formats/gltf/write/primitives.h"
#include "support/checks.h"

namespace kineo::formats::glb {
namespace {

/// The error in a unit vector that 8-bit quantisation explains, and that the Khronos validator accepts.
constexpr float unit_vector_tolerance = 0.006f;
/// The error in a sum of weights that the specification suggests for each non-zero weight.
constexpr float weight_sum_tolerance = 2e-7f;

bool has_float_data(const JsonView& reference, std::string_view type) {
    if (!reference.is_reference()) return false;
    const JsonView accessor = reference.resolve_index("accessors");
    return accessor["componentType"].as_number(0) == component_type<float> &&
           accessor["type"].as_string_or_empty() == type && accessor["bufferView"].is_reference();
}

struct InfluenceSet {
    std::vector<glm::uvec4> joints;
    std::vector<Vec4> weights;
};

/// Appends the influences of `vertex` that have a positive weight. Returns whether glTF allows them as they are.
bool read_vertex_influences(std::span<const InfluenceSet> sets, size_t vertex, std::vector<Influence>& influences) {
    const size_t first = influences.size();
    bool is_valid = true;
    float sum = 0;
    for (const InfluenceSet& set : sets) {
        for (int slot = 0; slot < 4; ++slot) {
            const Influence influence{set.joints[vertex][slot], set.weights[vertex][slot]};
            if (influence.weight == 0) continue;
            const bool is_positive = influence.weight > 0 && is_finite_and_bounded(influence.weight);
            // Past a few influences the search is skipped, which keeps the time linear.
            const std::span previous_influences =
                std::span(influences).subspan(first, std::min<size_t>(influences.size() - first, 16));
            is_valid = is_valid && is_positive &&
                       !std::ranges::contains(previous_influences, influence.binding, &Influence::binding);
            if (is_positive) influences.push_back(influence);
            sum += influence.weight;
        }
    }
    const size_t count = influences.size() - first;
    // As in the reader, a vertex without weights follows the first joint that it lists.
    if (count == 0) influences.push_back({sets[0].joints[vertex].x, 1});
    return is_valid && std::abs(sum - 1) <= weight_sum_tolerance * static_cast<float>(count);
}

/// Returns the attributes that replace `sets`, or null if they are correct.
Json add_corrected_weights(std::span<const InfluenceSet> sets, Document& document) {
    source::Mesh mesh;
    bool is_valid = true;
    for (size_t vertex = 0; vertex < sets[0].joints.size(); ++vertex) {
        is_valid &= read_vertex_influences(sets, vertex, mesh.influences);
        mesh.influence_ends.push_back(static_cast<uint32_t>(mesh.influences.size()));
    }
    Json attributes;
    if (is_valid) return attributes;
    mesh.positions.resize(mesh.influence_ends.size());
    add_weight_attributes(mesh, document, attributes);
    return attributes;
}

}  // namespace

void AttributeRepair::repair(const JsonView& original, Json& primitive) {
    if (original.get_extension(gltf::draco_extension)) return;
    const JsonView baseline = original["attributes"];
    Json& attributes = primitive["attributes"];
    repair_bounds(baseline["POSITION"]);
    for (const JsonView& target : original["targets"].get_elements()) repair_bounds(target["POSITION"]);
    if (has_float_data(baseline["NORMAL"], "VEC3"))
        attributes["NORMAL"] = repair_vectors(baseline["NORMAL"], sanitize_normal);
    if (has_float_data(baseline["TANGENT"], "VEC4"))
        attributes["TANGENT"] = repair_vectors(baseline["TANGENT"], sanitize_tangent);
    for (const auto& [name, reference] : baseline.get_sorted_members()) {
        if (!name.starts_with("TEXCOORD_") || !has_float_data(reference, "VEC2")) continue;
        attributes[name] = repair_vectors<Vec2>(reference, [](Vec2 uv) { return uv; });
    }
    repair_weights(baseline, attributes);
}

void AttributeRepair::repair_bounds(const JsonView& reference) {
    if (!has_float_data(reference, "VEC3") || !checked_bounds_.insert(reference.as_index("accessors")).second) return;
    const auto positions = gltf::Accessor(output_.source_files.get_base()->get_document(), reference).read<Vec3>();
    output_.document.add_range(reference.as_index("accessors"), as_floats(positions), 3);
}

template <class Vector>
uint32_t AttributeRepair::repair_vectors(const JsonView& reference, Vector (*sanitize)(Vector)) {
    const uint32_t index = reference.as_index("accessors");
    const auto [entry, is_new] = replacements_.try_emplace(index, index);
    if (!is_new) return entry->second;
    auto values = gltf::Accessor(output_.source_files.get_base()->get_document(), reference).read<Vector>();
    bool is_valid = true;
    for (Vector& value : values) {
        const Vector sanitized = sanitize(is_finite_and_bounded(value) ? value : Vector(0));
        if (glm::distance(value, sanitized) <= unit_vector_tolerance) continue;
        value = sanitized;
        is_valid = false;
    }
    if (!is_valid) entry->second = add_attribute(values, output_.document);
    return entry->second;
}

void AttributeRepair::repair_weights(const JsonView& original, Json& attributes) {
    gltf::Document& file = output_.source_files.get_base()->get_document();
    std::vector<std::string> names;
    std::vector<uint32_t> accessors;
    std::vector<gltf::Accessor> opened_accessors;
    for (size_t set = 0;; ++set) {
        const std::array pair{fmt::format("JOINTS_{}", set), fmt::format("WEIGHTS_{}", set)};
        if (!original[pair[0]].is_reference() || !original[pair[1]].is_reference()) break;
        for (const std::string& name : pair) {
            const gltf::Accessor& accessor = opened_accessors.emplace_back(file, original[name]);
            // The reader does not check the weights of a mesh without a skin.
            if (accessor.get_component_count() != 4 || accessor.get_count() != opened_accessors[0].get_count()) return;
            names.push_back(name);
            accessors.push_back(original[name].as_index("accessors"));
        }
    }
    if (names.empty()) return;

    const auto [entry, is_new] = weight_replacements_.try_emplace(accessors);
    if (is_new) {
        std::vector<InfluenceSet> sets;
        for (size_t index = 0; index < opened_accessors.size(); index += 2) {
            sets.push_back(
                {opened_accessors[index].read<glm::uvec4>(), opened_accessors[index + 1].as_normalized().read<Vec4>()});
        }
        entry->second = add_corrected_weights(sets, output_.document);
    }
    if (entry->second.is_null()) return;
    for (const std::string& name : names) attributes.erase(name);
    attributes.update(entry->second);
}

}  // namespace kineo::formats::glb
