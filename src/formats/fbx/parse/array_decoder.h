#pragma once

#include <vector>

#include "formats/deflate/inflater.h"
#include "formats/fbx/parse/document.h"

namespace kineo::formats::fbx {

/// Decodes arrays when they are asked for, since a file holds many that nothing needs.
class ArrayDecoder {
public:
    ArrayDecoder(const Document& document, Budget& budget);

    /// The record's numbers, however they are stored, as `int32_t`, `int64_t`, `float` or `double`.
    template <class T>
    std::vector<T> read(const Record& record);

private:
    template <class T>
    std::vector<T> decode(const Record& record);
    template <class StoredType, class T>
    std::vector<T> decode_binary(const Value& array);
    /// Checks the element count of `array` against its bytes, and charges the budget for the decoded elements.
    void reserve_elements(const Value& array, size_t stored_element_size, size_t decoded_element_size);
    /// Copies or inflates `array` into `output`, in native byte order.
    void decode_bytes(const Value& array, size_t element_size, std::span<char> output) const;

    bool is_byte_swapped_;
    Budget& budget_;
    Inflater inflater_;
    /// For arrays that are stored as another type.
    std::vector<char> buffer_;
};

}  // namespace kineo::formats::fbx
