#include "import_parts.h"

#include <fmt/format.h>

#include "kineo/archive/open.h"
#include "kineo/load/asset_kind.h"
#include "kineo/load/import.h"

namespace kineo::cli {
namespace {

namespace fs = std::filesystem;

Result<ArchiveIndex> detect_parts(const fs::path& file, bool is_cooked) {
    if (is_cooked) return read_archive_index(file);
    if (is_model_directory(file)) return ArchiveIndex{.character = true};
    return detect_asset_kind(file).and_then([&](AssetKind kind) -> Result<ArchiveIndex> {
        if (kind == AssetKind::scene)
            return make_error(ErrorCode::unsupported,
                              file.string() + ": a scene cannot be cooked; import the files that the scene references");
        return ArchiveIndex{kind == AssetKind::model, kind == AssetKind::sprites, kind == AssetKind::controller,
                            kind == AssetKind::effect};
    });
}

}  // namespace

Result<void> add_import_part(const fs::path& file, ImportParts& parts) {
    const bool is_cooked = is_archive_file(file);
    const Result<ArchiveIndex> contents = detect_parts(file, is_cooked);
    if (!contents) return make_error(contents.error());
    if (contents->character) parts.models.push_back(file);
    parts.has_cooked_model |= contents->character && is_cooked;
    for (const auto& [has_part, part, noun] : {std::tuple(contents->flipbook, &parts.sprites, "set of sprites"),
                                               std::tuple(contents->controller, &parts.controller, "controller"),
                                               std::tuple(contents->effect, &parts.effect, "effect")}) {
        if (has_part && *part) {
            return make_error(ErrorCode::invalid_argument,
                              fmt::format("{}: a .kineo file holds one {}, which {} already provides", file.string(),
                                          noun, (*part)->string()));
        }
        if (has_part) *part = file;
    }
    return {};
}

Result<ImportParts> classify_import_parts(std::span<const fs::path> files) {
    ImportParts parts;
    for (const fs::path& file : files) {
        if (const Result<void> result = add_import_part(file, parts); !result) return make_error(result.error());
    }
    return parts;
}

}  // namespace kineo::cli
