#include <fmt/format.h>
#include <libdeflate.h>

#include <bit>

#include "formats/fbx/file.h"

namespace kineo::test::fbx {
namespace {

struct AsciiWriter {
    std::string output = "; FBX 7.5.0 project file\n";

    void operator()(int number) { output += std::to_string(number); }
    void operator()(int64_t number) { output += std::to_string(number); }
    void operator()(double number) { output += fmt::format("{}", number); }
    void operator()(const Name& name) { (*this)("Class::" + name.text); }
    void operator()(const std::string& text) {
        output += '"';
        for (const char character : text) output += character == '"' ? "&quot;" : std::string(1, character);
        output += '"';
    }
    void operator()(const Blob& blob) {
        std::string bits;
        for (const char byte : blob.bytes) bits += fmt::format("{:08b}", static_cast<uint8_t>(byte));
        output += ",\n\"";
        for (size_t offset = 0; offset < bits.size(); offset += 6) {
            const int digit = std::stoi((bits.substr(offset, 6) + "0000").substr(0, 6), nullptr, 2);
            output += "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[digit];
        }
        output += std::string((3 - blob.bytes.size() % 3) % 3, '=') + '"';
    }
    void operator()(const FloatBits& bits) {
        Ints numbers;
        for (const float number : bits.floats) numbers.push_back(std::bit_cast<int32_t>(number));
        (*this)(numbers);
    }
    template <class T>
    void operator()(const std::vector<T>& numbers) {
        output += fmt::format("*{} {{\na: ", numbers.size());
        for (const T& number : numbers) output += fmt::format("{}{}", &number == numbers.data() ? "" : ",", number);
        output += "\n}";
    }

    void write_children(const Record& parent) {  // NOLINT(misc-no-recursion): a tree.
        for (const auto& record : parent.children) {
            output += record->name + ": ";
            for (const Value& value : record->values) {
                if (&value != record->values.data()) output += ", ";
                std::visit(*this, value);
            }
            if (!record->children.empty() || record->values.empty()) {
                output += " {\n";
                write_children(*record);
                output += "}";
            }
            output += "\n";
        }
    }
};

struct BinaryWriter {
    Encoding encoding;
    std::string output{"Kaydara FBX Binary  \0\x1a", 22};

    template <class T>
    std::string to_bytes(T number) const {
        auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(number);
        if (encoding == Encoding::big_endian) std::ranges::reverse(bytes);
        return {bytes.begin(), bytes.end()};
    }
    std::string prefix_length(const std::string& bytes) const {
        return to_bytes(static_cast<uint32_t>(bytes.size())) + bytes;
    }
    std::string encode_header_field(size_t number) const {
        return encoding == Encoding::binary_7400_raw ? to_bytes(static_cast<uint32_t>(number))
                                                     : to_bytes(uint64_t{number});
    }

    static std::string deflate_bytes(const std::string& bytes) {
        const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
            libdeflate_alloc_compressor(1), libdeflate_free_compressor);
        std::string compressed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), 0);
        compressed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), compressed.data(),
                                                   compressed.size()));
        return compressed;
    }

    template <class T>
    void write_array(char type, const std::vector<T>& numbers) {
        std::string bytes;
        for (const T number : numbers) bytes += to_bytes(number);
        const bool is_raw = encoding == Encoding::binary_7400_raw;
        output += type + to_bytes(static_cast<uint32_t>(numbers.size())) + to_bytes(is_raw ? 0U : 1U);
        output += prefix_length(is_raw ? bytes : deflate_bytes(bytes));
    }

    void operator()(int number) { output += 'I' + to_bytes(number); }
    void operator()(int64_t number) { output += 'L' + to_bytes(number); }
    void operator()(double number) { output += 'D' + to_bytes(number); }
    void operator()(const std::string& text) { output += 'S' + prefix_length(text); }
    void operator()(const Name& name) { (*this)(name.text + std::string("\0\1Class", 7)); }
    void operator()(const Blob& blob) { output += 'R' + prefix_length(blob.bytes); }
    void operator()(const FloatBits& bits) { write_array('f', bits.floats); }
    void operator()(const Ints& numbers) { write_array('i', numbers); }
    void operator()(const Longs& numbers) { write_array('l', numbers); }
    void operator()(const Floats& numbers) { write_array('f', numbers); }
    void operator()(const Doubles& numbers) { write_array('d', numbers); }

    void write_children(const Record& parent) {  // NOLINT(misc-no-recursion): a tree.
        const std::string zeros = encode_header_field(0) + encode_header_field(0) + encode_header_field(0);
        for (const auto& record : parent.children) {
            const size_t start = output.size();
            output += zeros + static_cast<char>(record->name.size()) + record->name;
            const size_t body_offset = output.size();
            for (const Value& value : record->values) std::visit(*this, value);
            const size_t value_bytes = output.size() - body_offset;
            if (!record->children.empty()) write_children(*record);
            output.replace(start, zeros.size(),
                           encode_header_field(output.size()) + encode_header_field(record->values.size()) +
                               encode_header_field(value_bytes));
        }
        output += zeros + '\0';
    }
};

}  // namespace

std::string File::write(Encoding encoding) const {
    if (encoding == Encoding::ascii) {
        AsciiWriter writer;
        writer.write_children(root);
        return writer.output;
    }
    BinaryWriter writer{encoding};
    writer.output += static_cast<char>(encoding == Encoding::big_endian) +
                     writer.to_bytes(encoding == Encoding::binary_7400_raw ? 7400 : 7500);
    writer.write_children(root);
    return writer.output;
}

}  // namespace kineo::test::fbx
