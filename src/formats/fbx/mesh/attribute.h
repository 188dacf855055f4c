#pragma once

#include <vector>

#include "formats/fbx/parse/scene.h"
#include "support/checks.h"

namespace kineo::formats::fbx {

/// One polygon's use of a control point.
struct Corner {
    /// Its position among all the mesh's corners.
    uint32_t index = 0;
    uint32_t point = 0;
    uint32_t polygon = 0;
};

/// One layer element of a mesh, such as its normals, however the file maps it to the corners.
template <class Vector>
class Attribute {
    using Component = typename Vector::value_type;
    /// As files store it, which saves a copy.
    using StoredNumber = std::conditional_t<std::is_floating_point_v<Component>, double, Component>;

public:
    /// Without `index_name`, the values are never indexed. A corner for which the file has no value, as a polygon
    /// without UVs has none, gets `default_value`.
    Attribute(Scene& scene, const Record& element, std::string_view values_name, std::string_view index_name = {},
              Component default_value = 0)
        : default_value_(default_value) {
        const std::string_view mapping = element["MappingInformationType"].get_text();
        strides_ = {.index = mapping == "ByPolygonVertex" ? 1U : 0U,
                    .point = mapping.starts_with("ByVert") || mapping == "ByControlPoint" ? 1U : 0U,
                    .polygon = mapping == "ByPolygon" ? 1U : 0U};
        if (strides_.index + strides_.point + strides_.polygon == 0 && mapping != "AllSame") return;

        numbers_ = scene.arrays.read<StoredNumber>(element[values_name]);
        if (!index_name.empty() && element["ReferenceInformationType"].get_text() != "Direct") {
            indices_ = scene.arrays.read<int32_t>(element[index_name]);
        }
        value_count_ = numbers_.size() / Vector::length();
        splits_points_ = value_count_ > 0 && strides_.index + strides_.polygon > 0;
    }

    explicit operator bool() const { return value_count_ > 0; }

    Vector get_value(const Corner& corner) const {
        const size_t index = get_value_index(corner);
        Vector value(default_value_);
        if (index >= value_count_) return value;
        for (int component_index = 0; component_index < Vector::length(); ++component_index) {
            // Real files have NaNs where an exporter divided by zero.
            const StoredNumber number = numbers_[index * Vector::length() + component_index];
            value[component_index] =
                is_finite_and_bounded(static_cast<double>(number)) ? static_cast<Component>(number) : default_value_;
        }
        return value;
    }

    /// Whether corners at one control point can differ.
    bool splits_points() const { return splits_points_; }

    bool are_equal(const Corner& first, const Corner& second) const {
        const size_t a = get_value_index(first);
        const size_t b = get_value_index(second);
        if (a == b || a >= value_count_ || b >= value_count_) return a == b;
        // Compared at the precision that they will have.
        for (size_t component_index = 0; component_index < Vector::length(); ++component_index) {
            if (static_cast<Component>(numbers_[a * Vector::length() + component_index]) !=
                static_cast<Component>(numbers_[b * Vector::length() + component_index]))
                return false;
        }
        return true;
    }

private:
    size_t get_value_index(const Corner& corner) const {
        const size_t index =
            corner.index * strides_.index + corner.point * strides_.point + corner.polygon * strides_.polygon;
        if (indices_.empty()) return index;
        return index < indices_.size() ? static_cast<uint32_t>(indices_[index]) : value_count_;
    }

    /// 1 for the member of `Corner` that indexes the values, and 0 for the others.
    Corner strides_;
    bool splits_points_ = false;
    Component default_value_;
    size_t value_count_ = 0;
    std::vector<StoredNumber> numbers_;
    std::vector<int32_t> indices_;
};

}  // namespace kineo::formats::fbx
