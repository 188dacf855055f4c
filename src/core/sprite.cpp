#include "kineo/core/sprite.h"

#include <algorithm>
#include <numeric>

namespace kineo {

Image AtlasRegion::extract_image(const Image& page_image) const {
    Image image(size.x, size.y);
    if (rect.empty()) return image;
    const PixelRect trim_rect = get_trim_rect();
    for (int32_t y = 0; y < trim_rect.height; ++y) {
        Rgba8* row = &image.at(trim_rect.x, trim_rect.y + y);
        if (!rotated) std::copy_n(&page_image.at(rect.x, rect.y + y), trim_rect.width, row);
        for (int32_t x = 0; rotated && x < trim_rect.width; ++x)
            row[x] = page_image.at(rect.x + rect.width - 1 - y, rect.y + x);
    }
    return image;
}

std::vector<size_t> SpriteSequence::get_play_order() const {
    std::vector<size_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    if (playback.reverse) std::ranges::reverse(order);
    if (playback.wrap == Wrap::ping_pong) {
        for (size_t step = keys.size(); step > 2; --step) order.push_back(order[step - 2]);
    }
    return order;
}

}  // namespace kineo
