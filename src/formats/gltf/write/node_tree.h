#pragma once

#include "formats/gltf/write/sections.h"

namespace kineo::formats::glb {

/// The document's nodes and scenes. All indices are the document's.
class NodeTree {
public:
    /// Writes the model's nodes, and sets `nodes` and `removed_nodes` of `layout`. A node from the base file keeps its
    /// index there.
    NodeTree(ExportContext& output, SceneLayout& layout);

    /// `parent` must be a node of the model or an added one. A root joins the default scene.
    uint32_t add_node(const std::string& name, std::optional<uint32_t> parent, const source::Transform& rest = {});
    /// Valid until the next `add_node`.
    Json& get_json(uint32_t node) { return document_.at("nodes", node); }
    std::optional<uint32_t> get_parent(uint32_t node) const { return links_[node].parent; }
    bool has_children(uint32_t node) const { return links_[node].child_count > 0; }
    /// Whether `node` is from the base file and has another parent there.
    bool is_reparented(uint32_t node) const { return links_[node].is_reparented; }

    /// The joints of a skin must descend from one node. If these do not, `finish` adds a root above them.
    void require_common_root(std::span<const uint32_t> joints);

    /// Writes `children` and the scenes, and sets `first_node` of the layout. Call it last.
    void finish();

private:
    struct Link {
        std::optional<uint32_t> parent;
        /// Set for the model's nodes and for added ones.
        std::optional<uint32_t> root;
        uint32_t child_count = 0;
        bool is_reparented = false;
    };

    void read_base_links(const SourceFile& base);
    void set_parent(uint32_t node, std::optional<uint32_t> parent);
    uint32_t write_model_node(const source::Node& node);
    void detach_removed_nodes(const SourceFile& base);
    std::vector<uint32_t> get_scene_roots(const Json& scene) const;
    void write_default_scene(Json& scene);
    void write_children();

    ExportContext& output_;
    Document& document_;
    SceneLayout& layout_;
    std::vector<Link> links_;
    /// The nodes that have become roots, and that no scene lists yet.
    std::set<uint32_t> new_roots_;
    std::set<uint32_t> roots_to_join_;
};

/// Replaces the `matrix`, `translation`, `rotation` and `scale` of `node` with `transform`.
void write_transform(const source::Transform& transform, Json& node);

}  // namespace kineo::formats::glb
