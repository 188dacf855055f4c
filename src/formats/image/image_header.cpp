#include "formats/image/image_header.h"

#include <stb_image.h>
#include <webp/decode.h>
#include <algorithm>
#include <cmath>

#include "formats/image/codecs.h"

namespace kineo::formats {

void reserve_image_budget(std::span<const std::byte> bytes, PixelBudget& budget) {
    const uint8_t* start = image::as_uint8_pointer(bytes);
    const auto size = static_cast<int>(std::min(bytes.size(), limits::max_file_bytes));
    int width = 0;
    int height = 0;
    if (!is_image(bytes)) return;
    if (WebPGetInfo(start, size, &width, &height) != 0 ||
        stbi_info_from_memory(start, size, &width, &height, nullptr) != 0) {
        budget.consume(std::abs(int64_t{width}), std::abs(int64_t{height}));
    }
}

}  // namespace kineo::formats
