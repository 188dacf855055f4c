#include "effect/scope.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "kineo/core/name_suggestion.h"

namespace kineo::effect {
namespace {

Result<Value> make_constant_value(std::span<const double> numbers) {
    if (numbers.empty() || numbers.size() > 4) {
        return format_error("a constant has {} numbers; expected 1 to 4", numbers.size());
    }
    if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
        return make_error("a constant is not finite");
    }
    return Value{{numbers.begin(), numbers.end()}};
}

Result<Value> apply_swizzle(const Value& value, std::string_view name, std::string_view swizzle) {
    constexpr std::string_view component_names = "xyzwrgba";
    if (swizzle.empty() || swizzle.size() > 4 || swizzle.find_first_not_of(component_names) != std::string_view::npos) {
        return format_error("\".{}\" is not 1 to 4 letters of xyzw or rgba", swizzle);
    }
    Value result;
    for (const char character : swizzle) {
        const size_t index = component_names.find(character) % 4;
        if (index >= value.components.size()) {
            return format_error("\"{}\" has {}, so no .{}", name, format_number_count(value.components.size()),
                                character);
        }
        result.components.push_back(value.components[index]);
    }
    return result;
}

}  // namespace

Scope::Scope(Builder& builder) {
    for (const auto& [name, vector] : {std::pair{"times", TimeVector::time},
                                       {"sin_time", TimeVector::sin_time},
                                       {"cos_time", TimeVector::cos_time},
                                       {"delta_time", TimeVector::delta_time}}) {
        const Scalar clock = builder.add(Op::clock, static_cast<uint32_t>(vector));
        for (uint32_t index = 0; index < 4; ++index)
            values_[name].components.push_back(extract_component(clock, index));
    }
    values_["time"].components = {values_["times"][1]};

    const auto define_attribute = [&](std::string_view name, uint32_t first, uint32_t end) {
        for (uint32_t index = first; index < end; ++index)
            values_[name].components.push_back(builder.add(Op::attribute, index));
    };
    define_attribute("position", attribute::position, attribute::uv);
    define_attribute("uv", attribute::uv, attribute::normal);
    define_attribute("normal", attribute::normal, attribute::position_per_u);
}

Result<void> Scope::declare(std::string_view name) {
    if (name.empty()) return make_error("the name is empty");
    if (!values_.try_emplace(name).second)
        return make_error("a node, parameter or built-in value has that name already");
    return {};
}

Result<std::string_view> Scope::resolve_name(std::string_view reference) const {
    const std::string_view stem = reference.substr(0, reference.rfind('.'));
    if (values_.contains(reference)) return reference;
    if (values_.contains(stem)) return stem;
    if (stem.starts_with('#')) return format_error("the value is \"{}\"; expected a colour as linear [r, g, b]", stem);
    std::vector<std::string_view> names;
    for (const auto& [name, value] : values_) names.push_back(name);
    return make_error(make_name_error("node or parameter", stem, names));
}

Result<Value> Scope::resolve_value(const EffectValue& source) const {
    if (source.name.empty()) return make_constant_value(source.numbers);
    return resolve_name(source.name).and_then([&](std::string_view name) -> Result<Value> {
        const Value& value = values_.find(name)->second;
        if (name == source.name) return value;
        return apply_swizzle(value, name, std::string_view(source.name).substr(name.size() + 1));
    });
}

std::string format_number_count(size_t count) {
    return fmt::format("{} number{}", count, count == 1 ? "" : "s");
}

}  // namespace kineo::effect
