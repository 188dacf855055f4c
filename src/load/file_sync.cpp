#include "load/file_sync.h"

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

#include <cerrno>

namespace kineo {

std::error_code sync_to_storage([[maybe_unused]] const std::filesystem::path& path) {
#ifdef _WIN32
    return {};
#else
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const int error = descriptor < 0 || ::fsync(descriptor) != 0 ? errno : 0;
    if (descriptor >= 0) ::close(descriptor);
    const bool is_unsupported = error == EINVAL || error == ENOTSUP || error == EACCES;
    return {is_unsupported ? 0 : error, std::generic_category()};
#endif
}

}  // namespace kineo
