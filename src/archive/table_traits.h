#pragma once

#include <concepts>
#include <optional>
#include <vector>

// What TableReader and TableWriter know of the types that they convert. layout.h specializes these.
namespace kineo::archive {

/// Has the `Table` that stores a `Value`, and static functions `read` and `write`.
template <class Value>
struct Layout;

/// The largest enumerator of `Enum`.
template <class Enum>
inline constexpr auto max_enumerator = nullptr;

/// Returns the value that fields are read into. An absent field keeps what this gives it.
template <class Value>
Value make_default_value() {
    return {};
}

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// A `std::vector` or a `SharedArray`, as opposed to one fixed-size value such as a `Vec3`.
template <class T>
concept DynamicArray =
    requires(const T& array) { array.begin(); } && std::constructible_from<T, std::vector<typename T::value_type>>;

}  // namespace kineo::archive
