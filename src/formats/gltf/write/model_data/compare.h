#pragma once

#include <map>

#include "kineo/source/model.h"

// Comparisons that detect which data of a model has changed since it was read.
namespace kineo::formats::glb {

/// Either may be null, which equals an empty curve.
template <class T>
bool is_same_curve(const source::Curve<T>* a, const source::Curve<T>* b) {
    const bool is_a_empty = a == nullptr || a->empty();
    const bool is_b_empty = b == nullptr || b->empty();
    if (is_a_empty || is_b_empty) return is_a_empty == is_b_empty;
    return a->interpolation == b->interpolation && a->times == b->times && a->values == b->values &&
           a->slopes_in == b->slopes_in && a->slopes_out == b->slopes_out;
}

/// The non-empty morph curves of a clip, which must outlive this object.
class MorphCurves {
public:
    using ByMorph = std::map<uint32_t, const source::Curve<double>*>;

    explicit MorphCurves(const source::Clip& clip);

    /// Null if the clip has no such curve.
    const source::Curve<double>* find(uint32_t instance, uint32_t morph) const;
    const std::map<uint32_t, ByMorph>& get_by_instance() const { return by_instance_; }

private:
    std::map<uint32_t, ByMorph> by_instance_;
};

/// For each mesh of a model, the indices of the morphs that are written as targets: all but the hiding morphs.
using TargetMorphs = std::vector<std::vector<uint32_t>>;
TargetMorphs find_target_morphs(const source::Model& model);

/// The weight of `morph` where no clip animates it.
double get_rest_weight(const source::MeshInstance& instance, uint32_t morph);

/// Whether all vertex data, triangles and the given morphs are equal. Names are not compared.
bool is_same_geometry(const source::Mesh& a, std::span<const uint32_t> a_morphs, const source::Mesh& b,
                      std::span<const uint32_t> b_morphs);

}  // namespace kineo::formats::glb
