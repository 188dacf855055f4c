#pragma once

#include <cstddef>
#include <span>

#include "kineo/core/result.h"
#include "kineo/formats/file_resolver.h"
#include "kineo/source/model.h"

namespace kineo::formats {

/// Whether `bytes` have the signature of a .glb file or a top-level key of glTF JSON, of any version. Validates nothing
/// else.
bool is_gltf(std::span<const std::byte> bytes);

/// Reads the default scene and all animations of the glTF 2.0 file (.gltf or .glb) in `bytes`; docs/formats.md has the
/// mapping. `file_resolver` supplies the external buffers and images. An error gives its JSON path, as in
/// `accessors[3].count: ...`, but no file name. The model retains a copy of `bytes` and of the referenced files, for
/// `write_glb`.
Result<source::Model> read_gltf(std::span<const std::byte> bytes, const Neighbours& file_resolver = {});

/// Reads the glTF 2.0 file in `bytes` as `read_gltf` does, but retains no copy of it. Use it for a model that is only
/// cooked: it needs less memory, but `write_glb` then omits cameras, lights, extras and extensions.
Result<source::Model> read_gltf_for_playback(std::span<const std::byte> bytes, const Neighbours& file_resolver = {});

}  // namespace kineo::formats
