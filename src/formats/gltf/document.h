#pragma once

#include <map>

#include "document/json/json.h"
#include "formats/gltf/container.h"
#include "kineo/core/limits.h"
#include "kineo/formats/file_resolver.h"
#include "support/budget.h"

namespace kineo::formats::gltf {

/// An open file: its JSON, and the bytes that it refers to, each read or decompressed when first needed.
class Document {
public:
    /// Borrows both arguments.
    Document(const Container& container, const Neighbours& file_resolver);

    Json get_root() const { return Json(*json_); }
    Json operator[](std::string_view key) const { return get_root()[key]; }

    /// Returns the contents of the buffer view whose index is `reference`. They are valid for the document's lifetime.
    Bytes get_view(const Json& reference) { return read_view(reference.as_index("bufferViews")); }
    Bytes read_view(uint32_t index);
    Result<std::vector<std::byte>> read(const Json& uri);
    /// Requests from the file resolver each unread buffer file that a view references. A missing file is an error only
    /// when its view is read.
    void request_unread_buffers();
    /// Restores the full limits, for a second pass over data that the first pass has released.
    void reset_budgets();

    /// Charges the decoded-bytes budget for `count` items of `size` bytes that will be created from `location`.
    void consume_budget(const Json& location, uint64_t count, uint64_t size) {
        budgets_.decoded.consume_at(location, count, size);
    }
    /// Returns a copy of `name`, and charges its length to the budget.
    std::string copy_name(const Json& name);

private:
    Bytes get_buffer(const Json& reference);
    /// Returns the bytes of `range`, an object with `buffer`, `byteOffset` and `byteLength`.
    Bytes get_byte_range(const Json& range);

    std::shared_ptr<const JsonTree> json_;
    std::optional<Bytes> binary_;
    const Neighbours& file_resolver_;
    std::map<uint32_t, std::vector<std::byte>> buffers_;
    std::map<uint32_t, std::vector<std::byte>> decompressed_views_;
    struct Budgets {
        Budget read{limits::max_file_bytes, "bytes of buffers and images"};
        Budget decoded{limits::max_decoded_bytes, "decoded bytes"};
    } budgets_;
};

}  // namespace kineo::formats::gltf
