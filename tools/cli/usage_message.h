#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "kineo/core/name_suggestion.h"

namespace kineo::cli {

/// Returns the message for an argument that `command` does not accept.
inline std::string describe_unknown_argument(const CLI::App& command, const std::string& argument) {
    const bool is_option = argument.starts_with('-');
    std::vector<std::string> names;
    if (is_option) {
        for (const CLI::Option* option : command.get_options()) {
            for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
        }
    } else {
        for (const CLI::App* subcommand : command.get_subcommands({})) names.push_back(subcommand->get_name());
    }
    if (names.empty()) return fmt::format("unexpected argument \"{}\"", argument);
    const std::string name = argument.substr(0, argument.find('='));
    return fmt::format("there is no {} \"{}\"; {}", is_option ? "option" : "command", name,
                       format_name_suggestion(name, std::vector<std::string_view>(names.begin(), names.end())));
}

/// Reports an unknown argument in preference to `error`, which usually follows from it.
inline std::string format_usage_error(const CLI::App* command, const CLI::Error& error) {
    const std::vector<std::string> stream = command->remaining();
    const auto argument = std::ranges::find_if(stream, [](const std::string& text) { return text != "--"; });
    const std::vector<CLI::App*> subcommands = command->get_subcommands();
    if (argument == stream.end() && !subcommands.empty()) return format_usage_error(subcommands.front(), error);
    const std::string cause = argument == stream.end() ? error.what() : describe_unknown_argument(*command, *argument);
    return cause + "\nRun with --help for more information.\n";
}

}  // namespace kineo::cli
