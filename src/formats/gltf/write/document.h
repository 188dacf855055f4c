#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>
#include "formats/gltf/write/json_edit.h"

namespace kineo::formats::glb {

/// The `target` of a buffer view.
enum class Target { none = 0, vertices = 34962, indices = 34963 };

template <class T>
inline constexpr int component_type = 0;
template <>
inline constexpr int component_type<uint8_t> = 5121;
template <>
inline constexpr int component_type<uint16_t> = 5123;
template <>
inline constexpr int component_type<uint32_t> = 5125;
template <>
inline constexpr int component_type<float> = 5126;

/// A glTF file under construction: its JSON and its single buffer.
class Document {
public:
    Json& get_root() { return root_; }
    /// The length of a top-level array, which may be absent.
    uint32_t get_count(const char* array) const;
    /// Appends to a top-level array, such as "nodes", and returns the index there.
    uint32_t add(const char* array, Json entry);
    Json& at(const char* array, uint32_t index) { return get_or_add_member(root_, array)[index]; }

    /// Copies `bytes` and returns the index of the buffer view.
    uint32_t add_view(std::span<const std::byte> bytes, Target target = Target::none);
    /// Adds the buffer view `description` without copying `bytes`, which must outlive the document. Borrowed ranges
    /// that overlap are stored once.
    uint32_t add_borrowed_view(Json description, std::span<const std::byte> bytes);

    /// Stores floats or unsigned integers, `width` to an element, and returns the index of the accessor.
    template <class T>
    uint32_t add_accessor(std::span<const T> numbers, size_t width, Target target = Target::none);
    /// Sets the accessor's `min` and `max`, which positions and key times require. Correct values are unchanged.
    void add_range(uint32_t accessor, std::span<const float> numbers, size_t width);

    std::vector<std::byte> to_glb() &&;

private:
    Json root_ = Json::object();
    /// Until `to_glb` lays out the buffer, a view's `buffer` is an index into this list.
    std::vector<std::span<const std::byte>> view_data_;
    std::deque<std::vector<std::byte>> owned_data_;
    size_t owned_size_ = 0;
};

/// A glm vector as a JSON array.
template <class Vector>
Json to_array(const Vector& vector) {
    return std::vector<double>(&vector.x, &vector.x + Vector::length());
}

/// The numbers in an array of glm vectors or matrices.
template <class T>
std::span<const float> as_floats(const std::vector<T>& values) {
    return {reinterpret_cast<const float*>(values.data()), values.size() * sizeof(T) / sizeof(float)};
}

}  // namespace kineo::formats::glb
