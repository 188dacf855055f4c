#include "formats/unsupported/unsupported_formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "document/json/json.h"
#include "kineo/support/text.h"

namespace kineo {
namespace unsupported {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view extract_remedy = "extract it, and pass the files in it";
constexpr std::string_view convert_model_remedy = "convert it to glTF or FBX, for example with Blender";
constexpr std::string_view export_model_remedy = "export it as FBX or glTF from that program";
constexpr std::string_view export_image_remedy = "export it as PNG";
constexpr std::string_view export_atlas_remedy = "export the atlas as TexturePacker JSON";
constexpr std::string_view export_frames_remedy = "export its frames as PNG images or as a TexturePacker JSON atlas";
constexpr std::string_view source_files_remedy = "pass the model, image or clip files that it was made from";

/// The offset of a signature that may occur anywhere in the first `search_size` bytes.
constexpr size_t any_offset = SIZE_MAX;
constexpr size_t search_size = 4096;

struct Signature {
    size_t offset;
    std::string_view bytes;
    std::string_view format;
    std::string_view remedy;
};

/// The first match wins. Image formats are named by `formats::read_image`.
constexpr std::array signatures{
    Signature{0, "\xFF\xFE\0\0"sv, "UTF-32 text", "save it as UTF-8"},
    Signature{0, "\0\0\xFE\xFF"sv, "UTF-32 text", "save it as UTF-8"},
    Signature{0, "\xFF\xFE", "UTF-16 text", "save it as UTF-8"},
    Signature{0, "\xFE\xFF", "UTF-16 text", "save it as UTF-8"},
    Signature{0, "\0\x05\x16\x07"sv, "macOS metadata (AppleDouble)", "pass the file whose name lacks the leading ._"},

    Signature{30, "mimetypeapplication/x-kra", "a Krita document", export_image_remedy},
    Signature{30, "mimetypeimage/openraster", "an OpenRaster document", export_image_remedy},
    Signature{0, "PK\x03\x04", "a zip archive", extract_remedy},
    Signature{0, "PK\x05\x06", "an empty zip archive", "download or create it again"},
    Signature{0, "7z\xBC\xAF\x27\x1C", "a 7z archive", extract_remedy},
    Signature{0, "Rar!\x1A\x07", "a RAR archive", extract_remedy},
    Signature{0, "\xFD\x37zXZ", "an xz archive", extract_remedy},
    Signature{257, "ustar", "a tar archive", extract_remedy},
    Signature{0, "\x1F\x8B\x08", "a gzip archive",
              "import a .unitypackage into a Unity project, export a compressed .blend from Blender as glTF or FBX, "
              "or extract any other"},
    Signature{0, "\x28\xB5\x2F\xFD", "a Zstandard archive",
              "export a compressed .blend from Blender as glTF or FBX, or extract any other"},

    Signature{0, "BLENDER", "a Blender file", export_model_remedy},
    Signature{0, "\xD0\xCF\x11\xE0", "a 3ds Max scene or another OLE compound file", "export it from 3ds Max as FBX"},
    Signature{0, "//Maya ASCII", "a Maya ASCII scene", export_model_remedy},
    Signature{0, "FOR4", "a Maya binary file", export_model_remedy},
    Signature{0, "FOR8", "a Maya binary file", export_model_remedy},
    Signature{1, "C4DC4D", "a Cinema 4D scene", export_model_remedy},
    Signature{0, "PXR-USDC", "a USD file", convert_model_remedy},
    Signature{0, "#usda", "a USD file", convert_model_remedy},
    Signature{0, "Ogawa", "an Alembic cache", "export the rig that it was made from as glTF or FBX"},
    Signature{0, "HIERARCHY", "a BVH motion capture file", convert_model_remedy},
    Signature{0, "PMX ", "a MikuMikuDance model", convert_model_remedy},
    Signature{0, "Vocaloid Motion Data", "a MikuMikuDance motion", convert_model_remedy},
    Signature{0, "xof 03", "a DirectX .x model", convert_model_remedy},
    Signature{0, "VOX ", "a MagicaVoxel model", convert_model_remedy},
    Signature{0, "ply\n", "a PLY mesh", convert_model_remedy},
    Signature{0, "ply\r", "a PLY mesh", convert_model_remedy},
    Signature{0, "solid ", "an STL mesh", convert_model_remedy},
    Signature{6, "\x02\0\x0A\0\0\0"sv, "a 3D Studio (.3ds) model", convert_model_remedy},
    Signature{any_offset, "<COLLADA", "a COLLADA (.dae) file", convert_model_remedy},

    Signature{0, "\xC1\x83\x2A\x9E", "an Unreal Engine asset", "export it as FBX from the Unreal Editor"},
    Signature{0, "UnityFS", "a Unity asset bundle", source_files_remedy},
    Signature{0, "fileFormatVersion:", "a Unity .meta file", "pass the asset beside it"},
    Signature{any_offset, "\n--- !u!221 ", "a Unity override controller", "pass the .controller that it overrides"},
    Signature{any_offset, "\n--- !u!319 ", "a Unity avatar mask", "pass the .controller that uses it"},
    Signature{any_offset, "\n--- !u!1 ", "a Unity prefab or scene", source_files_remedy},
    Signature{any_offset, "\n--- !u!1001 ", "a Unity prefab or scene", source_files_remedy},
    Signature{0, "[gd_scene", "a Godot scene", source_files_remedy},
    Signature{0, "[gd_resource", "a Godot resource", source_files_remedy},
    Signature{0, "RSRC", "a Godot resource", source_files_remedy},

    Signature{0, "gimp xcf", "a GIMP document", export_image_remedy},
    Signature{any_offset, "<TextureAtlas", "an XML texture atlas", export_atlas_remedy},
    Signature{any_offset, "<plist", "a property list, as in a Cocos2d atlas", export_atlas_remedy},
    Signature{any_offset, "<spriter_data", "a Spriter project", export_frames_remedy},
    Signature{any_offset, "<html", "an HTML page", "download the raw file that it shows"},
    Signature{any_offset, "<svg", "an SVG image", export_image_remedy},
    Signature{4, "ftypisom", "an MP4 video", export_frames_remedy},
    Signature{4, "ftypmp4", "an MP4 video", export_frames_remedy},
    Signature{4, "ftypqt", "a QuickTime video", export_frames_remedy},
    Signature{0, "\x1A\x45\xDF\xA3", "a WebM or Matroska video", export_frames_remedy},
};

bool has_signature(std::string_view text, const Signature& signature) {
    if (signature.offset == any_offset) return text.substr(0, search_size).contains(signature.bytes);
    return text.substr(std::min(signature.offset, text.size())).starts_with(signature.bytes);
}

uint64_t read_big_endian(std::string_view text, size_t offset, size_t size) {
    uint64_t value = 0;
    for (const char byte : text.substr(offset, size)) value = value << 8 | static_cast<uint8_t>(byte);
    return value;
}

/// Unity's serialized files have no signature, but their header has a small version number and the file's size, which
/// version 22 moved to a 64-bit field.
bool is_binary_unity_asset(std::string_view text) {
    if (text.size() < 32) return false;
    const uint64_t version = read_big_endian(text, 8, 4);
    const uint64_t file_size = version >= 22 ? read_big_endian(text, 24, 8) : read_big_endian(text, 4, 4);
    return version >= 5 && version < 100 && file_size == text.size();
}

/// Without a byte-order mark: ASCII characters that alternate with zeros.
bool is_utf16_without_bom(std::string_view text) {
    constexpr size_t tested_size = 16;
    if (text.size() < tested_size) return false;
    const size_t character_offset = text[0] == '\0' ? 1 : 0;
    for (size_t index = 0; index < tested_size; index += 2) {
        const auto character = static_cast<uint8_t>(text[index + character_offset]);
        if (character < '\t' || character > '~' || text[index + 1 - character_offset] != '\0') return false;
    }
    return true;
}

/// OBJ has no signature, so this looks for a vertex statement.
bool is_wavefront_obj(std::string_view text) {
    const std::string start = "\n" + std::string(text.substr(0, search_size));
    const size_t vertex = start.find("\nv ");
    if (vertex == std::string::npos) return false;
    const size_t coordinate = start.find_first_not_of(" -", vertex + 2);
    return coordinate != std::string::npos && "0123456789."sv.contains(start[coordinate]);
}

std::string format_message(std::string_view format, std::string_view remedy) {
    return fmt::format("this is {}, which Kineo does not read: {}", format, remedy);
}

std::optional<std::string> describe_json(std::string_view text) {
    const auto has_key = [&](std::string_view key) { return formats::has_top_level_key(text, {&key, 1}); };
    if (has_key("skeleton") && has_key("bones")) return format_message("a Spine skeleton", export_frames_remedy);
    if (has_key("armature")) return format_message("a DragonBones skeleton", export_frames_remedy);
    return std::nullopt;
}

}  // namespace
}  // namespace unsupported

std::optional<std::string> describe_unreadable_asset(std::span<const std::byte> bytes) {
    if (as_text(bytes).starts_with("version https://git-lfs")) {
        return "this is a Git LFS pointer, not the file itself: run `git lfs pull`";
    }
    if (!unsupported::is_binary_unity_asset(as_text(bytes))) return std::nullopt;
    return unsupported::format_message("a binary Unity asset",
                                       "in Unity's Project Settings > Editor, set Asset Serialization to Force Text");
}

std::optional<std::string> describe_unsupported_format(std::span<const std::byte> bytes) {
    using namespace unsupported;
    const std::string_view text = as_text(bytes);
    if (is_utf16_without_bom(text)) return format_message("UTF-16 text", "save it as UTF-8");
    // Before the signatures, since a string in JSON may contain one.
    if (formats::starts_with_json_object(text)) return describe_json(text);
    if (auto cause = describe_unreadable_asset(bytes)) return cause;
    for (const Signature& signature : signatures) {
        if (has_signature(text, signature)) return format_message(signature.format, signature.remedy);
    }
    if (!is_wavefront_obj(text)) return std::nullopt;
    return fmt::format("this is not a glTF or FBX file but a Wavefront OBJ mesh: {}", convert_model_remedy);
}

}  // namespace kineo
