#include "render/shadows/penumbra_pass.h"

#include <glm/ext/matrix_transform.hpp>

#include "render/shaders.h"

namespace kineo::render {
namespace {

constexpr vk::Format coverage_format = vk::Format::eR8G8B8A8Unorm;
constexpr uint32_t classify_variant = 0;
constexpr uint32_t blur_variant = 1;

/// The block of shaders/penumbra.glsl.
struct PenumbraConstants {
    Vec4 to_caster_distance;
    Vec3 to_view_diagonal;
    float max_view_diagonal;
    glm::ivec4 tile;
    glm::ivec2 axis;
    float blur_radius;
};

gpu::GraphicsPipelineDesc make_filter_pipeline_desc(uint32_t filter) {
    return {.vertex = shaders::fullscreen_vert,
            .fragment = filter == classify_variant ? shaders::penumbra_classify_frag : shaders::penumbra_blur_frag,
            .formats = {.color = coverage_format}};
}

PenumbraConstants make_penumbra_constants(const Scene& scene, float aspect_ratio, const Cascade& cascade,
                                          glm::ivec2 axis) {
    // Each quantity is a plane's equation, first in the world and then over the penumbra's texels.
    const Camera& camera = scene.camera;
    const glm::dvec3 to_key = glm::normalize(scene.lighting.to_key);
    const glm::dvec3 camera_forward = camera.rotation * Vec3(0, 0, -1);
    const glm::dvec4 caster_distance = glm::dvec4(0, 1, 0, -scene.ground.value().center.y) / to_key.y;
    const glm::dvec4 caster_depth(camera_forward, -glm::dot(camera_forward, glm::dvec3(camera.position)));
    const glm::dvec4 ground_depth = caster_depth - caster_distance * glm::dot(camera_forward, to_key);
    const double diagonal_at_camera = compute_view_diagonal(camera, aspect_ratio, 0);
    const glm::dvec4 diagonal = ground_depth * (compute_view_diagonal(camera, aspect_ratio, 1) - diagonal_at_camera) +
                                glm::dvec4(0, 0, 0, diagonal_at_camera);

    const glm::dmat4 to_tile = glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(-glm::dvec2(cascade.offset), 0)),
                                          glm::dvec3(penumbra_downscale, penumbra_downscale, 1));
    const glm::dmat4 to_world = glm::inverse(glm::dmat4(cascade.world_to_tile.to_mat4())) * to_tile;
    const float texel = cascade.texel_size * penumbra_downscale;
    const Vec4 to_view_diagonal = Vec4(diagonal * to_world) / texel;
    return {.to_caster_distance = Vec4(caster_distance * to_world) / texel,
            .to_view_diagonal = {to_view_diagonal.x, to_view_diagonal.y, to_view_diagonal.w},
            .max_view_diagonal = compute_view_diagonal(camera, aspect_ratio, cascade.fade_depths.w) / texel,
            .tile = {cascade.offset / penumbra_downscale, (cascade.offset + cascade.size) / penumbra_downscale - 1u},
            .axis = axis,
            .blur_radius = max_penumbra_radius * scene.lighting.softness};
}

}  // namespace

PenumbraPass::PenumbraPass(const gpu::Device& device, const gpu::ShaderLayout& layout)
    : layout_(&layout),
      coverage_(device, coverage_format, vk::ImageUsageFlagBits::eColorAttachment, penumbra_downscale),
      intermediate_(device, coverage_format, vk::ImageUsageFlagBits::eColorAttachment, penumbra_downscale),
      nearest_sampler_(gpu::make_attachment_sampler(device, vk::Filter::eNearest)),
      linear_sampler_(gpu::make_attachment_sampler(device, vk::Filter::eLinear)),
      filter_pipelines_(device, layout, make_filter_pipeline_desc) {}

gpu::SampledImage PenumbraPass::record_pass(const gpu::CommandBuffer& commands, const Scene& scene, float aspect_ratio,
                                            std::span<const Cascade> cascades, vk::ImageView depths) {
    if (cascades.empty() || !ground_receives_shadows(scene))
        return {coverage_.get_sampled_view(commands), *linear_sampler_};
    const auto run_filter = [&](uint32_t filter, glm::ivec2 axis, vk::ImageView input, CascadeAtlas& output) {
        output.begin_pass(commands, cascades);
        filter_pipelines_.bind_pipeline(commands, filter);
        layout_->bind_descriptor(commands, binding::source, gpu::SampledImage{input, *nearest_sampler_});
        for (const Cascade& cascade : cascades) {
            gpu::set_viewport(commands, output.get_tile_rect(cascade));
            layout_->push_constants(commands, make_penumbra_constants(scene, aspect_ratio, cascade, axis));
            draw_fullscreen_triangle(commands);
        }
        commands.endRendering();
        return output.get_sampled_view(commands);
    };
    const vk::ImageView classified = run_filter(classify_variant, {}, depths, coverage_);
    const vk::ImageView blurred_horizontally = run_filter(blur_variant, {1, 0}, classified, intermediate_);
    return {run_filter(blur_variant, {0, 1}, blurred_horizontally, coverage_), *linear_sampler_};
}

}  // namespace kineo::render
