#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The parts of a frame's name, such as `run/hero2_007@2x.png`.
namespace kineo::source {

/// The characters that may stand between a word and a number.
inline constexpr std::string_view name_separators = " _-.:/#()[]";

struct FrameNameSuffixes {
    /// What precedes the suffixes, with full-width digits and separators as ASCII.
    std::string stem;
    /// From a suffix such as `_delay-0.1s` or ` (100ms)`, which GIF splitters write.
    std::optional<double> seconds;
    /// Such as `@2x`.
    std::string scale;
    std::string extension;
};
FrameNameSuffixes split_name_suffixes(std::string_view name);

struct NameNumber {
    /// Negative after a hyphen that starts the name or follows an underscore.
    double value = 0;
    std::string digits;
    /// Whether it touches a letter, as in `attack2` and `64x64`.
    bool is_adjacent_to_letter = false;

    bool is_zero_padded() const { return digits.size() > 1 && digits.front() == '0'; }
};

/// A stem as alternating texts and numbers. Digits before its last slash are text.
struct NameTokens {
    /// One more than there are numbers. Any may be empty.
    std::vector<std::string> texts;
    std::vector<NameNumber> numbers;
};
NameTokens tokenize_stem(std::string_view stem);

/// Returns `text` without any of `characters` at its end.
std::string_view trim_name_end(std::string_view text, std::string_view characters = name_separators);

/// A key that sorts names without regard to letter case, and numbers by value: `run2` before `run10`.
std::string make_natural_sort_key(std::string_view name);

}  // namespace kineo::source
