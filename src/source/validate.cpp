#include <algorithm>
#include <cmath>
#include <set>

#include "kineo/source/model.h"
#include "support/checks.h"

namespace kineo::source {
namespace {

template <class T>
void check_numbers(const std::vector<T>& values, std::string_view name) {
    const auto invalid_value =
        std::ranges::find_if_not(values, [](const T& value) { return is_finite_and_bounded(value); });
    if (invalid_value != values.end())
        check_number(*invalid_value, fmt::format("{} {}", name, invalid_value - values.begin()));
}

/// For an array that is either absent or has `count` entries.
template <class T>
void check_optional(const std::vector<T>& values, size_t count, std::string_view name) {
    if (!values.empty() && values.size() != count)
        throw_error("{} count is {}; expected 0 or {}", name, values.size(), count);
    check_numbers(values, name);
}

void check_node(const Node& node, size_t index) {
    if (node.parent) check_index(*node.parent, index, "parent");
    check_number(node.rest.translation, "translation");
    check_number(node.rest.scale, "scale");
    check_number(node.rest.rotation, "rotation");
    const double rotation_length = glm::length(node.rest.rotation);
    if (std::abs(rotation_length - 1) > 1e-6) throw_error("rotation has length {}; expected 1", rotation_length);
}

void check_morph(const Morph& morph, size_t vertex_count) {
    for (const uint32_t vertex : morph.vertices) check_index(vertex, vertex_count, "vertex");
    if (morph.positions.empty() && !morph.vertices.empty()) {
        throw_error("position offset count is 0; expected {}", morph.vertices.size());
    }
    check_optional(morph.positions, morph.vertices.size(), "position offset");
    check_optional(morph.normals, morph.vertices.size(), "normal offset");
    check_optional(morph.tangents, morph.vertices.size(), "tangent offset");
}

/// Returns the number of bindings that the mesh needs.
size_t check_influences(const Mesh& mesh) {
    const std::vector<uint32_t>& ends = mesh.influence_ends;
    const bool is_consistent = ends.empty() ? mesh.influences.empty()
                                            : ends.size() == mesh.positions.size() && std::ranges::is_sorted(ends) &&
                                                  ends.back() == mesh.influences.size();
    if (!is_consistent) {
        throw_error("influence_ends has {} entries; expected {} non-decreasing entries that end at {}", ends.size(),
                    mesh.positions.size(), mesh.influences.size());
    }

    size_t binding_count = 1;
    for (size_t vertex = 0; vertex < ends.size(); ++vertex) {
        for (const Influence& influence : mesh.get_influences(vertex)) {
            if (!is_finite_and_bounded(influence.weight) || influence.weight < 0) {
                throw_error("vertex {} has a weight of {}; expected 0 to 1e15", vertex, influence.weight);
            }
            binding_count = std::max(binding_count, size_t{influence.binding} + 1);
        }
    }
    return binding_count;
}

/// Returns the number of bindings that the mesh needs.
size_t check_mesh(const Mesh& mesh) {
    const size_t count = mesh.positions.size();
    check_numbers(mesh.positions, "position");
    check_optional(mesh.normals, count, "normal");
    check_optional(mesh.tangents, count, "tangent");
    check_optional(mesh.uvs, count, "UV");
    check_optional(mesh.colours, count, "colour");
    for (const std::vector<Vec2>& values : mesh.extra_uv_sets) check_optional(values, count, "UV");
    for (const std::vector<Vec4>& values : mesh.extra_color_sets) check_optional(values, count, "colour");
    for (const CustomAttribute& attribute : mesh.custom_attributes) {
        if (attribute.component_count < 1 || attribute.component_count > 4) {
            throw_error("attribute \"{}\": component_count is {}; expected 1 to 4", attribute.name,
                        attribute.component_count);
        }
    }

    if (mesh.indices.size() % 3 != 0) throw_error("index count is {}; expected a multiple of 3", mesh.indices.size());
    if (!mesh.indices.empty()) check_index(std::ranges::max(mesh.indices), count, "vertex");
    for (const auto [first_index, index_count] : mesh.sub_meshes) {
        if (first_index % 3 != 0 || index_count % 3 != 0 || size_t{first_index} + index_count > mesh.indices.size()) {
            throw_error(
                "sub-mesh has first_index {} and index_count {}; expected multiples of 3 that sum to at most {}",
                first_index, index_count, mesh.indices.size());
        }
    }
    for (const Morph& morph : mesh.morphs) with_context([&] { check_morph(morph, count); }, "morph \"{}\"", morph.name);
    return check_influences(mesh);
}

void check_instance(const Model& model, const MeshInstance& instance, std::span<const size_t> required_binding_counts) {
    check_index(instance.mesh, model.meshes.size(), "mesh");
    check_index(required_binding_counts[instance.mesh] - 1, instance.bindings.size(), "joint binding");
    for (const Binding& binding : instance.bindings) {
        check_index(binding.node, model.nodes.size(), "node");
        with_context([&] { check_number(binding.inverse_bind, "inverse_bind"); }, "joint \"{}\"",
                     model.nodes[binding.node].name);
    }
    for (const auto& material : instance.materials) {
        if (material) check_index(*material, model.materials.size(), "material");
    }
    check_numbers(instance.morph_weights, "morph weight");
    if (instance.hiding_morph) {
        const std::vector<Morph>& morphs = model.meshes[instance.mesh].morphs;
        check_index(*instance.hiding_morph, morphs.size(), "hiding morph");
        if (const size_t count = morphs[*instance.hiding_morph].vertices.size(); count > 0) {
            throw_error("hiding morph {} has {} vertices; expected 0", *instance.hiding_morph, count);
        }
    }
}

void check_material(const Material& material, size_t texture_count) {
    check_number(material.colour, "colour");
    check_number(material.emissive, "emissive");
    check_number(material.metallic, "metallic");
    check_number(material.roughness, "roughness");
    check_number(material.normal_scale, "normal_scale");
    check_number(material.occlusion_strength, "occlusion_strength");
    check_number(material.alpha_cutoff, "alpha_cutoff");
    for (const auto member : material_maps) {
        const std::optional<TextureBinding>& map = material.*member;
        if (!map) continue;
        check_index(map->texture, texture_count, "texture");
        check_number(map->uv_transform, "uv_transform");
    }
}

/// Returns the number of keys.
template <class T>
size_t check_curve(const Curve<T>& curve) {
    const size_t count = curve.times.size();
    if (curve.values.size() != count)
        throw_error("value count is {}; expected {}, one per key time", curve.values.size(), count);
    if (curve.interpolation == Interpolation::cubic &&
        (curve.slopes_in.size() != count || curve.slopes_out.size() != count)) {
        throw_error("slopes_in has {} entries and slopes_out has {}; expected {} each for a cubic curve",
                    curve.slopes_in.size(), curve.slopes_out.size(), count);
    }
    check_numbers(curve.times, "time");
    check_numbers(curve.values, "key");
    check_numbers(curve.slopes_in, "incoming slope");
    check_numbers(curve.slopes_out, "outgoing slope");
    for (size_t key = 0; key < count; ++key) {
        if (key > 0 && curve.times[key] < curve.times[key - 1]) {
            throw_error("key {} ({:g} s) comes before key {} ({:g} s)", key, curve.times[key], key - 1,
                        curve.times[key - 1]);
        }
        if constexpr (std::is_same_v<T, glm::dquat>) {
            if (glm::dot(curve.values[key], curve.values[key]) < 1e-12)
                throw_error("key {} is a rotation of length 0", key);
        }
    }
    return count;
}

/// Returns the number of keys.
size_t check_clip(const Model& model, const Clip& clip) {
    const bool is_duration_valid = clip.duration >= 0 && clip.duration <= limits::max_clip_seconds;
    if (!is_duration_valid)
        throw_error("duration is {:g} s; expected 0 to {:g} s", clip.duration, limits::max_clip_seconds);
    if (!is_finite_and_bounded(clip.frame_rate) || clip.frame_rate < 0)
        throw_error("frame_rate is {:g}; expected 0 to 1e15", clip.frame_rate);

    for (const Event& event : clip.events) {
        const bool is_in_range = event.seconds >= 0 && event.seconds <= clip.duration;
        if (!is_in_range)
            throw_error("event \"{}\" is at {:g} s; expected 0 to {:g} s", event.name, event.seconds, clip.duration);
    }
    if (clip.root_path.size() == 1) throw_error("root_path has 1 sample; expected 0, or at least 2");
    check_numbers(clip.root_path, "root_path sample");

    size_t key_count = clip.root_path.size();
    std::set<uint32_t> nodes;
    for (const NodeTrack& track : clip.node_tracks) {
        check_index(track.node, model.nodes.size(), "node");
        const std::string& name = model.nodes[track.node].name;
        if (!nodes.insert(track.node).second) throw_error("joint \"{}\" has two tracks", name);
        key_count += with_context([&] { return check_curve(track.translation); }, "joint \"{}\", translation", name);
        key_count += with_context([&] { return check_curve(track.rotation); }, "joint \"{}\", rotation", name);
        key_count += with_context([&] { return check_curve(track.scale); }, "joint \"{}\", scale", name);
    }
    std::set<std::pair<uint32_t, uint32_t>> morphs;
    for (const MorphTrack& track : clip.morph_tracks) {
        check_index(track.instance, model.instances.size(), "mesh instance");
        const Mesh& mesh = model.meshes[model.instances[track.instance].mesh];
        check_index(track.morph, mesh.morphs.size(), "morph");
        const std::string& name = mesh.morphs[track.morph].name;
        if (!morphs.emplace(track.instance, track.morph).second) throw_error("morph \"{}\" has two tracks", name);
        key_count += with_context([&] { return check_curve(track.weight); }, "morph \"{}\"", name);
    }
    return key_count;
}

void check_geometry(const Model& model) {
    std::vector<size_t> required_binding_counts;
    required_binding_counts.reserve(model.meshes.size());
    for (const Mesh& mesh : model.meshes) {
        required_binding_counts.push_back(with_context([&] { return check_mesh(mesh); }, "mesh \"{}\"", mesh.name));
    }
    size_t vertex_count = 0;
    size_t triangle_count = 0;
    size_t morph_count = 0;
    for (const MeshInstance& instance : model.instances) {
        with_context([&] { check_instance(model, instance, required_binding_counts); }, "mesh instance \"{}\"",
                     instance.name);
        const Mesh& mesh = model.meshes[instance.mesh];
        vertex_count += mesh.positions.size();
        triangle_count += mesh.indices.size() / 3;
        morph_count += mesh.morphs.size();
    }
    check_limit(vertex_count, limits::max_vertex_count, "vertices");
    check_limit(triangle_count, limits::max_triangle_count, "triangles");
    check_limit(morph_count, limits::max_morph_count, "morphs");
}

}  // namespace

Result<void> validate(const Model& model) {
    return catch_to_result([&] {
        check_limit(model.nodes.size(), limits::max_node_count, "nodes");
        for (size_t index = 0; index < model.nodes.size(); ++index) {
            with_context([&] { check_node(model.nodes[index], index); }, "node \"{}\"", model.nodes[index].name);
        }
        for (const auto& joint : model.humanoid_joints) {
            with_context([&] { check_index(joint.second, model.nodes.size(), "node"); }, "humanoid joint \"{}\"",
                         joint.first);
        }
        check_geometry(model);
        for (const Material& material : model.materials) {
            with_context([&] { check_material(material, model.textures.size()); }, "material \"{}\"", material.name);
        }
        for (const Texture& texture : model.textures) {
            with_context([&] { check_image(texture.image); }, "texture \"{}\"", texture.name);
        }
        check_limit(model.clips.size(), limits::max_clip_count, "clips");
        size_t key_count = 0;
        for (const Clip& clip : model.clips) {
            key_count += with_context([&] { return check_clip(model, clip); }, "clip \"{}\"", clip.name);
        }
        check_limit(key_count, limits::max_key_count, "keys");
    });
}

}  // namespace kineo::source
