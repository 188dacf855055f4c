#include "formats/unity/parameters.h"

namespace kineo::formats::unity {
namespace {

using spec::Test;
using spec::Type;

spec::Parameter read_parameter(const Yaml& parameter) {
    const std::string name(parameter["m_Name"].as_string());
    switch (parameter["m_Type"].as_int64()) {
        case 1:
            return {name, Type::number, parameter["m_DefaultFloat"].as_double(0)};
        case 3:
            return {name, Type::integer, parameter["m_DefaultInt"].as_double(0)};
        case 4:
            return {name, Type::boolean, parameter["m_DefaultBool"].as_double(0)};
        case 9:
            return {name, Type::trigger, parameter["m_DefaultBool"].as_double(0)};
        default:
            parameter["m_Type"].throw_error("is {}; expected 1, 3, 4 or 9", parameter["m_Type"].as_int64());
    }
}

std::optional<Test> to_condition_test(int64_t mode, Type type) {
    if (type == Type::boolean || type == Type::trigger) {
        if (mode == 1) return Test::is_true;
        return mode == 2 && type == Type::boolean ? std::optional(Test::is_false) : std::nullopt;
    }
    if (mode == 3 || mode == 4) return mode == 3 ? Test::greater : Test::less;
    if (mode == 6 || mode == 7) return mode == 6 ? Test::equals : Test::not_equal;
    return std::nullopt;
}

}  // namespace

ParameterTable::ParameterTable(const Yaml& list, Project& project) : project_(project) {
    for (const Yaml& yaml : list.get_children()) {
        spec::Parameter parameter = read_parameter(yaml);
        if (types_.emplace(parameter.name, parameter.type).second) parameters_.push_back(std::move(parameter));
    }
}

std::string ParameterTable::add_float(std::string name, double initial_value) {
    if (types_.emplace(name, Type::number).second) parameters_.push_back({name, Type::number, initial_value});
    return name;
}

std::string ParameterTable::resolve_float(const Yaml& value) {
    const std::string name(value.as_string(""));
    if (!types_.contains(name)) {
        project_.warn("these parameters are used but not declared, so they start at 0", fmt::format("\"{}\"", name));
    }
    return add_float(name, 0);
}

std::optional<spec::Condition> ParameterTable::read_condition(const Yaml& condition) const {
    const auto parameter = types_.find(condition["m_ConditionEvent"].as_string(""));
    if (parameter == types_.end()) return std::nullopt;
    const std::optional<Test> test = to_condition_test(condition["m_ConditionMode"].as_int64(), parameter->second);
    if (!test) return std::nullopt;
    return spec::Condition{parameter->first, *test, condition["m_EventTreshold"].as_double(0)};
}

}  // namespace kineo::formats::unity
