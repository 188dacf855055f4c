#include "formats/fbx/mesh/skin_transform.h"

#include "formats/fbx/mesh/skin.h"
#include "kineo/source/evaluate.h"
#include "source/geometry.h"
#include "source/replicas.h"
#include "source/resample.h"
#include "support/checks.h"

// Only motion below the lowest common ancestor of the mesh and its joints counts. Motion that they share would apply
// twice, which riggers prevent with Maya's inheritsTransform flag, and FBX does not store that flag.
namespace kineo::formats::fbx {
namespace {

using OptionalNode = std::optional<uint32_t>;

/// Whether the two matrices differ by less than exporters' rounding.
bool is_same_transform(const glm::dmat4& first, const glm::dmat4& second) {
    constexpr double relative_tolerance = 1e-4;
    constexpr double meters_tolerance = 1e-5;
    for (int column = 0; column < 4; ++column) {
        const double tolerance =
            relative_tolerance * glm::length(glm::dvec3(first[column])) + (column == 3 ? meters_tolerance : 0);
        if (glm::distance(first[column], second[column]) > tolerance) return false;
    }
    return true;
}

/// Parents have lower indices than their children.
OptionalNode find_common_ancestor(const source::Model& model, OptionalNode first, OptionalNode second, Budget& budget) {
    while (first != second) {
        budget.consume_steps(1);
        OptionalNode& deeper_node = first > second ? first : second;
        deeper_node = model.nodes[*deeper_node].parent;
    }
    return first;
}

class SkinTransformer {
public:
    SkinTransformer(Scene& scene, const Rig& rig, source::Model& model)
        : scene_(scene),
          rig_(rig),
          model_(model),
          rest_world_(source::compute_world_matrices(model, source::make_rest_pose(model))),
          is_animated_(model.nodes.size()) {
        for (const source::Clip& clip : model.clips) {
            for (const source::NodeTrack& track : clip.node_tracks) {
                if (source::is_animated(track.translation) || source::is_animated(track.rotation) ||
                    source::is_animated(track.scale))
                    is_animated_[track.node] = true;
            }
        }
        read_bind_poses();
    }

    void transform_instance(const InstanceSource& instance_source, source::MeshInstance& instance) {
        const Object* skin = scene_.find_input(*instance_source.geometry, "Deformer", "Skin");
        if (skin == nullptr) return;
        const uint32_t mesh_node = rig_.nodes[instance_source.rig_node].scale_node;
        OptionalNode ancestor = mesh_node;
        for (const source::Binding& binding : instance.bindings) {
            ancestor = find_common_ancestor(model_, ancestor, binding.node, scene_.budget);
        }
        // Such joints move with the mesh's node already.
        if (ancestor == mesh_node) return;

        const glm::dmat4 rest_transform =
            ancestor ? glm::inverse(rest_world_[*ancestor]) * rest_world_[mesh_node] : rest_world_[mesh_node];
        const glm::dmat4 bind_transform = find_bind_transform(*skin, ancestor).value_or(rest_transform);
        if (is_same_transform(bind_transform, rest_transform) && !is_animated_below(ancestor, mesh_node)) return;
        const std::optional<uint32_t> root = add_inverse_nodes(bind_transform, mesh_node);
        if (!root) return;

        std::map<OptionalNode, uint32_t> replicas{{ancestor, *root}};
        for (source::Binding& binding : instance.bindings) {
            if (binding.node != mesh_node) binding.node = add_replica_chain(binding.node, replicas);
        }
    }

private:
    glm::dmat4 to_model_space(const glm::dmat4& matrix) const {
        return glm::mat4_cast(rig_.space.root_rotation) * matrix;
    }

    void read_bind_poses() {
        std::map<int64_t, uint32_t> nodes_by_id;
        for (const RigNode& node : rig_.nodes)
            nodes_by_id.emplace(node.object->record->get_value().integer, node.scale_node);
        for (const Object& object : scene_.objects) {
            if (object.type != "Pose" || object.subtype != "BindPose") continue;
            for (const Record& entry : object.record->children) {
                const auto node = nodes_by_id.find(entry["Node"].get_value().integer);
                if (entry.name != "PoseNode" || node == nodes_by_id.end()) continue;
                if (const auto matrix = read_matrix(scene_, entry["Matrix"], rig_.space)) {
                    bind_world_.emplace(node->second, to_model_space(*matrix));
                }
            }
        }
    }

    /// The matrix of the mesh's node relative to `ancestor` when the skin was bound; none if the file does not state
    /// it, or its clusters disagree.
    std::optional<glm::dmat4> find_bind_transform(const Object& skin, OptionalNode ancestor) {
        std::optional<glm::dmat4> mesh_world;
        std::optional<glm::dmat4> ancestor_world;
        if (!ancestor) ancestor_world = glm::dmat4(1);
        if (ancestor && bind_world_.contains(*ancestor)) ancestor_world = bind_world_.at(*ancestor);
        for (const Connection& link : scene_.list_inputs(skin, "Deformer", "Cluster")) {
            const Object* joint = scene_.find_input(*link.object, "Model");
            const auto mesh_to_joint = read_matrix(scene_, (*link.object)["Transform"], rig_.space);
            const auto joint_to_file = read_matrix(scene_, (*link.object)["TransformLink"], rig_.space);
            if (joint == nullptr || !mesh_to_joint || !joint_to_file) continue;
            const glm::dmat4 joint_world = to_model_space(*joint_to_file);
            if (rig_.nodes[rig_.node_indices.at(joint)].scale_node == ancestor) ancestor_world = joint_world;
            if (mesh_world && !is_same_transform(*mesh_world, joint_world * *mesh_to_joint)) return std::nullopt;
            mesh_world = joint_world * *mesh_to_joint;
        }
        if (!mesh_world || !ancestor_world) return std::nullopt;
        return glm::inverse(*ancestor_world) * *mesh_world;
    }

    bool is_animated_below(OptionalNode ancestor, uint32_t descendant) const {
        for (OptionalNode node = descendant; node != ancestor; node = model_.nodes[*node].parent) {
            if (is_animated_[*node]) return true;
        }
        return false;
    }

    /// Adds helpers below `parent` whose transform is the inverse of `matrix`, and returns the lower one. One node
    /// cannot hold the inverse of a non-uniform scale and a rotation. Returns none for a singular or sheared matrix.
    std::optional<uint32_t> add_inverse_nodes(const glm::dmat4& matrix, uint32_t parent) {
        if (!is_finite_and_bounded(matrix) || !is_finite_and_bounded(glm::inverse(matrix))) return std::nullopt;
        const source::Transform transform =
            source::decompose_matrix(matrix, {.scale = {glm::determinant(matrix) < 0 ? -1 : 1, 1, 1}});
        if (!is_same_transform(matrix, transform.to_matrix())) return std::nullopt;

        const glm::dquat rotation = glm::conjugate(transform.rotation);
        const std::string name = model_.nodes[parent].name;
        const uint32_t scale_node = model_.add_joint(name + " (bind scale)", parent, {.scale = 1.0 / transform.scale});
        const uint32_t node =
            model_.add_joint(name + " (bind)", scale_node, {rotation * -transform.translation, rotation});
        model_.nodes[scale_node].kind = model_.nodes[node].kind = source::NodeKind::helper;
        return node;
    }

    /// Replicates `node` and its ancestors, up to one that is a key of `replicas`. Returns the replica of `node`.
    uint32_t add_replica_chain(uint32_t node, std::map<OptionalNode, uint32_t>& replicas) {
        std::vector<uint32_t> chain;
        for (OptionalNode next = node; !replicas.contains(next); next = model_.nodes[*next].parent) {
            chain.push_back(*next);
        }
        check_limit(model_.nodes.size() + chain.size(), limits::max_node_count, "nodes");
        for (; !chain.empty(); chain.pop_back()) {
            const uint32_t parent = replicas.at(model_.nodes[chain.back()].parent);
            replicas[chain.back()] = source::add_replica(model_, chain.back(), parent);
        }
        // The common ancestor may be a joint of the skin too.
        return replicas.at(node);
    }

    Scene& scene_;
    const Rig& rig_;
    source::Model& model_;
    std::vector<glm::dmat4> rest_world_;
    std::vector<bool> is_animated_;
    /// By model node, from the file's bind poses.
    std::map<uint32_t, glm::dmat4> bind_world_;
};

}  // namespace

void apply_skinned_mesh_transforms(Scene& scene, const Rig& rig, std::span<const InstanceSource> instances,
                                   source::Model& model) {
    if (!scene.has_maya_semantics || instances.empty()) return;
    const size_t node_count = model.nodes.size();
    SkinTransformer transformer(scene, rig, model);
    for (size_t index = 0; index < instances.size(); ++index) {
        transformer.transform_instance(instances[index], model.instances[index]);
    }
    if (model.nodes.size() > node_count) source::update_replica_tracks(model, model.clips);
}

}  // namespace kineo::formats::fbx
