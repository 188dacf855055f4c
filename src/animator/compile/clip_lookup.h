#pragma once

#include "animator/compile/program.h"

// Finding a caller's clips and assets in a program. Clips are compared by content, so another load of a file matches.
namespace kineo::detail {

/// Returns the index of `clip` in `program`. If the clip is compatible and absent, replaces `program` with a copy that
/// has it; only that, and an error, allocate.
Result<Index> find_or_add_clip(const Clip& clip, std::shared_ptr<const Program>& program);
Result<Index> find_or_add_clip(const SpriteClip& clip, std::shared_ptr<const Program>& program);

/// Returns the index of the added clip with this `BoundClip::saved_key` and `base_clip_index`. An absent sprite
/// variant is added as by `find_or_add_clip`; any other absent clip is an error.
Result<Index> find_saved_clip(uint64_t saved_key, Index base_clip_index, std::shared_ptr<const Program>& program);

/// Implements `Controller::check_compatible`.
Result<void> check_asset(const Program& program, const Character& character);
Result<void> check_asset(const Program& program, const Flipbook& flipbook);

/// Returns the program that plays the asset. `compiled` is the controller's, or null; if it fails `check_asset`,
/// aborts.
std::shared_ptr<const Program> get_asset_program(const Character& character, std::shared_ptr<const Program> compiled);
std::shared_ptr<const Program> get_asset_program(const Flipbook& flipbook, std::shared_ptr<const Program> compiled);

}  // namespace kineo::detail
