// Draws a scene from each of its probes.
#include <algorithm>
#include <glm/gtc/packing.hpp>
#include <numbers>

#include "render/renderer_state.h"
#include "support/error.h"

namespace kineo::render {
namespace {

/// Probes are drawn in batches that share their skinning and shadows. These keep a batch's commands and pixels small.
constexpr size_t max_probes_per_batch = 64;
constexpr size_t max_pixels_per_batch = 1 << 22;

bool is_deforming(const EffectPlane& plane, EffectPass& effects) {
    return effects.update_program({plane.effect, plane.time, plane.parameters}).get_shaders().moves_vertices();
}

bool is_deforming(const Object& object, const GpuModel& model, EffectPass& effects) {
    const auto moves_vertices = [&](const MaterialOverride& material_override) {
        return material_override.effect &&
               effects.update_program(*material_override.effect).get_shaders().moves_vertices();
    };
    return model.is_deformable || std::ranges::any_of(object.materials, moves_vertices);
}

/// Returns a top-down camera that covers twice the size of `box`, so that nothing is culled and one cascade contains
/// all shadows.
Camera make_overview_camera(const Bounds& box) {
    const float range = box.size() > 0 ? box.size() : 1;
    if (!std::isfinite(range))
        throw_error(ErrorCode::limit_exceeded,
                    "cannot bake probes: the diagonal of the scene's bounds is {}; expected a finite value", range);
    return {.position = box.centre() + Vec3(0, range, 0),
            .rotation = glm::quatLookAtRH(Vec3(0, -1, 0), Vec3(0, 0, -1)),
            .nearest = 0,
            .farthest = 2 * range,
            .view_height = 2 * range};
}

Camera make_face_camera(Vec3 position, uint32_t face, float range) {
    return {.position = position,
            .rotation = ProbeCube::get_face_rotation(face),
            .vertical_fov = std::numbers::pi_v<float> / 2,
            .nearest = range / 8192,
            .farthest = range};
}

/// Clamps radiance that overflowed a half float, because infinity would spread through filtering.
Vec4 decode_radiance(uint64_t packed_halves) {
    constexpr float max_radiance = 60000;
    const Vec4 light = glm::unpackHalf4x16(packed_halves);
    return glm::clamp(glm::mix(light, Vec4(0), glm::isnan(light)), 0.0f, max_radiance);
}

}  // namespace

class Renderer::State::ProbeBaker {
public:
    ProbeBaker(State& state, const Scene& scene, const ProbeLayout& probe_layout)
        : state_(&state), layout_(&probe_layout), scene_(scene), scene_uniforms_(make_frame_uniforms(scene, 1, {})) {
        Bounds box = filter_contributors();
        for (const ReflectionProbe& probe : probe_layout.reflection) reflection_positions_.push_back(probe.position);
        for (const Vec3 position : reflection_positions_) box.add(position);
        for (const Vec3 position : probe_layout.compute_light_positions()) box.add(position);
        if (box.empty()) box.add(Vec3(0));
        if (scene.ground) box.add(Vec3(box.min.x, scene.ground->center.y, box.min.z));
        scene_.camera = make_overview_camera(box);
        scene_.lighting.shadow_distance.reset();
        scene_.transparent = scene_.anti_aliased = true;
        scene_.probes.reset();
    }
    ProbeBaker(const ProbeBaker&) = delete;
    ProbeBaker& operator=(const ProbeBaker&) = delete;
    ~ProbeBaker() { replace_probes({}); }

    ProbesId bake_probes(const BakeSettings& settings) {
        const std::vector<Vec3> positions = layout_->compute_light_positions();
        std::vector<SphericalHarmonics> light;
        for (uint32_t bounce = 0; bounce < settings.bounces && !positions.empty(); ++bounce) {
            light.clear();
            draw_cubes(positions, settings.resolution,
                       [&](const ProbeCube& cube) { light.push_back(cube.project_to_harmonics()); });
            replace_probes(upload_probes({.layout = {.light = layout_->light}, .light = light}, {}));
        }
        std::vector<ProbeCube> cubes;
        draw_cubes(reflection_positions_, settings.reflection_resolution,
                   [&](const ProbeCube& cube) { cubes.push_back(cube); });
        return upload_probes({*layout_, light}, cubes);
    }

private:
    /// Removes the objects that do not contribute, and returns the bounds of the others.
    Bounds filter_contributors() {
        std::erase_if(scene_.objects, [&](const Object& object) {
            return !object.properties.contributes.value_or(
                !is_deforming(object, state_->get_model(object), state_->effect_pass));
        });
        std::erase_if(scene_.planes, [&](const EffectPlane& plane) {
            return !plane.properties.contributes.value_or(!is_deforming(plane, state_->effect_pass));
        });
        scene_.sprites.clear();
        scene_.crowds.clear();
        Bounds box;
        for (Object& object : scene_.objects) {
            // All of an object that asks to contribute is drawn, whatever its clips animate.
            if (object.properties.contributes) object.is_static = true;
            const Bounds displaced = state_->compute_bounds(object);
            box.add(std::isfinite(displaced.size()) ? displaced
                                                    : compute_world_bounds(state_->get_model(object), object));
        }
        for (const EffectPlane& plane : scene_.planes)
            box.add(plane.compute_rest_bounds().get_transformed(plane.placement));
        return box;
    }

    ProbesId upload_probes(const BakedProbes& baked, std::span<const ProbeCube> reflections) {
        return state_->probe_pass.add_probes(state_->upload<GpuProbes>(baked, ProbeAtlas(reflections)));
    }

    /// Uses `probes` for the following bounces, and frees the previous probes.
    void replace_probes(std::optional<ProbesId> probes) {
        if (const auto previous = std::exchange(scene_.probes, probes)) state_->probe_pass.remove_probes(*previous);
    }

    void draw_cubes(std::span<const Vec3> positions, uint32_t resolution,
                    const std::function<void(const ProbeCube&)>& consume_cube) {
        RenderTarget target(state_->device, {resolution, resolution}, RenderTarget::choose_formats(scene_));
        const size_t cube_pixel_count = size_t{ProbeCube::face_count} * resolution * resolution;
        const size_t batch_size = std::min(max_probes_per_batch, max_pixels_per_batch / cube_pixel_count);
        for (size_t first = 0; first < positions.size(); first += batch_size) {
            ProbeCube cube{.resolution = resolution};
            for (const gpu::BufferSlice& face :
                 draw_faces(positions.subspan(first, std::min(batch_size, positions.size() - first)), target)) {
                std::ranges::transform(face.as_span<const uint64_t>(), std::back_inserter(cube.texels),
                                       decode_radiance);
                if (cube.texels.size() < cube_pixel_count) continue;
                consume_cube(cube);
                cube.texels.clear();
            }
        }
    }

    /// The slices stay valid until the renderer's next submission.
    std::vector<gpu::BufferSlice> draw_faces(std::span<const Vec3> positions, RenderTarget& target) {
        std::vector<gpu::BufferSlice> faces;
        state_->submit_frame([&](const gpu::TransferContext& transfer) {
            PreparedFrame frame =
                state_->record_preparation(transfer, scene_, target, InstanceFilter::visible_and_static);
            Scene view{.lighting = scene_.lighting, .transparent = true, .ground = scene_.ground};
            for (const Vec3 position : positions) {
                for (uint32_t face = 0; face < ProbeCube::face_count; ++face) {
                    view.camera = make_face_camera(position, face, scene_.camera.farthest);
                    set_face_view(view, frame);
                    state_->record_color_pass(transfer, frame, view.camera, target);
                    faces.push_back(target.color.download(transfer));
                }
            }
        });
        return faces;
    }

    /// Sets the frame's camera to that of `view`. The overview camera's shadows apply at every depth, and the
    /// environment's fill and rim lights keep the directions of the scene's camera.
    void set_face_view(const Scene& view, PreparedFrame& frame) const {
        constexpr float max_depth = 1e30f;
        FrameUniforms uniforms = make_frame_uniforms(view, 1, {});
        uniforms.applies_tone_mapping = 0;
        uniforms.to_fill = scene_uniforms_.to_fill;
        uniforms.to_rim = scene_uniforms_.to_rim;
        uniforms.cascade_count = std::min(frame.uniforms.cascade_count, 1u);
        uniforms.ground_is_shadowed = frame.uniforms.ground_is_shadowed;
        uniforms.cascades[0] = frame.uniforms.cascades[0];
        uniforms.cascades[0].fade_depths = Vec4(-2, -1, 1, 2) * max_depth;
        uniforms.shadow_fade_range = Vec2(1, 2) * max_depth;
        frame.uniforms = uniforms;

        const Frustum frustum(view, 1);
        for (DrawCall& draw : frame.draws)
            draw.is_visible = frustum.test_bounds(draw.bounds, draw.properties->cast_shadows).is_visible;
    }

    State* state_;
    const ProbeLayout* layout_;
    /// The contributing objects, with the overview camera and the probes of the previous bounce.
    Scene scene_;
    FrameUniforms scene_uniforms_;
    std::vector<Vec3> reflection_positions_;
};

Result<ProbesId> Renderer::bake(const Scene& scene, const ProbeLayout& layout, const BakeSettings& settings) {
    KINEO_RETURN_IF_ERROR(validate_probe_layout(layout, settings));
    return gpu::catch_device_errors([&] { return State::ProbeBaker(*state_, scene, layout).bake_probes(settings); });
}

Result<BakedProbes> Renderer::baked(ProbesId probes) const {
    return gpu::catch_device_errors([&] { return state_->probe_pass.get_baked_probes(probes); });
}

void Renderer::remove(ProbesId probes) {
    state_->probe_pass.remove_probes(probes);
}

}  // namespace kineo::render
