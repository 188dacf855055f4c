#include "source/frame_name.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "kineo/core/limits.h"
#include "kineo/support/text.h"

namespace kineo::source {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// Replaces the full-width digits and separators that Chinese and Japanese input methods type, and no-break spaces.
std::string narrow_full_width(std::string_view name) {
    std::string narrowed;
    while (!name.empty()) {
        const bool is_no_break_space = name.starts_with("\u00A0");
        char ascii = is_no_break_space || name.starts_with("\u3000") ? ' ' : '\0';
        // U+FF01 to U+FF3F are EF BC 81 to EF BC BF in UTF-8, and correspond to ASCII 0x21 to 0x5F.
        if (name.size() >= 3 && name.starts_with("\xEF\xBC")) ascii = static_cast<char>(name[2] - '\x81' + '!');
        const bool is_replaced = decimal_digits.contains(ascii) || (name_separators.contains(ascii) && ascii != '/');
        narrowed += is_replaced ? ascii : name.front();
        const size_t encoded_size = is_no_break_space ? 2 : 3;
        name.remove_prefix(is_replaced ? encoded_size : 1);
    }
    return narrowed;
}

/// The offset of the run of `characters` that ends `text`.
size_t find_trailing_run(std::string_view text, std::string_view characters) {
    return text.find_last_not_of(characters) + 1;
}

void split_duration_suffix(FrameNameSuffixes& parts) {
    std::string_view stem = parts.stem;
    if (stem.ends_with(')')) stem.remove_suffix(1);
    if (!stem.ends_with('s')) return;
    const bool is_milliseconds = stem.ends_with("ms");
    stem.remove_suffix(is_milliseconds ? 2 : 1);
    const size_t number_offset = find_trailing_run(stem, "0123456789.");
    const std::optional<double> duration = parse_number<double>(stem.substr(number_offset));
    stem = stem.substr(0, find_trailing_run(stem.substr(0, number_offset), name_separators));
    constexpr std::string_view label = "delay";
    const bool has_label = stem.ends_with(label);
    const bool is_bracketed = is_milliseconds && parts.stem.ends_with(')');
    const bool has_frame_number = stem.find_first_of(decimal_digits) != std::string_view::npos;
    if (!duration || !(has_label || is_bracketed) || !has_frame_number) return;
    const double seconds = is_milliseconds ? *duration / 1000 : *duration;
    if (seconds >= limits::min_sprite_key_seconds && seconds <= limits::max_clip_seconds) parts.seconds = seconds;
    parts.stem.resize(stem.size() - (has_label ? label.size() : 0));
}

}  // namespace

std::string_view trim_name_end(std::string_view text, std::string_view characters) {
    return text.substr(0, find_trailing_run(text, characters));
}

FrameNameSuffixes split_name_suffixes(std::string_view name) {
    FrameNameSuffixes parts{.stem = narrow_full_width(name)};
    std::string& stem = parts.stem;
    if (const size_t dot = stem.rfind('.');
        dot != std::string::npos && stem.find_first_of("0123456789 /", dot) == std::string::npos) {
        parts.extension = stem.substr(dot);
        stem.resize(dot);
    }
    if (const size_t at_sign = stem.rfind('@');
        stem.ends_with('x') && at_sign != std::string::npos && find_trailing_run(stem, "0123456789.x") == at_sign + 1) {
        parts.scale = stem.substr(at_sign);
        stem.resize(at_sign);
    }
    split_duration_suffix(parts);
    return parts;
}

NameTokens tokenize_stem(std::string_view stem) {
    NameTokens tokens;
    size_t text_offset = 0;
    size_t number_offset = stem.find_first_of(decimal_digits, stem.rfind('/') + 1);
    while (number_offset != std::string_view::npos) {
        const size_t end = std::min(stem.find_first_not_of(decimal_digits, number_offset), stem.size());
        const std::string_view prefix = stem.substr(0, number_offset);
        NameNumber number{.digits = std::string(stem.substr(number_offset, end - number_offset))};
        number.value = parse_number<double>(number.digits).value_or(std::numeric_limits<double>::max());
        if (prefix == "-" || prefix.ends_with("_-") || prefix.ends_with("/-")) number.value = -number.value;
        number.is_adjacent_to_letter = (!prefix.empty() && !name_separators.contains(prefix.back())) ||
                                       (end < stem.size() && !name_separators.contains(stem[end]));
        tokens.texts.emplace_back(prefix.substr(text_offset));
        tokens.numbers.push_back(std::move(number));
        text_offset = end;
        number_offset = stem.find_first_of(decimal_digits, end);
    }
    tokens.texts.emplace_back(stem.substr(text_offset));
    return tokens;
}

std::string make_natural_sort_key(std::string_view name) {
    const NameTokens tokens = tokenize_stem(narrow_full_width(name));
    std::string key = to_lower_case(tokens.texts.front());
    for (size_t index = 0; index < tokens.numbers.size(); ++index) {
        std::string_view significant = tokens.numbers[index].digits;
        significant.remove_prefix(std::min(significant.find_first_not_of('0'), significant.size()));
        key += fmt::format("{:03}{}{}", significant.size(), significant, to_lower_case(tokens.texts[index + 1]));
    }
    return key;
}

}  // namespace kineo::source
