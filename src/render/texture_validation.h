#pragma once

#include <algorithm>
#include <string_view>

#include "kineo/core/image.h"
#include "kineo/core/limits.h"
#include "support/error.h"

namespace kineo::render {

/// Throws unless `image` can be copied to the GPU unchanged. `name` identifies the texture in the message.
inline void validate_texture_image(const Image& image, std::string_view name) {
    if (!image.has_valid_size()) {
        throw_error(ErrorCode::invalid_argument, "texture \"{}\": pixel count is {}; expected {} for {}x{}", name,
                    image.pixels.size(), size_t{image.width} * image.height, image.width, image.height);
    }
    if (std::max(image.width, image.height) > limits::max_image_dimension) {
        throw_error(ErrorCode::limit_exceeded, "texture \"{}\": size is {}x{}; expected at most {} pixels per side",
                    name, image.width, image.height, limits::max_image_dimension);
    }
}

}  // namespace kineo::render
