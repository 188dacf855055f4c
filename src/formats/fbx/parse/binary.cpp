#include "formats/deflate/inflater.h"

#include <algorithm>
#include "formats/fbx/parse/document.h"

namespace kineo::formats::fbx {
namespace {

constexpr std::string_view magic = "Kaydara FBX Binary";
constexpr size_t byte_order_offset = 22;

class BinaryParser {
public:
    BinaryParser(std::string_view file, Document& document)
        : file_(file), document_(document), end_offset_(file.size()) {}

    void parse() {
        read_bytes(byte_order_offset);
        document_.is_byte_swapped =
            (read_number<uint8_t>() != 0 ? std::endian::big : std::endian::little) != std::endian::native;
        document_.version = read_number<uint32_t>();
        require_version_7(document_.version);
        document_.root.children = read_records(0);
    }

private:
    std::string_view read_bytes(uint64_t size) {
        if (size > end_offset_ - offset_) {
            throw_error(
                "byte {}: {}", offset_,
                end_offset_ == file_.size() ? "the file is truncated" : "data extends past the end of the record");
        }
        const std::string_view bytes(file_.data() + offset_, size);
        offset_ += size;
        return bytes;
    }

    template <class T>
    T read_number() {
        return load_number<T>(read_bytes(sizeof(T)).data(), document_.is_byte_swapped);
    }

    uint64_t read_header_field() {
        return document_.version >= 7500 ? read_number<uint64_t>() : read_number<uint32_t>();
    }

    Value read_array(char element) {
        const auto count = read_number<uint32_t>();
        const auto encoding = read_number<uint32_t>();
        if (encoding > 1) throw_error("byte {}: array encoding is {}; expected 0 or 1", offset_, encoding);
        const std::string_view bytes = read_bytes(read_number<uint32_t>());
        if (encoding == 0) return {.kind = Value::Kind::raw_array, .element = element, .count = count, .bytes = bytes};

        const uint64_t element_bytes = element == 'd' || element == 'l' ? 8 : element == 'f' || element == 'i' ? 4 : 1;
        const uint64_t size = std::min<uint64_t>(count * element_bytes, bytes.size() * max_deflate_ratio);
        with_context([&] { inflated_byte_budget_.consume(size); }, "byte {}", offset_ - bytes.size());
        return {.kind = Value::Kind::deflated_array, .element = element, .count = count, .bytes = bytes};
    }

    Value read_value() {
        switch (const char type = read_number<char>()) {
            case 'B':
            case 'C':
            case 'Z':
                return Value::from_integer(read_number<uint8_t>());
            case 'Y':
                return Value::from_integer(read_number<int16_t>());
            case 'I':
                return Value::from_integer(read_number<int32_t>());
            case 'L':
                return Value::from_integer(read_number<int64_t>());
            case 'F':
                return Value::from_real(read_number<float>());
            case 'D':
                return Value::from_real(read_number<double>());
            case 'R':
            case 'S':
                return {.bytes = read_bytes(read_number<uint32_t>())};
            case 'b':
            case 'c':
            case 'd':
            case 'f':
            case 'i':
            case 'l':
                return read_array(type);
            default:
                throw_error("byte {}: value type {:#04x} is unknown", offset_ - 1, static_cast<uint8_t>(type));
        }
    }

    /// A list ends with a record of zeros, which a nested one may leave out.
    std::span<const Record> read_records(size_t depth) {  // NOLINT(misc-no-recursion): bounded by max_nesting_depth.
        if (depth > limits::max_nesting_depth)
            throw_error(ErrorCode::limit_exceeded, "byte {}: records nest deeper than the limit of {}", offset_,
                        limits::max_nesting_depth);
        const size_t first = record_stack_.size();
        const size_t list_end = end_offset_;
        while (depth == 0 || offset_ < list_end) {
            const uint64_t record_end = read_header_field();
            const uint64_t value_count = read_header_field();
            const uint64_t value_bytes = read_header_field();
            Record record{.name = read_bytes(read_number<uint8_t>())};
            if (record_end == 0) break;
            if (record_end < offset_)
                throw_error("byte {}: the record's end offset is {}; expected at least {}", offset_, record_end,
                            offset_);

            const size_t body_offset = offset_;
            read_bytes(record_end - body_offset);
            offset_ = body_offset;
            end_offset_ = record_end;
            for (uint64_t index = 0; index < value_count; ++index) values_.push_back(read_value());
            record.values = document_.move_to_arena(values_);
            offset_ = body_offset;
            read_bytes(value_bytes);
            if (offset_ < end_offset_) record.children = read_records(depth + 1);
            record_stack_.push_back(record);
            offset_ = record_end;
            end_offset_ = list_end;
        }
        return document_.move_to_arena(record_stack_, first);
    }

    std::string_view file_;
    Document& document_;
    size_t offset_ = 0;
    /// The end of the record that is being read.
    size_t end_offset_;
    /// The records so far of every list that is still being read.
    std::vector<Record> record_stack_;
    std::vector<Value> values_;
    /// Charged during parsing, so that the limit is checked before any array is inflated.
    kineo::Budget inflated_byte_budget_{limits::max_decoded_bytes, "bytes of inflated arrays"};
};

}  // namespace

bool has_binary_signature(std::string_view file) {
    return file.starts_with(magic);
}

void parse_binary(std::string_view file, Document& document) {
    BinaryParser(file, document).parse();
}

}  // namespace kineo::formats::fbx
