#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

// Error messages, for `ErrorCode::unsupported`, that name a well-known format that Kineo does not read, and the remedy.
// `bytes` is a whole file.
namespace kineo {

/// For a file that no reader has accepted: some signatures are too weak to test first. Returns nothing for an unknown
/// format.
std::optional<std::string> describe_unsupported_format(std::span<const std::byte> bytes);

/// The subset that matches no valid file of any type, buffers included: Git LFS pointers and binary Unity assets.
std::optional<std::string> describe_unreadable_asset(std::span<const std::byte> bytes);

}  // namespace kineo
