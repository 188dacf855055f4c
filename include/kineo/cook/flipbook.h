#pragma once

#include "kineo/core/result.h"
#include "kineo/flipbook/flipbook.h"
#include "kineo/source/sprites.h"

namespace kineo {

/// Converts `sprites` to a runtime flipbook, and packs the frames unless `sprites.is_prepacked`. Fails with the error
/// of `source::validate`, or with `ErrorCode::limit_exceeded` if the pages exceed a limit.
Result<Flipbook> cook(source::Sprites sprites);

}  // namespace kineo
