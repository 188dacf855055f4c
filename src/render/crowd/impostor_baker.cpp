#include "render/crowd/impostor_baker.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "render/crowd/cell_trimming.h"
#include "render/frame_uniforms.h"

namespace kineo::render {
namespace {

/// As in shaders/crowd/crowd_impostors.comp.
constexpr int impostor_yaw_count = 16, impostor_pitch_count = 4;
constexpr float pitch_step = glm::radians(25.0f);

constexpr uint32_t max_page_size = 2048;
/// In texels. Keeps geometry away from a cell's edges and near plane.
constexpr uint32_t cell_margin = 2;

}  // namespace

std::vector<Mat3x4> make_impostor_directions() {
    std::vector<Mat3x4> directions;
    for (int pitch_index = 0; pitch_index < impostor_pitch_count; ++pitch_index) {
        for (int yaw_index = 0; yaw_index < impostor_yaw_count; ++yaw_index) {
            const float yaw = 2 * std::numbers::pi_v<float> * static_cast<float>(yaw_index) / impostor_yaw_count;
            const Quat view_rotation = glm::angleAxis(yaw, Vec3(0, 1, 0)) *
                                       glm::angleAxis(pitch_step * static_cast<float>(pitch_index), Vec3(-1, 0, 0));
            directions.push_back(Mat3x4::from(glm::mat4_cast(glm::conjugate(view_rotation))));
        }
    }
    return directions;
}

/// Square cells in rows. Its space is in texels: x runs right and y up from its top left, and z towards the viewer.
struct ImpostorBaker::Page {
    const LayerMeshes* layer;
    std::span<const Bounds> boxes;
    float texel;
    uint32_t cell_size;
    glm::uvec2 cells;
    gpu::Texture surfels, depths;

    size_t get_capacity() const { return size_t{cells.x} * cells.y; }
    glm::uvec2 get_cell_origin(size_t slot_index) const {
        return glm::uvec2(slot_index % cells.x, slot_index / cells.x) * cell_size;
    }

    /// From the model to the sheet, for one of the layer's cells.
    Mat3x4 compute_cell_transform(size_t cell, std::span<const Mat3x4> directions) const {
        const Vec2 cell_center = Vec2(get_cell_origin(cell % get_capacity())) + static_cast<float>(cell_size) / 2;
        const Vec3 target(cell_center.x, -cell_center.y, -cell_depth / 2);
        const Vec3 center = boxes[cell / directions.size()].centre();
        Mat3x4 matrix = directions[cell % directions.size()];
        for (int axis = 0; Vec4& row : matrix.rows) {
            row /= texel;
            row.w = target[axis++] - glm::dot(Vec3(row), center);
        }
        return matrix;
    }

    FrameUniforms make_uniforms() const {
        const Vec2 size(cells * cell_size);
        const Camera camera{
            .position = {size.x / 2, -size.y / 2, 0}, .nearest = 0, .farthest = cell_depth, .view_height = size.y};
        return make_frame_uniforms({.camera = camera}, size.x / size.y, {});
    }

    /// Returns the coarsest level whose error is at most half a texel.
    size_t choose_level() const {
        return std::ranges::count_if(std::span(layer->levels).subspan(1),
                                     [&](const MeshLevel& entry) { return entry.error <= texel / 2; });
    }
};

ImpostorBaker::ImpostorBaker(const gpu::Device& device, CrowdMeshRenderer& mesh_renderer, const ImpostorFrames& frames,
                             gpu::Arena& arena)
    : device_(&device),
      mesh_renderer_(&mesh_renderer),
      arena_(&arena),
      staging_(device, gpu::MemoryLocation::host),
      scratch_(device, gpu::MemoryLocation::device),
      matrix_count_(static_cast<uint32_t>(frames.palettes.size() / frames.get_frame_count())) {
    gpu::submit_transfer(device, [&](const gpu::TransferContext& transfer) {
        palettes_ = transfer.upload<Mat3x4>(frames.palettes, scratch_);
    });
}

ImpostorAtlas ImpostorBaker::bake_layer(const LayerMeshes& layer, std::span<const Bounds> boxes, float texel) {
    using Usage = vk::ImageUsageFlagBits;
    const float max_diagonal = std::ranges::max(boxes, {}, &Bounds::size).size();
    ImpostorAtlas atlas{.texel = std::max(texel, max_diagonal / (cell_depth - 2 * cell_margin))};
    const uint32_t cell_size = static_cast<uint32_t>(max_diagonal / atlas.texel) + 2 * cell_margin;
    const auto cell_count = static_cast<uint32_t>(boxes.size() * directions_.size());
    const uint32_t column_count = std::min(max_page_size / cell_size, cell_count);
    const glm::uvec2 cells(column_count,
                           std::min(max_page_size / cell_size, (cell_count + column_count - 1) / column_count));
    const vk::Extent2D extent{cells.x * cell_size, cells.y * cell_size};
    constexpr gpu::PassFormats formats = CrowdMeshRenderer::impostor_formats;
    Page page{.layer = &layer,
              .boxes = boxes,
              .texel = atlas.texel,
              .cell_size = cell_size,
              .cells = cells,
              .surfels = {*device_, {extent, formats.color, Usage::eColorAttachment | Usage::eTransferSrc}},
              .depths = {*device_, {extent, formats.depth, Usage::eDepthStencilAttachment}}};
    while (atlas.cells.size() < cell_count) {
        const size_t batch_size = std::min(cell_count - atlas.cells.size(), page.get_capacity());
        store_cells(page, render_cells(page, atlas.cells.size(), batch_size), batch_size, atlas.cells);
    }
    return atlas;
}

std::span<const uint64_t> ImpostorBaker::render_cells(Page& page, size_t first_cell, size_t cell_count) {
    std::vector<InstanceRecord> instances;
    instances.reserve(cell_count);
    for (size_t cell = first_cell; cell < first_cell + cell_count; ++cell) {
        instances.push_back({.placement = page.compute_cell_transform(cell, directions_),
                             .palette = static_cast<uint32_t>(cell / directions_.size())});
    }
    std::vector<uint32_t> list(cell_count);
    std::iota(list.begin(), list.end(), 0);
    std::vector<CommandRecord> draws = page.layer->levels[page.choose_level()].commands;
    for (CommandRecord& entry : draws) entry.instanceCount = gpu::get_count(list);

    staging_.reset();
    const FrameUniforms uniforms = page.make_uniforms();
    gpu::BufferSlice texels;
    device_->submit_and_wait([&](const gpu::CommandBuffer& commands) {
        gpu::begin_pass(commands, {.color = &page.surfels, .depth = &page.depths});
        commands.clearAttachments(vk::ClearAttachment{.aspectMask = vk::ImageAspectFlagBits::eColor},
                                  vk::ClearRect{.rect = {.extent = page.surfels.get_desc().extent}, .layerCount = 1});
        mesh_renderer_->get_layout().bind_descriptor(commands, binding::frame,
                                                     staging_.write<FrameUniforms>({&uniforms, 1}));
        mesh_renderer_->draw_batch(commands, MeshTarget::impostor,
                                   {.layer = page.layer,
                                    .level = page.choose_level(),
                                    .commands = staging_.write<CommandRecord>(draws),
                                    .list = staging_.write<uint32_t>(list).address,
                                    .instances = staging_.write<InstanceRecord>(instances).address,
                                    .palettes = palettes_.address,
                                    .matrix_count = matrix_count_});
        commands.endRendering();
        texels = page.surfels.download({*device_, commands, staging_});
    });
    return texels.as_span<const uint64_t>();
}

void ImpostorBaker::store_cells(const Page& page, std::span<const uint64_t> texels, size_t cell_count,
                                std::vector<CellRecord>& cells) {
    const size_t width = page.surfels.get_desc().extent.width;
    std::vector<uint64_t> stored_texels;
    for (size_t slot_index = 0; slot_index < cell_count; ++slot_index) {
        const glm::uvec2 corner = page.get_cell_origin(slot_index);
        const size_t offset = stored_texels.size() * sizeof(uint64_t);
        const TrimmedCell cell =
            trim_cell(texels.subspan(corner.y * width + corner.x), width, page.cell_size, stored_texels);
        const Vec2 top_left(corner + cell.first);
        const glm::dmat4 to_model =
            glm::inverse(glm::dmat4(page.compute_cell_transform(cells.size(), directions_).to_mat4()));
        cells.push_back({.corner = to_model * glm::dvec4(top_left.x, -top_left.y, -cell.plane, 1),
                         .plane = cell.plane,
                         .texels = offset,
                         .width = static_cast<uint16_t>(cell.size.x),
                         .height = static_cast<uint16_t>(cell.size.y),
                         .slope = cell.slope});
    }
    device_->submit_and_wait([&](const gpu::CommandBuffer& commands) {
        const gpu::BufferSlice uploaded =
            gpu::TransferContext{*device_, commands, staging_}.upload<uint64_t>(stored_texels, *arena_);
        for (CellRecord& cell : std::span(cells).last(cell_count)) cell.texels += uploaded.address;
    });
}

}  // namespace kineo::render
