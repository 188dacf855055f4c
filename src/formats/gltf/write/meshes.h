#pragma once

#include <tuple>

#include "formats/gltf/write/attribute_repair.h"

namespace kineo::formats::glb {

/// Writes meshes as instances need them. Instances of one mesh share its data.
class MeshWriter {
public:
    explicit MeshWriter(ExportContext& output) : output_(output), document_(output.document), repair_(output) {}

    /// Whether `instance` is from the base file and its geometry is as it was read.
    bool has_original_geometry(const source::MeshInstance& instance);

    /// The index of the glTF mesh, unless the instance has no triangles. `preserves_primitives` needs
    /// `has_original_geometry`; without it the triangles are encoded from the model.
    std::optional<uint32_t> add(const source::MeshInstance& instance, bool preserves_primitives);

private:
    /// A primitive for each sub-mesh, without its material; null for those that are empty.
    const std::vector<Json>& get_encoded_primitives(uint32_t mesh);
    Json make_preserved_mesh(const source::MeshInstance& instance, const JsonView& original);
    /// `original` may be absent.
    Json make_encoded_mesh(const source::MeshInstance& instance, const JsonView& original);
    void append_unrendered_primitives(const JsonView& original, std::span<const size_t> triangle_primitives,
                                      size_t target_count, Json& primitives);
    void write_names(const source::MeshInstance& instance, Json& json);

    void set_material(const source::MeshInstance& instance, size_t sub_mesh, Json& primitive);
    void add_missing_uv_sets(const Material& material, Json& primitive);
    size_t get_vertex_count(Json& primitive);

    ExportContext& output_;
    Document& document_;
    AttributeRepair repair_;
    std::map<uint32_t, std::vector<Json>> encoded_primitives_;
    /// By the index of a mesh in the model and of one as read from the base file.
    std::map<std::pair<uint32_t, uint32_t>, bool> is_same_geometry_;
    /// By the model's mesh, its materials, the original mesh and `preserves_primitives`.
    std::map<std::tuple<uint32_t, std::vector<std::optional<uint32_t>>, const JsonNode*, bool>, uint32_t> meshes_;
    /// The meshes of the base file that an instance has overwritten.
    std::set<uint32_t> claimed_meshes_;
    /// By vertex count.
    std::map<size_t, uint32_t> zero_uv_accessors_;
};

}  // namespace kineo::formats::glb
