#pragma once

#include "formats/fbx/takes.h"
#include "kineo/load/files.h"
#include "kineo/source/model.h"

// These functions throw an `ErrorException` for invalid settings.
namespace kineo {

/// Replaces the clips of `model` with those that its Unity .meta file defines: named ranges of takes, with their
/// mirror, cycle offset, events and wrap. Changes nothing if `meta` defines no clip. `takes` has the start times of an
/// FBX file's takes, by `source::Clip::source_index`; other takes start at frame 0.
void apply_unity_import_settings(source::Model& model, std::span<const std::byte> meta,
                                 std::span<const formats::fbx::Take> takes = {});

/// Applies `PATH.meta`, if it exists, to the model that was read from `model_bytes`, the contents of `path`.
void apply_unity_meta_file(const std::filesystem::path& path, std::span<const std::byte> model_bytes,
                           const FileReadCallback& on_read, source::Model& model);

}  // namespace kineo
