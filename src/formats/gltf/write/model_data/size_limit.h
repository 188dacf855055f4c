#pragma once

#include <cstddef>

#include "kineo/core/limits.h"
#include "support/error.h"

namespace kineo::formats::glb {

/// Throws if a file of `bytes` could not be read back. Call it before allocating.
inline void check_file_size(size_t bytes) {
    if (bytes > limits::max_file_bytes)
        throw_error(ErrorCode::limit_exceeded, "the .glb needs at least {} bytes; expected at most {}", bytes,
                    limits::max_file_bytes);
}

}  // namespace kineo::formats::glb
