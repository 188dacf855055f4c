#include "archive/container.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "archive/scans.h"
#include "core/error.h"
#include "kineo/archive/open.h"
#include "kineo/core/limits.h"

namespace kineo {
namespace archive {
namespace {

static_assert(std::endian::native == std::endian::little, "files are little-endian, and used in place");

constexpr uint32_t format_version = 2;
/// As in PNG, the first and last bytes reveal a transfer in text mode.
constexpr std::array<uint8_t, 8> file_signature{0x89, 'K', 'I', 'N', 'E', 'O', '\r', '\n'};

struct FileHeader {
    std::array<uint8_t, 8> signature;
    uint32_t version;
    uint32_t section_count;
    /// Covers the bytes from the end of the header to the first section.
    uint64_t checksum;
};

struct SectionEntry {
    SectionKind kind;
    uint32_t size;
    uint64_t checksum;
};

uint64_t align_size(uint64_t size) {
    return (size + archive_alignment - 1) / archive_alignment * archive_alignment;
}

uint64_t get_entry_offset(uint64_t index) {
    return sizeof(FileHeader) + index * sizeof(SectionEntry);
}

uint64_t compute_table_checksum(const std::byte* file, size_t section_count) {
    return compute_checksum(file + sizeof(FileHeader),
                            align_size(get_entry_offset(section_count)) - sizeof(FileHeader));
}

template <class T>
T read_unaligned(std::span<const std::byte> bytes, size_t offset) {
    T value;
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

Result<void> check_file_size(uint64_t size) {
    if (size <= limits::max_file_bytes) return {};
    return format_error(ErrorCode::limit_exceeded, "the file has {} bytes; expected at most {}", size,
                        limits::max_file_bytes);
}

std::unexpected<Error> make_truncation_error(std::string_view part, size_t size, uint64_t required_size) {
    return format_error("the file is truncated in the {}: found {} bytes; expected at least {}", part, size,
                        required_size);
}

Result<FileHeader> read_header(std::span<const std::byte> bytes, size_t file_size) {
    if (!is_archive(bytes)) return make_error("not a .kineo file: the signature does not match");
    if (bytes.size() < sizeof(FileHeader)) return make_truncation_error("header", bytes.size(), sizeof(FileHeader));
    KINEO_RETURN_IF_ERROR(check_file_size(file_size));
    const auto header = read_unaligned<FileHeader>(bytes, 0);
    if (header.version > format_version) {
        return format_error(ErrorCode::unsupported,
                            "the file has version {} of the .kineo format, and this Kineo reads up to version {}: "
                            "update Kineo, or import the source files again",
                            header.version, format_version);
    }
    if (header.version == 0)
        return format_error("the header is damaged: version is 0; expected 1 to {}", format_version);
    if (const uint64_t table_end = align_size(get_entry_offset(header.section_count)); table_end > bytes.size()) {
        return make_truncation_error("section table", bytes.size(), table_end);
    }
    if (header.checksum != compute_table_checksum(bytes.data(), header.section_count)) {
        return make_error("the section table is damaged: the checksum does not match");
    }
    return header;
}

Result<std::vector<SectionEntry>> read_section_table(std::span<const std::byte> prefix, size_t file_size) {
    const Result<FileHeader> header = read_header(prefix, file_size);
    if (!header) return make_error(header.error());

    std::vector<SectionEntry> table;
    uint64_t offset = align_size(get_entry_offset(header->section_count));
    SectionKind previous_kind{};
    for (size_t index = 0; index < header->section_count; ++index) {
        const auto [kind, size, checksum] =
            table.emplace_back(read_unaligned<SectionEntry>(prefix, get_entry_offset(index)));
        if (kind != SectionKind::pixels && (kind <= previous_kind || kind > SectionKind::pixels)) {
            return format_error("section {}: kind is {}; expected 1 to {}, in ascending order", index,
                                static_cast<uint32_t>(kind), static_cast<uint32_t>(SectionKind::pixels));
        }
        offset += align_size(size);
        if (offset > file_size) {
            return make_truncation_error(fmt::format("{} section", get_section_name(kind)), file_size, offset);
        }
        previous_kind = kind;
    }
    if (offset != file_size) return format_error("{} bytes follow the last section; expected 0", file_size - offset);
    return table;
}

}  // namespace

std::string_view get_section_name(SectionKind kind) {
    constexpr std::array names{"character", "flipbook", "controller", "effect", "pixels"};
    return names[static_cast<size_t>(kind) - 1];
}

Result<AlignedBytes> join_sections(std::span<const SectionData> sections) {
    size_t offset = align_size(get_entry_offset(sections.size()));
    uint64_t size = offset;
    for (const SectionData& section : sections) size += align_size(section.bytes.size());
    KINEO_RETURN_IF_ERROR(check_file_size(size));

    AlignedBytes file(size);
    for (size_t index = 0; const auto& [kind, bytes] : sections) {
        std::ranges::copy(bytes, file.data() + offset);
        const SectionEntry entry{kind, static_cast<uint32_t>(bytes.size()),
                                 compute_checksum(file.data() + offset, align_size(bytes.size()))};
        std::memcpy(&file[get_entry_offset(index++)], &entry, sizeof entry);
        offset += align_size(bytes.size());
    }
    const FileHeader header{file_signature, format_version, static_cast<uint32_t>(sections.size()),
                            compute_table_checksum(file.data(), sections.size())};
    std::memcpy(file.data(), &header, sizeof header);
    return file;
}

bool Section::has_valid_checksum() const {
    return compute_checksum(bytes.data(), align_size(bytes.size())) == checksum;
}

Result<std::vector<Section>> split_sections(const ArchiveBytes& file) {
    const std::span<const std::byte> bytes = file.get_shared_array();
    const Result<std::vector<SectionEntry>> table = read_section_table(bytes, bytes.size());
    if (!table) return make_error(table.error());

    std::vector<Section> sections;
    size_t offset = align_size(get_entry_offset(table->size()));
    for (const auto& [kind, size, checksum] : *table) {
        sections.push_back({{kind, {bytes.subspan(offset, size), file.get_shared_array().get_owner()}}, checksum});
        offset += align_size(size);
    }
    return sections;
}

Result<SharedArray<std::byte>> read_aligned_section(const ArchiveBytes& file, SectionKind kind) {
    const Result<std::vector<Section>> sections = split_sections(file);
    if (!sections) return make_error(sections.error());
    const auto section = std::ranges::find(*sections, kind, &Section::kind);
    if (section == sections->end()) {
        return format_error(ErrorCode::not_found, "the file contains no {}", get_section_name(kind));
    }
    if (!section->has_valid_checksum()) {
        return format_error("the {} section is damaged: the checksum does not match", get_section_name(kind));
    }
    const SharedArray<std::byte>& bytes = section->bytes;
    if (reinterpret_cast<uintptr_t>(bytes.data()) % archive_alignment == 0) return bytes;
    return ArchiveBytes(AlignedBytes(bytes.begin(), bytes.end())).get_shared_array();
}

}  // namespace archive

bool is_archive(std::span<const std::byte> bytes) {
    const auto signature = std::as_bytes(std::span(archive::file_signature));
    return bytes.size() >= signature.size() && std::ranges::equal(bytes.first(signature.size()), signature);
}

Result<ArchiveIndex> read_archive_index(const ArchiveBytes& bytes) {
    return read_archive_index(bytes.get_shared_array(), bytes.get_shared_array().size());
}

Result<ArchiveIndex> read_archive_index(std::span<const std::byte> prefix, size_t file_size) {
    using enum archive::SectionKind;
    const Result<std::vector<archive::SectionEntry>> table = archive::read_section_table(prefix, file_size);
    if (!table) return make_error(table.error());
    const auto has_section = [&](archive::SectionKind kind) {
        return std::ranges::contains(*table, kind, &archive::SectionEntry::kind);
    };
    return ArchiveIndex{has_section(character), has_section(flipbook), has_section(controller), has_section(effect)};
}

}  // namespace kineo
