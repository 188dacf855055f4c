#pragma once

#include <gmock/gmock.h>

#include "kineo/formats/glb_writer.h"
#include "kineo/formats/gltf.h"
#include "support/pose_comparison.h"

namespace kineo::test {

/// Two joints, and a triangle skinned to them with two morphs.
inline source::Model make_small_model() {
    source::Model model;
    const uint32_t root = model.add_joint("root", {}, {.translation = {0, 1, 0}});
    const uint32_t tip = model.add_joint("tip", root, {{1, 0, 0}, glm::angleAxis(0.5, glm::dvec3(0, 0, 1)), {1, 2, 1}});
    source::Mesh& mesh = model.meshes.emplace_back();
    mesh.add_vertex({0, 1, 0}, {{0, 1}});
    mesh.add_vertex({1, 1, 0}, {{0, 0.5f}, {1, 0.5f}});
    mesh.add_vertex({1, 2, 0}, {{1, 1}});
    mesh.indices = {0, 1, 2};
    mesh.morphs = {{.name = "puff", .vertices = {0}, .positions = {{0, 0, 1}}},
                   {.name = "lean", .vertices = {2}, .positions = {{1, 0, 0}}}};
    model.instances.push_back({.name = "skin", .bindings = model.bind_at_rest({root, tip})});
    return model;
}

/// Writes the model and reads it back, expecting the same poses.
inline source::Model write_and_read(const source::Model& model, double tolerance_meters = 1e-5) {
    const auto read = formats::write_glb(model).and_then([](const auto& bytes) { return formats::read_gltf(bytes); });
    if (!read) throw std::runtime_error(read.error().message);
    expect_same_poses(model, *read, tolerance_meters);
    return *read;
}

/// Returns the error message from writing `model`, or an empty string.
inline std::string get_write_error(const source::Model& model) {
    const auto bytes = formats::write_glb(model);
    return bytes ? "" : bytes.error().message;
}

}  // namespace kineo::test
