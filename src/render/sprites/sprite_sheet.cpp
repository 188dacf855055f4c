#include "render/sprites/sprite_sheet.h"

#include <algorithm>
#include <glm/gtc/packing.hpp>

#include "core/srgb.h"
#include "render/texture_validation.h"
#include "support/error.h"

namespace kineo::render {
namespace {

constexpr uint32_t rotated_bit = 0x8000;

uint32_t pack_pair(int32_t x, int32_t y) {
    return static_cast<uint32_t>(x) | static_cast<uint32_t>(y) << 16;
}

SheetFrame make_sheet_frame(const AtlasRegion& cell, Vec2 source_size) {
    if (cell.rect.empty()) return {};
    const PixelRect trim = cell.get_trim_rect();
    const Vec2 flip_y(1, -1);
    return {
        .corner = -cell.pivot * source_size * flip_y,
        .texel = source_size / Vec2(cell.size) * flip_y,
        .cell = {pack_pair(cell.rect.x, cell.rect.y) | (cell.rotated ? rotated_bit : 0),
                 pack_pair(cell.size.x, cell.size.y), pack_pair(trim.x, trim.y), pack_pair(trim.width, trim.height)}};
}

float compute_frame_radius(Vec2 size, Vec2 pivot) {
    return glm::length(size * (glm::abs(pivot - 0.5f) + 0.5f));
}

/// Uploads `image` as linear half floats. Drivers decode sRGB formats too imprecisely for every colour to round-trip,
/// and decoding in the shader is a large part of a small sprite's cost.
gpu::Texture upload_page(const gpu::TransferContext& transfer, const Image& image) {
    if (image.empty()) return upload_page(transfer, Image(1, 1));
    validate_texture_image(image, "sheet");
    std::array<glm::u16vec2, 256> half_table{};
    for (size_t byte = 0; byte < half_table.size(); ++byte) {
        half_table[byte] = glm::packHalf(Vec2(from_srgb(static_cast<uint8_t>(byte)), static_cast<float>(byte) / 255));
    }
    const gpu::BufferSlice texels = transfer.staging.allocate(image.pixels.size() * sizeof(glm::u16vec4));
    std::ranges::transform(image.pixels, texels.as_span<glm::u16vec4>().begin(), [&](Rgba8 pixel) {
        return glm::u16vec4(half_table[pixel.r].x, half_table[pixel.g].x, half_table[pixel.b].x, half_table[pixel.a].y);
    });
    using enum vk::ImageUsageFlagBits;
    return {transfer,
            texels,
            {{image.width, image.height}, vk::Format::eR16G16B16A16Sfloat, eSampled | eTransferSrc | eTransferDst}};
}

}  // namespace

GpuSheet::GpuSheet(const gpu::TransferContext& transfer, const Image& image)
    : arena(transfer.device, gpu::MemoryLocation::device) {
    pages.push_back(upload_page(transfer, image));
}

GpuSheet::GpuSheet(const gpu::TransferContext& transfer, const Flipbook& flipbook)
    : arena(transfer.device, gpu::MemoryLocation::device) {
    for (const Image& page : flipbook.pages) pages.push_back(upload_page(transfer, page));
    if (pages.empty()) pages.push_back(upload_page(transfer, {}));
    std::vector<SheetFrame> frame_table(flipbook.frames.size());
    for (size_t index = 0; index < flipbook.cells.size(); ++index) {
        frame_table[index] = make_sheet_frame(flipbook.cells[index], flipbook.frames[index].size);
        frame_radius =
            std::max(frame_radius, compute_frame_radius(flipbook.frames[index].size, flipbook.cells[index].pivot));
    }
    for (const SpriteFrame& frame : flipbook.frames) frame_pages.push_back(frame.page);
    frames = transfer.upload<SheetFrame>(frame_table, arena);
}

GpuSpriteBuffer::GpuSpriteBuffer(const gpu::TransferContext& transfer, std::shared_ptr<const GpuSheet> grid_sheet,
                                 std::span<const GridSprite> sprites, const SpriteBufferOptions& buffer_options)
    : sheet(std::move(grid_sheet)), options(buffer_options), arena(transfer.device, gpu::MemoryLocation::device) {
    const GridFlipbook& grid = options.grid;
    value_or_throw(grid.validate());
    const vk::Extent2D page = sheet->pages.front().get_desc().extent;
    if (grid.columns > page.width || grid.rows > page.height) {
        throw_error(ErrorCode::invalid_argument,
                    "grid is {}x{} cells; expected at most {}x{}, the sheet's size in pixels", grid.columns, grid.rows,
                    page.width, page.height);
    }

    const gpu::BufferSlice placements = transfer.staging.allocate(sprites.size() * sizeof(SpriteInstance));
    const gpu::BufferSlice start_times = transfer.staging.allocate(sprites.size() * sizeof(glm::uvec2));
    for (size_t index = 0; index < sprites.size(); ++index) {
        placements.as_span<SpriteInstance>()[index] = {sprites[index].placement};
        start_times.as_span<glm::uvec2>()[index] = grid.start_at(sprites[index].start_seconds);
        sprite_bounds.add(sprites[index].placement);
    }
    instances = transfer.copy(placements, arena);
    starts = transfer.copy(start_times, arena);
    frame_radius = compute_frame_radius(Vec2(page.width / grid.columns, page.height / grid.rows), options.pivot);
}

}  // namespace kineo::render
