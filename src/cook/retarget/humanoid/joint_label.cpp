#include "cook/retarget/humanoid/joint_label.h"

#include <algorithm>
#include <map>
#include <span>

namespace kineo::cooking {
namespace {

using WordList = std::initializer_list<std::string_view>;
using PartWeights = std::array<double, body_part_count>;
using TermTable = std::map<std::string_view, PartWeights>;

TermTable build_term_table() {
    TermTable table;
    const auto add_terms = [&](BodyPart part, double weight, WordList terms) {
        for (const std::string_view term : terms) table[term][static_cast<size_t>(part)] = weight;
    };
    using enum BodyPart;
    add_terms(hips, 1, {"hips", "hip", "pelvis"});
    add_terms(spine, 1, {"spine", "chest", "upperchest", "waist", "abdomen", "torso", "ribcage", "thorax"});
    add_terms(neck, 1, {"neck"});
    add_terms(head, 1, {"head"});
    add_terms(collar, 1, {"clavicle", "collar", "collarbone", "scapula", "shoulder"});
    add_terms(upper_arm, 1, {"upperarm", "uparm", "arm", "shldr", "humerus"});
    add_terms(upper_arm, 0.5, {"shoulder"});
    add_terms(forearm, 1, {"forearm", "lowerarm", "lowarm", "loarm", "radius"});
    add_terms(forearm, 0.7, {"elbow"});
    add_terms(hand, 1, {"hand"});
    add_terms(hand, 0.8, {"wrist", "palm"});
    add_terms(thumb, 1, {"thumb", "thumbmetacarpal"});
    add_terms(index_finger, 1, {"index", "pointer"});
    add_terms(middle_finger, 1, {"middle", "mid"});
    add_terms(ring_finger, 1, {"ring"});
    add_terms(little_finger, 1, {"pinky", "pinkie", "little"});
    add_terms(thigh, 1, {"upleg", "upperleg", "thigh", "femur"});
    add_terms(thigh, 0.5, {"hip", "leg"});
    add_terms(shin, 1, {"lowerleg", "lowleg", "loleg", "calf", "shin", "tibia"});
    add_terms(shin, 0.7, {"leg", "knee"});
    add_terms(foot, 1, {"foot", "ankle"});
    add_terms(foot, 0.4, {"heel"});
    add_terms(toes, 1, {"toebase", "toe", "toes", "ball"});
    add_terms(toes, 0.5, {"foot"});
    // A Biped's fingers differ only in their numbers.
    table["finger"] = {};
    return table;
}

const TermTable& get_term_table() {
    static const TermTable table = build_term_table();
    return table;
}

bool is_control_word(std::string_view word) {
    return std::ranges::contains(
        WordList{"ik", "fk", "mch", "org", "vis", "ctrl", "control", "pole", "target", "tweak"}, word);
}

/// Whether the word marks a joint that corrects the skin inside a limb, such as `J_Roll_L_UpperArm`.
bool is_corrective_word(std::string_view word) {
    return std::ranges::contains(WordList{"twist", "roll", "aim"}, word);
}

/// Whether the word may follow a term without changing its meaning.
bool is_neutral_suffix(std::string_view word) {
    return std::ranges::contains(WordList{"proximal", "intermediate", "distal", "jnt", "joint", "bone", "bend", "def",
                                          "bind", "stretch", "x", "m", "c"},
                                 word);
}

/// Returns the term that ends `words` and the number of words that it spans, or a count of 0.
std::pair<std::string, size_t> find_final_term(std::span<const std::string> words) {
    const TermTable& table = get_term_table();
    const std::string& last = words.back();
    if (words.size() > 1) {
        const std::string& previous = words[words.size() - 2];
        if (table.contains(previous + last)) return {previous + last, 2};
        if (last == "upper" || last == "lower") {
            if (table.contains(last + previous)) return {last + previous, 2};
            if (table.contains(previous)) return {previous, 2};
        }
        if (last == "finger" && previous != "hand" && table.contains(previous)) return {previous, 2};
    }
    if (table.contains(last)) return {last, 1};
    return {};
}

/// Separates a side letter that case does not delimit, as in SMPL-H's `lindex0` and CMU's `rfemur`.
void split_side_letter(std::string& word, std::optional<size_t>& side) {
    if (side || !(word.starts_with('l') || word.starts_with('r'))) return;
    if (get_term_table().contains(word) || !get_term_table().contains(word.substr(1))) return;
    side = word.starts_with('l') ? left : right;
    word.erase(0, 1);
}

}  // namespace

JointLabel parse_joint_label(std::string_view name) {
    JointName parsed(name);
    std::vector<std::string>& words = parsed.words;
    JointLabel label{.side = parsed.side, .is_excluded = std::ranges::any_of(words, is_control_word)};
    if (label.is_excluded) return label;

    for (; !words.empty() && (is_number(words.back()) || is_neutral_suffix(words.back())); words.pop_back()) {
        label.number = is_number(words.back()) ? words.back() : "";
    }
    std::erase_if(words, is_number);
    if (words.empty()) return label;
    split_side_letter(words.back(), label.side);
    auto [term, word_count] = find_final_term(words);
    for (const std::string& word : std::span(words).first(words.size() - word_count)) label.prefix += word;

    // Numbered palms are the bones inside a hand.
    const bool is_metacarpal = term == "palm" && !label.number.empty();
    if (word_count == 0 || is_metacarpal || std::ranges::any_of(words, is_corrective_word)) return label;
    label.weights = get_term_table().at(term);
    label.term = std::move(term);
    return label;
}

}  // namespace kineo::cooking
