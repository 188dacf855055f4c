#pragma once

#include <optional>
#include <set>
#include <vector>

#include "formats/gltf/write/export_context.h"

// Each of these writes one section of the file. They are called in this order.
namespace kineo::formats::glb {

/// Materials, textures, samplers and images. Fills `ExportContext::material_indices`.
void add_materials(ExportContext& output);

/// The indices that the model's nodes and mesh instances have among the document's nodes.
struct SceneLayout {
    /// For each node of the model.
    std::vector<uint32_t> nodes;
    /// For each mesh instance, the node that references its mesh. None if it has no triangles, or if it is an extra
    /// copy by EXT_mesh_gpu_instancing, which shares the weights and the visibility of the first.
    std::vector<std::optional<uint32_t>> mesh_nodes;
    /// For each mesh instance, whether its visibility is written on its mesh node. If not, the base file's visibility
    /// is correct for it.
    std::vector<bool> has_local_visibility;
    /// The nodes of the base file that the model no longer has.
    std::set<uint32_t> removed_nodes;
    /// The nodes of the base file whose visibility channels are no longer valid.
    std::set<uint32_t> reset_visibility_nodes;
    /// The model's first node, or an empty one if it has none.
    uint32_t first_node = 0;
};

/// Nodes, meshes, skins and scenes.
SceneLayout add_scene(ExportContext& output);

void add_animations(const SceneLayout& layout, ExportContext& output);

/// Applies changes of `Model::humanoid_joints` to the base file's VRM table, and lists new materials for VRM 0.x.
void update_vrm(const SceneLayout& layout, ExportContext& output);

}  // namespace kineo::formats::glb
