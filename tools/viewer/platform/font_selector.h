#pragma once

#include <imgui.h>

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace kineo::viewer {

/// A font file, and the glyphs to take from it.
struct FontFace {
    std::string file;
    /// The index of the font in a collection file.
    int index = 0;
    /// Pairs of first and last code points, terminated by 0.
    std::vector<ImWchar> ranges;
};

/// Tracks the code points that the interface displays, and selects system fonts for them: the sans-serif font, and
/// fallbacks for the glyphs that it lacks.
class FontSelector {
public:
    FontSelector();

    /// Adds the code points of the UTF-8 `text`.
    void add_text(std::string_view text);
    /// Returns whether code points have been added since the last `select_faces`.
    bool has_new_code_points() const { return code_points_.size() != selected_code_point_count_; }
    /// Assigns each code point to the first system font that has it.
    std::vector<FontFace> select_faces();

private:
    std::set<uint32_t> code_points_;
    size_t selected_code_point_count_ = 0;
};

}  // namespace kineo::viewer
