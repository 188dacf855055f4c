#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "kineo/support/text.h"
#include "support/error.h"

namespace kineo::formats::aseprite {

using Bytes = std::span<const std::byte>;

/// Reads little-endian fields in sequence. Throws at the end of the data.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes) : remaining_bytes_(bytes) {}

    Bytes get_remaining_bytes() const { return remaining_bytes_; }

    Bytes read_bytes(size_t size) {
        if (size > remaining_bytes_.size())
            throw_error("the data is truncated: {} bytes remain; expected at least {}", remaining_bytes_.size(), size);
        const Bytes bytes = remaining_bytes_.first(size);
        remaining_bytes_ = remaining_bytes_.subspan(size);
        return bytes;
    }

    uint32_t read_unsigned(size_t size) {
        uint32_t value = 0;
        const Bytes bytes = read_bytes(size);
        for (size_t index = 0; index < size; ++index) value |= std::to_integer<uint32_t>(bytes[index]) << (8 * index);
        return value;
    }
    uint8_t read_u8() { return static_cast<uint8_t>(read_unsigned(1)); }
    uint16_t read_u16() { return static_cast<uint16_t>(read_unsigned(2)); }
    uint32_t read_u32() { return read_unsigned(4); }
    int16_t read_i16() { return static_cast<int16_t>(read_u16()); }
    int32_t read_i32() { return static_cast<int32_t>(read_u32()); }
    std::string_view read_string() { return as_text(read_bytes(read_u16())); }

    /// Reads a block that starts with its size, which includes the size field, and returns a reader of the body.
    ByteReader read_block() {
        const uint32_t size = read_u32();
        if (size < 4) throw_error("the block size is {} bytes; expected at least 4", size);
        return ByteReader(read_bytes(size - 4));
    }

private:
    Bytes remaining_bytes_;
};

}  // namespace kineo::formats::aseprite
