#include "core/precondition.h"

#include <cstdlib>

#include "kineo/core/result.h"

namespace kineo::detail {

void abort_with_message(fmt::string_view format, fmt::format_args arguments) noexcept {
    report(Error{fmt::vformat(format, arguments)}.with_context("kineo"));
    std::abort();
}

}  // namespace kineo::detail
