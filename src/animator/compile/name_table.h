#pragma once

#include <map>
#include <string>

#include "animator/compile/program.h"

// Resolves the names in a spec while it is compiled.
namespace kineo::detail {

/// Maps the paths of a layer's states and sub-machines to transition targets.
class StateNameTable {
public:
    /// Returns false if `path` was already added.
    bool add(const std::string& path, TransitionTarget target);
    /// Searches the machine whose path is `scope`, then the machines that enclose it, then for a unique name.
    Result<TransitionTarget> find(std::string_view name, std::string_view scope) const;

private:
    std::map<std::string, TransitionTarget, std::less<>> targets_by_path_;
    std::multimap<std::string, std::string, std::less<>> paths_by_name_;
};

/// Maps the names of one kind of item to their indices.
class NameTable {
public:
    /// `kind` names the items in error messages.
    explicit NameTable(std::string_view kind) : kind_(kind) {}

    /// Returns false if `name` was already added.
    bool add(const std::string& name, size_t index) { return indices_.emplace(name, index).second; }
    std::optional<Index> find(std::string_view name) const;
    /// Writes the index of `name` to `index`, or fails with `ErrorCode::not_found`.
    Result<void> resolve(std::string_view name, Index& index) const;

private:
    std::string_view kind_;
    std::map<std::string, Index, std::less<>> indices_;
};

}  // namespace kineo::detail
