#include "formats/gltf/write/document.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "formats/gltf/write/model_data/size_limit.h"

namespace kineo::formats::glb {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied to the file as they are");

constexpr uint32_t glb_magic = 0x46546C67;
constexpr uint32_t json_chunk = 0x4E4F534A;
constexpr uint32_t binary_chunk = 0x004E4942;

size_t align_to_four(size_t size) {
    return (size + 3) / 4 * 4;
}

void append_padded(std::span<const std::byte> bytes, std::vector<std::byte>& out, char padding = 0) {
    out.insert(out.end(), bytes.begin(), bytes.end());
    out.resize(align_to_four(out.size()), static_cast<std::byte>(padding));
}

void append_words(std::initializer_list<size_t> words, std::vector<std::byte>& out) {
    for (const size_t word : words)
        append_padded(std::bit_cast<std::array<std::byte, 4>>(static_cast<uint32_t>(word)), out);
}

using ByteRange = std::span<const std::byte>;

uintptr_t get_address(ByteRange range) {
    return reinterpret_cast<uintptr_t>(range.data());
}

/// For each of `ranges`, the union of the ranges that overlap it at a distance that keeps 4-byte alignment.
std::vector<ByteRange> merge_overlapping_ranges(std::span<const ByteRange> ranges) {
    std::vector<size_t> order(ranges.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t index) { return get_address(ranges[index]); });
    std::vector<ByteRange> unions(ranges.size());
    for (size_t first = 0, end = 0; first < order.size(); first = end) {
        ByteRange merged = ranges[order[first]];
        for (end = first + 1; end < order.size(); ++end) {
            const size_t distance = get_address(ranges[order[end]]) - get_address(merged);
            if (distance >= merged.size() || distance % 4 != 0) break;
            merged = {merged.data(), std::max(merged.size(), distance + ranges[order[end]].size())};
        }
        for (size_t position = first; position < end; ++position) unions[order[position]] = merged;
    }
    return unions;
}

struct BufferLayout {
    /// In the order of the buffer, each padded to 4 bytes.
    std::vector<ByteRange> ranges;
    size_t size = 0;
};

/// Points each of `views` into buffer 0.
BufferLayout compute_buffer_layout(std::span<const ByteRange> view_data, Json& views) {
    std::vector<ByteRange> ranges;
    ranges.reserve(views.size());
    for (Json& view : views) ranges.push_back(view_data[view["buffer"].get<size_t>()]);
    const std::vector<ByteRange> unions = merge_overlapping_ranges(ranges);

    BufferLayout layout;
    std::map<std::pair<uintptr_t, size_t>, size_t> offsets;
    for (size_t index = 0; index < ranges.size(); ++index) {
        const auto [entry, is_new] =
            offsets.try_emplace({get_address(unions[index]), unions[index].size()}, layout.size);
        if (is_new) {
            layout.ranges.push_back(unions[index]);
            layout.size += align_to_four(unions[index].size());
        }
        views[index]["buffer"] = 0;
        views[index]["byteOffset"] = entry->second + (get_address(ranges[index]) - get_address(unions[index]));
    }
    return layout;
}

bool matches_as_floats(const Json& declared, std::span<const double> expected) {
    return declared.is_array() &&
           std::ranges::equal(declared.get_ref<const Json::array_t&>(), expected, [](const Json& number, double value) {
               return number.is_number() && number.get<float>() == value;
           });
}

std::string get_type_name(size_t width) {
    if (width == 1) return "SCALAR";
    return width == 16 ? "MAT4" : "VEC" + std::to_string(width);
}

}  // namespace

uint32_t Document::get_count(const char* array) const {
    return static_cast<uint32_t>(get_member(root_, array).size());
}

uint32_t Document::add(const char* array, Json entry) {
    Json& entries = root_[array];
    entries.push_back(std::move(entry));
    return static_cast<uint32_t>(entries.size() - 1);
}

uint32_t Document::add_view(std::span<const std::byte> bytes, Target target) {
    check_file_size(owned_size_ += align_to_four(bytes.size()));
    Json view;
    if (target != Target::none) view["target"] = target;
    return add_borrowed_view(std::move(view), owned_data_.emplace_back(bytes.begin(), bytes.end()));
}

uint32_t Document::add_borrowed_view(Json description, std::span<const std::byte> bytes) {
    description["buffer"] = view_data_.size();
    description["byteLength"] = bytes.size();
    view_data_.push_back(bytes);
    return add("bufferViews", std::move(description));
}

template <class T>
uint32_t Document::add_accessor(std::span<const T> numbers, size_t width, Target target) {
    if (!std::ranges::all_of(numbers, [](T number) { return std::isfinite(number); })) {
        throw_error("an accessor value is outside the finite range of a float");
    }
    return add("accessors", {{"bufferView", add_view(std::as_bytes(numbers), target)},
                             {"componentType", component_type<T>},
                             {"count", numbers.size() / width},
                             {"type", get_type_name(width)}});
}

template uint32_t Document::add_accessor(std::span<const float>, size_t, Target);
template uint32_t Document::add_accessor(std::span<const uint8_t>, size_t, Target);
template uint32_t Document::add_accessor(std::span<const uint16_t>, size_t, Target);
template uint32_t Document::add_accessor(std::span<const uint32_t>, size_t, Target);

void Document::add_range(uint32_t accessor, std::span<const float> numbers, size_t width) {
    std::vector<double> min_values(numbers.begin(), numbers.begin() + static_cast<ptrdiff_t>(width));
    std::vector<double> max_values = min_values;
    for (size_t index = 0; index < numbers.size(); ++index) {
        min_values[index % width] = std::min<double>(min_values[index % width], numbers[index]);
        max_values[index % width] = std::max<double>(max_values[index % width], numbers[index]);
    }
    Json& json = at("accessors", accessor);
    if (!matches_as_floats(json["min"], min_values)) json["min"] = min_values;
    if (!matches_as_floats(json["max"], max_values)) json["max"] = max_values;
}

std::vector<std::byte> Document::to_glb() && {
    root_["asset"].update({{"version", "2.0"}, {"generator", "Kineo"}});
    BufferLayout buffer;
    if (get_count("bufferViews") > 0) buffer = compute_buffer_layout(view_data_, root_["bufferViews"]);
    if (buffer.size > 0) {
        at("buffers", 0)["byteLength"] = buffer.size;
    } else {
        root_.erase("buffers");
    }
    const std::string text = root_.dump(-1, ' ', false, Json::error_handler_t::replace);

    constexpr size_t header_size = 12;
    constexpr size_t chunk_header_size = 8;
    const size_t size = header_size + chunk_header_size + align_to_four(text.size()) +
                        (buffer.size > 0 ? chunk_header_size + buffer.size : 0);
    check_file_size(size);
    std::vector<std::byte> file;
    file.reserve(size);
    append_words({glb_magic, 2, size, align_to_four(text.size()), json_chunk}, file);
    append_padded(std::as_bytes(std::span(text)), file, ' ');
    if (buffer.size > 0) append_words({buffer.size, binary_chunk}, file);
    for (const ByteRange range : buffer.ranges) append_padded(range, file);
    return file;
}

}  // namespace kineo::formats::glb
