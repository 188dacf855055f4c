#pragma once

#include <map>

#include "effect/node.h"

namespace kineo::effect {

/// The names that a graph's inputs may use, with their values.
class Scope {
public:
    /// Starts with the built-in values.
    explicit Scope(Builder& builder);

    /// Reserves the name for a value that `define` gives later. The text must outlast the scope.
    Result<void> declare(std::string_view name);
    void define(std::string_view name, Value value) { values_[name] = std::move(value); }

    /// The declared name that `reference` is, with or without a swizzle.
    Result<std::string_view> resolve_name(std::string_view reference) const;
    Result<Value> resolve_value(const EffectValue& source) const;

private:
    std::map<std::string_view, Value> values_;
};

/// Such as "1 number" or "3 numbers".
std::string format_number_count(size_t count);

}  // namespace kineo::effect
