#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "kineo/formats/gltf.h"

namespace kineo::test {

template <class T>
inline constexpr int component_type = 5126;
template <>
inline constexpr int component_type<int8_t> = 5120;
template <>
inline constexpr int component_type<uint8_t> = 5121;
template <>
inline constexpr int component_type<int16_t> = 5122;
template <>
inline constexpr int component_type<uint16_t> = 5123;
template <>
inline constexpr int component_type<uint32_t> = 5125;

/// A glTF file under construction. Locations are JSON pointers, and values are JSON text.
class GltfFile {
public:
    /// One node that shows one triangle: (0, 0, 0), (1, 0, 0) and (0, 1, 0), in accessor and buffer view 0.
    GltfFile();

    /// A pointer that ends in `/-` appends.
    GltfFile& set(const std::string& pointer, std::string_view value);
    GltfFile& set(const std::string& pointer, size_t number) { return set(pointer, std::to_string(number)); }

    /// Appends to the buffer and returns the new view's index.
    size_t add_view(std::span<const std::byte> bytes);
    template <class T>
    size_t add_view(const std::vector<T>& values) {
        return add_view(std::as_bytes(std::span(values)));
    }

    /// Returns the index of a new accessor, of `width` numbers an element.
    template <class T = float>
    size_t add(size_t width, const std::vector<T>& values, bool is_normalized = false) {
        return add_accessor(add_view(values), component_type<T>, width, values.size() / width, is_normalized);
    }

    /// Gives the first primitive an attribute, and returns its accessor.
    template <class T = float>
    size_t add_attribute(const std::string& name, size_t width, const std::vector<T>& values,
                         bool is_normalized = false) {
        const size_t accessor = add(width, values, is_normalized);
        set("/meshes/0/primitives/0/attributes/" + name, accessor);
        return accessor;
    }

    /// Adds a channel to the first animation.
    void add_channel(std::string_view target, const std::vector<float>& times, size_t output,
                     std::string_view interpolation = "LINEAR");

    const std::vector<std::byte>& get_buffer() const { return buffer_; }
    std::string to_text() const;
    std::vector<std::byte> to_glb() const;

    /// Reads the .glb, or throws the error so that the test fails with it.
    source::Model read(const formats::Neighbours& file_resolver = {}) const;
    /// Returns the error message from reading the .glb.
    std::string read_error_message() const;

private:
    size_t add_accessor(size_t view, int component, size_t width, size_t count, bool is_normalized);

    std::shared_ptr<nlohmann::json> json_;
    std::vector<std::byte> buffer_;
    size_t channel_count_ = 0;
};

/// A channel target with the KHR_animation_pointer `path`.
std::string make_pointer_target(std::string_view path);

std::vector<std::byte> to_bytes(std::string_view text);
std::string get_error_message(const Result<source::Model>& result);

/// Returns a file resolver that has only the file `path`.
formats::Neighbours make_single_file_resolver(std::string path, std::vector<std::byte> bytes);

/// A mesh instance's vertices in world space: at rest, or at a time in the first clip.
std::vector<glm::dvec3> compute_posed_vertices(const source::Model& model, std::optional<double> seconds = {},
                                               size_t instance = 0);

}  // namespace kineo::test
