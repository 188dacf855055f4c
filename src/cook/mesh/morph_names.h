#pragma once

#include <map>

#include "kineo/source/model.h"

namespace kineo::cooking {

/// The index of a mesh instance, and that of a morph of its mesh.
using MorphAddress = std::pair<uint32_t, uint32_t>;

/// What identifies a morph across files.
struct MorphName {
    std::string text;
    /// True for a `MeshInstance::hiding_morph`, whose `text` is the name of its instance.
    bool is_visibility = false;

    auto operator<=>(const MorphName&) const = default;
};
using MorphIndex = std::map<MorphName, std::vector<MorphAddress>>;

/// A morph without a name is identified by its instance's name and its index.
MorphName get_morph_name(const source::Model& model, MorphAddress address);
MorphIndex index_morphs(const source::Model& model);

/// Returns the addresses that hiding morphs would get, for the instances of `character` that have none although a clip
/// of `source_model` animates the visibility of an instance with the same name.
std::vector<MorphAddress> plan_hiding_morphs(const source::Model& source_model, const source::Model& character);
/// Creates the planned morphs. Their default weights preserve each instance's visibility.
void add_hiding_morphs(const std::vector<MorphAddress>& addresses, source::Model& character);

}  // namespace kineo::cooking
