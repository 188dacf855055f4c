#include "command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "support/temporary_directory.h"

namespace kineo::test {

nlohmann::json CommandResult::parse_json() const {
    if (exit_status != 0) throw std::runtime_error(stderr_text);
    return nlohmann::json::parse(stdout_text);
}

CommandResult run_kineo(const std::vector<std::string>& arguments, const std::function<void(int)>& on_spawn) {
    std::vector<std::string> tokens{KINEO_COMMAND};
    tokens.insert(tokens.end(), arguments.begin(), arguments.end());
    std::vector<char*> argv(tokens.size() + 1);
    std::ranges::transform(tokens, argv.begin(), [](std::string& token) { return token.data(); });

    const TemporaryDirectory directory;
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, directory.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, directory.write("err", "").c_str(), O_WRONLY, 0);
    pid_t child = 0;
    const int error = posix_spawn(&child, argv[0], &streams, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    if (error != 0) throw std::system_error(error, std::generic_category());

    if (on_spawn) on_spawn(child);
    int exit_status = 0;
    waitpid(child, &exit_status, 0);
    return {WIFEXITED(exit_status) ? WEXITSTATUS(exit_status) : -1, directory.read("out"), directory.read("err")};
}

}  // namespace kineo::test
