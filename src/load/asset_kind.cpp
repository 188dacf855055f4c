#include "kineo/load/asset_kind.h"

#include <array>

#include "document/json/json.h"
#include "formats/unsupported/unsupported_formats.h"
#include "kineo/core/name_suggestion.h"
#include "kineo/formats/controller.h"
#include "kineo/formats/effect.h"
#include "kineo/formats/fbx.h"
#include "kineo/formats/gltf.h"
#include "kineo/support/text.h"
#include "load/archive_file.h"
#include "load/file_context.h"
#include "load/sprites/sprite_formats.h"

namespace kineo {
namespace {

/// Every file signature fits in this many bytes.
constexpr size_t signature_byte_count = size_t{1} << 16;

bool is_scene(std::span<const std::byte> bytes) {
    constexpr std::array<std::string_view, 4> keys{"objects", "camera", "background", "duration"};
    return formats::has_top_level_key(as_text(bytes), keys);
}

std::optional<AssetKind> detect_kind_from_bytes(std::span<const std::byte> bytes) {
    if (formats::is_fbx(bytes) || formats::is_gltf(bytes)) return AssetKind::model;
    if (formats::is_controller(bytes) || formats::is_unity_controller(bytes)) return AssetKind::controller;
    // Tested before sprites, because an atlas also has a "textures" key.
    if (formats::is_effect(bytes)) return AssetKind::effect;
    if (is_sprite_file(bytes)) return AssetKind::sprites;
    if (is_scene(bytes)) return AssetKind::scene;
    return std::nullopt;
}

/// Throws the error for JSON of no known kind, which probably has a syntax error or a misspelled identifying key.
[[noreturn]] void throw_unknown_json(std::string_view text) {
    const auto root = formats::parse_json(text);
    constexpr std::array<std::string_view, 5> identifying_keys{"objects", "states", "colour", "frames", "asset"};
    for (const auto& [key, value] : formats::Json(*root).get_sorted_members()) {
        const std::string hint = format_name_suggestion(key, identifying_keys);
        if (hint.ends_with('?')) throw_error("\"{:.64}\" is not a key of any file that Kineo reads; {}", key, hint);
    }
    throw_error(ErrorCode::unsupported,
                R"(the JSON has no identifying key; expected a scene's "objects", a controller's "states", )"
                R"(an effect's "colour", an atlas's "frames" or glTF's "asset")");
}

AssetKind get_primary_kind(const ArchiveIndex& index) {
    if (index.character) return AssetKind::model;
    if (index.flipbook) return AssetKind::sprites;
    return index.effect ? AssetKind::effect : AssetKind::controller;
}

}  // namespace

Result<AssetKind> detect_asset_kind(const std::filesystem::path& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) return AssetKind::sprites;
    if (is_archive_file(path)) return read_archive_index(path).transform(get_primary_kind);
    if (const auto prefix = read_file_prefix(path, signature_byte_count)) {
        if (const auto kind = detect_kind_from_bytes(*prefix)) return *kind;
    }
    // The identifying key of a JSON file may be beyond the prefix.
    return read_file(path).and_then([&](const std::vector<std::byte>& bytes) {
        const auto detect_or_throw = [&] {
            if (const auto kind = detect_kind_from_bytes(bytes)) return *kind;
            if (formats::starts_with_json_object(as_text(bytes)) && !describe_unsupported_format(bytes)) {
                throw_unknown_json(as_text(bytes));
            }
            throw_unknown_format(bytes, "a glTF or FBX file, nor any other kind that Kineo reads");
        };
        return add_path_to_error(path, catch_to_result(detect_or_throw));
    });
}

}  // namespace kineo
