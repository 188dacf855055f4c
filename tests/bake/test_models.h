#pragma once

#include <numbers>

#include "support/models.h"

namespace kineo::test {

/// One triangle on a joint "root", and a clip "slide" with a key every 0.1 s that puts it at each `x` in turn.
inline source::Model make_sliding_triangle(std::initializer_list<double> x_positions) {
    source::Model model;
    model.add_joint("root");
    model.meshes.push_back({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}});
    model.instances.push_back({.bindings = {{}}});
    source::Clip& clip = model.clips.emplace_back(source::Clip{.name = "slide"});
    source::Curve<glm::dvec3>& curve = clip.node_tracks.emplace_back().translation;
    for (const double x : x_positions) {
        curve.times.push_back(static_cast<double>(curve.times.size()) / 10);
        curve.values.emplace_back(x, 0, 0);
    }
    clip.duration = curve.times.back();
    return model;
}

/// Adds a clip of one second in which the first joint makes `turn_count` turns about +Y.
inline void add_spin_clip(source::Model& model, const std::string& name, int turn_count) {
    source::NodeTrack track;
    for (int quarter = 0; quarter <= 4 * turn_count; ++quarter) {
        track.rotation.add(quarter / (4.0 * turn_count),
                           glm::angleAxis(quarter * std::numbers::pi / 2, glm::dvec3(0, 1, 0)));
    }
    model.clips.push_back({.name = name, .duration = 1, .node_tracks = {track}});
}

/// The sliding triangle, with its farthest vertex `radius` from +Y, and only a clip "spin" of one turn.
inline source::Model make_spinning_triangle(float radius) {
    source::Model model = make_sliding_triangle({0});
    model.meshes[0].positions[1].x = radius;
    model.clips.clear();
    add_spin_clip(model, "spin", 1);
    return model;
}

/// The sliding triangle without clips, with an instance and a child of "root" for each of `names`.
inline source::Model make_named_triangles(std::initializer_list<std::string> names) {
    source::Model model = make_sliding_triangle({0});
    model.clips.clear();
    model.instances.clear();
    for (const std::string& name : names) {
        model.instances.push_back({.name = name, .bindings = {{model.add_joint(name, 0)}}});
    }
    return model;
}

}  // namespace kineo::test
