#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace kineo::bake {

/// One file of a bake. The files refer to each other by `name`, so write them to one directory.
struct OutputFile {
    std::string name;
    std::vector<std::byte> bytes;
};

/// Receives the progress of one stage of a bake on the calling thread, such as ("frame", 3, 40). May be empty.
using ProgressCallback = std::function<void(std::string_view stage, size_t done, size_t total)>;

}  // namespace kineo::bake
