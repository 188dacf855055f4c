#pragma once

#include "formats/unity/project.h"
#include "kineo/animator/spec.h"

namespace kineo::formats::unity {

/// A controller's parameters. Unity lets a file go on naming one that has been deleted or given another type.
class ParameterTable {
public:
    ParameterTable(const Yaml& list, Project& project);

    /// Returns the parameter name in `value`. An undeclared parameter is added as a float, with a warning.
    std::string resolve_float(const Yaml& value);
    /// Adds a float unless the name is taken, and returns the name.
    std::string add_float(std::string name, double initial_value);
    /// Empty if the parameter of `condition` is missing or has the wrong type.
    std::optional<spec::Condition> read_condition(const Yaml& condition) const;

    std::vector<spec::Parameter> release_parameters() && { return std::move(parameters_); }

private:
    Project& project_;
    std::vector<spec::Parameter> parameters_;
    std::map<std::string, spec::Type, std::less<>> types_;
};

}  // namespace kineo::formats::unity
