#include "load/sprites/path_labels.h"

#include <algorithm>
#include <map>

namespace kineo {
namespace {

struct DirectoryPrefix {
    std::vector<std::string> components;
    /// The number of trailing components that prefix the directory's labels.
    size_t depth = 0;
};

size_t get_label_depth(const PathName& name, const DirectoryPrefix& prefix) {
    return std::min(std::max<size_t>(prefix.depth, name.includes_directory ? 1 : 0), prefix.components.size());
}

std::string format_label(const PathName& name, const DirectoryPrefix& prefix) {
    std::string label;
    for (const std::string& component : std::span(prefix.components).last(get_label_depth(name, prefix))) {
        label.append(component).append("/");
    }
    if (name.name.empty() && !label.empty()) label.pop_back();
    return label + name.name;
}

}  // namespace

std::vector<std::string> make_path_labels(std::span<const PathName> names) {
    std::map<std::string, DirectoryPrefix> prefixes_by_directory;
    std::vector<DirectoryPrefix*> prefixes;
    for (const PathName& name : names) {
        const auto [entry, is_new] = prefixes_by_directory.try_emplace(name.directory.string());
        prefixes.push_back(&entry->second);
        if (!is_new) continue;
        for (const auto& component : name.directory.relative_path())
            entry->second.components.push_back(component.string());
    }

    std::vector<std::string> labels(names.size());
    std::map<DirectoryPrefix*, size_t> new_depths;
    do {
        for (const auto& [prefix, depth] : new_depths) prefix->depth = depth;
        new_depths.clear();
        // Null for a label that several directories use.
        std::map<std::string_view, const DirectoryPrefix*> owners_by_name;
        for (size_t index = 0; index < names.size(); ++index) {
            labels[index] = format_label(names[index], *prefixes[index]);
            const DirectoryPrefix*& owner = owners_by_name.emplace(labels[index], prefixes[index]).first->second;
            if (owner != prefixes[index]) owner = nullptr;
        }
        for (size_t index = 0; index < names.size(); ++index) {
            const size_t depth = get_label_depth(names[index], *prefixes[index]);
            const bool can_grow = depth < prefixes[index]->components.size();
            if (owners_by_name.at(labels[index]) == nullptr && can_grow) new_depths[prefixes[index]] = depth + 1;
        }
    } while (!new_depths.empty());
    return labels;
}

}  // namespace kineo
