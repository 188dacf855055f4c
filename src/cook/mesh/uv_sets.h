#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "kineo/source/model.h"

// A source mesh has any number of UV sets. A cooked mesh has two, and each sub-mesh fills them with the sets that its
// material reads, so an engine that knows only `Mesh::uvs` draws every material that reads one set correctly.
namespace kineo::cooking {

/// The indices of the source UV sets that become `Mesh::uvs` and `Mesh::second_uvs`. They are equal if one is enough.
struct UvSelection {
    uint32_t first = 0;
    uint32_t second = 0;

    auto operator<=>(const UvSelection&) const = default;
};

/// The selection for each sub-mesh of `instance`. Set 0 replaces a set that its mesh lacks.
std::vector<UvSelection> select_uv_sets(const source::Model& model, const source::MeshInstance& instance);

/// UV set `set_index` of `mesh`; empty if it has no such set.
std::span<const Vec2> get_uv_set(const source::Mesh& mesh, uint32_t set_index);

/// Makes each `uv_set` of `material` 0 or 1, to match `select_uv_sets`. A map that needs a third set is removed, and
/// reported in `warnings`.
void remap_uv_sets(Material& material, std::vector<std::string>& warnings);

}  // namespace kineo::cooking
