#include "formats/gltf/uri.h"

#include <fmt/format.h>

#include <charconv>

#include "kineo/support/text.h"
#include "support/base64.h"
#include "support/error.h"

namespace kineo::formats::gltf {
namespace {

constexpr size_t max_path_length = 4096;

bool has_scheme(std::string_view uri, std::string_view scheme) {
    return to_lower_case(uri.substr(0, scheme.size())) == scheme;
}

std::string decode_percent_escapes(std::string_view text) {
    std::string decoded;
    for (size_t offset = 0; offset < text.size(); ++offset) {
        uint8_t code = 0;
        const char* digits = &text[offset] + 1;
        const bool is_escaped = text[offset] == '%' && offset + 2 < text.size() &&
                                std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        decoded += is_escaped ? static_cast<char>(code) : text[offset];
        if (is_escaped) offset += 2;
    }
    return decoded;
}

Result<std::vector<std::byte>> decode_base64_data(std::string_view text) {
    std::optional<std::vector<std::byte>> bytes = decode_base64(text);
    if (!bytes) return make_error("the embedded data is not base64");
    return std::move(*bytes);
}

Result<std::vector<std::byte>> read_data_uri(std::string_view uri) {
    const size_t comma = uri.find(',');
    if (comma == std::string_view::npos) return make_error("the data: URI has no comma");
    const bool is_base64 = to_lower_case(uri.substr(0, comma)).ends_with(";base64");
    const std::string_view data = uri.substr(comma + 1);
    if (is_base64 && !data.contains('%')) return decode_base64_data(data);
    const std::string decoded = decode_percent_escapes(data);
    if (is_base64) return decode_base64_data(decoded);
    const auto* first = reinterpret_cast<const std::byte*>(decoded.data());
    return std::vector(first, first + decoded.size());
}

}  // namespace

std::string get_uri_file_name(std::string_view uri) {
    if (has_scheme(uri, "data:")) return {};
    const std::string path = to_forward_slashes(decode_percent_escapes(uri));
    return path.substr(path.rfind('/') + 1);
}

bool is_buffer_uri(std::string_view uri) {
    const std::string name = to_lower_case(get_uri_file_name(uri));
    return has_scheme(uri, "data:") || name.ends_with(".bin") || name.ends_with(".glbin") || name.ends_with(".glbuf");
}

Result<std::vector<std::byte>> read_uri(std::string_view uri, const Neighbours& file_resolver) {
    if (has_scheme(uri, "data:")) return read_data_uri(uri);
    const std::string path = to_forward_slashes(decode_percent_escapes(uri));
    if (path.size() > max_path_length || path.contains('\0')) return make_error("the URI is not a valid file path");
    if (!file_resolver)
        return format_error(ErrorCode::not_found, "\"{}\" is a separate file, and no file resolver was passed", path);

    // For a URL or an absolute path, look for a file of the same name beside the model.
    if (path.starts_with('/') || path.contains(":/")) {
        return file_resolver(get_uri_file_name(uri)).transform_error([&](const Error& error) {
            return error.with_context(fmt::format(
                "\"{}\" is not a relative path, so the file name was looked up in the model's directory", path));
        });
    }
    auto bytes = file_resolver(path);
    // Not every exporter escapes a percent sign in a file's name.
    if (const std::string verbatim = to_forward_slashes(uri); !bytes && verbatim != path) {
        if (auto verbatim_bytes = file_resolver(verbatim)) return verbatim_bytes;
    }
    return bytes;
}

}  // namespace kineo::formats::gltf
