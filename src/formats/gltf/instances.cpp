#include "formats/gltf/instances.h"

#include <algorithm>
#include <numeric>

#include "formats/gltf/accessor.h"
#include "formats/gltf/geometry/mesh.h"
#include "formats/gltf/matrix.h"

namespace kineo::formats::gltf {
namespace {

/// Returns the indices 0 to `count - 1`, to select from an accessor that may be longer.
std::vector<uint32_t> make_index_sequence(size_t count) {
    std::vector<uint32_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

Json get_instancing_attributes(const Json& node) {
    return node.get_extension(instancing_extension)["attributes"];
}

/// Returns the number of GPU instances of the node's mesh; 1 without instancing.
size_t get_copy_count(const Json& node) {
    const auto attributes = get_instancing_attributes(node).get_sorted_members();
    return attributes.empty() ? 1 : attributes[0].second.resolve_index("accessors")["count"].as_uint32();
}

/// Reads the transform of each GPU instance, relative to the node.
std::vector<source::Transform> read_copies(Document& document, const Json& node) {
    std::vector<source::Transform> copies(get_copy_count(node));
    const std::vector<uint32_t> copy_indices = make_index_sequence(copies.size());
    const auto read = [&]<class T>(std::string_view name, T fallback) {
        const Json reference = get_instancing_attributes(node)[name];
        return reference ? Accessor(document, reference).read<T>(copy_indices)
                         : std::vector(copy_indices.size(), fallback);
    };
    const std::vector<Vec3> translations = read("TRANSLATION", Vec3(0));
    const std::vector<Vec4> rotations = read("ROTATION", Vec4(0));
    const std::vector<Vec3> scales = read("SCALE", Vec3(1));
    for (const uint32_t copy : copy_indices)
        copies[copy] = {translations[copy], to_rotation(rotations[copy]), scales[copy]};
    return copies;
}

class InstanceReader {
public:
    InstanceReader(Document& document, std::span<NodeMapping> node_mappings, source::Model& model)
        : document_(document), node_mappings_(node_mappings), model_(model) {}

    /// Checks the limits, and returns the nodes that have triangles.
    std::vector<uint32_t> plan_instances() {
        Budget vertex_budget(limits::max_vertex_count, "vertices");
        Budget triangle_budget(limits::max_triangle_count, "triangles");
        Budget morph_budget(limits::max_morph_count, "morphs");
        std::vector<uint32_t> mesh_nodes;
        for (uint32_t index = 0; index < node_mappings_.size(); ++index) {
            const Json node = document_["nodes"].at(index);
            if (!node_mappings_[index].is_in_scene || !node["mesh"].is_reference()) continue;
            const auto [entry, is_new] = plans_.try_emplace(node["mesh"].as_index("meshes"));
            MeshPlan& mesh = entry->second;
            if (is_new) mesh = plan_mesh(node["mesh"].resolve_index("meshes"));
            if (is_new && mesh.has_points_or_lines) {
                model_.warnings.push_back(fmt::format("meshes[{}]: points and lines are not rendered", entry->first));
            }
            const size_t copies = get_copy_count(node);
            if (mesh.parts.empty() || copies == 0) continue;
            vertex_budget.consume_at(node["mesh"], copies, mesh.vertex_count);
            triangle_budget.consume_at(node["mesh"], copies, mesh.triangle_count);
            morph_budget.consume_at(node["mesh"], copies, mesh.morph_count);
            document_.consume_budget(node, copies,
                                     sizeof(source::MeshInstance) + get_instance_name(node).size() +
                                         (get_joint_count(node) + 1) * sizeof(source::Binding) +
                                         std::span(mesh.materials).size_bytes());
            mesh_nodes.push_back(index);
        }
        return mesh_nodes;
    }

    void add_instances(uint32_t index) {
        const Json node = document_["nodes"].at(index);
        const MeshPlan& mesh = plans_.at(node["mesh"].as_index("meshes"));
        const size_t joints = get_joint_count(node);
        source::MeshInstance instance{.name = std::string(get_instance_name(node)),
                                      .mesh = get_or_add_mesh(node["mesh"], joints),
                                      .materials = mesh.materials,
                                      .origin = {.index = index}};
        const Json weights = node["weights"] ? node["weights"] : mesh.json["weights"];
        for (size_t morph = 0; morph < mesh.morph_count; ++morph)
            instance.morph_weights.push_back(weights.at(morph).as_number(0));

        NodeMapping& node_mapping = node_mappings_[index];
        if (joints > 0) instance.bindings = read_skin(node["skin"].resolve_index("skins"));
        if (joints == 0 || has_rigid_vertices_[instance.mesh]) instance.bindings.push_back({*node_mapping.node});
        node_mapping.first_instance = static_cast<uint32_t>(model_.instances.size());
        for (const source::Transform& copy : read_copies(document_, node)) {
            model_.instances.push_back(instance);
            if (joints == 0) model_.instances.back().bindings[0].inverse_bind = copy.to_matrix();
            ++node_mapping.instance_count;
        }
    }

private:
    static std::string_view get_instance_name(const Json& node) {
        return (node["name"].as_string_or_empty().empty() ? node["mesh"].resolve_index("meshes") : node)["name"]
            .as_string_or_empty();
    }

    /// 0 unless the node has a skin and its mesh has weights.
    size_t get_joint_count(const Json& node) const {
        const bool is_skinned = node["skin"].is_reference() && plans_.at(node["mesh"].as_index("meshes")).has_weights;
        return is_skinned ? node["skin"].resolve_index("skins")["joints"].size() : 0;
    }

    uint32_t get_or_add_mesh(const Json& reference, size_t joints) {
        const uint32_t index = reference.as_index("meshes");
        const auto [entry, is_new] = meshes_.try_emplace({index, joints}, static_cast<uint32_t>(model_.meshes.size()));
        if (is_new) {
            const source::Mesh& mesh = model_.meshes.emplace_back(read_mesh(document_, plans_.at(index), joints));
            has_rigid_vertices_.push_back(std::ranges::contains(mesh.influences, joints, &Influence::binding));
        }
        return entry->second;
    }

    std::vector<source::Binding> read_skin(const Json& skin) const {
        std::vector<source::Binding> bindings;
        for (const Json& joint : skin["joints"].get_elements())
            bindings.push_back({*node_mappings_[joint.as_index("nodes")].node});
        if (!skin["inverseBindMatrices"].is_reference()) return bindings;

        const std::vector<uint32_t> joints = make_index_sequence(bindings.size());
        const auto matrices = Accessor(document_, skin["inverseBindMatrices"]).read<glm::mat4>(joints);
        for (const uint32_t joint : joints) bindings[joint].inverse_bind = Mat3x4::from(matrices[joint]).to_mat4();
        return bindings;
    }

    Document& document_;
    std::span<NodeMapping> node_mappings_;
    source::Model& model_;
    std::map<uint32_t, MeshPlan> plans_;
    /// The model's mesh for each of the file's meshes and size of skin.
    std::map<std::pair<uint32_t, size_t>, uint32_t> meshes_;
    /// For each of the model's meshes, whether part of it is outside its skin.
    std::vector<bool> has_rigid_vertices_;
};

}  // namespace

void read_instances(Document& document, std::span<NodeMapping> node_mappings, source::Model& model) {
    InstanceReader reader(document, node_mappings, model);
    for (const uint32_t node_index : reader.plan_instances()) reader.add_instances(node_index);
}

}  // namespace kineo::formats::gltf
