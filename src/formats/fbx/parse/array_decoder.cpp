#include "formats/fbx/parse/array_decoder.h"

#include <algorithm>

namespace kineo::formats::fbx {
namespace {

template <class T>
T convert_value(const Value& value) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(value.integer);
    } else {
        return static_cast<T>(value.real);
    }
}

template <class T, class StoredType>
T convert_number(StoredType stored) {
    if constexpr (std::is_integral_v<T> && !std::is_integral_v<StoredType>) {
        return convert_value<T>(Value::from_real(stored));
    } else {
        return static_cast<T>(stored);
    }
}

}  // namespace

ArrayDecoder::ArrayDecoder(const Document& document, Budget& budget)
    : is_byte_swapped_(document.is_byte_swapped), budget_(budget) {}

void ArrayDecoder::reserve_elements(const Value& array, size_t stored_element_size, size_t decoded_element_size) {
    const size_t max_ratio = array.kind == Value::Kind::raw_array ? 1 : max_deflate_ratio;
    if (array.count * stored_element_size > array.bytes.size() * max_ratio) {
        throw_error("{} bytes cannot hold {} numbers", array.bytes.size(), array.count);
    }
    budget_.consume_memory<std::byte>(array.count * std::max(stored_element_size, decoded_element_size));
}

void ArrayDecoder::decode_bytes(const Value& array, size_t element_size, std::span<char> output) const {
    if (array.kind == Value::Kind::raw_array) {
        std::memcpy(output.data(), array.bytes.data(), output.size());
    } else if (!inflater_.inflate(std::as_bytes(std::span(array.bytes)), std::as_writable_bytes(output))) {
        throw_error("the compressed data is corrupt");
    }
    if (!is_byte_swapped_) return;
    for (size_t offset = 0; offset < output.size(); offset += element_size) {
        std::ranges::reverse(output.subspan(offset, element_size));
    }
}

// This has 20 instantiations, so all but the conversion loop is in the functions above.
template <class StoredType, class T>
std::vector<T> ArrayDecoder::decode_binary(const Value& array) {
    if (array.count == 0) return {};
    reserve_elements(array, sizeof(StoredType), sizeof(T));
    const size_t size = array.count * sizeof(StoredType);
    std::vector<T> numbers(array.count);
    if constexpr (std::is_same_v<StoredType, T>) {
        decode_bytes(array, sizeof(T), {reinterpret_cast<char*>(numbers.data()), size});
    } else {
        if (buffer_.size() < size) buffer_ = std::vector<char>(size);
        decode_bytes(array, sizeof(StoredType), {buffer_.data(), size});
        const char* stored = buffer_.data();
        for (size_t index = 0; index < numbers.size(); ++index) {
            numbers[index] = convert_number<T>(load_number<StoredType>(stored + index * sizeof(StoredType), false));
        }
    }
    return numbers;
}

template <class T>
std::vector<T> ArrayDecoder::decode(const Record& record) {
    const Value& first_value = record.get_value();
    budget_.consume_steps(first_value.bytes.size() + record.values.size());
    switch (first_value.element) {
        case 'b':
        case 'c':
            return decode_binary<uint8_t, T>(first_value);
        case 'i':
            return decode_binary<int32_t, T>(first_value);
        case 'l':
            return decode_binary<int64_t, T>(first_value);
        case 'f':
            return decode_binary<float, T>(first_value);
        case 'd':
            return decode_binary<double, T>(first_value);
        default:
            break;
    }
    std::vector<T> numbers;
    if (first_value.kind == Value::Kind::text_array) {
        std::string_view text = first_value.bytes;
        while (const auto number = read_array_number(text)) numbers.push_back(convert_value<T>(*number));
    }
    for (const Value& value : record.values) {
        if (value.is_number()) numbers.push_back(convert_value<T>(value));
    }
    budget_.consume_memory<T>(numbers.size());
    return numbers;
}

template <class T>
std::vector<T> ArrayDecoder::read(const Record& record) {
    return with_context([&] { return decode<T>(record); }, "{}", record.name);
}

template std::vector<int32_t> ArrayDecoder::read(const Record&);
template std::vector<int64_t> ArrayDecoder::read(const Record&);
template std::vector<float> ArrayDecoder::read(const Record&);
template std::vector<double> ArrayDecoder::read(const Record&);

}  // namespace kineo::formats::fbx
