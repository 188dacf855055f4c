#pragma once

#include <filesystem>

#include "kineo/load/flipbook_info.h"
#include "kineo/load/sprite_inputs.h"

// Sprite loading for the commands.
namespace kineo::cli {

/// Loads `file` and prints its warnings. A directory gives every sprite file below it.
Result<Flipbook> open_flipbook(const std::filesystem::path& file, const SpriteLoadOptions& options);
/// Describes what `open_flipbook` would load, without keeping its pixels, and prints its warnings.
Result<FlipbookInfo> open_flipbook_info(const std::filesystem::path& file, const SpriteLoadOptions& options);

/// Prints a line to stderr for each file.
void report_skipped_files(std::span<const SkippedFile> files);

/// Warns of each clip that lies on more than one page.
void warn_about_split_clips(const source::Sprites& atlas);

}  // namespace kineo::cli
