#include "load/sprites/sprite_formats.h"

#include <algorithm>
#include <array>

#include "formats/aseprite/read_aseprite.h"
#include "formats/gif/read_gif.h"
#include "formats/image/orientation.h"
#include "kineo/formats/aseprite.h"
#include "kineo/formats/atlas.h"
#include "kineo/formats/controller.h"
#include "kineo/formats/gif.h"
#include "kineo/formats/image.h"
#include "kineo/load/unity_assets.h"
#include "kineo/support/text.h"
#include "load/archive_file.h"
#include "load/file_context.h"

namespace kineo {
namespace {

/// An animated PNG decodes as its first frame, which would silently drop the other frames.
bool is_animated_png(std::string_view bytes) {
    return bytes.starts_with("\x89PNG") && bytes.substr(0, bytes.find("IDAT")).contains("acTL");
}

Result<source::Sprites> read_single_image(const SpriteFile& file) {
    if (is_animated_png(as_text(file.bytes)))
        return make_error(ErrorCode::unsupported,
                          "an animated PNG is not supported; export a sprite sheet, a GIF or separate frames");
    return formats::read_upright_image(file.bytes).transform([&](Image image) {
        source::Sprites sprites{.is_prepacked = true};
        sprites.add_frame(file.path.stem().string(), std::move(image), 1 / file.options.fps);
        sprites.pages[0].name = file.path.filename().string();
        return sprites;
    });
}

/// With a .meta file beside it, an image has the sprites and pivots that it has in Unity.
Result<source::Sprites> read_image_with_meta(const SpriteFile& file) {
    const std::string name = file.path.filename().string();
    if (name.empty() || file.options.grid || !file.may_have_meta) return read_single_image(file);
    Result<std::vector<std::byte>> meta = file.file_resolver(name + ".meta");
    if (!meta) return read_single_image(file);

    Result<source::Sprites> sheet = formats::read_unity_texture(
        {name, {file.bytes.begin(), file.bytes.end()}, std::move(*meta)}, 1 / file.options.fps);
    if (sheet) return sheet;
    return read_single_image(file).transform([&](source::Sprites single_image) {
        single_image.warnings.push_back("the image is read as one frame: " + sheet.error().message);
        return single_image;
    });
}

Result<source::Sprites> read_unity_sprite_clip(const SpriteFile& file) {
    if (file.path.empty()) return formats::read_unity_clip(file.bytes, {});
    return formats::read_unity_clip(file.bytes, make_unity_asset_finder(file.path, file.options.on_read));
}

Result<source::Sprites> read_atlas(const SpriteFile& file) {
    return formats::read_atlas(file.bytes, file.path.filename().string(), file.file_resolver, 1 / file.options.fps);
}

/// Reads all sprite clips that a Unity controller plays.
Result<source::Sprites> read_controller_sprites(const SpriteFile& file) {
    const auto find_asset = file.path.empty() ? nullptr : make_unity_asset_finder(file.path, file.options.on_read);
    return formats::read_unity_controller(file.bytes, find_asset)
        .and_then([](ControllerFile read) -> Result<source::Sprites> {
            if (!read.sprites)
                return make_error(ErrorCode::not_found, "the controller plays no sprite clip that can be found");
            read.sprites->warnings = std::move(read.warnings);
            return std::move(*read.sprites);
        });
}

template <auto read_stored_sprites>
Result<source::Sprites> read_into_store(const SpriteFile& file) {
    return read_stored_sprites(file.bytes, file.store);
}

struct SpriteFormat {
    bool (*matches_bytes)(std::span<const std::byte>);
    Result<source::Sprites> (*read)(const SpriteFile&);
};

/// The first matching format reads the file. Single images come last, because TGA has no signature.
constexpr std::array sprite_formats{
    SpriteFormat{formats::is_gif, read_into_store<formats::gif::read_stored_sprites>},
    SpriteFormat{formats::is_aseprite, read_into_store<formats::aseprite::read_stored_sprites>},
    SpriteFormat{formats::is_unity_controller, read_controller_sprites},
    SpriteFormat{formats::is_unity_clip, read_unity_sprite_clip},
    SpriteFormat{formats::is_atlas, read_atlas},
    SpriteFormat{formats::is_image, read_image_with_meta},
};

const SpriteFormat* detect_sprite_format(std::span<const std::byte> bytes) {
    const auto* found =
        std::ranges::find_if(sprite_formats, [&](const auto& format) { return format.matches_bytes(bytes); });
    return found == sprite_formats.end() ? nullptr : found;
}

}  // namespace

bool is_sprite_file(std::span<const std::byte> bytes) {
    return detect_sprite_format(bytes) != nullptr;
}

source::Sprites read_sprite_file(const SpriteFile& file) {
    if (is_archive(file.bytes)) return value_or_throw(open_flipbook(file.bytes).transform(to_editable_sprites));
    const SpriteFormat* format = detect_sprite_format(file.bytes);
    if (format == nullptr)
        throw_unknown_format(file.bytes, "an image, a GIF, an Aseprite file, an atlas or a Unity clip");
    return value_or_throw(format->read(file));
}

}  // namespace kineo
