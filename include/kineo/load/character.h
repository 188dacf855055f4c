#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include "kineo/cook/character.h"
#include "kineo/cook/motion.h"
#include "kineo/formats/file_resolver.h"
#include "kineo/load/files.h"

namespace kineo {

/// Options for `load_model` and `load_character`.
struct LoadOptions {
    /// Whether to decode textures, or to validate those of a .kineo file. Disable it if the engine loads its own
    /// textures.
    bool textures = true;
    /// Compression settings for `load_character`. A .kineo file ignores them.
    CookOptions cook;
    /// The names of the clips to load, which avoids compressing the others; by default all. An unknown name is an
    /// error. A .kineo file ignores this option, because its clips are already compressed.
    std::optional<std::vector<std::string>> clips;
    /// Which clips get root motion. The default is `RootMotionMode::automatic` for `load_character`, as for
    /// `import_model`, and `RootMotionMode::keep` for `load_model`, so that an editable model has the file's own
    /// tracks. A .kineo file ignores this option.
    std::optional<RootMotionMode> root_motion_mode;
    /// Receives the path of each file that the overloads for a path read, including buffers, textures and .meta files.
    FileReadCallback on_read;
};

/// Reads the glTF or FBX file at `path` as an editable model, and applies its Unity .meta file if it has one. The
/// format is detected from the contents. Errors and warnings name the file; a missing or undecodable texture is a
/// warning. A clip without a wrap mode in the file loops if its first and last poses match, and otherwise plays once.
Result<source::Model> load_model(const std::filesystem::path& path, const LoadOptions& options = {});
/// Reads the glTF or FBX file in `bytes` as an editable model. `file_resolver` supplies the external buffers and
/// textures. A missing or undecodable texture is a warning.
Result<source::Model> load_model(std::span<const std::byte> bytes, const LoadOptions& options = {},
                                 const formats::Neighbours& file_resolver = {});

/// Reads and cooks the glTF or FBX file at `path`, or opens a .kineo file. The result is validated and safe to play.
/// Errors and warnings name the file.
Result<Character> load_character(const std::filesystem::path& path, const LoadOptions& options = {});
/// Reads and cooks the glTF or FBX file in `bytes`, or opens a copy of the .kineo file in `bytes`. `file_resolver`
/// supplies the external buffers and textures. The result is validated and does not reference `bytes`.
Result<Character> load_character(std::span<const std::byte> bytes, const LoadOptions& options = {},
                                 const formats::Neighbours& file_resolver = {});

}  // namespace kineo
