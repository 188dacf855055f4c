#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace kineo::source {

/// Frames whose names differ only in their frame number.
struct FrameSeries {
    /// The names without that number. It is in lower case if their cases differ, and empty if nothing is left.
    std::string name;
    /// Indices of the names, in the order of play.
    std::vector<uint32_t> indices;
};

enum class UnnumberedName : uint8_t {
    /// `run.png` is never a frame of `run_1.png`'s series.
    separate,
    /// `run.png` is the first frame of a series `run` whose numbers start at 1 or 2.
    starts_series,
};

/// Puts each of `names` in exactly one series, which may have no other frame. Series are in the order of their lowest
/// index. docs/sprites.md lists the forms of name.
std::vector<FrameSeries> group_frame_names(std::span<const std::string> names, UnnumberedName unnumbered);

}  // namespace kineo::source
