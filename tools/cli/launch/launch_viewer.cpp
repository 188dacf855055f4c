#include <unistd.h>

#include <cerrno>

#include "cli/commands/view_command.h"

namespace kineo::cli {

Result<void> run_view(const ViewOptions& options) {
    const std::filesystem::path viewer = std::filesystem::read_symlink("/proc/self/exe").replace_filename("kineo-view");
    execv(viewer.c_str(), options.command_line);
    return make_error(ErrorCode::io_failure, viewer.string() + ": " + std::generic_category().message(errno));
}

}  // namespace kineo::cli
