#pragma once

#include "kineo/archive/open.h"
#include "kineo/source/sprites.h"
#include "load/file_context.h"

// The handling of .kineo files that the loaders share.
namespace kineo {

/// Copies `bytes`, because a loaded asset must not reference the caller's memory.
ArchiveBytes copy_to_archive_bytes(std::span<const std::byte> bytes);

/// Calls `open` with the bytes of `path`, which it may use in place. Prefixes the error or the warnings with `path`.
template <class Open>
auto load_from_archive_file(const std::filesystem::path& path, const Open& open, const FileReadCallback& on_read = {}) {
    return read_aligned_file(path, on_read).and_then([&](AlignedBytes bytes) {
        return add_path_to_messages(path, open(ArchiveBytes(std::move(bytes))));
    });
}

Result<Character> load_cooked_character(const ArchiveBytes& bytes, bool check_textures);

/// Returns sprites that cook to `flipbook`.
source::Sprites to_editable_sprites(Flipbook flipbook);

}  // namespace kineo
