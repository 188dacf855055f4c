#pragma once

#include <map>
#include <set>

#include "formats/gltf/write/document.h"

// Keeps the cross-references of a document valid when parts of it have been replaced.
namespace kineo::formats::glb {

/// By the name of a top-level array, the indices of its entries that may be removed once nothing references them.
using RemovableEntries = std::map<std::string, std::set<uint32_t>, std::less<>>;

/// The referenced entries of the arrays that exist only to be referenced: all but nodes and materials. `root` is not
/// modified.
RemovableEntries find_removable_entries(Json& root);

/// Removes the `removable` entries that nothing references, and renumbers the references to those that follow.
///
/// Any integer inside extensions or extras may be an index that this code can't renumber, so every entry at or before
/// such a value stays, at its index.
void remove_unreferenced_entries(const RemovableEntries& removable, Json& root);

using ExtensionNames = std::set<std::string, std::less<>>;

/// The extensions that have an object anywhere in `root`.
ExtensionNames find_extension_names(const Json& root);

/// Lists each extension of `root` in `extensionsUsed`. Removes from that and from `extensionsRequired` each of
/// `original_names` that no longer has an object.
void declare_extensions(const ExtensionNames& original_names, Json& root);

}  // namespace kineo::formats::glb
