#pragma once

#include "kineo/animator/spec.h"
#include "kineo/archive/bytes.h"
#include "kineo/effect/effect.h"
#include "kineo/flipbook/flipbook.h"
#include "kineo/skeletal/character.h"

// Opens the sections of a .kineo file; docs/formats.md gives the format. Each section is verified against its
// checksum and validated, so any asset that opens is safe to play, whatever wrote the file. The functions fail with
// `ErrorCode::not_found` if the file lacks the section, `unsupported` if its version is newer than this library's,
// `limit_exceeded` if it exceeds kineo/core/limits.h, and `invalid_data` if it is damaged.
namespace kineo {

/// Returns whether `bytes` start with the signature of a .kineo file.
bool is_archive(std::span<const std::byte> bytes);

/// Which assets a .kineo file contains.
struct ArchiveIndex {
    bool character = false;
    bool flipbook = false;
    bool controller = false;
    bool effect = false;
};

/// Returns which assets the .kineo file in `bytes` contains. Reads only the header and the section table.
Result<ArchiveIndex> read_archive_index(const ArchiveBytes& bytes);
/// Returns which assets a .kineo file of `file_size` bytes contains, from its first bytes. Fails unless `prefix` covers
/// the header and the section table: 24 bytes and 16 for each asset or texture, rounded up to a multiple of 64.
Result<ArchiveIndex> read_archive_index(std::span<const std::byte> prefix, size_t file_size);

/// Opens the character of a .kineo file. Clips and meshes point into `bytes` if those are aligned to
/// `archive_alignment`, and into a copy otherwise. Texture pixels are neither read nor copied: see `Texture::pixels`.
Result<Character> open_character(const ArchiveBytes& bytes);
/// Opens the flipbook of a .kineo file. Its frames point into `bytes`, and its pages are copied.
Result<Flipbook> open_flipbook(const ArchiveBytes& bytes);
/// Opens the controller of a .kineo file. `Controller::create` validates it against a character or a flipbook.
Result<spec::Controller> open_controller(const ArchiveBytes& bytes);
/// Opens the effect graph of a .kineo file, and compiles it with `Effect::create`.
Result<Effect> open_effect(const ArchiveBytes& bytes);
/// Opens the effect graph of a .kineo file without compiling it. `Effect::create` validates its connections.
Result<EffectGraph> open_effect_graph(const ArchiveBytes& bytes);

}  // namespace kineo
