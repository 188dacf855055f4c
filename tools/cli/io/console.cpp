#include "console.h"

#include <cerrno>
#include <cstdio>

namespace kineo::cli {

void print_warning(std::string_view warning) {
    report({"warning: " + escape_control_characters(warning)});
}

Result<Character> open_character(const std::filesystem::path& file, LoadOptions options) {
    options.cook = on_all_cores;
    return print_warnings(load_character(file, options));
}

Result<void> print_text(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return {};
    return make_error(ErrorCode::io_failure, "standard output: " + std::generic_category().message(errno));
}

}  // namespace kineo::cli
