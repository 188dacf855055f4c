#include "formats/gltf/geometry/meshopt.h"

#include <meshoptimizer.h>

#include "formats/gltf/geometry/meshopt_codec.h"

namespace kineo::formats::gltf {
namespace {

using Decoder = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
using Filter = void (*)(void*, size_t, size_t);

int decode_attributes(void* output, size_t count, size_t stride, const unsigned char* data, size_t size) {
    if (size == 0 || data[0] != meshopt_v1_header) return meshopt_decodeVertexBuffer(output, count, stride, data, size);
    return decode_meshopt_v1({data, size}, stride, {static_cast<uint8_t*>(output), count * stride}) ? 0 : -1;
}

// The decoders and filters assert their preconditions, so these two check them.

Decoder select_decoder(const Json& mode, size_t count, size_t stride) {
    const bool is_index = stride == 2 || stride == 4;
    if (mode.as_string() == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256) return decode_attributes;
    if (mode.as_string() == "TRIANGLES" && is_index && count % 3 == 0) return meshopt_decodeIndexBuffer;
    if (mode.as_string() == "INDICES" && is_index) return meshopt_decodeIndexSequence;
    mode.throw_error("\"{:.32}\" is not a valid mode for {} elements of {} bytes", mode.as_string(), count, stride);
}

Filter select_filter(const Json& filter, size_t stride) {
    const std::string_view name = filter.as_string("NONE");
    if (name == "NONE") return [](void*, size_t, size_t) {};
    if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) return meshopt_decodeFilterOct;
    if (name == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
    if (name == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
    if (name == "COLOR" && (stride == 4 || stride == 8)) return decode_meshopt_colors;
    filter.throw_error("\"{:.32}\" is not a valid filter for elements of {} bytes", name, stride);
}

}  // namespace

Json find_meshopt_compression(const Json& buffer_view) {
    const Json first = buffer_view.get_extension(meshopt_extensions[0]);
    return first ? first : buffer_view.get_extension(meshopt_extensions[1]);
}

std::vector<std::byte> decode_meshopt(const Json& compression, Bytes compressed) {
    const size_t count = compression["count"].as_uint32();
    const size_t stride = compression["byteStride"].as_uint32();
    const Decoder decode = select_decoder(compression["mode"], count, stride);
    const Filter apply_filter = select_filter(compression["filter"], stride);
    constexpr size_t max_compression_ratio = 1024;
    if (count * stride / max_compression_ratio > compressed.size()) {
        compression.throw_error("{} compressed bytes are too few for {} elements of {} bytes", compressed.size(), count,
                                stride);
    }

    std::vector<std::byte> bytes(count * stride);
    if (bytes.empty()) return bytes;
    const auto* data = reinterpret_cast<const unsigned char*>(compressed.data());
    if (decode(bytes.data(), count, stride, data, compressed.size()) != 0)
        compression.throw_error("the data is corrupt");
    apply_filter(bytes.data(), count, stride);
    return bytes;
}

}  // namespace kineo::formats::gltf
