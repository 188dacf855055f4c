#pragma once

#include <xxhash.h>

#include <cstdint>
#include <span>

namespace kineo::detail {

/// A 64-bit hash of a sequence of values and arrays, by their bytes. Their types must have no padding.
class Hasher {
public:
    template <class Array>
    void add_array(const Array& values) {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
        hash_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash_);
    }
    template <class Value>
    void add_value(const Value& value) {
        add_array(std::span(&value, 1));
    }

    uint64_t get_hash() const { return hash_; }

private:
    uint64_t hash_ = 0;
};

}  // namespace kineo::detail
