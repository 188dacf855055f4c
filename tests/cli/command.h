#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace kineo::test {

struct CommandResult {
    int exit_status = 0;
    std::string stdout_text;
    std::string stderr_text;

    nlohmann::json parse_json() const;
};

/// Runs the `kineo` command. `on_spawn` is given its process's ID. The status is -1 if a signal ends it.
CommandResult run_kineo(const std::vector<std::string>& arguments, const std::function<void(int)>& on_spawn = {});

}  // namespace kineo::test
