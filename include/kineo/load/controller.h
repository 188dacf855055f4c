#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include "kineo/formats/controller.h"
#include "kineo/load/files.h"

namespace kineo {

struct Character;
struct Flipbook;

/// Returns the clips, joints and humanoid parts of `character`, for `ClipBinding::target`.
ControllerTarget target_of(const Character& character);
/// Returns the clips of `flipbook`, for `ClipBinding::target`.
ControllerTarget target_of(const Flipbook& flipbook);

struct ControllerLoadOptions {
    ClipBinding binding;
    /// Receives the path of each file that is read.
    FileReadCallback on_read;
};

/// Reads the controller at `path`: JSON, a Unity .controller file or a .kineo file, detected by content. Errors and
/// warnings name the file.
Result<ControllerFile> load_controller(const std::filesystem::path& path, const ControllerLoadOptions& options = {});
/// Reads a controller from `bytes`: JSON, a Unity .controller file or a .kineo file, detected by content. The assets
/// that a Unity controller refers to are not available.
Result<ControllerFile> load_controller(std::span<const std::byte> bytes, const ControllerLoadOptions& options = {});

/// Reads the controller at `path` with `character` as its target, instead of `options.binding.target`. Adds to
/// `character` the derived clips that a Unity controller needs, such as a frame range of one of its clips. On an error,
/// `character` is unchanged.
Result<ControllerFile> load_controller_for_character(const std::filesystem::path& path, Character& character,
                                                     ControllerLoadOptions options = {});

}  // namespace kineo
