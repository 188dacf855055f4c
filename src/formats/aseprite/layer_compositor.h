#pragma once

#include "formats/aseprite/document.h"
#include "source/frame_image_store.h"

namespace kineo::formats::aseprite {

/// Composites each frame's visible layers, scales the result by the pixel ratio and adds it to `store`. Throws for
/// invalid pixel data and, before drawing, for a document that exceeds the limits.
std::vector<AtlasRegion> composite_frames(const Document& document, source::FrameImageStore& store);

}  // namespace kineo::formats::aseprite
