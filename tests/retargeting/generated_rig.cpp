#include <algorithm>
#include <numeric>
#include <sstream>
#include <stdexcept>

#include "kineo/cook/merge.h"
#include "retargeting/rig_families.h"
#include "source/geometry.h"
#include "support/models.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

/// Returns a position on the left side of a T-pose that faces +Z, in metres.
glm::dvec3 get_landmark(const std::string& name) {
    static const std::map<std::string, glm::dvec3> landmarks{
        {"root", {0, 0, 0}},
        {"hips", {0, 1, 0}},
        {"pelvis", {0, 1, 0}},
        {"spine", {0, 1.1, 0}},
        {"chest", {0, 1.3, 0}},
        {"neck", {0, 1.5, 0}},
        {"upper_neck", {0, 1.55, 0}},
        {"head", {0, 1.6, 0}},
        {"skull", {0, 1.8, 0}},
        {"chin", {0, 1.57, 0.09}},
        {"breast", {0.08, 1.31, 0.1}},
        {"collar", {0.05, 1.45, 0}},
        {"upper_arm", {0.2, 1.45, 0}},
        {"upper_arm_twist", {0.35, 1.45, 0}},
        {"forearm", {0.5, 1.45, 0}},
        {"forearm_twist", {0.62, 1.45, 0}},
        {"hand", {0.75, 1.45, 0}},
        {"grip", {0.81, 1.43, 0}},
        {"thumb1", {0.77, 1.45, 0.03}},
        {"thumb2", {0.795, 1.45, 0.055}},
        {"thumb3", {0.815, 1.45, 0.075}},
        {"index0", {0.78, 1.45, 0.01}},
        {"index1", {0.84, 1.45, 0.025}},
        {"index2", {0.88, 1.45, 0.025}},
        {"index3", {0.905, 1.45, 0.025}},
        {"middle1", {0.84, 1.45, 0}},
        {"middle2", {0.885, 1.45, 0}},
        {"middle3", {0.915, 1.45, 0}},
        {"thigh", {0.1, 0.95, 0}},
        {"thigh_twist", {0.1, 0.7, 0}},
        {"shin", {0.1, 0.5, 0}},
        {"foot", {0.1, 0.08, 0}},
        {"toes", {0.1, 0, 0.14}},
        {"toe_tip", {0.1, 0, 0.2}},
        {"back1", {0.1, 1.4, -0.2}},
        {"back2", {0.1, 1.7, -0.4}},
        {"back3", {0.1, 1.9, -0.2}},
        {"hair1", {0.1, 1.75, -0.1}},
        {"hair2", {0.15, 1.5, -0.15}},
        {"hair3", {0.15, 1.25, -0.15}},
        {"skirt1", {0.15, 0.95, 0.1}},
        {"skirt2", {0.2, 0.75, 0.15}},
        {"skirt3", {0.25, 0.55, 0.2}},
    };
    return landmarks.at(name);
}

class RigGenerator {
public:
    RigGenerator(const RigFamily& family, const GeneratedRigOptions& options)
        : family_(family), options_(options), rng_(options.axes_seed) {}

    GeneratedRig generate() && {
        for (const std::string& chain : family_.chains) {
            add_chain(chain, 0);
            if (chain.contains('%')) add_chain(chain, 1);
        }
        std::vector<uint32_t> nodes(rig_.model.nodes.size());
        std::iota(nodes.begin(), nodes.end(), 0);
        if (options_.has_skin) rig_.add_mesh("body", nodes);
        return std::move(rig_);
    }

private:
    glm::dvec3 get_position(const std::string& landmark, size_t side) const {
        glm::dvec3 position = get_landmark(landmark);
        const glm::dvec3 shoulder = get_landmark("upper_arm");
        if (position.x > shoulder.x && position.y > 1.4) {
            position = shoulder + glm::angleAxis(-options_.arm_angle, glm::dvec3(0, 0, 1)) * (position - shoulder) *
                                      options_.arm_length;
        }
        if (side == 1) position.x = -position.x;
        return glm::angleAxis(options_.yaw, source::up_axis) * position * options_.size;
    }

    void add_chain(std::string chain, size_t side) {
        const std::string suffix = chain.contains('%') ? std::array{".L", ".R"}[side] : "";
        for (size_t offset = chain.find('%'); offset != std::string::npos; offset = chain.find('%')) {
            chain.replace(offset, 1, family_.side_names[side]);
        }
        std::istringstream entries(chain);
        std::string entry;
        entries >> entry;
        std::optional<uint32_t> parent;
        if (entry != "-") parent = nodes_by_name_.at(entry);
        while (entries >> entry) {
            const std::string name = entry.substr(0, entry.find('@'));
            std::string landmark = entry.substr(name.size() + 1);
            const bool has_role = !landmark.starts_with('(');
            if (!has_role) landmark = landmark.substr(1, landmark.size() - 2);
            const source::Transform world{get_position(landmark, side),
                                          options_.axes_seed == 0 ? source::identity_rotation : rng_.next_rotation(3)};
            const glm::dmat4 local = glm::inverse(parent ? world_[*parent] : glm::dmat4(1)) * world.to_matrix();
            parent = rig_.model.add_joint(name, parent, source::decompose_matrix(local, {}));
            world_.push_back(world.to_matrix());
            nodes_by_name_[name] = *parent;
            if (has_role) rig_.joints[landmark + suffix] = *parent;
        }
    }

    const RigFamily& family_;
    GeneratedRigOptions options_;
    Rng rng_;
    GeneratedRig rig_;
    std::vector<glm::dmat4> world_;
    std::map<std::string, uint32_t> nodes_by_name_;
};

source::NodeTrack& find_or_add_track(source::Model& model, uint32_t node) {
    if (model.clips.empty()) model.clips.push_back({.name = "move", .duration = 1, .frame_rate = 12});
    std::vector<source::NodeTrack>& tracks = model.clips.back().node_tracks;
    const auto match = std::ranges::find(tracks, node, &source::NodeTrack::node);
    return match == tracks.end() ? tracks.emplace_back(source::NodeTrack{node}) : *match;
}

}  // namespace

uint32_t GeneratedRig::find_node(const std::string& name) const {
    if (joints.contains(name)) return joints.at(name);
    const auto match = std::ranges::find(model.nodes, name, &source::Node::name);
    if (match == model.nodes.end()) throw std::out_of_range("no node is named " + name);
    return static_cast<uint32_t>(match - model.nodes.begin());
}

glm::dmat4 GeneratedRig::get_matrix(const std::string& name, double seconds) const {
    return compute_world_matrices(model, evaluate_pose(model, model.clips.back(), seconds))[find_node(name)];
}

glm::dquat GeneratedRig::get_rotation(const std::string& name, double seconds) const {
    const glm::dmat4 rest = compute_world_matrices(model, make_rest_pose(model))[find_node(name)];
    return source::extract_rotation(glm::dmat3(get_matrix(name, seconds) * glm::inverse(rest)));
}

void GeneratedRig::rotate(const std::string& name, double radians, const glm::dvec3& axis) {
    const glm::dquat& rest = model.nodes[find_node(name)].rest.rotation;
    find_or_add_track(model, find_node(name)).rotation = {.times = {0, 1},
                                                          .values = {rest, glm::angleAxis(radians, axis) * rest}};
}

void GeneratedRig::translate(const std::string& name, const glm::dvec3& offset) {
    const glm::dvec3& rest = model.nodes[find_node(name)].rest.translation;
    find_or_add_track(model, find_node(name)).translation = {.times = {0, 1}, .values = {rest, rest + offset}};
}

void GeneratedRig::scale(const std::string& name, const glm::dvec3& factor) {
    const glm::dvec3& rest = model.nodes[find_node(name)].rest.scale;
    find_or_add_track(model, find_node(name)).scale = {.times = {0, 1}, .values = {rest, rest * factor}};
}

void GeneratedRig::add_mesh(const std::string& name, const std::vector<uint32_t>& nodes, const glm::dvec3& offset) {
    const std::vector<glm::dmat4> world = compute_world_matrices(model, make_rest_pose(model));
    source::Mesh mesh{.name = name};
    for (uint32_t binding = 0; binding < nodes.size(); ++binding) {
        for (const Vec3 corner : {Vec3(0), Vec3(0.01, 0, 0), Vec3(0, 0.01, 0)}) {
            const Vec3 position(source::get_translation(world[nodes[binding]]) + offset);
            mesh.indices.push_back(mesh.add_vertex(position + corner, {{binding, 1}}));
        }
    }
    model.instances.push_back(
        {.name = name, .mesh = static_cast<uint32_t>(model.meshes.size()), .bindings = model.bind_at_rest(nodes)});
    model.meshes.push_back(std::move(mesh));
}

GeneratedRig generate_rig(const RigFamily& family, const GeneratedRigOptions& options) {
    return RigGenerator(family, options).generate();
}

GeneratedRig merge_rig_clips(GeneratedRig character, const GeneratedRig& source_rig) {
    return unwrap(merge_clips(character.model, source_rig.model)
                      .and_then([&] { return validate(character.model); })
                      .transform([&] { return character; }));
}

void store_frame_as_rest(double seconds, source::Model& model) {
    const source::Pose pose = evaluate_pose(model, model.clips.back(), seconds);
    for (size_t node = 0; node < model.nodes.size(); ++node) model.nodes[node].rest = pose.local[node];
}

}  // namespace kineo::test
