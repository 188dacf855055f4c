#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <vector>

#include "support/temporary_directory.h"

namespace kineo::test {

/// Polls `condition` until it is true. Throws after a timeout that is longer than the slowest machine needs.
void wait_until(std::string_view description, const std::function<bool()>& condition);

/// A child process, which the destructor terminates.
class Process {
public:
    /// `display` is empty for none.
    Process(const std::vector<std::string>& arguments, const std::string& display,
            const std::filesystem::path& working_directory = ".");
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Returns the exit status, -1 if a signal terminated the process, or nothing while it runs.
    std::optional<int> poll_exit_status();
    int wait_for_exit();
    std::string read_stdout() const { return stream_directory_.read("out"); }
    std::string read_stderr() const { return stream_directory_.read("err"); }

private:
    TemporaryDirectory stream_directory_;
    pid_t process_id_ = 0;
    std::optional<int> exit_status_;
};

}  // namespace kineo::test
