#pragma once

#include <filesystem>
#include <memory>

#include "kineo/animator/animator.h"
#include "kineo/load/controller.h"
#include "kineo/load/flipbook.h"

// Controller loading for the commands.
namespace kineo::cli {

/// A controller with the assets that it animates: a character, a flipbook or neither.
struct BoundController {
    std::unique_ptr<const Character> character;
    std::unique_ptr<const Flipbook> flipbook;
    ControllerFile file;
    Controller controller;

    Animator make_animator() const;
};

/// Loads `file` and `model`, and prints their warnings. If `model` is empty, the assets come from `file`.
Result<BoundController> load_bound_controller(const std::filesystem::path& file,
                                              const std::filesystem::path& model = {},
                                              const SpriteLoadOptions& sprites = {}, const ClipNames& renamed = {});

}  // namespace kineo::cli
