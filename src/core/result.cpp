#include "kineo/core/result.h"

#include <cstdio>

#include "core/error.h"

namespace kineo {

Error Error::with_context(std::string_view context) const {
    return {std::string(context) + ": " + message, code};
}

std::string escape_control_characters(std::string_view text) {
    std::string escaped;
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        if (byte >= ' ' || character == '\n' || character == '\t') {
            escaped += character;
        } else {
            escaped += fmt::format("\\x{:02x}", byte);
        }
    }
    return escaped;
}

std::unexpected<Error> detail::vformat_error(ErrorCode code, fmt::string_view format, fmt::format_args arguments) {
    return make_error(code, fmt::vformat(format, arguments));
}

int report(const Error& error) {
    // fmt::print would throw if stderr is closed or full.
    const std::string line = error.message + "\n";
    std::fwrite(line.data(), 1, line.size(), stderr);
    return 1;
}

}  // namespace kineo
