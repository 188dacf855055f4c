#include "render/draw_call.h"

#include "render/effects/effect_program.h"

namespace kineo::render {
namespace {

/// The size that every device supports.
constexpr uint32_t push_constant_size = 128;

DrawCall make_draw_from_vertices(const DeformedInstance& deformed, const GpuMesh& mesh) {
    DrawCall draw{.properties = &deformed.object->properties,
                  .bounds = deformed.visibility.bounds,
                  .is_visible = deformed.visibility.is_visible,
                  .indices = mesh.indices,
                  .mirroring = deformed.mirroring,
                  .has_second_uvs = !mesh.uv_pairs.empty()};
    const GpuModel& model = *deformed.model;
    const auto choose_stream = [](const gpu::BufferSlice& stream, const gpu::BufferSlice& fallback) {
        return stream.empty() ? fallback : stream;
    };
    draw.set_streams(
        {deformed.positions, choose_stream(mesh.uv_pairs, choose_stream(mesh.uvs, model.zeros)),
         choose_stream(mesh.colours, model.ones), deformed.normals, choose_stream(deformed.tangents, model.zeros)},
        mesh.vertex_count);
    return draw;
}

}  // namespace

gpu::ShaderLayout make_graphics_layout(const gpu::Device& device) {
    static_assert(binding::effect + effect_binding_count == binding::environment);
    return {device, vk::ShaderStageFlagBits::eVertex | vk::ShaderStageFlagBits::eFragment, graphics_binding_types,
            push_constant_size};
}

std::span<const vk::Format> get_vertex_formats(uint32_t variant_bits) {
    static constexpr auto with_uv_pairs = [] {
        auto formats = vertex_formats;
        formats[1] = vk::Format::eR32G32B32A32Sfloat;
        return formats;
    }();
    return (variant_bits & variant::second_uv_maps) != 0 ? with_uv_pairs : vertex_formats;
}

void DrawCall::set_streams(const std::array<gpu::BufferSlice, vertex_formats.size()>& streams, uint32_t vertex_count) {
    for (size_t index = 0; index < streams.size(); ++index) {
        const gpu::BufferSlice& stream = streams[index];
        buffers[index] = stream.buffer;
        offsets[index] = stream.offset;
        strides[index] = stream.size <= sizeof(Vec4) ? 0 : stream.size / vertex_count;
    }
}

void DrawCall::record_draw(const gpu::CommandBuffer& commands, const gpu::ShaderLayout& layout,
                           vk::CullModeFlags cull_mode, float alpha_cutoff) const {
    bind_surface(commands, layout, *surface);
    if (!environment.uniforms.empty()) layout.bind_descriptor(commands, binding::environment, environment.uniforms);
    if (surface->effect) surface->effect->program->bind_resources(commands, layout, binding::effect, *surface->effect);
    layout.push_constants(commands, alpha_cutoff);
    commands.setCullMode(cull_mode);
    commands.bindVertexBuffers2(0, buffers, offsets, nullptr, strides);
    commands.bindIndexBuffer(indices.buffer, indices.offset, vk::IndexType::eUint32);
    commands.drawIndexed(range.index_count, 1, range.first_index, 0, 0);
}

uint32_t DrawCall::get_surface_variant() const {
    return has_second_uvs ? surface->variant : surface->variant & ~variant::second_uv_maps;
}

uint32_t DrawCall::get_shading_variant() const {
    return get_surface_variant() | environment.variant | (properties->receive_shadows ? 0 : variant::unshadowed);
}

vk::CullModeFlagBits DrawCall::get_back_face_cull_mode() const {
    using enum vk::CullModeFlagBits;
    if (mirroring == Mirroring::some) return eNone;
    return mirroring == Mirroring::all ? eFront : eBack;
}

void bind_surface(const gpu::CommandBuffer& commands, const gpu::ShaderLayout& layout, const Surface& surface) {
    layout.bind_descriptor(commands, binding::material, surface.uniforms);
    for (uint32_t map = 0; map < map_count; ++map)
        layout.bind_descriptor(commands, binding::first_map + map, surface.maps[map]);
}

DrawCall make_draw(const DeformedInstance& deformed, size_t sub_mesh) {
    const GpuMesh& mesh = deformed.model->meshes[deformed.instance->mesh];
    const SubMeshInfo& sub_mesh_info = mesh.sub_meshes[sub_mesh];
    DrawCall draw = make_draw_from_vertices(deformed, mesh);
    draw.surface = &deformed.model->surfaces[deformed.instance->materials[sub_mesh]];
    draw.range = sub_mesh_info.indices;
    draw.center = deformed.matrices.as_span<Mat3x4>()[sub_mesh_info.binding].transform_point(sub_mesh_info.center);
    return draw;
}

void PipelineCache::bind_pipeline(const gpu::CommandBuffer& commands, uint32_t variant,
                                  std::optional<gpu::PassFormats> formats) {
    const std::pair key(variant, formats);
    if (!pipelines_.contains(key)) {
        gpu::GraphicsPipelineDesc desc = make_desc_(variant);
        desc.formats = formats.value_or(desc.formats);
        pipelines_.emplace(key, gpu::make_graphics_pipeline(*device_, *layout_, desc));
    }
    commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipelines_.at(key));
}

PipelineCache& PipelineCache::get_for_surface(const Surface& surface) {
    return surface.effect ? surface.effect->program->get_shaders().get_pipeline_cache(*this, surface.effect->is_plane)
                          : *this;
}

PipelineCache PipelineCache::derive_cache(
    std::function<gpu::GraphicsPipelineDesc(gpu::GraphicsPipelineDesc)> modify_desc) const {
    return {*device_, *layout_, [desc = make_desc_, modify = std::move(modify_desc)](uint32_t variant_bits) {
                return modify(desc(variant_bits));
            }};
}

void draw_fullscreen_triangle(const gpu::CommandBuffer& commands) {
    commands.setCullMode(vk::CullModeFlagBits::eNone);
    commands.draw(3, 1, 0, 0);
}

}  // namespace kineo::render
