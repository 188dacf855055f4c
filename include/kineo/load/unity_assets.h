#pragma once

#include <filesystem>

#include "kineo/formats/unity.h"
#include "kineo/load/files.h"

namespace kineo {

/// Returns a function that finds Unity assets by GUID below the directory of `file`, and then below each enclosing
/// `Assets` directory, and reports the files that it reads to `on_read`. The search stops at the first match, follows
/// no directory links, and fails after `limits::max_searched_file_count` entries. Copies of the function share a cache,
/// so call them from one thread only.
formats::UnityAssetResolver make_unity_asset_finder(const std::filesystem::path& file,
                                                    const FileReadCallback& on_read = {});

}  // namespace kineo
