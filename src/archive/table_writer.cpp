#include "archive/table_writer.h"

#include <algorithm>

#include "core/error.h"
#include "kineo/core/limits.h"

namespace kineo::archive {
namespace {

template <class Word>
flatbuffers::uoffset_t copy_to_vector(std::span<const std::byte> bytes, flatbuffers::FlatBufferBuilder& builder) {
    Word* destination = nullptr;
    const auto offset = builder.CreateUninitializedVector(bytes.size() / sizeof(Word), &destination);
    std::ranges::copy(bytes, reinterpret_cast<std::byte*>(destination));
    return offset.o;
}

}  // namespace

[[gnu::noinline]] flatbuffers::uoffset_t TableWriter::write_table(std::span<const PendingField> fields) {
    const flatbuffers::uoffset_t start = builder_.StartTable();
    for (size_t index = 0; index < fields.size(); ++index) {
        const flatbuffers::voffset_t slot = flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(index));
        const auto [bits, byte_count] = fields[index];
        switch (byte_count) {
            case 1:
                builder_.AddElement(slot, static_cast<uint8_t>(bits));
                break;
            case 2:
                builder_.AddElement(slot, static_cast<uint16_t>(bits));
                break;
            case 4:
                builder_.AddElement(slot, static_cast<uint32_t>(bits));
                break;
            case 8:
                builder_.AddElement(slot, bits);
                break;
            default:
                builder_.AddOffset(slot, Offset<void>(static_cast<flatbuffers::uoffset_t>(bits)));
        }
    }
    return builder_.EndTable(start);
}

Result<SectionData> TableWriter::finish_section(const std::shared_ptr<TableWriter>& writer, SectionKind kind,
                                                flatbuffers::uoffset_t root) {
    if (writer->is_too_large_) {
        return format_error(ErrorCode::limit_exceeded, "the {} section exceeds the limit of {} bytes",
                            get_section_name(kind), limits::max_file_bytes);
    }
    flatbuffers::FlatBufferBuilder& builder = writer->builder_;
    builder.Finish(Offset<void>(root));
    return SectionData{kind, {std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())), writer}};
}

bool TableWriter::has_capacity(size_t byte_count) {
    is_too_large_ |= builder_.GetSize() + byte_count > limits::max_file_bytes;
    return !is_too_large_;
}

[[gnu::noinline]] flatbuffers::uoffset_t TableWriter::write_numbers(std::span<const std::byte> bytes,
                                                                    size_t number_size, size_t alignment) {
    if (!has_capacity(bytes.size())) return 0;
    if (!bytes.empty()) builder_.PreAlign(bytes.size(), std::max(alignment, sizeof(flatbuffers::uoffset_t)));
    switch (number_size) {
        case 1:
            return copy_to_vector<uint8_t>(bytes, builder_);
        case 2:
            return copy_to_vector<uint16_t>(bytes, builder_);
        case 4:
            return copy_to_vector<uint32_t>(bytes, builder_);
        default:
            return copy_to_vector<uint64_t>(bytes, builder_);
    }
}

[[gnu::noinline]] flatbuffers::uoffset_t TableWriter::write_offsets(const std::vector<Offset<void>>& offsets) {
    return is_too_large_ ? 0 : builder_.CreateVector(offsets).o;
}

[[gnu::noinline]] flatbuffers::uoffset_t TableWriter::write_child(const std::string& text,
                                                                  Offset<flatbuffers::String> /*tag*/) {
    return builder_.CreateString(text.data(), has_capacity(text.size()) ? text.size() : 0).o;
}

}  // namespace kineo::archive
