#include "formats/gltf/geometry/mesh_part.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/gltf/geometry/draco.h"
#include "kineo/support/text.h"
#include "support/checks.h"

namespace kineo::formats::gltf {
namespace {

std::vector<uint32_t> triangulate(std::vector<uint32_t> indices, Topology topology) {
    const size_t count = compute_triangle_count(topology, indices.size());
    if (topology == Topology::triangles) {
        indices.resize(3 * count);
        return indices;
    }
    std::vector<uint32_t> corners;
    corners.reserve(3 * count);
    for (size_t triangle_index = 0; triangle_index < count; ++triangle_index) {
        using Triangle = std::array<uint32_t, 3>;
        const auto [a, b, c] = topology == Topology::fan
                                   ? Triangle{indices[triangle_index + 1], indices[triangle_index + 2], indices[0]}
                                   : Triangle{indices[triangle_index], indices[triangle_index + 1 + triangle_index % 2],
                                              indices[triangle_index + 2 - triangle_index % 2]};
        // Strips are joined by triangles with no area.
        if (a != b && b != c && c != a) corners.insert(corners.end(), {a, b, c});
    }
    return corners;
}

/// Replaces non-finite components with 0. Exporters leave NaN in the shading data of degenerate triangles.
template <class T>
std::vector<T> zero_non_finite(std::vector<T> values) {
    for (T& value : values) {
        for (int axis = 0; axis < T::length(); ++axis)
            value[axis] = is_finite_and_bounded(value[axis]) ? value[axis] : 0;
    }
    return values;
}

Vec3 normalize_or_default(Vec3 direction, Vec3 fallback) {
    const float squared_length = glm::dot(direction, direction);
    if (std::abs(squared_length - 1) < 1e-5f) return direction;
    return squared_length > 1e-30f ? direction / std::sqrt(squared_length) : fallback;
}

/// Returns one offset for each of `vertices`, which must include every index of `offsets`.
std::vector<Vec3> scatter_offsets(const SparseOffsets& offsets, std::span<const uint32_t> vertices) {
    std::vector<Vec3> values(vertices.size(), Vec3(0));
    size_t slot = 0;
    for (size_t entry = 0; entry < offsets.element_indices.size(); ++entry) {
        while (vertices[slot] != offsets.element_indices[entry]) ++slot;
        values[slot] = offsets.values[entry];
    }
    return values;
}

/// The `n` of an attribute `name` that is `prefix` followed by `n`, from set 1 on.
std::optional<size_t> parse_extra_set_index(std::string_view name, std::string_view prefix) {
    if (!name.starts_with(prefix)) return std::nullopt;
    const std::optional<size_t> index = parse_number<size_t>(name.substr(prefix.size()));
    return index && *index > 0 && *index < max_attribute_set_count ? index : std::nullopt;
}

template <class T>
void store_extra_set(size_t set_index, std::vector<T> values, std::vector<std::vector<T>>& extra_sets) {
    extra_sets.resize(std::max(extra_sets.size(), set_index));
    extra_sets[set_index - 1] = zero_non_finite(std::move(values));
}

class PartReader {
public:
    PartReader(Document& document, const PartPlan& plan) : document_(document), first_primitive_(plan.primitives[0]) {
        if (first_primitive_.get_extension(draco_extension)) draco_ = decode_draco(document, first_primitive_);
        vertex_count_ = open_accessor("POSITION")->get_count();
        for (const Json& primitive : plan.primitives) add_triangles(primitive);
        if (mesh_.indices.size() < vertex_count_) select_used_vertices();
    }

    source::Mesh read(size_t joint_count) && {
        mesh_.positions = open_attribute("POSITION")->read<Vec3>(get_selection());
        read_shading();
        for (const auto& [name, reference] : first_primitive_["attributes"].get_sorted_members())
            read_extra_attribute(name, reference);
        if (joint_count > 0) read_influences(joint_count);
        for (const Json& target : first_primitive_["targets"].get_elements())
            mesh_.morphs.push_back(read_morph(target));
        return std::move(mesh_);
    }

private:
    ElementSelection get_selection() const { return used_vertices_ ? ElementSelection(*used_vertices_) : std::nullopt; }

    std::optional<Accessor> open_accessor(std::string_view name) const {
        const Json reference = first_primitive_["attributes"][name];
        if (!reference.is_reference()) return std::nullopt;
        if (draco_ && draco_->attributes.contains(name)) {
            return Accessor(document_, reference, draco_->attributes.at(name).layout);
        }
        return Accessor(document_, reference);
    }

    void check_count(const Accessor& accessor, const Json& reference) const {
        if (accessor.get_count() == vertex_count_) return;
        reference.throw_error("accessors[{}].count is {}; expected the vertex count of {}", reference.as_uint32(),
                              accessor.get_count(), vertex_count_);
    }

    std::optional<Accessor> open_attribute(std::string_view name) const {
        std::optional<Accessor> accessor = open_accessor(name);
        if (accessor) check_count(*accessor, first_primitive_["attributes"][name]);
        return accessor;
    }

    std::vector<uint32_t> read_corners(const Json& primitive) const {
        if (draco_) return draco_->indices;
        if (primitive["indices"].is_reference()) {
            return triangulate(Accessor(document_, primitive["indices"]).read<uint32_t>(), read_topology(primitive));
        }
        std::vector<uint32_t> sequential_indices(vertex_count_);
        std::iota(sequential_indices.begin(), sequential_indices.end(), 0);
        return triangulate(std::move(sequential_indices), read_topology(primitive));
    }

    void add_triangles(const Json& primitive) {
        std::vector<uint32_t> corners = read_corners(primitive);
        if (draco_) document_.consume_budget(primitive, corners.size(), sizeof(uint32_t));
        if (!corners.empty() && std::ranges::max(corners) >= vertex_count_) {
            primitive["indices"].throw_error("vertex index is {}; expected less than {}", std::ranges::max(corners),
                                             vertex_count_);
        }
        mesh_.sub_meshes.push_back(
            {static_cast<uint32_t>(mesh_.indices.size()), static_cast<uint32_t>(corners.size())});
        mesh_.indices.insert(mesh_.indices.end(), corners.begin(), corners.end());
    }

    /// Some exporters put a whole scene's vertices in one accessor, from which each mesh picks a few.
    void select_used_vertices() {
        std::vector<uint32_t>& used_vertices = used_vertices_.emplace(mesh_.indices);
        std::ranges::sort(used_vertices);
        used_vertices.erase(std::unique(used_vertices.begin(), used_vertices.end()), used_vertices.end());
        for (uint32_t& index : mesh_.indices) {
            index = static_cast<uint32_t>(std::ranges::lower_bound(used_vertices, index) - used_vertices.begin());
        }
    }

    void read_shading() {
        if (const auto normals = open_attribute("NORMAL")) {
            mesh_.normals = zero_non_finite(normals->read<Vec3>(get_selection()));
            for (Vec3& normal : mesh_.normals) normal = normalize_or_default(normal, {0, 1, 0});
        }
        if (const auto tangents = open_attribute("TANGENT");
            tangents && tangents->get_component_count() == 4 && !mesh_.normals.empty()) {
            mesh_.tangents = zero_non_finite(tangents->read<Vec4>(get_selection()));
            for (Vec4& tangent : mesh_.tangents)
                tangent = Vec4(normalize_or_default(tangent, {1, 0, 0}), tangent.w < 0 ? -1 : 1);
        }
        if (const auto uvs = open_attribute("TEXCOORD_0"))
            mesh_.uvs = zero_non_finite(uvs->read<Vec2>(get_selection()));
        if (const auto colours = open_attribute("COLOR_0")) {
            mesh_.colours = zero_non_finite(colours->as_normalized().read_padded(get_selection(), Vec4(1)));
        }
    }

    /// Reads an extra UV set, an extra colour set or a custom attribute. Skips one of the wrong type or length.
    void read_extra_attribute(std::string_view name, const Json& reference) {
        const std::optional<size_t> uv_set = parse_extra_set_index(name, "TEXCOORD_");
        const std::optional<size_t> color_set = parse_extra_set_index(name, "COLOR_");
        const bool is_custom = name.starts_with('_') || name.contains(':');
        if ((!uv_set && !color_set && !is_custom) || !reference.is_reference()) return;
        if (reference.resolve_index("accessors")["type"].as_string_or_empty().starts_with("MAT")) return;
        const Accessor accessor = *open_accessor(name);
        if (accessor.get_count() != vertex_count_ || accessor.get_component_count() > 4) return;

        if (is_custom) {
            mesh_.custom_attributes.push_back({std::string(name), static_cast<uint32_t>(accessor.get_component_count()),
                                               zero_non_finite(accessor.read_padded(get_selection()))});
        } else if (color_set) {
            store_extra_set(*color_set, accessor.as_normalized().read_padded(get_selection(), Vec4(1)),
                            mesh_.extra_color_sets);
        } else if (accessor.get_component_count() == 2) {
            store_extra_set(*uv_set, accessor.read<Vec2>(get_selection()), mesh_.extra_uv_sets);
        }
    }

    void read_influences(size_t joint_count) {
        std::vector<std::pair<std::vector<glm::uvec4>, std::vector<Vec4>>> sets;
        while (const auto joints = open_attribute(fmt::format("JOINTS_{}", sets.size()))) {
            const auto weights = open_attribute(fmt::format("WEIGHTS_{}", sets.size()));
            if (!weights) break;
            sets.emplace_back(joints->read<glm::uvec4>(get_selection()),
                              weights->as_normalized().read<Vec4>(get_selection()));
        }
        if (sets.empty()) return;

        mesh_.influence_ends.reserve(mesh_.positions.size());
        for (size_t vertex = 0; vertex < mesh_.positions.size(); ++vertex) {
            const size_t first_influence = mesh_.influences.size();
            for (const auto& [joints, weights] : sets) {
                for (int slot = 0; slot < 4; ++slot) {
                    add_influence({joints[vertex][slot], weights[vertex][slot]}, joint_count);
                }
            }
            // A vertex without weights is bound to its first joint, as in three.js.
            const uint32_t first_joint = sets[0].first[vertex].x;
            if (mesh_.influences.size() == first_influence && first_joint < joint_count)
                mesh_.influences.push_back({first_joint, 1});
            mesh_.influence_ends.push_back(static_cast<uint32_t>(mesh_.influences.size()));
        }
    }

    /// A slot with zero weight may have any joint index.
    void add_influence(Influence influence, size_t joint_count) {
        if (influence.weight <= 0 || std::isnan(influence.weight)) return;
        if (influence.binding >= joint_count) {
            first_primitive_["attributes"].throw_error(
                "joint index is {}; expected less than the skin's joint count of {}", influence.binding, joint_count);
        }
        mesh_.influences.push_back(influence);
    }

    SparseOffsets read_offsets(const Json& reference) const {
        if (!reference.is_reference()) return {};
        const Accessor accessor(document_, reference);
        check_count(accessor, reference);
        return accessor.read_offsets(get_selection());
    }

    source::Morph read_morph(const Json& target) const {
        const SparseOffsets positions = read_offsets(target["POSITION"]);
        const SparseOffsets normals = mesh_.normals.empty() ? SparseOffsets{} : read_offsets(target["NORMAL"]);
        const SparseOffsets tangents = mesh_.tangents.empty() ? SparseOffsets{} : read_offsets(target["TANGENT"]);

        source::Morph morph;
        for (const SparseOffsets* offsets : {&positions, &normals, &tangents}) {
            std::vector<uint32_t> merged_indices;
            std::ranges::set_union(morph.vertices, offsets->element_indices, std::back_inserter(merged_indices));
            morph.vertices = std::move(merged_indices);
        }
        document_.consume_budget(target, 1, sizeof morph);
        morph.positions = scatter_offsets(positions, morph.vertices);
        if (!normals.values.empty()) morph.normals = zero_non_finite(scatter_offsets(normals, morph.vertices));
        if (!tangents.values.empty()) morph.tangents = zero_non_finite(scatter_offsets(tangents, morph.vertices));
        return morph;
    }

    Document& document_;
    /// The first primitive, whose attributes and targets all the others share.
    Json first_primitive_;
    std::optional<DracoMesh> draco_;
    /// Includes the vertices that no triangle uses.
    size_t vertex_count_ = 0;
    std::optional<std::vector<uint32_t>> used_vertices_;
    source::Mesh mesh_;
};

}  // namespace

source::Mesh read_part(Document& document, const PartPlan& plan, size_t joint_count) {
    return PartReader(document, plan).read(joint_count);
}

}  // namespace kineo::formats::gltf
