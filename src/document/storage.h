#pragma once

#include <array>
#include <glm/fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "kineo/core/image.h"
#include "kineo/document/named.h"

// Run-time descriptions of C++ types. Only these few accessors are templates; all code that reads, writes or searches
// the data is shared by every type.
namespace kineo::document {

enum class StorageType : uint8_t {
    boolean,
    /// An enum with the underlying type uint8_t, whose values index `Schema::choices`.
    enumeration,
    int32,
    uint32,
    float32,
    float64,
    string,
    color,
    /// A glm vector of 32-bit components.
    vector,
    optional,
    list,
    /// A vector of `Named`.
    map,
    /// Its alternatives are in the order of `Schema::alternatives`.
    variant,
    /// Its members are described by `Schema::fields`.
    structure,
};

struct Storage {
    StorageType type = StorageType::structure;
    /// The element type of a container, or the alternatives of a variant.
    std::span<const Storage* const> children;
    /// Returns the element count of a container, or the index of a variant's alternative.
    size_t (*get_size)(const void* data) = nullptr;
    /// Replaces a container's contents with `size` default elements, or a variant's with its alternative `size`.
    void (*reset)(void* data, size_t size) = nullptr;
    /// Returns element `index` of a container, or the value of a variant.
    void* (*get_element)(void* data, size_t index) = nullptr;
    /// Returns key `index` of a map.
    std::string& (*get_key)(void* data, size_t index) = nullptr;
};

template <class T>
consteval StorageType get_leaf_storage_type() {
    if constexpr (std::is_enum_v<T>) {
        static_assert(sizeof(T) == sizeof(uint8_t));
        return StorageType::enumeration;
    }
    if (std::is_same_v<T, bool>) return StorageType::boolean;
    if (std::is_same_v<T, int32_t>) return StorageType::int32;
    if (std::is_same_v<T, uint32_t>) return StorageType::uint32;
    if (std::is_same_v<T, float>) return StorageType::float32;
    if (std::is_same_v<T, double>) return StorageType::float64;
    if (std::is_same_v<T, std::string>) return StorageType::string;
    return std::is_same_v<T, Rgba8> ? StorageType::color : StorageType::structure;
}

/// `StorageTraits<T>::storage` describes `T`, and its address identifies `T`.
template <class T>
struct StorageTraits {
    static constexpr Storage storage{get_leaf_storage_type<T>()};
};

template <class... Types>
inline constexpr std::array<const Storage*, sizeof...(Types)> storage_list{&StorageTraits<Types>::storage...};

template <glm::length_t Length, class T>
struct StorageTraits<glm::vec<Length, T>> {
    static size_t get_size(const void* /*data*/) { return Length; }
    static void* get_element(void* data, size_t index) { return static_cast<T*>(data) + index; }
    static constexpr Storage storage{StorageType::vector, storage_list<T>, get_size, nullptr, get_element};
};

template <class T>
struct StorageTraits<std::optional<T>> {
    using Optional = std::optional<T>;
    static size_t get_size(const void* data) { return static_cast<const Optional*>(data)->has_value() ? 1 : 0; }
    static void reset(void* data, size_t /*size*/) { static_cast<Optional*>(data)->emplace(); }
    static void* get_element(void* data, size_t /*index*/) { return &**static_cast<Optional*>(data); }
    static constexpr Storage storage{StorageType::optional, storage_list<T>, get_size, reset, get_element};
};

template <class T>
struct VectorAccessors {
    static size_t get_size(const void* data) { return static_cast<const std::vector<T>*>(data)->size(); }
    static void reset(void* data, size_t size) { std::vector<T>(size).swap(*static_cast<std::vector<T>*>(data)); }
    static T& get_entry(void* data, size_t index) { return (*static_cast<std::vector<T>*>(data))[index]; }
};

template <class T>
struct StorageTraits<std::vector<T>> {
    using Accessors = VectorAccessors<T>;
    static void* get_element(void* data, size_t index) { return &Accessors::get_entry(data, index); }
    static constexpr Storage storage{StorageType::list, storage_list<T>, Accessors::get_size, Accessors::reset,
                                     get_element};
};

template <class T>
struct StorageTraits<std::vector<Named<T>>> {
    using Accessors = VectorAccessors<Named<T>>;
    static void* get_element(void* data, size_t index) { return &Accessors::get_entry(data, index).value; }
    static std::string& get_key(void* data, size_t index) { return Accessors::get_entry(data, index).name; }
    static constexpr Storage storage{StorageType::map, storage_list<T>, Accessors::get_size,
                                     Accessors::reset, get_element,     get_key};
};

template <class... Types>
struct StorageTraits<std::variant<Types...>> {
    using Variant = std::variant<Types...>;
    static size_t get_size(const void* data) { return static_cast<const Variant*>(data)->index(); }
    static void reset(void* data, size_t size) {
        size_t index = 0;
        ((index++ == size ? void(static_cast<Variant*>(data)->template emplace<Types>()) : void()), ...);
    }
    static void* get_element(void* data, size_t /*index*/) {
        return std::array<void*, sizeof...(Types)>{std::get_if<Types>(static_cast<Variant*>(data))...}[get_size(data)];
    }
    static constexpr Storage storage{StorageType::variant, storage_list<Types...>, get_size, reset, get_element};
};

/// A type-erased reference to a C++ value. Only `read_data` writes through it.
struct DataRef {
    template <class T>
    DataRef(const T& value) : DataRef(const_cast<T*>(&value), &StorageTraits<T>::storage) {}
    DataRef(void* value_address, const Storage* value_storage) : address(value_address), storage(value_storage) {}

    bool operator==(const DataRef&) const = default;

    void* address;
    const Storage* storage;
};

}  // namespace kineo::document
