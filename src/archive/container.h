#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "kineo/archive/bytes.h"
#include "kineo/core/result.h"

// The container of a .kineo file: a header, a section table, and the sections.
namespace kineo::archive {

enum class SectionKind : uint32_t { character = 1, flipbook, controller, effect, pixels };

std::string_view get_section_name(SectionKind kind);

/// The contents of a section, without its padding.
struct SectionData {
    SectionKind kind;
    SharedArray<std::byte> bytes;
};

/// Returns a file with a header, a section table and `sections`.
Result<AlignedBytes> join_sections(std::span<const SectionData> sections);

/// A section of a file, whose checksum is not yet verified.
struct Section : SectionData {
    uint64_t checksum = 0;

    /// Reads all of `bytes`, and the padding that follows them in the file.
    bool has_valid_checksum() const;
};

/// Validates the header and the section table, and reads nothing else.
Result<std::vector<Section>> split_sections(const ArchiveBytes& file);

/// Returns the bytes of the section of this `kind` after verifying their checksum. They are copied if not aligned.
Result<SharedArray<std::byte>> read_aligned_section(const ArchiveBytes& file, SectionKind kind);

}  // namespace kineo::archive
