#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "kineo/core/result.h"
#include "kineo/source/sprites.h"

namespace kineo {

/// The options of `pack` and `pack_sprites`. Sizes are in pixels.
struct PackOptions {
    /// The maximum width and height of a page without a `max_size`.
    static constexpr uint32_t default_page_size = 4096;
    /// The maximum width and height of a page that `enlarge_for_clips` enlarges.
    static constexpr uint32_t enlarged_page_size = 8192;
    /// The maximum of `padding` and of `extrude`.
    static constexpr uint32_t max_margin = 256;

    /// The maximum width and height of a page in pixels, up to `limits::max_image_dimension`. The default is
    /// `default_page_size`, or the size of the largest frame if that is greater; see also `enlarge_for_clips`.
    std::optional<uint32_t> max_size;
    /// The number of transparent pixels between the extrusions of adjacent frames, from 0 to `max_margin`.
    uint32_t padding = 2;
    /// The number of times that a frame's edge pixels are repeated around it for filtering, from 0 to `max_margin`.
    uint32_t extrude = 1;
    /// Whether transparent margins are removed. If false, frames that were trimmed in their files regain their margins.
    bool trim = true;
    /// Whether frames may be rotated by 90 degrees to save space. Not every engine can draw rotated frames.
    bool rotate = false;
    /// Whether the width and height of each page are powers of two.
    bool power_of_two = false;
    /// Whether identical frames share their pixels. If false, the layout depends only on which pixels are transparent,
    /// so the frames' normal maps pack to the same positions as their colours.
    bool deduplicate = true;
    /// The `Sprites::resolution` of the result; nothing is resampled. If empty, all inputs must have the same
    /// resolution.
    std::optional<double> resolution;
    /// Whether a clip that does not fit one page gets a page of up to `enlarged_page_size`, because PixiJS and Phaser
    /// build each clip from one page. Ignored if `max_size` is set.
    bool enlarge_for_clips = true;
};

/// Packs the frames of all `inputs`, keeping their order, into few and small pages. The result is deterministic.
///
/// Identical frames on a page share their pixels, a clip stays on one page if it fits, and transparent pixels next to
/// visible ones receive their colour, so that linear filtering shows no dark fringe.
///
/// An input without clips becomes a clip with the input's name, except that single images are grouped by their frames'
/// numbered names: `run_1.png` and `run_2.png` form `run`. A clip or slice whose name occurs in several inputs is
/// renamed `input/name`.
///
/// Fails with `ErrorCode::invalid_argument` if `inputs` is empty, an option is out of range or a frame does not fit
/// `max_size`, and with the error of `source::validate` for an invalid input.
Result<source::Sprites> pack(std::span<const source::Sprites> inputs, const PackOptions& options = {});

/// Packs the frames of `sprites` into pages with the layout and errors of `pack`, but adds and renames no clips. Frees
/// the input's pixels as it fills the pages.
Result<source::Sprites> pack_sprites(source::Sprites sprites, const PackOptions& options = {});

}  // namespace kineo
