#include "kineo/flipbook/flipbook.h"

#include <algorithm>

#include "core/name_lookup.h"

namespace kineo {
namespace {

SpriteFrame make_frame(const AtlasRegion& region, const Image& page, float resolution) {
    SpriteFrame frame{.size = Vec2(region.size) / resolution, .page = region.page};
    if (region.rect.empty()) return frame;

    const PixelRect trim = region.get_trim_rect();
    const Vec2 pivot = region.pivot * Vec2(region.size);
    frame.quad = (Vec4(trim.x, -trim.y - trim.height, trim.x + trim.width, -trim.y) +
                  Vec4(-pivot.x, pivot.y, -pivot.x, pivot.y)) /
                 resolution;

    const Vec2 page_size(page.width, page.height);
    const Vec2 low = Vec2(region.rect.x, region.rect.y) / page_size;
    const Vec2 high = Vec2(region.rect.x + region.rect.width, region.rect.y + region.rect.height) / page_size;
    frame.uvs = {Vec2(low.x, high.y), high, Vec2(high.x, low.y), low};
    // In a rotated region, the frame's bottom left corner is at the top left.
    if (region.rotated) std::ranges::rotate(frame.uvs, frame.uvs.begin() + 3);
    return frame;
}

}  // namespace

SharedArray<SpriteFrame> make_frames(std::span<const AtlasRegion> cells, std::span<const Image> pages,
                                     double resolution) {
    std::vector<SpriteFrame> frames(cells.size() + 1);
    for (uint32_t index = 0; index < frames.size(); ++index) {
        if (index < cells.size()) {
            frames[index] = make_frame(cells[index], pages[cells[index].page], static_cast<float>(resolution));
        }
        frames[index].index = index;
    }
    return frames;
}

Result<SpriteClip> Flipbook::clip(std::string_view clip_name) const {
    return find_index_by_name(clips, clip_name, "clip", &SpriteClip::get_name).transform([&](size_t index) {
        return clips[index];
    });
}

Image Flipbook::get_frame_image(size_t frame_index) const {
    if (frame_index >= cells.size()) return Image(cells[0].size.x, cells[0].size.y);
    Image image = cells[frame_index].extract_image(pages[cells[frame_index].page]);
    image.zero_transparent_pixels();
    return image;
}

}  // namespace kineo
