#pragma once

#include "document/edit_node.h"

namespace kineo::document {

/// Returns `text`, which was parsed as `original_root`, changed as little as possible to hold the values of `root`.
std::string patch_text(std::string_view text, const formats::Json& original_root, const EditNode& root);

}  // namespace kineo::document
