#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kineo/load/flipbook.h"
#include "kineo/render/scene.h"

namespace kineo::cli {

struct ViewOptions {
    std::vector<std::filesystem::path> files;
    SpriteLoadOptions sprites;
    std::optional<std::string> clip;
    /// If set, the viewer starts paused at this time.
    std::optional<double> seconds;
    /// The window size in pixels.
    std::optional<render::Size> size;
    /// The user interface scale. By default, the monitor's.
    std::optional<float> scale;
    bool validate = false;
    /// For `render::RendererOptions::device`.
    std::string device;
    /// The `argv` of `main`.
    char** command_line = nullptr;
};

/// In `kineo-view`, runs the viewer. In `kineo`, executes that program with the same command line, so that no other
/// command loads a window system.
Result<void> run_view(const ViewOptions& options);

}  // namespace kineo::cli
