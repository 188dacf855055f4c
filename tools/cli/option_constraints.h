#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Checks that each option applies to at least one input.
namespace kineo::cli {

/// A parsed command line.
struct Invocation {
    /// Such as "info" or "bake vat".
    std::string command;
    /// The positional arguments.
    std::vector<std::filesystem::path> inputs;
    /// The last value of each option that was given, by its long name, such as "--output".
    std::map<std::string, std::string, std::less<>> options;
};

/// The usage error for the first option that applies to none of the inputs. There is none if an input is missing or of
/// an unknown format, which the command reports as bad input.
std::optional<std::string> find_inapplicable_option(const Invocation& invocation);

}  // namespace kineo::cli
