#include "load/archive_file.h"

#include "kineo/load/asset_kind.h"
#include "kineo/load/files.h"

namespace kineo {

bool is_archive_file(const std::filesystem::path& path) {
    return read_file_prefix(path, archive_alignment).transform(is_archive).value_or(false);
}

Result<ArchiveIndex> read_archive_index(const std::filesystem::path& path) {
    constexpr size_t typical_table_bytes = 4096;
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (const auto start = read_file_prefix(path, typical_table_bytes); start && !error) {
        if (const auto index = read_archive_index(*start, size)) return index;
    }
    return read_file(path).and_then(
        [&](const std::vector<std::byte>& bytes) { return add_path_to_error(path, read_archive_index(bytes)); });
}

ArchiveBytes copy_to_archive_bytes(std::span<const std::byte> bytes) {
    return AlignedBytes(bytes.begin(), bytes.end());
}

Result<Character> load_cooked_character(const ArchiveBytes& bytes, bool check_textures) {
    Result<Character> character = open_character(bytes);
    if (!character || !check_textures) return character;
    for (const Texture& texture : character->textures) {
        if (const auto pixels = texture.pixels(); !pixels) return make_error(pixels.error());
    }
    return character;
}

source::Sprites to_editable_sprites(Flipbook flipbook) {
    const double resolution = static_cast<double>(flipbook.cells[0].size.x) / flipbook.frames[0].size.x;
    source::Sprites sprites{.name = std::move(flipbook.name),
                            .is_prepacked = true,
                            .frames = std::move(flipbook.cells),
                            .slices = std::move(flipbook.slices),
                            .resolution = resolution};
    for (Image& page : flipbook.pages) sprites.pages.push_back({.image = std::move(page)});
    for (const SpriteClip& clip : flipbook.clips) sprites.clips.push_back(clip.get_sequence());
    return sprites;
}

}  // namespace kineo
