#include "process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

namespace kineo::test {

void wait_until(std::string_view description, const std::function<bool()>& condition) {
    using namespace std::chrono;
    const auto deadline = steady_clock::now() + 90s;
    while (!condition()) {
        if (steady_clock::now() > deadline)
            throw std::runtime_error("timed out waiting for " + std::string(description));
        std::this_thread::sleep_for(30ms);
    }
}

Process::Process(const std::vector<std::string>& arguments, const std::string& display,
                 const std::filesystem::path& working_directory) {
    std::vector<std::string> command_line{"env", "-C", working_directory, "-u", "WAYLAND_DISPLAY", "-u", "DISPLAY"};
    if (!display.empty()) command_line.push_back("DISPLAY=" + display);
    command_line.insert(command_line.end(), arguments.begin(), arguments.end());
    std::vector<char*> argv(command_line.size() + 1);
    std::ranges::transform(command_line, argv.begin(), [](std::string& argument) { return argument.data(); });

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, stream_directory_.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, stream_directory_.write("err", "").c_str(), O_WRONLY, 0);
    const int error = posix_spawnp(&process_id_, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category());
}

Process::~Process() {
    if (poll_exit_status()) return;
    kill(process_id_, SIGTERM);
    waitpid(process_id_, nullptr, 0);
}

std::optional<int> Process::poll_exit_status() {
    if (int wait_status = 0; !exit_status_ && waitpid(process_id_, &wait_status, WNOHANG) == process_id_)
        exit_status_ = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1;
    return exit_status_;
}

int Process::wait_for_exit() {
    wait_until("a process to exit", [&] { return poll_exit_status().has_value(); });
    return *exit_status_;
}

}  // namespace kineo::test
