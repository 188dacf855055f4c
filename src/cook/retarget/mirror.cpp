#include <algorithm>

#include "cook/retarget/bind_pose.h"
#include "cook/retarget/joint_name_mapping.h"
#include "kineo/cook/motion.h"
#include "source/geometry.h"
#include "source/resample.h"
#include "support/error.h"

namespace kineo {
namespace {

using namespace cooking;
using source::get_translation;
using source::Model;

JointName make_opposite_name(JointName name) {
    if (name.side) name.side = name.side == left ? right : left;
    return name;
}

struct Plane {
    glm::dvec3 point{0};
    glm::dvec3 normal{0};

    glm::dmat4 make_reflection() const {
        glm::dmat4 matrix(glm::dmat3(1) - 2.0 * glm::outerProduct(normal, normal));
        matrix[3] = glm::dvec4(2 * glm::dot(point, normal) * normal, 1);
        return matrix;
    }
};

class ClipMirror {
public:
    ClipMirror(const Model& model, const JointMap& joint_map)
        : model_(model), bind_(model), opposite_nodes_(model.nodes.size()) {
        find_opposite_nodes(joint_map);
        const double size = compute_skeleton_size(model, bind_.world);
        if (left_joints_.empty()) {
            const Result<Humanoid> body = find_humanoid(model, joint_map);
            if (!body) throw_error(ErrorCode::invalid_argument, "no joint names form a left and right pair");
            pair_by_position(*body, 0.03 * size);
        }
        bind_reflection_ = fit_symmetry_plane(bind_.world).make_reflection();
        const auto is_matched = [&](uint32_t node) {
            return glm::distance(bind_reflection_ * bind_.world[node][3], bind_.world[*opposite_nodes_[node]][3]) <
                   0.03 * size;
        };
        // A few joints may be asymmetric, such as controls that no skin is bound to.
        if (4 * std::ranges::count_if(left_joints_, is_matched) < 3 * std::ssize(left_joints_)) {
            const uint32_t node = *std::ranges::find_if_not(left_joints_, is_matched);
            throw_error(ErrorCode::invalid_argument, R"(joints "{}" and "{}" are not symmetrical)",
                        model.nodes[node].name, model.nodes[*opposite_nodes_[node]].name);
        }

        // The rest pose may be tilted or rotated, so it gives only the direction that the model faces.
        Plane plane = fit_symmetry_plane(compute_world_matrices(model, make_rest_pose(model)));
        plane.normal = std::abs(plane.normal.x) > 0.4 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 0, 1);
        if (std::abs(glm::dot(plane.point, plane.normal)) < size / 4) plane.point = {};
        model_reflection_ = plane.make_reflection();
    }

    void reflect_clip(source::Clip& clip) const {
        std::vector<bool> is_driven = source::mark_animated_nodes(model_, clip);
        for (size_t node = 0; node < is_driven.size(); ++node) {
            if (model_.nodes[node].kind == source::NodeKind::joint) is_driven[node] = true;
        }
        const auto reflect_pose = [&](source::Pose pose, double /*seconds*/) {
            const std::vector<glm::dmat4> world = compute_world_matrices(model_, pose);
            return override_world_matrices(model_, std::move(pose), [&](uint32_t node) -> std::optional<glm::dmat4> {
                const OptionalNodeIndex opposite = opposite_nodes_[node];
                if (!opposite || (!is_driven[node] && !is_driven[*opposite])) return {};
                return model_reflection_ * world[*opposite] * glm::inverse(bind_.world[*opposite]) * bind_reflection_ *
                       bind_.world[node];
            });
        };
        clip.node_tracks =
            resample_tracks(model_, clip, model_, std::vector<bool>(is_driven.size(), true), 1e-3, reflect_pose);
        for (Vec4& sample : clip.root_path) {
            const source::Transform transform{glm::dvec3(sample), glm::angleAxis(double{sample.w}, source::up_axis)};
            sample =
                Vec4(Vec3(get_translation(model_reflection_ * transform.to_matrix() * model_reflection_)), -sample.w);
        }
    }

private:
    /// A central node is its own opposite. A node that only one side has, such as a sword, has none.
    void find_opposite_nodes(const JointMap& joint_map) {
        const auto nodes = index_nodes_by_name(model_, joint_map);
        pair_by_name(nodes);
        // Some exporters end each name in a serial number, which differs between the sides.
        NodesByName unnumbered_nodes;
        for (const auto& [key, node] : nodes) {
            JointName name = key.first;
            if (opposite_nodes_[node] || name.words.empty() || !is_number(name.words.back())) continue;
            name.words.pop_back();
            unnumbered_nodes[{name, key.second}] = node;
        }
        pair_by_name(unnumbered_nodes);
        for (uint32_t node = 0; node < opposite_nodes_.size(); ++node) {
            const OptionalNodeIndex parent = model_.nodes[node].parent;
            if (opposite_nodes_[node] == node && parent && opposite_nodes_[*parent] != parent)
                opposite_nodes_[node].reset();
        }
    }

    void pair_by_name(const NodesByName& nodes) {
        for (const auto& [key, node] : nodes) {
            const auto opposite = nodes.find({make_opposite_name(key.first), key.second});
            if (opposite == nodes.end()) continue;
            opposite_nodes_[node] = opposite->second;
            if (key.first.side == left && model_.nodes[node].kind == source::NodeKind::joint)
                left_joints_.push_back(node);
        }
    }

    /// For a humanoid whose names have no sides. Joints pair with their reflections, under parents that are a pair.
    void pair_by_position(const Humanoid& body, double tolerance) {
        opposite_nodes_.assign(opposite_nodes_.size(), {});
        const auto& [left_side, right_side] = body.sides;
        for (const auto joint_member : {&Humanoid::BodySide::forearm, &Humanoid::BodySide::shin}) {
            left_joints_.push_back(left_side.*joint_member);
            OptionalNodeIndex node = left_side.*joint_member;
            for (OptionalNodeIndex opposite = right_side.*joint_member; node && opposite;
                 opposite = model_.nodes[*opposite].parent) {
                opposite_nodes_[*node] = opposite;
                opposite_nodes_[*opposite] = node;
                node = model_.nodes[*node].parent;
            }
        }
        const glm::dmat4 reflection = fit_symmetry_plane(bind_.world).make_reflection();
        std::map<OptionalNodeIndex, std::vector<uint32_t>> children;
        for (uint32_t node = 0; node < opposite_nodes_.size(); ++node)
            children[model_.nodes[node].parent].push_back(node);
        for (uint32_t node = 0; node < opposite_nodes_.size(); ++node) {
            const OptionalNodeIndex parent = model_.nodes[node].parent;
            if (opposite_nodes_[node] || (parent && !opposite_nodes_[*parent])) continue;
            const auto get_distance = [&](uint32_t opposite) {
                return opposite_nodes_[opposite]
                           ? tolerance
                           : glm::distance(reflection * bind_.world[node][3], bind_.world[opposite][3]);
            };
            const std::vector<uint32_t>& candidates = children[parent ? opposite_nodes_[*parent] : parent];
            const auto opposite = std::ranges::min_element(candidates, {}, get_distance);
            if (opposite == candidates.end() || get_distance(*opposite) >= tolerance) continue;
            opposite_nodes_[node] = *opposite;
            opposite_nodes_[*opposite] = node;
        }
    }

    Plane fit_symmetry_plane(std::span<const glm::dmat4> world) const {
        Plane plane;
        for (const uint32_t node : left_joints_) {
            plane.point += get_translation(world[node] + world[*opposite_nodes_[node]]);
            plane.normal += get_translation(world[node] - world[*opposite_nodes_[node]]);
        }
        return {plane.point / (2 * static_cast<double>(left_joints_.size())), source::normalize_or_zero(plane.normal)};
    }

    const Model& model_;
    BindPose bind_;
    std::vector<OptionalNodeIndex> opposite_nodes_;
    std::vector<uint32_t> left_joints_;
    glm::dmat4 bind_reflection_;
    glm::dmat4 model_reflection_;
};

void swap_morphs(const Model& model, source::Clip& clip) {
    std::map<std::pair<uint32_t, JointName>, std::vector<uint32_t>> morphs_by_name;
    for (uint32_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        const std::vector<source::Morph>& morphs = model.meshes[mesh].morphs;
        for (uint32_t morph = 0; morph < morphs.size(); ++morph)
            morphs_by_name[{mesh, JointName(morphs[morph].name)}].push_back(morph);
    }
    for (source::MorphTrack& track : clip.morph_tracks) {
        const uint32_t mesh = model.instances[track.instance].mesh;
        const JointName name(model.meshes[mesh].morphs[track.morph].name);
        const std::vector<uint32_t>& opposite_indices = morphs_by_name[{mesh, make_opposite_name(name)}];
        if (opposite_indices.size() == 1 && morphs_by_name[{mesh, name}].size() == 1)
            track.morph = opposite_indices.front();
    }
}

/// Moves each visibility track to the instance with the opposite name, if that has animated visibility too.
void swap_visibility(const Model& model, source::Clip& clip) {
    std::map<JointName, std::vector<uint32_t>> instances;
    for (uint32_t index = 0; index < model.instances.size(); ++index) {
        if (model.instances[index].hiding_morph) instances[JointName(model.instances[index].name)].push_back(index);
    }
    for (source::MorphTrack& track : clip.morph_tracks) {
        if (model.instances[track.instance].hiding_morph != track.morph) continue;
        const JointName name(model.instances[track.instance].name);
        const std::vector<uint32_t>& opposite_indices = instances[make_opposite_name(name)];
        if (opposite_indices.size() != 1 || instances[name].size() != 1) continue;
        track.instance = opposite_indices.front();
        track.morph = *model.instances[track.instance].hiding_morph;
    }
}

}  // namespace

Result<source::Clip> mirrored(const Model& model, source::Clip clip, const JointMap& joint_map) {
    return catch_to_result([&] {
        with_context([&] { ClipMirror(model, joint_map).reflect_clip(clip); }, "clip \"{}\" cannot be mirrored",
                     clip.name);
        swap_morphs(model, clip);
        swap_visibility(model, clip);
        for (Event& event : clip.events) event.name = swap_sides_in_name(event.name);
        return std::move(clip);
    });
}

}  // namespace kineo
