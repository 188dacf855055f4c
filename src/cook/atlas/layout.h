#pragma once

#include <span>
#include <vector>

#include "kineo/cook/atlas.h"

namespace kineo::atlas {

/// The positions of the images on one page.
struct Layout {
    struct Placement {
        PixelRect rect;
        bool rotated = false;
    };

    glm::ivec2 size{1};
    std::vector<Placement> placements;
};

// For both functions, no size may be empty, and `options.max_size` must be set.

bool fits_one_page(std::span<const glm::ivec2> sizes, const PackOptions& options);

/// Returns the smallest layout found. `fits_one_page` must be true.
Layout compute_layout(std::span<const glm::ivec2> sizes, const PackOptions& options);

}  // namespace kineo::atlas
