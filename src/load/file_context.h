#pragma once

#include <filesystem>
#include <span>

#include "formats/unsupported/unsupported_formats.h"
#include "kineo/load/files.h"
#include "kineo/support/text.h"
#include "support/error.h"

// File reading and error context that all loaders share.
namespace kineo {

/// Prefixes the error of `result`, if it has one, with `path`.
template <class T>
Result<T> add_path_to_error(const std::filesystem::path& path, Result<T> result) {
    if (!result) return make_error(result.error().with_context(path.string()));
    return result;
}

/// Prefixes the error of `asset`, or else each of its warnings, with `path`.
template <class Asset>
Result<Asset> add_path_to_messages(const std::filesystem::path& path, Result<Asset> asset) {
    if (!asset) return make_error(asset.error().with_context(path.string()));
    for (std::string& warning : asset->warnings) warning = Error{warning}.with_context(path.string()).message;
    return asset;
}

/// Calls `load_asset` with the bytes of `path` and a resolver for the files that they reference. Prefixes the error
/// or the warnings with `path`.
template <class LoadAsset>
auto load_from_file(const std::filesystem::path& path, const LoadAsset& load_asset,
                    const FileReadCallback& on_read = {}) {
    return read_file(path, on_read).and_then([&](const std::vector<std::byte>& bytes) {
        return add_path_to_messages(path, load_asset(bytes, neighbours_of(path, on_read)));
    });
}

/// Throws the error for `bytes` that match no supported format. `expected` is a phrase such as "a glTF or FBX file".
[[noreturn]] inline void throw_unknown_format(std::span<const std::byte> bytes, std::string_view expected) {
    if (bytes.empty()) throw_error("the file is empty");
    if (const auto cause = describe_unsupported_format(bytes)) throw_error(ErrorCode::unsupported, "{}", *cause);
    throw_error(ErrorCode::unsupported, "this is not {}", expected);
}

}  // namespace kineo
