#include "formats/controller/conditions.h"

#include <array>
#include <cmath>

#include "kineo/support/text.h"
#include "support/checks.h"

namespace kineo::formats {
namespace {

using spec::Test;

constexpr std::array<std::pair<std::string_view, Test>, 4> comparison_operators{
    {{">", Test::greater}, {"<", Test::less}, {"==", Test::equals}, {"!=", Test::not_equal}}};

std::string_view trim_spaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Returns the greatest value of `type` below `bound`, which turns ">=" into ">".
double compute_predecessor(double bound, spec::Type type) {
    if (type == spec::Type::integer) return std::ceil(bound) - 1;
    // The neighbors of 0 are subnormal, and a game may have set its processor to flush those to 0.
    if (bound == 0) return -std::numeric_limits<float>::min();
    return std::nextafter(static_cast<float>(bound), -HUGE_VALF);
}

spec::Condition parse_comparison(std::string name, std::string_view operator_text, std::string_view operand,
                                 spec::Type type) {
    if ((operator_text == "==" || operator_text == "!=") && (operand == "true" || operand == "false")) {
        return {std::move(name), (operator_text == "==") == (operand == "true") ? Test::is_true : Test::is_false};
    }
    const double value = parse_number<double>(operand).value_or(NAN);
    if (!is_finite_and_bounded(value)) {
        throw_error("operand is \"{:.64}\"; expected a number from {:g} to {:g}", operand, -max_magnitude,
                    max_magnitude);
    }
    for (const auto& [text, test] : comparison_operators) {
        if (operator_text == text) return {std::move(name), test, value};
    }
    if (operator_text == ">=") return {std::move(name), Test::greater, compute_predecessor(value, type)};
    if (operator_text == "<=") return {std::move(name), Test::less, -compute_predecessor(-value, type)};
    throw_error("operator is \"{:.8}\"; expected <, <=, >, >=, == or !=", operator_text);
}

spec::Condition parse_condition(std::string_view text, const ParameterTypes& types) {
    constexpr std::string_view operator_characters = "<>=!";
    if (text.empty()) throw_error("a condition is empty; expected a parameter name or a comparison");
    if (types.contains(text)) return {std::string(text)};
    if (text.contains("||")) throw_error("the operator \"||\" is not supported; write two transitions");
    if (text.starts_with('!')) return {std::string(trim_spaces(text.substr(1))), Test::is_false};
    const size_t operator_begin = text.find_first_of(operator_characters);
    if (operator_begin == std::string_view::npos) return {std::string(text)};

    const size_t operator_end = std::min(text.find_first_not_of(operator_characters, operator_begin), text.size());
    const std::string_view name = trim_spaces(text.substr(0, operator_begin));
    const auto parameter = types.find(name);
    return parse_comparison(std::string(name), text.substr(operator_begin, operator_end - operator_begin),
                            trim_spaces(text.substr(operator_end)),
                            parameter == types.end() ? spec::Type::number : parameter->second);
}

}  // namespace

Result<std::vector<spec::Condition>> parse_conditions(std::string_view expression, const ParameterTypes& types) {
    return catch_to_result([&] {
        std::vector<spec::Condition> conditions;
        for (size_t begin = 0; begin <= expression.size();) {
            const size_t end = std::min(expression.find("&&", begin), expression.size());
            conditions.push_back(parse_condition(trim_spaces(expression.substr(begin, end - begin)), types));
            begin = end + 2;
        }
        return conditions;
    });
}

std::optional<std::string> format_condition(const spec::Condition& condition, const ParameterTypes& types) {
    std::string expression = (condition.test == Test::is_false ? "!" : "") + condition.parameter;
    for (const auto& [text, test] : comparison_operators) {
        if (condition.test == test) expression += fmt::format(" {} {}", text, condition.value);
    }
    const auto is_equivalent = [&](std::string_view candidate) {
        const Result<std::vector<spec::Condition>> parsed = parse_conditions(candidate, types);
        return parsed && parsed->size() == 1 && parsed->front().parameter == condition.parameter &&
               parsed->front().test == condition.test && parsed->front().value == condition.value;
    };
    // "x <= 0.1" is stored as "less than the next float", whose decimal form is much longer.
    const bool is_less = condition.test == Test::less;
    const float bound = std::nextafter(static_cast<float>(condition.value), is_less ? -HUGE_VALF : HUGE_VALF);
    std::string inclusive = fmt::format("{} {} {}", condition.parameter, is_less ? "<=" : ">=", bound);
    if (inclusive.size() < expression.size() && is_equivalent(inclusive)) return inclusive;
    return is_equivalent(expression) ? std::optional(std::move(expression)) : std::nullopt;
}

}  // namespace kineo::formats
