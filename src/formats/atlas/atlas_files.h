#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/formats/file_resolver.h"

// Which files belong to an atlas.
namespace kineo::formats::atlas {

/// The images and the other pages' JSON files that `read_atlas` would read, relative to the directory of `file_name`.
/// Throws for invalid input.
std::vector<std::string> list_referenced_files(std::span<const std::byte> bytes, std::string_view file_name,
                                               const Neighbours& resolver);

/// Whether `bytes` are the JSON of a page from `write_atlas` and, unless `related_file` is empty, list that file among
/// the other pages.
bool is_kineo_page(std::span<const std::byte> bytes, std::string_view related_file);

}  // namespace kineo::formats::atlas
