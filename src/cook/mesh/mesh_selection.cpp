#include "cook/mesh/mesh_selection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace kineo::cooking {
namespace {

/// A character downloaded in its T-pose has a clip too, of a frame or two.
constexpr double max_pose_seconds = 0.1;
/// Meshes that deform with this fraction of the joints that the character's own do are a body.
constexpr double body_joint_fraction = 0.75;
/// With fewer joints than this, an attachment and a body are indistinguishable.
constexpr size_t min_body_joint_count = 4;
/// Unrelated meshes with this many indices seldom have exactly the same number.
constexpr size_t min_distinctive_index_count = 1500;

/// Identifies a mesh across exports, which reorder and split its vertices.
struct MeshShape {
    size_t index_count = 0;
    glm::dvec3 min_corner{std::numeric_limits<double>::max()};
    glm::dvec3 max_corner{std::numeric_limits<double>::lowest()};

    explicit MeshShape(const source::Mesh& mesh) : index_count(mesh.indices.size()) {
        for (const Vec3& position : mesh.positions) {
            min_corner = glm::min(min_corner, glm::dvec3(position));
            max_corner = glm::max(max_corner, glm::dvec3(position));
        }
    }

    bool is_same_shape(const MeshShape& other) const {
        const double difference =
            glm::distance(min_corner, other.min_corner) + glm::distance(max_corner, other.max_corner);
        return index_count == other.index_count && difference <= 1e-3 * glm::distance(min_corner, max_corner);
    }
};

/// For each mesh, the indices of the bindings that move a vertex.
std::vector<std::set<uint32_t>> list_used_bindings(const source::Model& model) {
    std::vector<std::set<uint32_t>> used_bindings;
    for (const source::Mesh& mesh : model.meshes) {
        std::set<uint32_t>& bindings = used_bindings.emplace_back();
        for (const Influence& influence : mesh.influences) {
            if (influence.weight > 0) bindings.insert(influence.binding);
        }
        if (bindings.empty()) bindings.insert(0);
    }
    return used_bindings;
}

class MeshSelector {
public:
    explicit MeshSelector(const RigComparison& rigs)
        : rigs_(rigs),
          source_model_(rigs.source_model),
          character_(rigs.target_model),
          is_clip_file_(std::ranges::any_of(source_model_.clips,
                                            [](const auto& clip) { return clip.duration > max_pose_seconds; })),
          source_shapes_(source_model_.meshes.begin(), source_model_.meshes.end()),
          character_shapes_(character_.meshes.begin(), character_.meshes.end()),
          used_bindings_(list_used_bindings(source_model_)),
          anchors_(source_model_.nodes.size()) {
        const std::vector<OptionalNodeIndex> replacements = find_replacement_nodes(rigs);
        for (uint32_t node = 0; node < anchors_.size(); ++node) {
            const OptionalNodeIndex parent = source_model_.nodes[node].parent;
            const bool is_joint =
                replacements[node] && (character_.nodes[*replacements[node]].kind == source::NodeKind::joint ||
                                       rigs.has_shared_joint_above(node));
            anchors_[node] = is_joint ? OptionalNodeIndex(node)
                                      : parent.and_then([&](uint32_t ancestor) { return anchors_[ancestor]; });
        }
        for (const source::MeshInstance& instance : character_.instances) {
            character_instances_[character_shapes_[instance.mesh].index_count].push_back(&instance);
            character_instance_names_.insert(instance.name);
        }
    }

    MeshSelection make_selection() && {
        for (uint32_t index = 0; index < source_model_.instances.size(); ++index) {
            if (!is_duplicate(source_model_.instances[index])) selection_.instances.push_back(index);
        }
        const auto is_any = [](const source::MeshInstance&) { return true; };
        if (!find_corrections()) exclude_instances(is_any, "their skeleton differs from the character's");
        exclude_instances([&](const auto& instance) { return is_skinned(instance) && !is_anchored(instance); },
                          "they are skinned to joints that the character lacks");
        // Another character that was downloaded in its T-pose has a clip too, unlike an outfit.
        const bool has_tracks =
            std::ranges::any_of(source_model_.clips, [](auto& clip) { return !clip.node_tracks.empty(); });
        if ((is_clip_file_ || has_tracks) && is_body())
            exclude_instances(is_any, "they are the body of another character");
        if (is_clip_file_) {
            exclude_instances([&](const auto& instance) { return !is_anchored(instance); },
                              "they are in a file of clips and not attached to the skeleton");
            exclude_instances([&](const auto& instance) { return has_character_name(instance); },
                              "the character has other meshes of the same names");
        }
        return std::move(selection_);
    }

private:
    bool is_skinned(const source::MeshInstance& instance) const {
        return !source_model_.meshes[instance.mesh].influences.empty();
    }

    bool has_character_name(const source::MeshInstance& instance) const {
        return !instance.name.empty() && character_instance_names_.contains(instance.name);
    }

    /// Equal geometry under another name is a variant, unless it comes with clips or is an unrigged copy.
    bool is_duplicate(const source::MeshInstance& instance) const {
        const MeshShape& shape = source_shapes_[instance.mesh];
        const auto candidates = character_instances_.find(shape.index_count);
        if (candidates == character_instances_.end()) return false;
        return std::ranges::any_of(candidates->second, [&](const source::MeshInstance* existing) {
            const bool is_unrigged_copy =
                !is_skinned(instance) && !character_.meshes[existing->mesh].influences.empty();
            const bool has_same_name = existing->name == instance.name;
            if (shape.is_same_shape(character_shapes_[existing->mesh]))
                return is_clip_file_ || is_unrigged_copy || has_same_name;
            // Another export may apply the pivot and scale to the vertices.
            if (has_same_name && !instance.name.empty()) return is_clip_file_ || !is_skinned(instance);
            return is_unrigged_copy && shape.index_count >= min_distinctive_index_count;
        });
    }

    bool is_anchored(const source::MeshInstance& instance) const {
        return std::ranges::all_of(used_bindings_[instance.mesh], [&](uint32_t binding) {
            return anchors_[instance.bindings[binding].node].has_value();
        });
    }

    /// Returns the shared joints that move the selected instances.
    std::set<uint32_t> list_anchors() const {
        std::set<uint32_t> nodes;
        for (const uint32_t index : selection_.instances) {
            const source::MeshInstance& instance = source_model_.instances[index];
            for (const uint32_t binding : used_bindings_[instance.mesh]) {
                if (const OptionalNodeIndex anchor = anchors_[instance.bindings[binding].node]) nodes.insert(*anchor);
            }
        }
        return nodes;
    }

    bool is_body() const {
        const std::vector<std::set<uint32_t>> used_bindings = list_used_bindings(character_);
        std::set<uint32_t> body_joints;
        for (const source::MeshInstance& instance : character_.instances) {
            for (const uint32_t binding : used_bindings[instance.mesh]) {
                // A rigid part moves with the joint above the mesh's node.
                const source::Node& node = character_.nodes[instance.bindings[binding].node];
                const bool is_mesh_node = node.kind != source::NodeKind::joint && node.parent;
                body_joints.insert(is_mesh_node ? *node.parent : instance.bindings[binding].node);
            }
        }
        const auto covered_count = std::ranges::count_if(list_anchors(), [&](uint32_t node) {
            return body_joints.contains(*rigs_.name_mapping.get_target_nodes()[node]);
        });
        return body_joints.size() >= min_body_joint_count &&
               static_cast<double>(covered_count) >= body_joint_fraction * static_cast<double>(body_joints.size());
    }

    /// Sets the corrections and returns whether the skeletons fit. Clothes may be made on a slightly different
    /// skeleton, but in a file of clips any difference means another character.
    bool find_corrections() {
        const std::set<uint32_t> anchors = list_anchors();
        const auto have_same_axes = [&](double relative_tolerance) {
            const BoneDifferences differences = rigs_.compare_bones({}, relative_tolerance);
            return std::ranges::none_of(differences.displaced, [&](uint32_t node) { return anchors.contains(node); });
        };
        selection_.corrections.assign(source_model_.nodes.size(), glm::dmat4(1));
        // Without a skin, a rotation that differs is a pose rather than a convention for axes.
        const auto has_bone = [&](uint32_t node) { return rigs_.has_shared_joint_above(node); };
        if (!rigs_.source_bind.has_skin() && std::ranges::any_of(anchors, has_bone) && have_same_axes(0)) return true;

        std::optional<AxisCorrections> corrections = rigs_.find_axis_corrections();
        if (!corrections && have_same_axes(is_clip_file_ ? 0 : 0.5)) return true;
        if (!corrections && !is_clip_file_) corrections = rigs_.find_axis_corrections(0.05);
        if (corrections) selection_.corrections = *corrections;
        return corrections.has_value();
    }

    template <class Predicate>
    void exclude_instances(const Predicate& predicate, std::string_view reason) {
        std::vector<std::string> names;
        std::erase_if(selection_.instances, [&](uint32_t index) {
            const source::MeshInstance& instance = source_model_.instances[index];
            if (!predicate(instance)) return false;
            names.push_back(fmt::format(
                "\"{}\"", instance.name.empty() ? source_model_.meshes[instance.mesh].name : instance.name));
            return true;
        });
        if (names.empty()) return;
        selection_.warnings.push_back(
            fmt::format("these meshes are left out because {}: {}", reason, fmt::join(names, ", ")));
    }

    const RigComparison& rigs_;
    const source::Model& source_model_;
    const source::Model& character_;
    bool is_clip_file_;
    std::vector<MeshShape> source_shapes_;
    std::vector<MeshShape> character_shapes_;
    std::vector<std::set<uint32_t>> used_bindings_;
    /// For each node of the source model, the nearest of itself and its ancestors that is a joint of the character.
    std::vector<OptionalNodeIndex> anchors_;
    /// By their index count.
    std::map<size_t, std::vector<const source::MeshInstance*>> character_instances_;
    std::set<std::string> character_instance_names_;
    MeshSelection selection_;
};

}  // namespace

MeshSelection select_meshes(const RigComparison& rigs) {
    return MeshSelector(rigs).make_selection();
}

bool has_meshes_to_merge(const source::Model& character, const source::Model& source_model, const JointMap& joint_map) {
    return !source_model.instances.empty() &&
           !select_meshes(RigComparison(source_model, character, joint_map)).instances.empty();
}

std::vector<OptionalNodeIndex> find_replacement_nodes(const RigComparison& rigs) {
    std::vector<OptionalNodeIndex> replacements = rigs.name_mapping.get_target_nodes();
    const std::vector<source::Node>& nodes = rigs.source_model.nodes;
    std::vector<bool> has_children(nodes.size());
    for (size_t node = 0; node < nodes.size(); ++node) {
        if (nodes[node].parent) has_children[*nodes[node].parent] = true;
        if (nodes[node].kind != source::NodeKind::joint && nodes[node].name.empty()) replacements[node].reset();
    }
    for (const source::MeshInstance& instance : rigs.source_model.instances) {
        const uint32_t node = instance.bindings.front().node;
        if (nodes[node].kind != source::NodeKind::joint && !has_children[node]) replacements[node].reset();
    }
    return replacements;
}

}  // namespace kineo::cooking
