#pragma once

#include "kineo/source/model.h"

// Models of flat squares, for tests of UV sets and visibility.
namespace kineo::test {

/// Adds a rigid square of side 1 that faces +Z, with its own node, mesh and material. Every vertex has the UV
/// `uv_sets[set]` in each set.
inline source::MeshInstance& add_quad(source::Model& model, const std::string& name, Vec3 center,
                                      const std::vector<Vec2>& uv_sets = {}) {
    source::Mesh mesh{.name = name, .normals = std::vector(4, Vec3(0, 0, 1)), .indices = {0, 1, 2, 0, 2, 3}};
    for (const Vec3 corner : {Vec3(-1, -1, 0), Vec3(1, -1, 0), Vec3(1, 1, 0), Vec3(-1, 1, 0)}) {
        mesh.positions.push_back(center + corner / 2.0f);
    }
    for (const Vec2 uv : uv_sets) (mesh.uvs.empty() ? mesh.uvs : mesh.extra_uv_sets.emplace_back()).assign(4, uv);
    model.instances.push_back({.name = name,
                               .mesh = static_cast<uint32_t>(model.meshes.size()),
                               .bindings = {{model.add_joint(name)}},
                               .materials = {model.materials.size()}});
    model.meshes.push_back(std::move(mesh));
    model.materials.push_back({.name = name});
    return model.instances.back();
}

/// A panel whose one texture is red at its UVs of set 0, and green at those of set 1.
inline source::Model make_red_green_quad() {
    source::Model model;
    add_quad(model, "panel", {0, 0, 0}, {{0.25f, 0.5f}, {0.75f, 0.5f}});
    Image image(2, 1, {255, 0, 0, 255});
    image.at(1, 0) = {0, 255, 0, 255};
    model.textures.push_back({.image = std::move(image)});
    return model;
}

/// Gives the last instance a hiding morph with this weight at rest. Returns an empty step track for it.
inline source::MorphTrack add_hiding_morph(source::Model& model, double rest_weight = 0) {
    source::MeshInstance& instance = model.instances.back();
    std::vector<source::Morph>& morphs = model.meshes[instance.mesh].morphs;
    const auto morph = static_cast<uint32_t>(morphs.size());
    instance.hiding_morph = morph;
    instance.morph_weights.resize(morph);
    instance.morph_weights.push_back(rest_weight);
    morphs.push_back({.name = "hidden"});
    return {static_cast<uint32_t>(model.instances.size() - 1), morph, {.interpolation = source::Interpolation::step}};
}

/// Three panels along X: "body" at 0; "collider" at 10, which is hidden; and "sword" at 2, which the clip "sheathe" of
/// 2 s hides from 1 s on.
inline source::Model make_visibility_model() {
    source::Model model;
    add_quad(model, "body", {0, 0, 0});
    model.meshes[0].morphs.push_back({"bulge", {0}, {{0, 0, 1}}});
    add_quad(model, "collider", {10, 0, 0}).hidden = true;
    add_quad(model, "sword", {2, 0, 0});
    source::MorphTrack track = add_hiding_morph(model);
    track.weight.add(0, 0);
    track.weight.add(1, 1);
    model.clips.push_back({.name = "sheathe", .duration = 2, .morph_tracks = {track}});
    return model;
}

}  // namespace kineo::test
