#pragma once

#include "formats/gltf/document.h"
#include "kineo/core/math.h"

namespace kineo::formats::gltf {

/// The values are those of `componentType`.
enum class ComponentType : uint32_t { int8 = 5120, uint8, int16, uint16, int32, uint32, float32 };

/// The memory layout of an accessor's elements, whose bounds have been checked.
struct ElementLayout {
    /// Null where every element is zero.
    const std::byte* data = nullptr;
    size_t count = 0;
    size_t stride = 0;
    ComponentType component = ComponentType::float32;
    size_t component_count_per_element = 1;
    /// Whether integers represent fractions of their maximum value.
    bool is_normalized = false;
};

/// The ascending indices of the elements to read. No value selects all elements.
using ElementSelection = std::optional<std::span<const uint32_t>>;

/// The non-zero elements of an accessor, by ascending index.
struct SparseOffsets {
    std::vector<uint32_t> element_indices;
    std::vector<Vec3> values;
};

/// A typed array in the file.
class Accessor {
public:
    /// Opens the accessor whose index is `reference`.
    Accessor(Document& document, const Json& reference);
    /// Opens the accessor whose index is `reference`, with the decompressed elements `decoded`.
    Accessor(Document& document, const Json& reference, const ElementLayout& decoded);

    size_t get_count() const { return layout_.count; }
    size_t get_component_count() const { return layout_.component_count_per_element; }

    /// Returns a copy that normalizes integers, for attributes where they are always fractions even if the exporter
    /// omitted `normalized`.
    Accessor as_normalized() const;

    /// Reads the selected elements. `T` is `uint32_t`, `float`, `Vec2`, `Vec3`, `Vec4`, `glm::uvec4` or `glm::mat4`,
    /// and must have the accessor's component count.
    template <class T>
    std::vector<T> read(ElementSelection selection = {}) const;

    /// Reads elements of at most 4 components. The missing components are those of `fill`.
    std::vector<Vec4> read_padded(ElementSelection selection = {}, Vec4 fill = Vec4(0)) const;

    /// Reads the non-zero elements, with indices into `selection`. For a sparse accessor the cost is that of its stored
    /// values.
    SparseOffsets read_offsets(ElementSelection selection) const;

private:
    /// Reads the indices into `selection` and the values that a sparse accessor replaces, in file order.
    template <class T>
    std::pair<std::vector<uint32_t>, std::vector<T>> read_sparse(ElementSelection selection) const;
    template <class T>
    void check_component_count() const;

    Document* document_;
    Json json_;
    ElementLayout layout_;
};

}  // namespace kineo::formats::gltf
