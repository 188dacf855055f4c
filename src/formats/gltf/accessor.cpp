#include "formats/gltf/accessor.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace kineo::formats::gltf {
namespace {

/// The bytes charged for each accessor lookup, so that very many small accessors also exhaust the budget.
constexpr size_t lookup_cost_bytes = 256;

/// Every type that is read is made of 4-byte components.
template <class T>
constexpr size_t component_count = sizeof(T) / 4;

template <class T>
using ScalarType = std::conditional_t<std::is_same_v<T, uint32_t> || std::is_same_v<T, glm::uvec4>, uint32_t, float>;

/// Calls `visitor` with a value of the component's type.
template <class Visitor>
auto visit_component_type(ComponentType component, const Visitor& visitor) {
    switch (component) {
        case ComponentType::int8:
            return visitor(int8_t{});
        case ComponentType::uint8:
            return visitor(uint8_t{});
        case ComponentType::int16:
            return visitor(int16_t{});
        case ComponentType::uint16:
            return visitor(uint16_t{});
        case ComponentType::int32:
            return visitor(int32_t{});
        case ComponentType::uint32:
            return visitor(uint32_t{});
        case ComponentType::float32:
            break;
    }
    return visitor(float{});
}

template <class Out, class In>
Out convert_component(In value, bool is_normalized) {
    if constexpr (std::is_integral_v<Out> && !std::is_integral_v<In>) {
        // A value that is not a valid index becomes an out-of-range index.
        return value >= 0 && value < 0x1p32f ? static_cast<Out>(value) : UINT32_MAX;
    } else if constexpr (!std::is_integral_v<Out> && std::is_integral_v<In>) {
        constexpr auto max_value = static_cast<float>(std::numeric_limits<In>::max());
        return is_normalized ? std::max(static_cast<float>(value) / max_value, -1.0f) : static_cast<float>(value);
    } else {
        return static_cast<Out>(+value);
    }
}

template <class T>
std::vector<T> decode_elements(const ElementLayout& layout, ElementSelection selection) {
    std::vector<T> elements(selection ? selection->size() : layout.count, T(0));
    if (layout.data == nullptr) return elements;
    visit_component_type(layout.component, [&elements, layout, selection]<class In>(In) {
        for (size_t index = 0; index < elements.size(); ++index) {
            std::array<In, component_count<T>> stored_components;
            std::memcpy(stored_components.data(),
                        layout.data + (selection ? (*selection)[index] : index) * layout.stride,
                        sizeof stored_components);
            std::array<ScalarType<T>, component_count<T>> converted;
            for (size_t component_index = 0; component_index < stored_components.size(); ++component_index) {
                converted[component_index] =
                    convert_component<ScalarType<T>>(stored_components[component_index], layout.is_normalized);
            }
            std::memcpy(static_cast<void*>(&elements[index]), converted.data(), sizeof(T));
        }
    });
    return elements;
}

ComponentType read_component_type(const Json& type) {
    const auto component = static_cast<ComponentType>(type.as_uint32());
    if (component < ComponentType::int8 || component > ComponentType::float32)
        type.throw_error("the value is {}; expected 5120 to 5126", type.as_uint32());
    return component;
}

size_t read_component_count(const Json& type) {
    constexpr std::array<std::pair<std::string_view, size_t>, 5> widths{
        {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}};
    for (const auto& [name, component_count_per_element] : widths) {
        if (name == type.as_string()) return component_count_per_element;
    }
    type.throw_error("the type is \"{:.32}\"; expected SCALAR, VEC2, VEC3, VEC4 or MAT4", type.as_string());
}

/// Returns `layout` with the data and stride of `range`, an object with `bufferView` and `byteOffset`. Checks the
/// bounds.
ElementLayout resolve_layout(Document& document, const Json& range, ElementLayout layout) {
    const Bytes view = document.get_view(range["bufferView"]);
    const size_t size = layout.component_count_per_element *
                        visit_component_type(layout.component, [](auto value) { return sizeof value; });
    const Json stride = range["bufferView"].resolve_index("bufferViews")["byteStride"];
    layout.stride = stride.as_uint32(0) == 0 ? size : stride.as_uint32();
    if (layout.count == 0) return layout;
    if (layout.stride < size)
        stride.throw_error("the stride is {}; expected at least the element size of {} bytes", layout.stride, size);

    const uint64_t offset = range["byteOffset"].as_uint32(0);
    if (offset + size > view.size() || layout.count - 1 > (view.size() - offset - size) / layout.stride) {
        range.throw_error("{} elements with stride {} at offset {} exceed the {} bytes of bufferViews[{}]",
                          layout.count, layout.stride, offset, view.size(), range["bufferView"].as_uint32());
    }
    layout.data = &view[offset];
    return layout;
}

}  // namespace

Accessor::Accessor(Document& document, const Json& reference, const ElementLayout& decoded)
    : document_(&document), json_(reference.resolve_index("accessors")), layout_(decoded) {
    document.consume_budget(json_, 1, lookup_cost_bytes);
    layout_.is_normalized = json_["normalized"].as_bool();
}

Accessor::Accessor(Document& document, const Json& reference) : Accessor(document, reference, {}) {
    layout_.count = json_["count"].as_uint32();
    layout_.component = read_component_type(json_["componentType"]);
    layout_.component_count_per_element = read_component_count(json_["type"]);
    if (json_["bufferView"].is_reference()) layout_ = resolve_layout(document, json_, layout_);
}

Accessor Accessor::as_normalized() const {
    Accessor copy = *this;
    copy.layout_.is_normalized = true;
    return copy;
}

template <class T>
void Accessor::check_component_count() const {
    if (get_component_count() != component_count<T>)
        json_.throw_error("the elements have {} components; expected {}", get_component_count(), component_count<T>);
}

template <class T>
std::pair<std::vector<uint32_t>, std::vector<T>> Accessor::read_sparse(ElementSelection selection) const {
    const Json sparse = json_["sparse"];
    if (!sparse || sparse["count"].as_uint32() == 0) return {};
    ElementLayout replacements = layout_;
    replacements.count = sparse["count"].as_uint32();
    document_->consume_budget(sparse, replacements.count, sizeof(T) + sizeof(uint32_t));
    const ElementLayout indices{.count = replacements.count,
                                .component = read_component_type(sparse["indices"]["componentType"])};
    std::vector<uint32_t> element_indices =
        decode_elements<uint32_t>(resolve_layout(*document_, sparse["indices"], indices), {});
    std::vector<T> values = decode_elements<T>(resolve_layout(*document_, sparse["values"], replacements), {});
    if (const uint32_t max_index = std::ranges::max(element_indices); max_index >= get_count()) {
        sparse["indices"].throw_error("element index is {}; expected less than {}", max_index, get_count());
    }
    if (!selection) return {std::move(element_indices), std::move(values)};

    std::pair<std::vector<uint32_t>, std::vector<T>> selected;
    for (size_t entry = 0; entry < element_indices.size(); ++entry) {
        const auto found = std::ranges::lower_bound(*selection, element_indices[entry]);
        if (found == selection->end() || *found != element_indices[entry]) continue;
        selected.first.push_back(static_cast<uint32_t>(found - selection->begin()));
        selected.second.push_back(values[entry]);
    }
    return selected;
}

template <class T>
std::vector<T> Accessor::read(ElementSelection selection) const {
    check_component_count<T>();
    if (selection && !selection->empty() && selection->back() >= get_count()) {
        json_.throw_error("count is {}; expected at least {}", get_count(), size_t{selection->back()} + 1);
    }
    document_->consume_budget(json_, selection ? selection->size() : get_count(), sizeof(T));
    std::vector<T> elements = decode_elements<T>(layout_, selection);
    const auto [element_indices, values] = read_sparse<T>(selection);
    for (size_t entry = 0; entry < element_indices.size(); ++entry) elements[element_indices[entry]] = values[entry];
    return elements;
}

std::vector<Vec4> Accessor::read_padded(ElementSelection selection, Vec4 fill) const {
    const auto pad_values = [&]<class T>(const std::vector<T>& values) {
        document_->consume_budget(json_, values.size(), sizeof(Vec4));
        std::vector<Vec4> padded(values.size(), fill);
        for (size_t index = 0; index < values.size(); ++index) {
            std::memcpy(static_cast<void*>(&padded[index]), &values[index], sizeof(T));
        }
        return padded;
    };
    if (get_component_count() == 1) return pad_values(read<float>(selection));
    if (get_component_count() == 2) return pad_values(read<Vec2>(selection));
    return get_component_count() == 3 ? pad_values(read<Vec3>(selection)) : read<Vec4>(selection);
}

SparseOffsets Accessor::read_offsets(ElementSelection selection) const {
    check_component_count<Vec3>();
    SparseOffsets offsets;
    const auto add_offset = [&](size_t element_index, Vec3 value) {
        if (value == Vec3(0)) return;
        offsets.element_indices.push_back(static_cast<uint32_t>(element_index));
        offsets.values.push_back(value);
    };
    if (layout_.data == nullptr) {
        const auto [element_indices, values] = read_sparse<Vec3>(selection);
        if (std::ranges::adjacent_find(element_indices, std::greater_equal()) == element_indices.end()) {
            for (size_t entry = 0; entry < element_indices.size(); ++entry)
                add_offset(element_indices[entry], values[entry]);
            return offsets;
        }
    }
    const std::vector<Vec3> values = read<Vec3>(selection);
    for (size_t element_index = 0; element_index < values.size(); ++element_index)
        add_offset(element_index, values[element_index]);
    return offsets;
}

template std::vector<uint32_t> Accessor::read(ElementSelection) const;
template std::vector<float> Accessor::read(ElementSelection) const;
template std::vector<Vec2> Accessor::read(ElementSelection) const;
template std::vector<Vec3> Accessor::read(ElementSelection) const;
template std::vector<Vec4> Accessor::read(ElementSelection) const;
template std::vector<glm::uvec4> Accessor::read(ElementSelection) const;
template std::vector<glm::mat4> Accessor::read(ElementSelection) const;

}  // namespace kineo::formats::gltf
