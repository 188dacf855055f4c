#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>

namespace kineo::cli {

/// Displays progress on one line of a terminal, and clears the line on destruction.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { set_text(""); }

    void set_text(const std::string& text) const {
        if (is_terminal_) std::fprintf(stderr, "\r%s\x1b[K", text.c_str());
    }

private:
    bool is_terminal_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace kineo::cli
