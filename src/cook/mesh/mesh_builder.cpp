#include "cook/mesh/mesh_builder.h"

#include <algorithm>
#include <map>

#include "cook/mesh/vertex_order.h"
#include "kineo/core/limits.h"
#include "support/error.h"

namespace kineo::cooking {
namespace {

/// Each source vertex's influences: by binding, each binding once, none of weight 0, summing to 1.
class NormalizedInfluences {
public:
    explicit NormalizedInfluences(const source::Mesh& mesh) {
        starts_.push_back(0);
        std::vector<Influence> sorted;
        for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            const std::span<const Influence> source_influences = mesh.get_influences(vertex);
            sorted.assign(source_influences.begin(), source_influences.end());
            std::erase_if(sorted, [](const Influence& influence) { return influence.weight == 0; });
            if (sorted.empty()) sorted.push_back({0, 1});
            std::ranges::sort(sorted, {}, [](const Influence& influence_entry) {
                return std::pair(influence_entry.binding, influence_entry.weight);
            });
            append_vertex(sorted);
        }
    }

    std::span<const Influence> get_influences(size_t vertex) const {
        return std::span(influences_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
    }

private:
    void append_vertex(std::span<const Influence> sorted) {
        double total_weight = 0;
        for (const Influence& influence : sorted) total_weight += influence.weight;
        for (const auto [binding, weight] : sorted) {
            if (influences_.size() == starts_.back() || influences_.back().binding != binding) {
                influences_.push_back({binding, 0});
            }
            influences_.back().weight += static_cast<float>(weight / total_weight);
        }
        starts_.push_back(influences_.size());
    }

    std::vector<Influence> influences_;
    std::vector<size_t> starts_;
};

struct Vertex {
    uint32_t source = 0;
    Vec3 normal{0, 1, 0};
    UvSelection uv_selection;
};

struct Topology {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
};

/// The selection of each triangle's sub-mesh; empty if all select set 0.
std::vector<UvSelection> get_triangle_selections(const source::Mesh& mesh, std::span<const UvSelection> uv_selections) {
    if (std::ranges::all_of(uv_selections, [](UvSelection selection) { return selection == UvSelection(); })) return {};
    std::vector<UvSelection> selections(mesh.indices.size() / 3, uv_selections.front());
    for (size_t index = 0; index < mesh.sub_meshes.size(); ++index) {
        const auto [first_index, index_count] = mesh.sub_meshes[index];
        std::fill_n(selections.begin() + first_index / 3, index_count / 3, uv_selections[index]);
    }
    return selections;
}

/// The normal of the vertex at `corner`, or else that of its triangle.
Vec3 compute_corner_normal(const source::Mesh& mesh, size_t corner) {
    glm::dvec3 normal = mesh.normals.empty() ? Vec3(0) : mesh.normals[mesh.indices[corner]];
    if (normal == glm::dvec3(0)) {
        const auto get_corner_position = [&](size_t corner_offset) {
            return glm::dvec3(mesh.positions[mesh.indices[corner / 3 * 3 + corner_offset]]);
        };
        normal = glm::cross(get_corner_position(1) - get_corner_position(0),
                            get_corner_position(2) - get_corner_position(0));
    }
    return glm::length(normal) > 0 ? Vec3(glm::normalize(normal)) : Vertex().normal;
}

/// The vertices that triangles use, in the order of first use. Flat shading needs one for each corner, and sub-meshes
/// that select different UV sets cannot share one.
Topology make_topology(const source::Mesh& mesh, std::span<const UvSelection> uv_selections) {
    Topology topology;
    const bool is_flat = mesh.normals.empty();
    if (mesh.indices.empty()) {
        for (uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            topology.vertices.push_back(is_flat ? Vertex{vertex} : Vertex{vertex, mesh.normals[vertex]});
        }
    }
    std::vector<std::optional<uint32_t>> remap(mesh.positions.size());
    const std::vector<UvSelection> triangle_selections = get_triangle_selections(mesh, uv_selections);
    for (size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const uint32_t source = mesh.indices[corner];
        const UvSelection selection = triangle_selections.empty() ? UvSelection() : triangle_selections[corner / 3];
        if (is_flat || !remap[source] || topology.vertices[*remap[source]].uv_selection != selection) {
            remap[source] = static_cast<uint32_t>(topology.vertices.size());
            topology.vertices.push_back({source, compute_corner_normal(mesh, corner), selection});
        }
        topology.indices.push_back(*remap[source]);
    }
    return topology;
}

/// Groups the vertices that the same joints move.
void cluster_vertices(const NormalizedInfluences& weights, Topology& topology) {
    std::vector<std::span<const Influence>> influences;
    influences.reserve(topology.vertices.size());
    for (const Vertex& vertex : topology.vertices) influences.push_back(weights.get_influences(vertex.source));
    const std::vector<uint32_t> order = sort_vertices_by_joints(influences);
    std::vector<Vertex> vertices;
    std::vector<uint32_t> remap(order.size());
    for (const uint32_t old_index : order) {
        remap[old_index] = static_cast<uint32_t>(vertices.size());
        vertices.push_back(topology.vertices[old_index]);
    }
    topology.vertices = std::move(vertices);
    for (uint32_t& index : topology.indices) index = remap[index];
}

template <class Vector>
void add_to_lane(SimdBlock* rows, size_t lane, const Vector& value) {
    for (int axis = 0; axis < Vector::length(); ++axis) rows[axis][lane] += value[axis];
}

/// Fills SkinBlocks one block after another.
class BlockWriter {
public:
    BlockWriter(const source::Mesh& mesh, const NormalizedInfluences& weights)
        : mesh_(mesh), weights_(weights), offsets_by_vertex_(mesh.morphs.empty() ? 0 : mesh.positions.size()) {
        blocks_.has_tangents = !mesh.tangents.empty();
        for (uint32_t morph = 0; morph < mesh.morphs.size(); ++morph) {
            const std::vector<uint32_t>& vertices = mesh.morphs[morph].vertices;
            for (uint32_t entry = 0; entry < vertices.size(); ++entry) {
                offsets_by_vertex_[vertices[entry]].push_back({morph, entry});
            }
        }
    }

    void add_block(std::span<const Vertex> vertices) {
        bind_.resize(bind_.size() + blocks_.get_bind_row_count());
        SimdBlock* bind = &bind_[bind_.size() - blocks_.get_bind_row_count()];
        std::map<uint32_t, SimdBlock> influences;
        std::map<uint32_t, std::array<SimdBlock, 9>> morphs;
        for (size_t lane = 0; lane < block_size; ++lane) {
            const auto& [source, normal, uv_selection] = vertices[std::min(lane, vertices.size() - 1)];
            add_to_lane(bind, lane, mesh_.positions[source]);
            add_to_lane(bind + 3, lane, normal);
            if (blocks_.has_tangents) add_to_lane(bind + 6, lane, mesh_.tangents[source]);
            for (const auto [binding, weight] : weights_.get_influences(source)) influences[binding][lane] = weight;
            if (mesh_.morphs.empty()) continue;
            for (const MorphEntry offset : offsets_by_vertex_[source])
                add_offsets(offset, lane, morphs[offset.morph].data());
        }

        for (const auto& [binding, lanes] : influences) {
            bindings_.push_back(binding);
            weight_rows_.push_back(lanes);
        }
        for (const auto& [morph, rows] : morphs) {
            morphs_.push_back(morph);
            offsets_.insert(offsets_.end(), rows.data(), rows.data() + blocks_.get_offset_row_count());
        }
        starts_.push_back({static_cast<uint32_t>(bindings_.size()), static_cast<uint32_t>(morphs_.size())});
        if ((weight_rows_.size() + offsets_.size()) * sizeof(SimdBlock) > limits::max_decoded_bytes) {
            throw_error(ErrorCode::limit_exceeded, "weights and morphs exceed the limit of {} bytes",
                        limits::max_decoded_bytes);
        }
    }

    SkinBlocks release_blocks() && {
        blocks_.starts = std::move(starts_);
        blocks_.bind = std::move(bind_);
        blocks_.bindings = std::move(bindings_);
        blocks_.weights = std::move(weight_rows_);
        blocks_.morphs = std::move(morphs_);
        blocks_.offsets = std::move(offsets_);
        return std::move(blocks_);
    }

private:
    struct MorphEntry {
        uint32_t morph;
        uint32_t entry;
    };

    void add_offsets(MorphEntry offset, size_t lane, SimdBlock* rows) const {
        const source::Morph& morph = mesh_.morphs[offset.morph];
        add_to_lane(rows, lane, morph.positions[offset.entry]);
        if (!morph.normals.empty()) add_to_lane(rows + 3, lane, morph.normals[offset.entry]);
        if (!morph.tangents.empty()) add_to_lane(rows + 6, lane, morph.tangents[offset.entry]);
    }

    const source::Mesh& mesh_;
    const NormalizedInfluences& weights_;
    std::vector<std::vector<MorphEntry>> offsets_by_vertex_;

    SkinBlocks blocks_;
    std::vector<SkinBlocks::Start> starts_{1};
    std::vector<SimdBlock> bind_;
    std::vector<uint32_t> bindings_;
    std::vector<SimdBlock> weight_rows_;
    std::vector<uint32_t> morphs_;
    std::vector<SimdBlock> offsets_;
};

template <class T>
std::vector<T> gather_attribute(const std::vector<T>& attribute, std::span<const uint32_t> sources) {
    std::vector<T> values;
    if (attribute.empty()) return values;
    values.reserve(sources.size());
    for (const uint32_t source : sources) values.push_back(attribute[source]);
    return values;
}

/// Each vertex's UV from the set that the `slot` of its selection names; empty if no vertex has one.
std::vector<Vec2> gather_uvs(const source::Mesh& mesh, std::span<const Vertex> vertices, uint32_t UvSelection::* slot) {
    std::vector<Vec2> uvs;
    for (size_t index = 0; index < vertices.size(); ++index) {
        const std::span<const Vec2> set = get_uv_set(mesh, vertices[index].uv_selection.*slot);
        if (set.empty()) continue;
        uvs.resize(vertices.size(), Vec2(0));
        uvs[index] = set[vertices[index].source];
    }
    return uvs;
}

}  // namespace

Mesh make_mesh(const source::Mesh& mesh, std::span<const UvSelection> uv_selections) {
    const NormalizedInfluences weights(mesh);
    Topology topology = make_topology(mesh, uv_selections);
    cluster_vertices(weights, topology);

    const std::span<const Vertex> vertices = topology.vertices;
    BlockWriter writer(mesh, weights);
    for (size_t first = 0; first < vertices.size(); first += block_size) {
        writer.add_block(vertices.subspan(first, std::min(block_size, vertices.size() - first)));
    }
    std::vector<uint32_t> sources(vertices.size());
    std::ranges::transform(vertices, sources.begin(), &Vertex::source);

    Mesh cooked{.name = mesh.name,
                .vertex_count = static_cast<uint32_t>(vertices.size()),
                .blocks = std::move(writer).release_blocks(),
                .uvs = gather_uvs(mesh, vertices, &UvSelection::first),
                .colours = gather_attribute(mesh.colours, sources),
                .source_vertices = std::move(sources),
                .indices = std::move(topology.indices),
                .sub_meshes = mesh.sub_meshes};
    if (cooked.sub_meshes.empty()) cooked.sub_meshes.push_back({0, static_cast<uint32_t>(mesh.indices.size())});
    for (const source::Morph& morph : mesh.morphs) cooked.morph_names.push_back(morph.name);
    if (std::ranges::any_of(uv_selections, [](UvSelection selection) { return selection.second != selection.first; })) {
        cooked.second_uvs = gather_uvs(mesh, vertices, &UvSelection::second);
    }
    return cooked;
}

Mesh make_empty_mesh(const source::Mesh& mesh) {
    source::Mesh empty{.name = mesh.name, .sub_meshes = std::vector<SubMesh>(mesh.sub_meshes.size())};
    for (const source::Morph& morph : mesh.morphs) empty.morphs.push_back({.name = morph.name});
    return make_mesh(empty);
}

}  // namespace kineo::cooking
