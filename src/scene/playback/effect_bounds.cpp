#include "scene/playback/effect_bounds.h"

#include <algorithm>

#include "kineo/animator/animator.h"
#include "kineo/skeletal/placement.h"

namespace kineo::scene {
namespace {

constexpr int effect_step_count = 24;
constexpr size_t samples_per_sub_mesh = 128;
constexpr uint32_t max_plane_sample_divisions = 10;
/// A vertex that moves farther than this, in metres, is at a singularity such as a division by zero.
constexpr float max_sample_displacement = 1e5f;

/// A vertex of a model, bound to its strongest joint alone.
struct VertexSample {
    EffectPoint rest;
    const MeshInstance* instance = nullptr;
    uint32_t matrix = 0;
    /// From the model's rest pose to the space of the mesh.
    Mat3x4 model_to_mesh;
};

EffectState make_effect_state(const Effect& effect, std::span<const render::TextureOverride> textures) {
    EffectState state(effect);
    for (const auto& [index, image] : textures) state.set_texture(index, &image);
    return state;
}

Vec3 displace_point(EffectState& state, const EffectPoint& rest) {
    const Vec3 position = state.vertex(rest).position;
    return glm::distance(position, rest.position) <= max_sample_displacement ? position : rest.position;
}

/// Calls `visit(seconds, object_state, frame)` at evenly spread times of the scene. `seconds` is the effects' time.
template <class Visit>
void for_each_effect_step(const SceneObject& object, ObjectPlayer& player, double duration, const Visit& visit) {
    for (int step = 0; step <= effect_step_count; ++step) {
        const double seconds = duration * step / effect_step_count - object.start_seconds;
        render::Scene frame;
        const ObjectFrameState object_state = player.submit(seconds, Mat3x4(), frame);
        visit(seconds * object.speed, object_state, frame);
    }
}

Bounds measure_plane_bounds(const SceneObject& object, const PlaneObject& plane, ObjectPlayer& player,
                            double duration) {
    EffectState state = make_effect_state(plane.effect, plane.textures);
    const glm::uvec2 divisions = glm::clamp(plane.divisions, 1U, max_plane_sample_divisions);
    Bounds box;
    for_each_effect_step(object, player, duration, [&](double, const ObjectFrameState&, const render::Scene& frame) {
        const render::EffectPlane& draw = frame.planes.back();
        state.update(draw.time, draw.parameters);
        for (uint32_t index = 0; index < (divisions.x + 1) * (divisions.y + 1); ++index) {
            const glm::uvec2 corner(index % (divisions.x + 1), index / (divisions.x + 1));
            box.add(displace_point(state, draw.get_rest_point(Vec2(corner) / Vec2(divisions))));
        }
    });
    return box;
}

void append_samples(const Mesh& mesh, const MeshInstance& instance, const SubMesh& sub_mesh, const Mat3x4& placement,
                    std::vector<VertexSample>& samples) {
    const glm::mat4 model_to_mesh = glm::inverse(placement.to_mat4());
    for (size_t corner = 0; corner < sub_mesh.index_count; corner += sub_mesh.index_count / samples_per_sub_mesh + 1) {
        const uint32_t vertex = mesh.indices[sub_mesh.first_index + corner];
        samples.push_back({.rest = {.position = placement.transform_point(mesh.position(vertex)),
                                    .uv = mesh.uvs.empty() ? Vec2(0) : mesh.uvs[vertex],
                                    .normal = glm::normalize(mesh.get_normal(vertex) * glm::mat3(model_to_mesh))},
                           .instance = &instance,
                           .matrix = instance.matrices[mesh.influences(vertex).front().binding],
                           .model_to_mesh = Mat3x4::from(model_to_mesh)});
    }
}

/// Samples of the sub-meshes that have the material with index `material`.
std::vector<VertexSample> sample_vertices(const Character& character, uint32_t material) {
    const std::vector<Mat3x4> placements = compute_rest_placements(character);
    std::vector<VertexSample> samples;
    for (size_t index = 0; index < placements.size(); ++index) {
        const MeshInstance& instance = character.instances[index];
        const Mesh& mesh = character.meshes[instance.mesh];
        for (size_t sub_mesh = 0; sub_mesh < mesh.sub_meshes.size(); ++sub_mesh) {
            if (instance.materials[sub_mesh] != material) continue;
            append_samples(mesh, instance, mesh.sub_meshes[sub_mesh], placements[index], samples);
        }
    }
    return samples;
}

/// One effect on one material of a model.
struct SampledEffect {
    const MaterialEffect* material_effect;
    EffectState state;
    std::vector<VertexSample> samples;

    void add_bounds(double seconds, const ObjectFrameState& object_state, const render::Object& draw, Bounds& box) {
        std::vector<float> parameters = material_effect->parameters;
        object_state.animator->drive(material_effect->effect, parameters);
        state.update({.seconds = seconds}, parameters);
        for (const VertexSample& sample : samples) {
            if (!is_visible(*sample.instance, draw.morph_weights)) continue;
            const Vec3 mesh_position = sample.model_to_mesh.transform_point(displace_point(state, sample.rest));
            box.add(
                object_state.placement.transform_point(draw.matrices[sample.matrix].transform_point(mesh_position)));
        }
    }
};

Bounds measure_model_bounds(const SceneObject& object, const ModelObject& model, ObjectPlayer& player,
                            double duration) {
    std::vector<SampledEffect> effects;
    for (const MaterialLayer& layer : model.materials) {
        const MaterialEffect* material_effect = layer.effect.get();
        if (material_effect == nullptr || !material_effect->effect.moves_vertices()) continue;
        effects.push_back({material_effect, make_effect_state(material_effect->effect, material_effect->textures),
                           sample_vertices(*model.character, layer.material_index)});
    }
    Bounds box;
    if (effects.empty()) return box;
    for_each_effect_step(object, player, duration,
                         [&](double seconds, const ObjectFrameState& object_state, const render::Scene& frame) {
                             for (SampledEffect& effect : effects)
                                 effect.add_bounds(seconds, object_state, frame.objects.back(), box);
                         });
    return box;
}

}  // namespace

Bounds measure_effect_bounds(const SceneObject& object, ObjectPlayer& player, double duration) {
    if (const auto* model = std::get_if<ModelObject>(&object.content)) {
        return measure_model_bounds(object, *model, player, duration);
    }
    const auto* plane = std::get_if<PlaneObject>(&object.content);
    if (plane == nullptr || !plane->effect.moves_vertices()) return {};
    return measure_plane_bounds(object, *plane, player, duration);
}

}  // namespace kineo::scene
