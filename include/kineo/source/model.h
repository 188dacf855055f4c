#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/mat4x4.hpp>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kineo/core/events.h"
#include "kineo/core/image.h"
#include "kineo/core/material.h"
#include "kineo/core/mesh.h"
#include "kineo/core/playhead.h"
#include "kineo/core/result.h"
#include "kineo/source/curve.h"

/// Editable assets, which importers produce and users can build in code. `cook` converts them to runtime assets.
namespace kineo::source {

/// A double-precision transform that scales, then rotates, then translates. Translations are in metres.
struct Transform {
    glm::dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};

    /// Returns the equivalent affine matrix. `rotation` must have unit length.
    glm::dmat4 to_matrix() const;
};

/// An immutable copy of a glTF file and of the files that it references.
struct RetainedFile;

/// Identifies the glTF object that an element was read from, so that `write_glb` can keep the properties that a model
/// has no field for. `read_gltf` sets it. Copy it with the element, or reset it to discard those properties.
struct Origin {
    std::shared_ptr<const RetainedFile> file;
    /// An index into the file's nodes for a node or a mesh instance, its animations for a clip, and its images for a
    /// texture.
    uint32_t index = 0;
};

/// The role of a `Node` in its file.
enum class NodeKind : uint8_t {
    joint,   ///< A bone: part of a skin or marked as a skeleton node.
    object,  ///< Any other node of the file, such as a group or the node of a rigid mesh.
    helper,  ///< Added on import, to express what a plain transform can't. Hidden from users.
};

/// An element of a model's transform hierarchy. Each becomes a joint of the cooked skeleton.
struct Node {
    /// The name in the file, which may be empty or shared with other nodes.
    std::string name;
    /// The index of the parent in `Model::nodes`, less than this node's index; empty for a root.
    std::optional<uint32_t> parent;
    /// The transform relative to the parent where no clip animates it. The rotation must have unit length.
    Transform rest;
    NodeKind kind = NodeKind::joint;
    /// The index of the node in the file, if it came from one.
    std::optional<uint32_t> source_index;
    Origin origin;
};

/// A morph target: sparse vertex offsets in mesh space, which are multiplied by the morph's weight.
struct Morph {
    std::string name;
    /// The indices of the vertices that have offsets.
    std::vector<uint32_t> vertices;
    /// The position offset for each entry of `vertices`.
    std::vector<Vec3> positions;
    /// Empty, or the normal offset for each entry of `vertices`.
    std::vector<Vec3> normals;
    /// Empty, or the tangent offset for each entry of `vertices`.
    std::vector<Vec3> tangents;
};

/// Application-specific vertex data, such as glTF's `_BATCHID`.
struct CustomAttribute {
    std::string name;
    /// The number of components of each value that are used, from 1 to 4.
    uint32_t component_count = 1;
    std::vector<Vec4> values;

    bool operator==(const CustomAttribute&) const = default;
};

/// A triangle mesh in its own space. Each attribute other than `positions` is empty or has one entry per vertex.
struct Mesh {
    std::string name;
    std::vector<Vec3> positions;
    /// The vertex normals. If empty, the mesh is shaded flat.
    std::vector<Vec3> normals;
    /// The vertex tangents in `xyz`, with the handedness, 1 or -1, in `w`.
    std::vector<Vec4> tangents;
    /// UV set 0, with the origin at the top left.
    std::vector<Vec2> uvs;
    /// The vertex colours, as linear RGBA.
    std::vector<Vec4> colours;

    /// Three vertex indices per triangle.
    std::vector<uint32_t> indices;
    /// Ranges of `indices` that have one material each. If empty, all triangles form one sub-mesh.
    std::vector<SubMesh> sub_meshes;

    /// The skin weights of all vertices in vertex order, any number per vertex. Weights are not negative, and are
    /// normalised when used. A vertex with no weight follows binding 0, so a rigid mesh leaves this empty.
    std::vector<Influence> influences;
    /// For each vertex, the index one past its last entry in `influences`. Empty for a rigid mesh.
    std::vector<uint32_t> influence_ends;

    std::vector<Morph> morphs;

    /// UV sets 1 and up; `uvs` is set 0. `TextureBinding::uv_set` selects among them.
    std::vector<std::vector<Vec2>> extra_uv_sets;
    /// Colour sets 1 and up; `colours` is set 0. They are exported, and not rendered.
    std::vector<std::vector<Vec4>> extra_color_sets;
    /// Application-specific attributes, which are not rendered. Each is exported if it has one value per vertex.
    std::vector<CustomAttribute> custom_attributes;

    /// Appends a vertex at `position` with the skin `weights`, and returns its index.
    uint32_t add_vertex(Vec3 position, std::initializer_list<Influence> weights);
    /// Returns the entries of `influences` for the vertex with index `vertex`; none for a rigid mesh.
    std::span<const Influence> get_influences(size_t vertex) const;
};

/// Binds vertices to a node: a mesh-space vertex `v` is at `world(node) * inverse_bind * v` in model space.
struct Binding {
    /// An index into `Model::nodes`.
    uint32_t node = 0;
    /// The matrix from mesh space to the node's space.
    glm::dmat4 inverse_bind{1};
};

/// One use of a mesh in a model: skinned to several bindings, or rigidly attached to one.
struct MeshInstance {
    std::string name;
    /// An index into `Model::meshes`.
    uint32_t mesh = 0;
    /// The bindings that `Influence::binding` indexes; at least one.
    std::vector<Binding> bindings;
    /// For each sub-mesh, an index into `Model::materials`. A missing or empty entry selects a default material.
    std::vector<std::optional<uint32_t>> materials;
    /// For each morph of the mesh, its weight where no clip animates it. A missing entry is 0.
    std::vector<double> morph_weights;
    /// True if the instance is invisible at rest and in every clip. `cook` omits its vertices; exports keep them.
    bool hidden = false;
    /// For animated visibility: the index of a morph without vertices. The instance is invisible while the weight of
    /// that morph is 0.5 or more, so visibility is trimmed, merged, blended and compressed as any morph track is.
    std::optional<uint32_t> hiding_morph;
    Origin origin;
};

/// The animation of one node's local transform. An empty curve leaves that component at its rest value.
struct NodeTrack {
    /// An index into `Model::nodes`.
    uint32_t node = 0;
    Curve<glm::dvec3> translation;
    Curve<glm::dquat> rotation;
    Curve<glm::dvec3> scale;

    /// Whether all three curves are empty.
    bool empty() const { return translation.empty() && rotation.empty() && scale.empty(); }
};

/// The animation of one morph weight of one mesh instance.
struct MorphTrack {
    /// An index into `Model::instances`.
    uint32_t instance = 0;
    /// An index into the `morphs` of the instance's mesh.
    uint32_t morph = 0;
    Curve<double> weight;
};

/// An editable animation that plays from 0 to `duration` seconds. Each node or morph has at most one track.
struct Clip {
    std::string name;
    double duration = 0;
    std::vector<NodeTrack> node_tracks;
    std::vector<MorphTrack> morph_tracks;
    /// The frames per second in the authoring tool, or 0 if the file does not state it.
    double frame_rate = 0;
    /// The index among the file's animations or stacks, including the empty ones.
    std::optional<uint32_t> source_index;

    /// The wrap mode that playback uses unless a controller or the caller overrides it.
    Wrap wrap = Wrap::loop;
    /// The event markers, in any order, at times from 0 to `duration` seconds.
    std::vector<Event> events;
    /// The root motion that is not in the tracks: empty, or at least two evenly spaced `RootMotionTrack` samples, each
    /// with a translation in metres in `xyz` and a yaw in radians in `w`.
    std::vector<Vec4> root_path;
    /// True if the file or its import settings state `wrap`. Otherwise loaders infer it from the clip's end poses.
    bool has_explicit_wrap = false;
    Origin origin;
};

/// A texture of a model. Readers fill `file`, and `image` is decoded only when pixels are needed. Both are empty if the
/// image file was not found.
struct Texture {
    std::string name;
    /// The bytes of a PNG, JPEG or other image file.
    std::vector<std::byte> file;
    Image image;
    Origin origin;
};

/// An editable character or scene, in metres, right-handed, with +Y up.
struct Model {
    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<MeshInstance> instances;
    std::vector<Material> materials;
    std::vector<Texture> textures;
    std::vector<Clip> clips;
    /// Messages about content of the file that the model lacks, such as a missing texture.
    std::vector<std::string> warnings;
    /// The file's own humanoid table: a VRM 1.0 bone name, such as `leftUpperArm`, to an index into `nodes`.
    std::map<std::string, uint32_t, std::less<>> humanoid_joints;
    /// The glTF file that the model was read from. `write_glb` writes that file with the model's changes applied.
    std::shared_ptr<const RetainedFile> retained_file;

    /// Appends a joint below the node with index `parent`, with the local transform `rest`, and returns its index.
    uint32_t add_joint(std::string name, std::optional<uint32_t> parent = {}, const Transform& rest = {});
    /// Returns a binding for each node index in `joints` such that the rest pose is the bind pose: at rest, each vertex
    /// has its mesh-space position.
    std::vector<Binding> bind_at_rest(const std::vector<uint32_t>& joints) const;
};

/// Checks that `model` meets the requirements stated on its members and that every number is finite, or fails with
/// `ErrorCode::invalid_data`. Fails with `ErrorCode::limit_exceeded` beyond the limits of `kineo/core/limits.h`.
/// Readers return only valid models. Evaluating an invalid model is undefined behaviour.
Result<void> validate(const Model& model);

}  // namespace kineo::source
