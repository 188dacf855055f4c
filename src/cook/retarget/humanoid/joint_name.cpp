#include "cook/retarget/humanoid/joint_name.h"

#include <algorithm>
#include <array>

#include "kineo/support/text.h"

namespace kineo::cooking {
namespace {

enum class CharacterClass { separator, digit, upper_case, lower_case };

CharacterClass classify_character(char character) {
    if (character >= '0' && character <= '9') return CharacterClass::digit;
    if (character >= 'A' && character <= 'Z') return CharacterClass::upper_case;
    const bool is_non_ascii = static_cast<unsigned char>(character) > 127;
    return is_non_ascii || (character >= 'a' && character <= 'z') ? CharacterClass::lower_case
                                                                  : CharacterClass::separator;
}

bool is_word_start(std::string_view name, size_t offset) {
    if (offset == 0) return true;
    const CharacterClass previous_class = classify_character(name[offset - 1]);
    const CharacterClass current_class = classify_character(name[offset]);
    if (previous_class != CharacterClass::upper_case || current_class == CharacterClass::digit)
        return current_class != previous_class;
    // As the H of "LHand" does.
    return current_class == CharacterClass::upper_case && offset + 1 < name.size() &&
           classify_character(name[offset + 1]) == CharacterClass::lower_case;
}

constexpr std::array<std::string_view, 2> side_words{"left", "right"};

/// Returns runs of letters or of digits, as views into `name`.
std::vector<std::string_view> split_words(std::string_view name) {
    std::vector<std::string_view> words;
    for (size_t offset = 0; offset < name.size(); ++offset) {
        if (classify_character(name[offset]) == CharacterClass::separator) continue;
        if (is_word_start(name, offset)) words.push_back(name.substr(offset, 0));
        words.back() = {words.back().data(), words.back().size() + 1};
    }
    return words;
}

/// Returns `replacement`, which is in lower case, with the capitalisation of `original`.
std::string match_case(std::string_view replacement, std::string_view original) {
    std::string result(replacement);
    for (size_t index = 0; index < result.size(); ++index) {
        const bool is_capital =
            classify_character(original[std::min(index, original.size() - 1)]) == CharacterClass::upper_case;
        if (is_capital) result[index] = static_cast<char>(result[index] - 'a' + 'A');
    }
    return result;
}

std::string swap_side_in_word(std::string_view word) {
    // A longer word has a side only in a compound with one of these: "leftfoot" does, "leftover" and "bright" do not.
    constexpr std::array<std::string_view, 11> nouns{"",    "foot", "hand", "step",  "footstep", "leg",
                                                     "arm", "turn", "kick", "punch", "side"};
    const std::string lower_case_word = to_lower_case(word);
    for (const size_t side : {left, right}) {
        const std::string_view side_word = side_words[side];
        const std::string_view opposite_word = side_words[1 - side];
        if (lower_case_word == side_word.substr(0, 1)) return match_case(opposite_word.substr(0, 1), word);
        const size_t offset = lower_case_word.find(side_word);
        if (offset == std::string::npos) continue;
        if (!std::ranges::contains(nouns, std::string(lower_case_word).erase(offset, side_word.size()))) continue;
        return std::string(word).replace(offset, side_word.size(),
                                         match_case(opposite_word, word.substr(offset, side_word.size())));
    }
    return std::string(word);
}

std::string_view remove_namespace(std::string_view name) {
    return name.substr(name.find_last_of(":|") + 1);
}

}  // namespace

JointName::JointName(std::string_view name, const JointMap& joint_map) {
    for (const std::string_view text :
         split_words(remove_namespace(find_mapped_name(name, joint_map).value_or(name)))) {
        std::string word = to_lower_case(text);
        for (const size_t side_index : {left, right}) {
            if (side || (word != side_words[side_index].substr(0, 1) && !word.starts_with(side_words[side_index])))
                continue;
            side = side_index;
            word.erase(0, side_words[side_index].size());
        }
        if (!word.empty()) words.push_back(std::move(word));
    }
}

std::optional<std::string_view> find_mapped_name(std::string_view name, const JointMap& joint_map) {
    auto entry = joint_map.find(name);
    if (entry == joint_map.end()) entry = joint_map.find(remove_namespace(name));
    if (entry == joint_map.end()) return {};
    return entry->second;
}

std::string swap_sides_in_name(std::string_view name) {
    std::string result;
    size_t copied_length = 0;
    for (const std::string_view word : split_words(name)) {
        const auto offset = static_cast<size_t>(word.data() - name.data());
        result.append(name.substr(copied_length, offset - copied_length)).append(swap_side_in_word(word));
        copied_length = offset + word.size();
    }
    return result.append(name.substr(copied_length));
}

}  // namespace kineo::cooking
