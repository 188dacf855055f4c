#include "source/frame_series.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "kineo/support/text.h"
#include "source/frame_name.h"

namespace kineo::source {
namespace {

struct ParsedName {
    uint32_t index = 0;
    FrameNameSuffixes suffixes;
    NameTokens tokens;
    /// Its position in its series.
    double frame_number = 0;
};
using NameGroup = std::vector<ParsedName*>;

std::string_view trim_name_start(std::string_view text, std::string_view characters = name_separators) {
    return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// Splits `names` into groups with equal results of `make_key`, each in its original order.
template <class MakeKey>
std::vector<NameGroup> group_names_by(const NameGroup& names, const MakeKey& make_key) {
    std::map<decltype(make_key(*names.front())), size_t> group_indices;
    std::vector<NameGroup> groups;
    for (ParsedName* name : names) {
        const auto [entry, is_new] = group_indices.try_emplace(make_key(*name), groups.size());
        if (is_new) groups.emplace_back();
        groups[entry->second].push_back(name);
    }
    return groups;
}

/// Rewrites `walk_a`, `walk_b`... as `walk_1`, `walk_2`... The letters must be consecutive from `a`.
void number_lettered_frames(NameGroup names) {
    std::erase_if(names, [](const ParsedName* name) {
        const std::string stem = to_lower_case(name->suffixes.stem);
        const size_t size = stem.size();
        return size < 3 || stem.back() < 'a' || stem.back() > 'z' || !name_separators.contains(stem[size - 2]) ||
               (stem[size - 3] >= '0' && stem[size - 3] <= '9');
    });
    const auto get_prefix = [](const ParsedName& name) {
        return to_lower_case(name.suffixes.stem).substr(0, name.suffixes.stem.size() - 1);
    };
    const auto get_number = [](const ParsedName* name) { return to_lower_case(name->suffixes.stem).back() - 'a' + 1; };
    for (const NameGroup& group : group_names_by(names, get_prefix)) {
        std::set<int> numbers;
        for (const ParsedName* name : group) numbers.insert(get_number(name));
        if (numbers.size() < 2 || *numbers.rbegin() != std::ssize(numbers)) continue;
        for (ParsedName* name : group) {
            std::string& stem = name->suffixes.stem;
            stem.replace(stem.size() - 1, 1, std::to_string(get_number(name)));
        }
    }
}

/// Reads `run_1.5` as the frame between `run_1` and `run_2` if `run_1` is among `names`.
void tokenize_names(const NameGroup& names) {
    std::set<std::string_view> stems;
    for (const ParsedName* name : names) stems.insert(name->suffixes.stem);
    for (ParsedName* name : names) {
        const std::string_view stem = name->suffixes.stem;
        const size_t dot = std::min(stem.rfind('.'), stem.size());
        const std::optional<double> fraction = parse_number<double>(stem.substr(dot));
        name->tokens = tokenize_stem(stem);
        if (!fraction || !stems.contains(stem.substr(0, dot))) continue;
        NameTokens integer_tokens = tokenize_stem(stem.substr(0, dot));
        if (integer_tokens.numbers.empty() || !integer_tokens.texts.back().empty()) continue;
        integer_tokens.numbers.back().value += *fraction;
        name->tokens = std::move(integer_tokens);
    }
}

/// Equal for names that differ only in their numbers, letter case, extension, and the separators around numbers.
std::vector<std::string> make_pattern_key(const ParsedName& name) {
    std::vector<std::string> key{name.suffixes.scale};
    for (const std::string& text : name.tokens.texts)
        key.push_back(to_lower_case(trim_name_start(trim_name_end(text))));
    return key;
}

/// How the number at one position behaves across names of one pattern.
struct NumberColumn {
    size_t position = 0;
    size_t distinct_count = 0;
    /// As the 2 of `attack2`: it touches a letter and is not zero-padded.
    bool is_part_of_word = false;
};

std::vector<NumberColumn> find_varying_columns(const NameGroup& names) {
    std::vector<NumberColumn> columns;
    for (size_t position = 0; position < names.front()->tokens.numbers.size(); ++position) {
        std::set<double> values;
        bool is_part_of_word = true;
        for (const ParsedName* name : names) {
            const NameNumber& number = name->tokens.numbers[position];
            values.insert(number.value);
            is_part_of_word = is_part_of_word && number.is_adjacent_to_letter && !number.is_zero_padded();
        }
        if (values.size() > 1) columns.push_back({position, values.size(), is_part_of_word});
    }
    return columns;
}

/// The positions of the numbers that change within a series. The first is the frame number; any other number is part
/// of the series' name.
std::vector<size_t> choose_frame_positions(const NameGroup& names) {
    const NameTokens& tokens = names.front()->tokens;
    if (tokens.numbers.empty()) return {};
    const size_t last_position = tokens.numbers.size() - 1;
    const bool ends_with_number = trim_name_end(tokens.texts.back()).empty();
    const std::vector<NumberColumn> columns = find_varying_columns(names);
    if (columns.empty()) return ends_with_number ? std::vector{last_position} : std::vector<size_t>();

    // `attack1_0` and `attack2_0` are two series of one frame.
    const NameNumber& last_number = tokens.numbers.back();
    if (ends_with_number && !last_number.is_adjacent_to_letter && last_number.value <= 1 &&
        columns.back().is_part_of_word) {
        return {last_position};
    }
    // In `hero_0000_layer3` and `hero_0001_layer2`, the first number alone identifies the frame.
    if (columns.front().distinct_count == names.size() && !columns.front().is_part_of_word) {
        std::vector<size_t> positions(columns.size());
        std::ranges::transform(columns, positions.begin(), &NumberColumn::position);
        return positions;
    }
    // In `0001_attack2`, the frame number is not the last.
    const auto frame_column = std::find_if(columns.rbegin(), columns.rend(), [&](const NumberColumn& column) {
        return !column.is_part_of_word &&
               (column.position == columns.back().position || tokens.numbers[column.position].is_zero_padded() ||
                column.distinct_count > columns.back().distinct_count);
    });
    return {frame_column == columns.rend() ? columns.back().position : frame_column->position};
}

/// The stem without the numbers at `positions` and the separators in front of them.
std::string make_series_name(const NameTokens& tokens, std::span<const size_t> positions) {
    std::string name = tokens.texts.front();
    for (size_t position = 0; position < tokens.numbers.size(); ++position) {
        const std::string& text = tokens.texts[position + 1];
        if (!std::ranges::binary_search(positions, position)) {
            name.append(tokens.numbers[position].digits).append(text);
            continue;
        }
        const bool is_last = position + 1 == tokens.numbers.size();
        const std::string_view suffix = is_last && trim_name_end(text).empty() ? "" : trim_name_start(text, ")]");
        const bool starts_file_name = name.ends_with('/') && !suffix.empty();
        if (!starts_file_name) name.resize(trim_name_end(name).size());
        name += starts_file_name || name.empty() ? trim_name_start(suffix) : suffix;
    }
    return name;
}

/// Sorts the names of one series. `run-001` is frame -1 if there is a `run0000`, as Blender numbers frames.
void sort_by_frame_number(size_t position, NameGroup& names) {
    std::set<std::string> negative_prefixes;
    for (const ParsedName* name : names) {
        if (name->tokens.numbers[position].value == 0) negative_prefixes.insert(name->tokens.texts[position] + '-');
    }
    for (ParsedName* name : names) {
        const double value = name->tokens.numbers[position].value;
        name->frame_number = negative_prefixes.contains(name->tokens.texts[position]) ? -std::abs(value) : value;
    }
    std::ranges::stable_sort(names, {}, &ParsedName::frame_number);
}

struct NamedGroup {
    std::string name;
    NameGroup frames;
};

void add_series(NameGroup frames, std::span<const size_t> positions, std::vector<NamedGroup>& all_series) {
    if (!positions.empty()) sort_by_frame_number(positions.front(), frames);
    // A repeated frame number means two series, such as `run_1.png` and `Run_1.jpg`.
    const bool has_repeats = std::ranges::adjacent_find(frames, {}, &ParsedName::frame_number) != frames.end();
    const auto get_spelling = [](const ParsedName& name) {
        std::vector<std::string> spelling{name.suffixes.extension};
        for (const std::string& text : name.tokens.texts) spelling.emplace_back(trim_name_end(text, "-"));
        return spelling;
    };
    std::vector<NameGroup> variants =
        has_repeats ? group_names_by(frames, get_spelling) : std::vector<NameGroup>(1, frames);
    for (NameGroup& variant : variants) {
        std::string name = make_series_name(variant.front()->tokens, positions);
        const auto differs_in_case = [&](const ParsedName* frame) {
            const std::string other_name = make_series_name(frame->tokens, positions);
            return other_name != name && to_lower_case(other_name) == to_lower_case(name);
        };
        if (std::ranges::any_of(variant, differs_in_case)) name = to_lower_case(name);
        all_series.push_back({std::move(name), std::move(variant)});
    }
}

void prepend_unnumbered_frames(std::vector<NamedGroup>& all_series) {
    const auto make_key = [](const std::string& name, const ParsedName& frame) {
        return to_lower_case(name + frame.suffixes.scale + frame.suffixes.extension);
    };
    std::map<std::string, NameGroup*> series_by_key;
    for (auto& [name, frames] : all_series) {
        const double first_number = frames.front()->frame_number;
        if (first_number == 1 || first_number == 2) series_by_key.emplace(make_key(name, *frames.front()), &frames);
    }
    for (auto& [name, frames] : all_series) {
        const auto entry_iterator = series_by_key.find(make_key(frames.front()->suffixes.stem, *frames.front()));
        if (frames.size() > 1 || entry_iterator == series_by_key.end() || entry_iterator->second == &frames) continue;
        entry_iterator->second->insert(entry_iterator->second->begin(), frames.front());
        series_by_key.erase(entry_iterator);
        frames.clear();
    }
    std::erase_if(all_series, [](const NamedGroup& series) { return series.frames.empty(); });
}

std::vector<NamedGroup> find_series(const NameGroup& names) {
    std::vector<NamedGroup> all_series;
    for (const NameGroup& pattern : group_names_by(names, make_pattern_key)) {
        const std::vector<size_t> positions = choose_frame_positions(pattern);
        const auto get_other_numbers = [&](const ParsedName& name) {
            std::vector<double> values;
            for (const NameNumber& number : name.tokens.numbers) values.push_back(number.value);
            for (const size_t position : positions) values[position] = 0;
            // Names without a frame number never form a series, even if they are equal.
            if (positions.empty()) values.push_back(name.index);
            return values;
        };
        for (NameGroup& frames : group_names_by(pattern, get_other_numbers)) {
            add_series(std::move(frames), positions, all_series);
        }
    }
    return all_series;
}

}  // namespace

std::vector<FrameSeries> group_frame_names(std::span<const std::string> names, UnnumberedName unnumbered) {
    std::vector<ParsedName> parsed(names.size());
    NameGroup all_names;
    for (uint32_t index = 0; index < names.size(); ++index) {
        parsed[index] = {index, split_name_suffixes(names[index])};
        all_names.push_back(&parsed[index]);
    }
    number_lettered_frames(all_names);
    tokenize_names(all_names);
    std::vector<NamedGroup> groups = find_series(all_names);
    if (unnumbered == UnnumberedName::starts_series) prepend_unnumbered_frames(groups);

    std::map<std::string, size_t> name_counts;
    for (const NamedGroup& group : groups) ++name_counts[group.name];
    std::map<uint32_t, FrameSeries> by_lowest_index;
    for (const auto& [name, frames] : groups) {
        FrameSeries series{.name = name_counts[name] > 1 ? name + frames.front()->suffixes.scale : name};
        for (const ParsedName* frame : frames) series.indices.push_back(frame->index);
        const uint32_t lowest_index = std::ranges::min(series.indices);
        by_lowest_index.emplace(lowest_index, std::move(series));
    }
    std::vector<FrameSeries> all_series;
    all_series.reserve(groups.size());
    for (auto& [index, series] : by_lowest_index) all_series.push_back(std::move(series));
    return all_series;
}

}  // namespace kineo::source
