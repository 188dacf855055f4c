#pragma once

#include <filesystem>

#include "kineo/effect/effect.h"
#include "kineo/load/files.h"

namespace kineo {

/// Reads the effect graph at `path`: a .kineo file, or JSON whose texture paths are relative to it. Errors name the
/// file. `on_read` receives the path of each file that is read.
Result<EffectGraph> load_effect_graph(const std::filesystem::path& path, const FileReadCallback& on_read = {});

/// Reads the effect graph at `path`, as `load_effect_graph` does, and compiles it. Errors name the file.
Result<Effect> load_effect(const std::filesystem::path& path, const FileReadCallback& on_read = {});

}  // namespace kineo
