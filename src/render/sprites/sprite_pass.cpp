#include "render/sprites/sprite_pass.h"

#include <algorithm>

#include "render/resource_table.h"
#include "render/shaders.h"
#include "support/error.h"

namespace kineo::render {
namespace {

/// The bits of shaders/sprites/sprite.glsl's `variant`.
namespace sprite_variant {
constexpr uint32_t uses_grid = 1;
constexpr uint32_t per_fragment = 2;
constexpr uint32_t cross_fades = 4;
constexpr uint32_t is_filtered = 8;
constexpr uint32_t tests_alpha = 16;
constexpr uint32_t is_blended = 32;
constexpr uint32_t address_mode_u_shift = 6;
constexpr uint32_t address_mode_v_shift = 8;
constexpr uint32_t billboard = 1 << 10;
constexpr uint32_t is_shadow_caster = 1 << 11;
constexpr uint32_t receives_shadows = 1 << 12;
/// Affects only the pipeline's blend state.
constexpr uint32_t is_additive = 1 << 13;
}  // namespace sprite_variant

/// Indexed quads without instancing: GPUs fill their waves badly with instances of four vertices.
constexpr uint32_t sprites_per_draw = 16384;
/// How many texels away the linear filter reads.
constexpr float filter_radius = 4;

/// The `Sprites` block of shaders/sprites/sprite.glsl.
struct SpriteUniforms {
    Mat3x4 placement;
    vk::DeviceAddress instances, frames, starts;
    glm::uvec2 current_time;
    Vec2 pivot, page_size;
    uint32_t columns, rows, first_frame, frame_count, wrap;
    float alpha_cutoff;
    Vec2 tiles;
    glm::ivec2 cell_size;
    float margin;
};

/// Sprites that follow one another and share a page.
struct PageRun {
    uint32_t page = 0;
    uint32_t end = 0;
};

gpu::GraphicsPipelineDesc make_sprite_pipeline_desc(uint32_t variant_bits) {
    if ((variant_bits & sprite_variant::is_shadow_caster) != 0) {
        return {.vertex = shaders::sprite_vert, .fragment = shaders::sprite_shadow_frag, .variant = variant_bits};
    }
    const bool is_blended = (variant_bits & sprite_variant::is_blended) != 0;
    return {.vertex = shaders::sprite_vert,
            .fragment = shaders::sprite_frag,
            .variant = variant_bits,
            .depth_test = vk::CompareOp::eLessOrEqual,
            .writes_depth = !is_blended,
            .is_blended = is_blended,
            .is_additive = (variant_bits & sprite_variant::is_additive) != 0};
}

uint32_t get_color_variant(const SpriteStyle& style) {
    const uint32_t shadow_bit = style.receive_shadows ? sprite_variant::receives_shadows : 0;
    if (style.additive) return shadow_bit | sprite_variant::is_blended | sprite_variant::is_additive;
    return shadow_bit | (style.alpha_mode == AlphaMode::test ? sprite_variant::tests_alpha : 0) |
           (style.alpha_mode == AlphaMode::blend ? sprite_variant::is_blended : 0);
}

uint32_t get_caster_variant(const SpriteStyle& style) {
    const bool is_opaque = style.alpha_mode == AlphaMode::opaque && !style.additive;
    return sprite_variant::is_shadow_caster | (is_opaque ? 0 : sprite_variant::tests_alpha);
}

/// The bits that both passes share.
uint32_t get_common_variant(const SpriteStyle& style) {
    return (style.sampler.filter == Filter::linear ? sprite_variant::is_filtered : 0) |
           (style.billboard ? sprite_variant::billboard : 0) |
           static_cast<uint32_t>(style.sampler.u) << sprite_variant::address_mode_u_shift |
           static_cast<uint32_t>(style.sampler.v) << sprite_variant::address_mode_v_shift;
}

float get_trim_margin(const SpriteStyle& style) {
    const bool is_repeating = style.sampler.u == AddressMode::repeat || style.sampler.v == AddressMode::repeat;
    if (is_repeating || style.tiles != Vec2(1) || style.alpha_mode == AlphaMode::opaque) return HUGE_VALF;
    return style.sampler.filter == Filter::linear ? filter_radius : 0;
}

/// Returns world-space bounds of the sprites for any rotation. `frame_radius` is that of one tile.
Bounds compute_sprite_world_bounds(const SpriteBounds& sprite_bounds, float frame_radius, const SpriteStyle& style,
                                   const Mat3x4& placement) {
    const float tiles = std::max({style.tiles.x, style.tiles.y, 1.0f});
    const float radius = frame_radius * (2 * tiles - 1) * sprite_bounds.max_scale;
    const float max_scale = std::max(glm::length(placement.transform_direction({1, 0, 0})),
                                     glm::length(placement.transform_direction({0, 1, 0})));
    const Vec3 planar_margin = style.billboard ? Vec3(0) : Vec3(radius, radius, 0);
    const Vec3 billboard_margin(style.billboard ? radius * max_scale : 0);
    const Bounds transformed_box =
        Bounds{sprite_bounds.positions.min - planar_margin, sprite_bounds.positions.max + planar_margin}
            .get_transformed(placement);
    return {transformed_box.min - billboard_margin, transformed_box.max + billboard_margin};
}

/// The instances of `sprites` from far to near. Those at one depth keep their order.
std::vector<SpriteInstance> sort_by_depth(const BatchSprites& sprites, const Camera& camera) {
    const Vec3 camera_back = camera.rotation * Vec3(0, 0, 1) * glm::mat3(sprites.placement.to_mat4());
    std::vector<SpriteInstance> sorted(sprites.instances.begin(), sprites.instances.end());
    std::ranges::stable_sort(sorted, {}, [&](const SpriteInstance& instance) {
        const float depth = glm::dot(instance.placement.position, camera_back);
        return std::isnan(depth) ? 0 : depth;
    });
    return sorted;
}

}  // namespace

struct SpritePass::GroupDraw {
    const GpuSheet* sheet = nullptr;
    std::vector<PageRun> page_runs;
    uint32_t variant = 0;
    SpriteUniforms uniforms{};
    /// The uniforms, once they are complete.
    gpu::BufferSlice uniform_buffer;
    SpriteBounds sprite_bounds;
    float frame_radius = 0;
};

SpritePass::SpritePass(const gpu::Device& device, const gpu::ShaderLayout& layout)
    : layout_(&layout),
      pipelines_(device, layout, make_sprite_pipeline_desc),
      sampler_(gpu::make_attachment_sampler(device, vk::Filter::eNearest)),
      arena_(device, gpu::MemoryLocation::device) {
    std::vector<uint32_t> indices(size_t{6} * sprites_per_draw);
    SpriteBatch::write_indices(indices);
    gpu::submit_transfer(
        device, [&](const gpu::TransferContext& transfer) { indices_ = transfer.upload<uint32_t>(indices, arena_); });
}

SheetId SpritePass::add_sheet(GpuSheet sheet) {
    return sheets_.emplace(make_resource_id<SheetId>(), std::make_shared<const GpuSheet>(std::move(sheet)))
        .first->first;
}

SpriteBufferId SpritePass::add_buffer(GpuSpriteBuffer sprite_buffer) {
    return sprite_buffers_.emplace(make_resource_id<SpriteBufferId>(), std::move(sprite_buffer)).first->first;
}

const std::shared_ptr<const GpuSheet>& SpritePass::get_sheet(SheetId id) const {
    return find_resource(sheets_, id, "SheetId");
}

SpritePass::GroupDraw SpritePass::prepare_group(const BatchSprites& sprites, const Camera& camera,
                                                gpu::Arena& staging) const {
    GroupDraw group{.sheet = get_sheet(sprites.sheet).get()};
    const std::vector<uint32_t>& pages = group.sheet->frame_pages;
    group.frame_radius = group.sheet->frame_radius;
    const std::vector<SpriteInstance> sorted =
        sprites.style.needs_depth_sort() ? sort_by_depth(sprites, camera) : std::vector<SpriteInstance>();
    const std::span<const SpriteInstance> instances = sorted.empty() ? sprites.instances : sorted;
    for (uint32_t index = 0; index < instances.size(); ++index) {
        const SpriteInstance& instance = instances[index];
        if (instance.frame >= pages.size()) {
            throw_error(ErrorCode::invalid_argument,
                        "sprite {}: frame is {}; expected less than {}, the sheet's frame count", index, instance.frame,
                        pages.size());
        }
        const uint32_t page = pages[instance.frame];
        if (group.page_runs.empty() || group.page_runs.back().page != page) group.page_runs.push_back({.page = page});
        group.page_runs.back().end = index + 1;
        group.sprite_bounds.add(instance.placement);
    }
    group.uniforms = {.instances = staging.write(instances).address, .frames = group.sheet->frames.address};
    return group;
}

SpritePass::GroupDraw SpritePass::prepare_group(const ShaderSprites& sprites, const Camera& /*camera*/,
                                                gpu::Arena& /*staging*/) const {
    const GpuSpriteBuffer& sprite_buffer = find_resource(sprite_buffers_, sprites.buffer, "SpriteBufferId");
    const GridFlipbook& grid = sprite_buffer.options.grid;
    const vk::Extent2D page = sprite_buffer.sheet->pages.front().get_desc().extent;
    return {.sheet = sprite_buffer.sheet.get(),
            .page_runs = {{.end = gpu::get_count(sprite_buffer.instances.as_span<SpriteInstance>())}},
            .variant = sprite_variant::uses_grid | (sprites.per_fragment ? sprite_variant::per_fragment : 0) |
                       (sprites.cross_fade ? sprite_variant::cross_fades : 0),
            .uniforms = {.instances = sprite_buffer.instances.address,
                         .starts = sprite_buffer.starts.address,
                         .current_time = grid.now_at(sprites.seconds),
                         .pivot = sprite_buffer.options.pivot,
                         .page_size = {page.width, page.height},
                         .columns = grid.columns,
                         .rows = grid.rows,
                         .first_frame = grid.first_frame,
                         .frame_count = grid.get_frame_count(),
                         .wrap = static_cast<uint32_t>(grid.wrap),
                         .cell_size = {page.width / grid.columns, page.height / grid.rows}},
            .sprite_bounds = sprite_buffer.sprite_bounds,
            .frame_radius = sprite_buffer.frame_radius};
}

void SpritePass::add_layers(const gpu::TransferContext& transfer, const Scene& scene, const RenderTarget& render_target,
                            std::vector<DrawLayer>& layers, ShadowCast& shadows) {
    const auto add_layer = [&](const auto& sprites) {
        GroupDraw group = prepare_group(sprites, scene.camera, transfer.staging);
        if (group.sprite_bounds.positions.empty()) return;
        const SpriteStyle& style = sprites.style;
        group.variant |= get_common_variant(style);
        group.uniforms.placement = sprites.placement;
        group.uniforms.alpha_cutoff = style.alpha_cutoff;
        group.uniforms.tiles = style.tiles;
        group.uniforms.margin = get_trim_margin(style);
        group.uniform_buffer = transfer.staging.write<SpriteUniforms>({&group.uniforms, 1});

        const Bounds bounds =
            compute_sprite_world_bounds(group.sprite_bounds, group.frame_radius, style, sprites.placement);
        if (style.cast_shadows != CastShadows::off) {
            const auto record_caster = [this, group, &style](const gpu::CommandBuffer& commands,
                                                             const Cascade& /*cascade*/) {
                record_group(commands, group, get_caster_variant(style), ShadowPass::formats);
            };
            shadows.casters.push_back({bounds, record_caster});
        }
        if (style.cast_shadows == CastShadows::shadows_only) return;
        if (style.receive_shadows) shadows.receivers.push_back(bounds);
        const uint32_t variant = get_color_variant(style);
        layers.push_back({.center = sprites.placement.transform_point(group.sprite_bounds.positions.centre()),
                          .is_blended = (variant & sprite_variant::is_blended) != 0,
                          .record_commands = [this, layer_group = std::move(group), variant,
                                              &render_target](const gpu::CommandBuffer& commands) {
                              record_group(commands, layer_group, variant, render_target.formats);
                          }});
    };
    for (const SpriteGroup& sprites : scene.sprites) std::visit(add_layer, sprites);
}

void SpritePass::record_group(const gpu::CommandBuffer& commands, const GroupDraw& group, uint32_t variant,
                              const gpu::PassFormats& formats) {
    pipelines_.bind_pipeline(commands, group.variant | variant, formats);
    layout_->bind_descriptor(commands, binding::material, group.uniform_buffer);
    commands.setCullMode(vk::CullModeFlagBits::eNone);
    commands.bindIndexBuffer(indices_.buffer, indices_.offset, vk::IndexType::eUint32);
    uint32_t first_sprite = 0;
    for (const PageRun& page_run : group.page_runs) {
        layout_->bind_descriptor(commands, binding::first_map,
                                 {group.sheet->pages[page_run.page].get_view(), *sampler_});
        while (first_sprite < page_run.end) {
            const uint32_t sprite_count = std::min(page_run.end - first_sprite, sprites_per_draw);
            commands.drawIndexed(6 * sprite_count, 1, 0, static_cast<int32_t>(4 * first_sprite), 0);
            first_sprite += sprite_count;
        }
    }
}

}  // namespace kineo::render
