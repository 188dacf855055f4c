#pragma once

#include "kineo/source/model.h"

namespace kineo::test {

/// Where an arm's joints rest, and what they are called.
struct ArmOptions {
    std::string prefix;
    /// Of the forearm about Z, in radians.
    double bend = 0;
    /// How each joint's own axes are turned and scaled, which does not move it.
    glm::dquat axes{1, 0, 0, 0};
    double unit_scale = 1;
};

/// A shoulder at the origin, an elbow at (2, 0, 0) and a wrist 2 m on, with no mesh.
inline source::Model make_arm_model(const ArmOptions& options = {}) {
    source::Model model;
    const glm::dvec3 bone_offset = glm::conjugate(options.axes) * glm::dvec3(2, 0, 0) / options.unit_scale;
    const glm::dquat bend = glm::angleAxis(options.bend, glm::conjugate(options.axes) * glm::dvec3(0, 0, 1));
    model.add_joint(options.prefix + "shoulder", {},
                    {.rotation = options.axes, .scale = glm::dvec3(options.unit_scale)});
    model.add_joint(options.prefix + "elbow", 0, {bone_offset, bend});
    model.add_joint(options.prefix + "wrist", 1, {bone_offset});
    return model;
}

/// Adds a mesh of one vertex, bound at rest to all the model's joints.
inline void add_point_mesh(source::Model& model, const std::string& name, Vec3 position,
                           std::initializer_list<Influence> weights) {
    std::vector<uint32_t> joints;
    for (uint32_t joint = 0; joint < model.nodes.size(); ++joint) joints.push_back(joint);
    model.instances.push_back({.name = name,
                               .mesh = static_cast<uint32_t>(model.meshes.size()),
                               .bindings = model.bind_at_rest(joints),
                               .materials = {model.materials.size()}});
    model.meshes.emplace_back().add_vertex(position, weights);
    model.materials.push_back({.name = name});
}

}  // namespace kineo::test
