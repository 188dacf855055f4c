#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "kineo/core/result.h"

namespace kineo::formats {

/// A callback that reads a file which another file references. `relative_path` is UTF-8 with forward slashes, relative
/// to the referencing file's directory. Readers access the file system only through it; an empty function means that no
/// other file is available. Return `ErrorCode::unsupported` for a file that exists but is unusable, such as a Git LFS
/// pointer, so that it is not reported as missing.
using Neighbours = std::function<Result<std::vector<std::byte>>(std::string_view relative_path)>;

}  // namespace kineo::formats
