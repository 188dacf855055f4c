#pragma once

#include <map>
#include <string>
#include <vector>

#include "kineo/source/model.h"

namespace kineo::source {

struct RetainedFile {
    /// The .gltf or .glb file.
    std::vector<std::byte> bytes;
    /// Its buffer and image files, by the path that was passed to `formats::Neighbours`.
    std::map<std::string, std::vector<std::byte>, std::less<>> external_files;
    /// Each animation's `extras` as JSON text, so that exporting a merged clip does not parse its file again.
    std::vector<std::string> animation_extras;
};

}  // namespace kineo::source
