#include "formats/gltf/document.h"

#include <array>
#include <set>

#include "formats/gltf/geometry/meshopt.h"
#include "formats/gltf/uri.h"

namespace kineo::formats::gltf {
namespace {

constexpr std::array array_limits{ArrayLimit{"nodes", limits::max_node_count, "nodes"},
                                  ArrayLimit{"animations", limits::max_clip_count, "clips"}};

}  // namespace

Document::Document(const Container& container, const Neighbours& file_resolver)
    : json_(parse_json(container.json, array_limits)), binary_(container.binary), file_resolver_(file_resolver) {}

Result<std::vector<std::byte>> Document::read(const Json& uri) {
    auto bytes = read_uri(uri.as_string(), file_resolver_);
    if (bytes) budgets_.read.consume_at(uri, bytes->size());
    return bytes;
}

void Document::request_unread_buffers() {
    if (!(*this)["bufferViews"].is_array() || !(*this)["buffers"].is_array()) return;
    std::set<double> required_buffers;
    for (const Json& description : (*this)["bufferViews"].get_elements()) {
        const Json compression = find_meshopt_compression(description);
        const Json reference = (compression ? compression : description)["buffer"];
        if (reference.is_number()) required_buffers.insert(reference.as_number());
    }
    for (uint32_t index = 0; index < (*this)["buffers"].size(); ++index) {
        const Json uri = (*this)["buffers"].at(index)["uri"];
        if (required_buffers.contains(index) && !buffers_.contains(index) && is_buffer_uri(uri.as_string_or_empty()))
            std::ignore = read(uri);
    }
}

void Document::reset_budgets() {
    budgets_ = {};
}

std::string Document::copy_name(const Json& name) {
    consume_budget(name, name.as_string_or_empty().size(), 1);
    return std::string(name.as_string_or_empty());
}

Bytes Document::get_buffer(const Json& reference) {
    const uint32_t index = reference.as_index("buffers");
    if (const auto found = buffers_.find(index); found != buffers_.end()) return found->second;

    const Json description = reference.resolve_index("buffers");
    if (description["uri"].as_string("").empty()) {
        if (index != 0 || !binary_)
            description.throw_error("the buffer has no uri and is not the binary chunk of a .glb file");
        return *binary_;
    }
    if (!is_buffer_uri(description["uri"].as_string())) {
        description["uri"].throw_error(
            "\"{:.64}\" is not read as a buffer; expected the extension .bin, .glbin or .glbuf",
            description["uri"].as_string());
    }
    auto bytes = read(description["uri"]);
    if (!bytes) description.throw_error(bytes.error().code, "{}", bytes.error().message);
    return buffers_[index] = std::move(*bytes);
}

Bytes Document::get_byte_range(const Json& range) {
    const Bytes buffer_bytes = get_buffer(range["buffer"]);
    const uint64_t offset = range["byteOffset"].as_uint32(0);
    const uint64_t length = range["byteLength"].as_uint32();
    if (offset + length > buffer_bytes.size()) {
        range.throw_error("the range ends at byte {} of buffers[{}]; expected at most {}", offset + length,
                          range["buffer"].as_uint32(), buffer_bytes.size());
    }
    return buffer_bytes.subspan(offset, length);
}

Bytes Document::read_view(uint32_t index) {
    const Json description = (*this)["bufferViews"].at(index);
    const Json compression = find_meshopt_compression(description);
    if (!compression) return get_byte_range(description);

    const auto [entry, is_new] = decompressed_views_.try_emplace(index);
    if (is_new) {
        consume_budget(compression, compression["count"].as_uint32(), compression["byteStride"].as_uint32());
        entry->second = decode_meshopt(compression, get_byte_range(compression));
    }
    return entry->second;
}

}  // namespace kineo::formats::gltf
