#pragma once

#include "formats/gltf/write/export_context.h"

namespace kineo::formats::glb {

/// Corrects the vertex data of kept primitives where the reader accepts it and glTF does not: wrong position bounds,
/// normals and tangents not of unit length, NaN in shading data, and weights that are negative, repeat a joint or don't
/// sum to 1. Correct data is not touched.
class AttributeRepair {
public:
    explicit AttributeRepair(ExportContext& output) : output_(output) {}

    /// `primitive` is the output's copy of `original`, a primitive of the base file that the reader has accepted.
    void repair(const JsonView& original, Json& primitive);

private:
    void repair_bounds(const JsonView& reference);
    /// Returns the index of the accessor to use instead of `reference`, which may be the same.
    template <class Vector>
    uint32_t repair_vectors(const JsonView& reference, Vector (*sanitize)(Vector));
    void repair_weights(const JsonView& original, Json& attributes);

    ExportContext& output_;
    std::set<uint32_t> checked_bounds_;
    /// By the index of an accessor of the base file.
    std::map<uint32_t, uint32_t> replacements_;
    /// By the accessors of all JOINTS_n and WEIGHTS_n, the attributes that replace them. Null if they are correct.
    std::map<std::vector<uint32_t>, Json> weight_replacements_;
};

}  // namespace kineo::formats::glb
