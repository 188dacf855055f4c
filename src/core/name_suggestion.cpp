#include "kineo/core/name_suggestion.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace kineo {
namespace {

constexpr size_t max_compared_length = 64;
constexpr size_t max_listed_count = 100;

/// Returns the case-insensitive Levenshtein distance.
size_t compute_edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char character : a) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column < row.size(); ++column) {
            const bool is_match = std::tolower(character) == std::tolower(static_cast<unsigned char>(b[column - 1]));
            const size_t min_cost = std::min({row[column] + 1, row[column - 1] + 1, diagonal + (is_match ? 0 : 1)});
            diagonal = row[column];
            row[column] = min_cost;
        }
    }
    return row.back();
}

}  // namespace

std::string format_name_suggestion(std::string_view name, std::span<const std::string_view> names) {
    if (names.empty()) return "there are none";
    const auto compute_distance = [&](std::string_view candidate) {
        return compute_edit_distance(name.substr(0, max_compared_length), candidate.substr(0, max_compared_length));
    };
    const std::string_view nearest = std::ranges::min(names, {}, compute_distance);
    if (compute_distance(nearest) <= std::min<size_t>(name.size() / 2, 2))
        return fmt::format("did you mean \"{}\"?", nearest);

    std::string name_list;
    for (const std::string_view candidate : names.first(std::min(names.size(), max_listed_count))) {
        name_list += fmt::format("{}\"{}\"", name_list.empty() ? "there are " : ", ", candidate);
    }
    return names.size() > max_listed_count ? fmt::format("{} and {} more", name_list, names.size() - max_listed_count)
                                           : name_list;
}

Error make_name_error(std::string_view kind, std::string_view name, std::span<const std::string_view> names) {
    return {fmt::format("there is no {} \"{}\"; {}", kind, name, format_name_suggestion(name, names)),
            ErrorCode::not_found};
}

}  // namespace kineo
