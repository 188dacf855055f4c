#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>
#include <type_traits>

#include "kineo/core/image.h"
#include "kineo/core/limits.h"
#include "support/error.h"

// Input checks that every kind of asset needs. Each `check_` function throws an ErrorException.
namespace kineo {

/// No real asset has larger numbers, and their products would overflow a float.
inline constexpr double max_magnitude = 1e15;

/// Whether each component of a number, vector, quaternion or matrix is within `max_magnitude`. NaN is not.
template <class T>
bool is_finite_and_bounded(const T& value) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::abs(value) <= max_magnitude;
    } else {
        bool is_valid = true;
        for (int index = 0; index < T::length(); ++index) is_valid &= is_finite_and_bounded(value[index]);
        return is_valid;
    }
}

/// Throws `code` unless `is_finite_and_bounded(value)`. The message gives `name` and the first invalid component.
template <class T>
void check_number(const T& value, std::string_view name, ErrorCode code = ErrorCode::invalid_data) {
    if (is_finite_and_bounded(value)) return;
    if constexpr (std::is_floating_point_v<T>) {
        throw_error(code, "{} has the value {:g}; expected -1e15 to 1e15", name, value);
    } else {
        for (int index = 0; index < T::length(); ++index) check_number(value[index], name, code);
    }
}

/// Throws `ErrorCode::invalid_data` unless `index` is less than `count`. `item_name` is a singular noun.
inline void check_index(size_t index, size_t count, std::string_view item_name) {
    if (index >= count) throw_error("{} index is {}; expected less than {}", item_name, index, count);
}

/// Throws `ErrorCode::limit_exceeded` if `count` exceeds `limit`. `unit` is a plural noun.
inline void check_limit(size_t count, size_t limit, std::string_view unit) {
    if (count > limit) throw_error(ErrorCode::limit_exceeded, "{} {} exceed the limit of {}", count, unit, limit);
}

/// Throws `ErrorCode::limit_exceeded` if `width` or `height`, in pixels, exceeds `limits::max_image_dimension`.
inline void check_image_size(size_t width, size_t height) {
    check_limit(std::max(width, height), limits::max_image_dimension, "pixels per side");
}

/// Throws unless `image` passes `check_image_size` and has width times height pixels.
inline void check_image(const Image& image) {
    check_image_size(image.width, image.height);
    if (!image.has_valid_size()) {
        throw_error("pixel count is {}; expected {} for {}x{}", image.pixels.size(), size_t{image.width} * image.height,
                    image.width, image.height);
    }
}

}  // namespace kineo
