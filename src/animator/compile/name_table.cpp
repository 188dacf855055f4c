#include "animator/compile/name_table.h"

#include "core/error.h"
#include "kineo/core/name_suggestion.h"

namespace kineo::detail {
namespace {

template <class Map>
std::unexpected<Error> make_missing_key_error(std::string_view kind, std::string_view name, const Map& map) {
    std::vector<std::string_view> names;
    for (const auto& [key, value] : map) names.emplace_back(key);
    return make_error(make_name_error(kind, name, names));
}

}  // namespace

bool StateNameTable::add(const std::string& path, TransitionTarget target) {
    paths_by_name_.emplace(path.substr(path.rfind('/') + 1), path);
    return targets_by_path_.emplace(path, target).second;
}

Result<TransitionTarget> StateNameTable::find(std::string_view name, std::string_view scope) const {
    if (name.starts_with('/')) {
        name.remove_prefix(1);
        if (name.empty()) return TransitionTarget{TransitionTarget::Kind::entry, 0};
        scope = {};
    }
    while (!scope.empty()) {
        const auto match = targets_by_path_.find(fmt::format("{}/{}", scope, name));
        if (match != targets_by_path_.end()) return match->second;
        const size_t slash_index = scope.rfind('/');
        scope = scope.substr(0, slash_index == std::string_view::npos ? 0 : slash_index);
    }
    if (const auto match = targets_by_path_.find(name); match != targets_by_path_.end()) return match->second;

    const auto [first, last] = paths_by_name_.equal_range(name);
    if (first == last) return make_missing_key_error("state", name, paths_by_name_);
    if (std::next(first) == last) return targets_by_path_.at(first->second);
    return format_error(R"("{}" could be "{}" or "{}")", name, first->second, std::next(first)->second);
}

std::optional<Index> NameTable::find(std::string_view name) const {
    const auto match = indices_.find(name);
    return match != indices_.end() ? std::optional(match->second) : std::nullopt;
}

Result<void> NameTable::resolve(std::string_view name, Index& index) const {
    const std::optional<Index> match = find(name);
    if (!match) return make_missing_key_error(kind_, name, indices_);
    index = *match;
    return {};
}

}  // namespace kineo::detail
