#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kineo/cook/merge.h"

namespace kineo::cooking {

inline constexpr size_t left = 0;
inline constexpr size_t right = 1;

/// The parts of a joint name in any style: `mixamorig:LeftUpLeg`, `thigh_l`, `DEF-thigh.L`.
struct JointName {
    /// Runs of letters or of digits in lower case, without the namespace and the side.
    std::vector<std::string> words;
    std::optional<size_t> side;

    explicit JointName(std::string_view name, const JointMap& joint_map = {});
    auto operator<=>(const JointName&) const = default;
};

/// Returns the entry of `joint_map` for `name`, with or without its namespace.
std::optional<std::string_view> find_mapped_name(std::string_view name, const JointMap& joint_map);

/// Returns `name` with the words left and right, and L and R, exchanged. Case and separators are preserved.
std::string swap_sides_in_name(std::string_view name);

/// Whether `word`, an element of `JointName::words`, consists of digits.
inline bool is_number(std::string_view word) {
    return word.front() >= '0' && word.front() <= '9';
}

}  // namespace kineo::cooking
