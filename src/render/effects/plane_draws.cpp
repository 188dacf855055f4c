#include "render/effects/plane_draws.h"

#include "support/error.h"

namespace kineo::render {
namespace {

/// The `Job` block of shaders/effect/displace_plane.comp.
struct PlaneDisplacementJob {
    uint32_t first_vertex, vertex_count;
    vk::DeviceAddress positions, normals, uvs, indices;
    glm::uvec2 divisions;
};

struct PlaneGrid {
    uint32_t vertex_count = 0;
    gpu::BufferSlice positions, normals, uvs, indices;
};

void validate_plane(const EffectPlane& plane) {
    const glm::uvec2 divisions = plane.divisions;
    if (std::min(divisions.x, divisions.y) == 0 || std::max(divisions.x, divisions.y) > EffectPlane::max_divisions) {
        throw_error(ErrorCode::invalid_argument, "plane has {}x{} divisions; expected 1 to {} per axis", divisions.x,
                    divisions.y, EffectPlane::max_divisions);
    }
    if (!glm::all(glm::greaterThanEqual(plane.size, Vec2(0)))) {
        throw_error(ErrorCode::invalid_argument,
                    "plane size is {}x{} metres; expected at least 0 per axis (use placement to mirror a plane)",
                    plane.size.x, plane.size.y);
    }
}

const Surface& make_plane_surface(const EffectPlane& plane, EffectProgram& program, EffectPass& effects,
                                  gpu::Arena& staging) {
    const EffectSurface settings = plane.surface.value_or(program.get_state().get_effect().get_surface());
    const Material material{
        .metallic = settings.metallic, .roughness = settings.roughness, .two_sided = true, .unlit = !settings.lit};
    Surface& surface = effects.copy_surface(make_untextured_surface(material, program.get_fallback_image(), staging));
    // 2D scenes have coplanar layers, and a blended plane has no far side to occlude.
    surface.variant |= variant::draws_on_top;
    surface.opacity = 0;
    const EffectPoint center = plane.get_rest_point(Vec2(0.5f));
    apply_effect(surface, program, settings.alpha_mode,
                 {.placement = plane.placement,
                  .position_per_u = center.position_per_u,
                  .position_per_v = center.position_per_v,
                  .normal = center.normal},
                 staging);
    return surface;
}

/// A plane that stays flat needs one quad, and no compute shader.
PlaneGrid make_flat_grid(const gpu::TransferContext& transfer, const EffectPlane& plane, gpu::Arena& scratch) {
    const std::array<Vec2, 4> uvs{{{0, 0}, {1, 0}, {0, 1}, {1, 1}}};
    std::array<Vec4, 4> corners{};
    for (size_t index = 0; index < uvs.size(); ++index) {
        corners[index] = Vec4(plane.placement.transform_point(plane.get_rest_point(uvs[index]).position), 1);
    }
    const glm::dvec3 area_vector = glm::cross(glm::dvec3(corners[2] - corners[0]), glm::dvec3(corners[1] - corners[0]));
    const Vec4 normal(glm::length(area_vector) > 0 ? glm::normalize(area_vector) : area_vector, 0);
    return {.vertex_count = 4,
            .positions = transfer.upload<Vec4>(corners, scratch),
            .normals = transfer.upload<Vec4>({&normal, 1}, scratch),
            .uvs = transfer.upload<Vec2>(uvs, scratch),
            .indices = transfer.upload<uint32_t>(std::array{0u, 2u, 1u, 1u, 2u, 3u}, scratch)};
}

PlaneGrid make_displaced_grid(const gpu::CommandBuffer& commands, EffectPass& effects, const Surface& surface,
                              glm::uvec2 divisions, gpu::Arena& scratch) {
    const uint32_t vertex_count = (divisions.x + 1) * (divisions.y + 1);
    const PlaneGrid grid{.vertex_count = vertex_count,
                         .positions = scratch.allocate(vertex_count * sizeof(Vec4)),
                         .normals = scratch.allocate(vertex_count * sizeof(Vec4)),
                         .uvs = scratch.allocate(vertex_count * sizeof(Vec2)),
                         .indices = scratch.allocate(6 * sizeof(uint32_t) * divisions.x * divisions.y)};
    effects.displace_vertices(commands, surface,
                              PlaneDisplacementJob{0, vertex_count, grid.positions.address, grid.normals.address,
                                                   grid.uvs.address, grid.indices.address, divisions});
    return grid;
}

VisibilityResult test_plane_visibility(const Frustum& frustum, const EffectPlane& plane, EffectState& state) {
    const MeshProperties& properties = plane.properties;
    const Bounds displaced = properties.bounds ? *properties.bounds : state.bounds(plane.compute_rest_bounds());
    if (std::isfinite(displaced.size()))
        return frustum.test_bounds(displaced.get_transformed(plane.placement), properties.cast_shadows);
    return frustum.test_bounds(plane.compute_rest_bounds().get_transformed(plane.placement), properties.cast_shadows,
                               INFINITY);
}

DrawCall make_plane_draw(const gpu::TransferContext& transfer, const EffectPlane& plane, const PlaneGrid& grid,
                         gpu::Arena& scratch) {
    DrawCall draw{.properties = &plane.properties,
                  .indices = grid.indices,
                  .range = {.index_count = static_cast<uint32_t>(grid.indices.size / sizeof(uint32_t))},
                  .center = plane.placement.get_translation()};
    const gpu::BufferSlice white_color = transfer.upload<Vec4>(std::array{Vec4(1)}, scratch);
    const gpu::BufferSlice no_tangent = transfer.upload<Vec4>(std::array{Vec4(0)}, scratch);
    draw.set_streams({grid.positions, grid.uvs, white_color, grid.normals, no_tangent}, grid.vertex_count);
    return draw;
}

}  // namespace

void add_plane_draws(const gpu::TransferContext& transfer, EffectPass& effects, const Scene& scene, float aspect_ratio,
                     gpu::Arena& scratch, std::vector<DrawCall>& draws) {
    const Frustum frustum(scene, aspect_ratio);
    for (const EffectPlane& plane : scene.planes) {
        validate_plane(plane);
        EffectProgram& program = effects.update_program({plane.effect, plane.time, plane.parameters});
        const VisibilityResult visibility = test_plane_visibility(frustum, plane, program.get_state());
        if (!visibility.is_visible && !visibility.is_shadow_visible) continue;

        const Surface& surface = make_plane_surface(plane, program, effects, transfer.staging);
        const PlaneGrid grid = program.get_shaders().moves_vertices()
                                   ? make_displaced_grid(transfer.commands, effects, surface, plane.divisions, scratch)
                                   : make_flat_grid(transfer, plane, scratch);
        DrawCall& draw = draws.emplace_back(make_plane_draw(transfer, plane, grid, scratch));
        draw.surface = &surface;
        draw.bounds = visibility.bounds;
        draw.is_visible = visibility.is_visible;
    }
    EffectPass::record_barrier(transfer.commands);
}

}  // namespace kineo::render
