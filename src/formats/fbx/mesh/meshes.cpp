#include "formats/fbx/mesh/meshes.h"

#include "formats/fbx/mesh/material.h"
#include "formats/fbx/mesh/skin.h"
#include "kineo/source/evaluate.h"

namespace kineo::formats::fbx {
namespace {

class MeshReader {
public:
    MeshReader(Scene& scene, const Rig& rig, TextureTable& textures, source::Model& model)
        : scene_(scene),
          rig_(rig),
          model_(model),
          textures_(textures),
          packer_(scene, textures),
          rest_world_(source::compute_world_matrices(model, source::make_rest_pose(model))) {}

    MeshSources read_meshes() {
        for (const RigNode& node : rig_.nodes) {
            for (const Connection& link : scene_.list_inputs(*node.object, "Geometry")) {
                const Object& geometry = *link.object;
                if (geometry.subtype == "Mesh") {
                    with_context([&] { add_instance(node, geometry); }, "mesh \"{}\"", node.object->name);
                } else if (geometry.subtype.contains("Surface")) {
                    scene_.warnings.insert("NURBS surfaces are left out: convert them to polygons");
                }
            }
        }
        return {std::move(channels_by_mesh_), std::move(instance_sources_)};
    }

private:
    /// What all instances of one geometry share.
    struct SharedGeometry {
        /// None if it has no triangles.
        std::optional<uint32_t> mesh;
        std::vector<int32_t> material_slots;
        std::vector<SkinBinding> bindings;
        std::vector<std::string_view> uv_set_names;
    };

    SharedGeometry add_mesh(const Object& object, std::string_view node_name) {
        Geometry geometry = read_geometry(scene_, object, rig_.space);
        if (geometry.mesh.indices.empty()) return {};
        if (scene_.find_input(object, "Deformer", "VertexCacheDeformer") != nullptr) {
            scene_.warnings.insert("vertex caches are left out");
        }
        if (object["Smoothness"].get_value().integer >= 2 && object["RenderDivisionLevels"].get_value().integer > 0) {
            scene_.warnings.insert("subdivision is left out: apply it on export");
        }
        SharedGeometry shared_geometry{static_cast<uint32_t>(model_.meshes.size()), geometry.material_slots,
                                       add_influences(scene_, object, rig_, geometry), geometry.uv_set_names};
        channels_by_mesh_.push_back(add_morphs(scene_, object, rig_.space, geometry));
        geometry.mesh.name = object.name.empty() ? node_name : object.name;
        model_.meshes.push_back(std::move(geometry.mesh));
        return shared_geometry;
    }

    /// Textures select UV sets by name, so meshes that order their sets differently get a copy each of the material.
    uint32_t add_material(const Object& material, std::span<const std::string_view> uv_set_names) {
        const MaterialInputs& inputs = material_inputs_.try_emplace(&material, scene_, material).first->second;
        scene_.budget.consume_steps(inputs.get_connections().size() * (1 + uv_set_names.size()));
        std::vector<uint32_t> uv_sets;
        for (const Connection& link : inputs.get_connections())
            uv_sets.push_back(find_uv_set(*link.object, uv_set_names));
        const auto [entry, is_new] =
            materials_.try_emplace({&material, std::move(uv_sets)}, static_cast<uint32_t>(model_.materials.size()));
        if (is_new) {
            const auto read = [&] { return read_material(scene_, inputs, uv_set_names, textures_, packer_); };
            model_.materials.push_back(with_context(read, "material \"{}\"", material.name));
        }
        return entry->second;
    }

    void add_instance(const RigNode& node, const Object& geometry) {
        const auto [entry, is_new] = meshes_.try_emplace(&geometry);
        if (is_new) entry->second = add_mesh(geometry, node.object->name);
        const SharedGeometry& shared_geometry = entry->second;
        if (!shared_geometry.mesh) return;

        const size_t morph_count = model_.meshes[*shared_geometry.mesh].morphs.size();
        scene_.budget.consume_memory<source::Binding>(shared_geometry.bindings.size() +
                                                      shared_geometry.material_slots.size() + morph_count);
        scene_.budget.consume_steps(node.object->properties.size() + node.object->name.size());
        source::MeshInstance instance{.name = std::string(node.object->name), .mesh = *shared_geometry.mesh};
        const glm::dmat4 geometric_matrix = read_geometric_transform(*node.object, rig_.space);
        for (const SkinBinding& binding : shared_geometry.bindings) {
            const uint32_t joint = binding.joint.value_or(node.scale_node);
            const glm::dmat4 to_joint = binding.mesh_node_to_joint
                                            ? *binding.mesh_node_to_joint
                                            : glm::inverse(rest_world_[joint]) * rest_world_[node.scale_node];
            instance.bindings.push_back({joint, to_joint * geometric_matrix});
        }

        const std::vector<Connection> materials = scene_.list_inputs(*node.object, "Material");
        for (const size_t slot : shared_geometry.material_slots) {
            if (materials.empty()) break;
            const Object& material = *materials[slot < materials.size() ? slot : 0].object;
            instance.materials.emplace_back(add_material(material, shared_geometry.uv_set_names));
        }
        instance.morph_weights.resize(morph_count);
        for (const BlendShapeChannel& channel : channels_by_mesh_[*shared_geometry.mesh])
            set_rest_weights(channel, instance.morph_weights);
        model_.instances.push_back(std::move(instance));
        instance_sources_.push_back({rig_.node_indices.at(node.object), &geometry});
    }

    Scene& scene_;
    const Rig& rig_;
    source::Model& model_;
    TextureTable& textures_;
    MapPacker packer_;
    std::vector<glm::dmat4> rest_world_;
    std::map<const Object*, SharedGeometry> meshes_;
    std::map<const Object*, MaterialInputs> material_inputs_;
    /// By material and by the index of each of its textures' UV sets.
    std::map<std::pair<const Object*, std::vector<uint32_t>>, uint32_t> materials_;
    MeshChannels channels_by_mesh_;
    std::vector<InstanceSource> instance_sources_;
};

}  // namespace

MeshSources add_meshes(Scene& scene, const Rig& rig, TextureTable& textures, source::Model& model) {
    return MeshReader(scene, rig, textures, model).read_meshes();
}

}  // namespace kineo::formats::fbx
