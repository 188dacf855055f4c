#pragma once

#include <array>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "render/passes/deform_pass.h"

namespace kineo::render {

/// The bindings that all graphics shaders share.
namespace binding {
inline constexpr uint32_t frame = 0;
inline constexpr uint32_t shadow_map = 1;
/// What a pass that covers the screen reads.
inline constexpr uint32_t source = 2;
inline constexpr uint32_t material = 3;
inline constexpr uint32_t first_map = 4;
/// An effect's target, then its uniforms, then its textures.
inline constexpr uint32_t effect = first_map + map_count;
/// What shaders/environment.glsl reads. They come after all textures of a material and its effect.
inline constexpr uint32_t environment = 19;
inline constexpr uint32_t reflection_atlas = 20;
}  // namespace binding

/// The descriptor type of each binding.
inline constexpr auto graphics_binding_types = [] {
    std::array<vk::DescriptorType, binding::reflection_atlas + 1> types{};
    types.fill(vk::DescriptorType::eCombinedImageSampler);
    for (const uint32_t index :
         {binding::frame, binding::material, binding::effect, binding::effect + 1, binding::environment}) {
        types[index] = vk::DescriptorType::eUniformBuffer;
    }
    return types;
}();

gpu::ShaderLayout make_graphics_layout(const gpu::Device& device);

/// Position, UV, colour, normal and tangent. Shadows need only the first three.
inline constexpr std::array vertex_formats{vk::Format::eR32G32B32A32Sfloat, vk::Format::eR32G32Sfloat,
                                           vk::Format::eR32G32B32A32Sfloat, vk::Format::eR32G32B32Sfloat,
                                           vk::Format::eR32G32B32A32Sfloat};

/// `vertex_formats`, with both UV sets in the one attribute if the shader variant `variant_bits` reads the second.
std::span<const vk::Format> get_vertex_formats(uint32_t variant_bits);

/// The probe uniforms of a draw call. Empty if it uses no probes.
struct Environment {
    gpu::BufferSlice uniforms;
    /// To be added to the bits of a shader that includes shaders/environment.glsl.
    uint32_t variant = 0;
};

/// Triangles in world space that share a surface: all that the shadow and colour passes know of a scene's objects.
struct DrawCall {
    const Surface* surface = nullptr;
    const MeshProperties* properties = nullptr;
    /// The world-space bounds of the entire object.
    Bounds bounds;
    /// False if the draw call exists only to cast a shadow.
    bool is_visible = true;
    std::array<vk::Buffer, vertex_formats.size()> buffers;
    std::array<vk::DeviceSize, vertex_formats.size()> offsets{}, strides{};
    gpu::BufferSlice indices;
    SubMesh range;
    Mirroring mirroring = Mirroring::none;
    Vec3 center{0};
    Environment environment;
    /// Whether its UV stream has both sets.
    bool has_second_uvs = false;

    /// Sets one stream for each of `vertex_formats`. A stream with a single value gets stride 0.
    void set_streams(const std::array<gpu::BufferSlice, vertex_formats.size()>& streams, uint32_t vertex_count);
    /// Returns the surface's variant bits. If the mesh has no second UV set, every map reads the first.
    uint32_t get_surface_variant() const;
    /// Returns the variant bits of the surface, the probes and the properties, for the colour pass.
    uint32_t get_shading_variant() const;
    /// Returns the cull mode that removes back faces. A partially mirrored mesh has no consistent winding, so it is not
    /// culled.
    vk::CullModeFlagBits get_back_face_cull_mode() const;
    /// Draws with the bound pipeline. If that tests alpha, it discards fragments below `alpha_cutoff`.
    void record_draw(const gpu::CommandBuffer& commands, const gpu::ShaderLayout& layout, vk::CullModeFlags cull_mode,
                     float alpha_cutoff) const;
};

/// Binds what shaders/material.glsl reads, apart from any effect.
void bind_surface(const gpu::CommandBuffer& commands, const gpu::ShaderLayout& layout, const Surface& surface);

/// Returns the draw call of `sub_mesh` with the model's material.
DrawCall make_draw(const DeformedInstance& deformed, size_t sub_mesh);

/// A pass's pipelines, one for each variant of its fragment shader, made when first needed.
class PipelineCache {
public:
    using DescFactory = std::function<gpu::GraphicsPipelineDesc(uint32_t variant)>;

    PipelineCache(const gpu::Device& device, const gpu::ShaderLayout& layout, DescFactory desc)
        : device_(&device), layout_(&layout), make_desc_(std::move(desc)) {}

    /// Binds the pipeline for `variant`, creating it if needed. If set, `formats` replaces the description's formats.
    void bind_pipeline(const gpu::CommandBuffer& commands, uint32_t variant,
                       std::optional<gpu::PassFormats> formats = {});
    /// Returns this cache or, if `surface` has an effect, the cache of the same shaders with that effect compiled in.
    PipelineCache& get_for_surface(const Surface& surface);
    /// Returns an empty cache whose descriptions are this cache's, passed through `modify_desc`.
    PipelineCache derive_cache(std::function<gpu::GraphicsPipelineDesc(gpu::GraphicsPipelineDesc)> modify_desc) const;

private:
    const gpu::Device* device_;
    const gpu::ShaderLayout* layout_;
    DescFactory make_desc_;
    std::map<std::pair<uint32_t, std::optional<gpu::PassFormats>>, vk::raii::Pipeline> pipelines_;
};

/// Runs the bound pipeline, which was made with shaders/fullscreen.vert, over the whole pass.
void draw_fullscreen_triangle(const gpu::CommandBuffer& commands);

}  // namespace kineo::render
