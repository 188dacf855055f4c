#include "kineo/archive/write.h"

#include "archive/sections.h"
#include "core/error.h"
#include "kineo/archive/controller.h"
#include "kineo/archive/open.h"

namespace kineo {
namespace {

using archive::SectionData;

Result<void> check_controller(const ArchiveContents& contents) {
    if (contents.controller == nullptr) return {};
    const Result<Controller> controller =
        create_archive_controller(*contents.controller, contents.character, contents.flipbook);
    return controller ? Result<void>() : make_error(controller.error().with_context("controller"));
}

Result<void> append_section(Result<SectionData> section, std::vector<SectionData>& sections) {
    if (!section) return make_error(section.error());
    sections.push_back(std::move(*section));
    return {};
}

Result<std::vector<SectionData>> write_sections(const ArchiveContents& contents) {
    std::vector<SectionData> sections;
    const auto append_asset = [&](const auto* asset) {
        return asset == nullptr ? Result<void>() : append_section(archive::write_section(*asset), sections);
    };
    KINEO_RETURN_IF_ERROR(append_asset(contents.character));
    KINEO_RETURN_IF_ERROR(append_asset(contents.flipbook));
    KINEO_RETURN_IF_ERROR(append_asset(contents.controller));
    KINEO_RETURN_IF_ERROR(append_asset(contents.effect));
    if (sections.empty()) {
        return make_error(ErrorCode::invalid_argument,
                          "contents is empty; expected a character, a flipbook, a controller or an effect");
    }
    if (contents.character == nullptr) return sections;
    for (const Texture& texture : contents.character->textures) {
        const auto pixels = texture.pixels();
        if (!pixels) return make_error(pixels.error());
        sections.push_back({archive::SectionKind::pixels, {std::as_bytes(*pixels), nullptr}});
    }
    return sections;
}

/// Assets are plain structs that anyone may have edited, so an invalid one is reported here rather than in a game.
Result<void> validate_archive(const ArchiveBytes& file, const ArchiveContents& contents) {
    if (contents.character != nullptr) KINEO_RETURN_IF_ERROR(open_character(file));
    if (contents.flipbook != nullptr) KINEO_RETURN_IF_ERROR(open_flipbook(file));
    if (contents.controller != nullptr) KINEO_RETURN_IF_ERROR(open_controller(file));
    if (contents.effect != nullptr) KINEO_RETURN_IF_ERROR(open_effect(file));
    return {};
}

}  // namespace

Result<AlignedBytes> write_archive(const ArchiveContents& contents) {
    KINEO_RETURN_IF_ERROR(check_controller(contents));
    const Result<std::vector<SectionData>> sections = write_sections(contents);
    if (!sections) return make_error(sections.error());
    Result<AlignedBytes> file = archive::join_sections(*sections);
    if (file) KINEO_RETURN_IF_ERROR(validate_archive(*file, contents));
    return file;
}

}  // namespace kineo
