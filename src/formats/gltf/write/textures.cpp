#include "formats/gltf/write/textures.h"

#include <algorithm>
#include <array>

#include "formats/gltf/uri.h"
#include "kineo/formats/image.h"
#include "kineo/support/text.h"

namespace kineo::formats::glb {
namespace {

struct ImageFormat {
    const char* mime_type;
    size_t signature_offset;
    std::string_view signature;
    /// The texture extension that references such an image, or null for a texture's own `source`.
    const char* extension = nullptr;
};

constexpr std::array image_formats{
    ImageFormat{"image/png", 0, "\x89PNG"},
    ImageFormat{"image/jpeg", 0, "\xFF\xD8\xFF"},
    ImageFormat{"image/ktx2", 0, "\xABKTX 20", "KHR_texture_basisu"},
    ImageFormat{"image/webp", 8, "WEBP", "EXT_texture_webp"},
    ImageFormat{"image/avif", 4, "ftypavi", "EXT_texture_avif"},
    ImageFormat{"image/vnd-ms.dds", 0, "DDS ", "MSFT_texture_dds"},
};
constexpr const ImageFormat* png_format = image_formats.data();
constexpr const ImageFormat* ktx2_format = &image_formats[2];

/// Null if glTF has no such format.
const ImageFormat* detect_image_format(std::span<const std::byte> file) {
    for (const ImageFormat& format : image_formats) {
        if (as_text(file).substr(std::min(format.signature_offset, file.size())).starts_with(format.signature))
            return &format;
    }
    return nullptr;
}

struct ImageFile {
    std::vector<std::byte> bytes;
    const ImageFormat* format = png_format;
};

/// Returns no value if `texture` has no usable image.
std::optional<ImageFile> encode_texture(const source::Texture& texture) {
    // Files that are copied are decoded too, which keeps corrupt images out of the output.
    const Result<Image> decoded = read_image(texture.file);
    const ImageFormat* format = detect_image_format(texture.file);
    if (decoded && format != nullptr && format->extension == nullptr) return ImageFile{texture.file, format};
    if (!texture.image.empty()) return ImageFile{value_or_throw(write_png(texture.image))};
    if (decoded) return ImageFile{value_or_throw(write_png(*decoded))};
    if (format == ktx2_format) return ImageFile{texture.file, format};
    return std::nullopt;
}

bool has_changed_pixels(const source::Texture& texture) {
    if (texture.image.empty()) return false;
    const Result<Image> decoded = read_image(texture.file);
    return !decoded || *decoded != texture.image;
}

void embed_image(const ImageFile& file, Document& document, Json& image) {
    image.erase("uri");
    image["mimeType"] = file.format->mime_type;
    image["bufferView"] = document.add_view(file.bytes);
}

/// The object of `texture` that has a `source` for images of `format`, or null.
Json* find_source_owner(Json& texture, const ImageFormat& format) {
    if (format.extension != nullptr && !has_extension(texture, format.extension)) return nullptr;
    Json& owner = format.extension == nullptr ? texture : texture["extensions"][format.extension];
    return get_member(owner, "source").is_number() ? &owner : nullptr;
}

Json make_sampler_json(const Sampler& sampler) {
    constexpr std::array wraps{10497, 33071, 33648};
    constexpr int nearest = 9728;
    constexpr int linear = 9729;
    constexpr int trilinear = 9987;
    const bool is_linear = sampler.filter == Filter::linear;
    return {{"wrapS", wraps[static_cast<size_t>(sampler.u)]},
            {"wrapT", wraps[static_cast<size_t>(sampler.v)]},
            {"magFilter", is_linear ? linear : nearest},
            {"minFilter", is_linear ? trilinear : nearest}};
}

}  // namespace

TextureWriter::TextureWriter(ExportContext& output)
    : output_(output),
      document_(output.document),
      images_(output.model.textures.size()),
      has_original_image_(images_.size()) {
    for (uint32_t index = 0; index < document_.get_count("images"); ++index) {
        Json image = copy_image(*output.source_files.get_base(), index);
        document_.at("images", index) = std::move(image);
    }
    std::set<uint32_t> claimed_images;
    for (size_t index = 0; index < images_.size(); ++index) {
        with_context([&] { add_image(index, claimed_images); }, "texture \"{}\"", output.model.textures[index].name);
    }
}

Json TextureWriter::copy_image(SourceFile& original, uint32_t index) {
    const JsonView description = original.get_entry("images", index);
    Json image = original.copy_entry("images", index);
    const bool is_in_view = description["bufferView"].is_reference();
    std::vector<std::byte> file;
    if (!is_in_view && description["uri"].is_string())
        file = original.get_document().read(description["uri"]).value_or(file);
    const std::span<const std::byte> bytes =
        is_in_view ? original.get_document().get_view(description["bufferView"]) : file;
    // A URI may name any external file, so one that is missing or is not an image stays a reference.
    if (!is_in_view && !is_image(bytes)) return image;

    const std::string file_name = gltf::get_uri_file_name(description["uri"].as_string_or_empty());
    if (!image.contains("name") && !file_name.empty()) image["name"] = file_name;
    image.erase("uri");
    if (const ImageFormat* format = detect_image_format(bytes)) {
        image["mimeType"] = format->mime_type;
    } else if (const Result<Image> decoded = read_image(bytes)) {
        embed_image({value_or_throw(write_png(*decoded))}, document_, image);
        return image;
    }
    image.emplace("mimeType", "application/octet-stream");
    if (!is_in_view || &original != output_.source_files.get_base()) image["bufferView"] = document_.add_view(bytes);
    return image;
}

uint32_t TextureWriter::import_image(SourceFile& original, uint32_t index) {
    if (&original == output_.source_files.get_base()) return index;
    const auto [entry, is_new] = imported_images_.try_emplace({&original, index});
    if (is_new) {
        Json image = copy_image(original, index);
        image.erase("extensions");
        entry->second = document_.add("images", std::move(image));
    }
    return entry->second;
}

void TextureWriter::add_image(size_t texture_index, std::set<uint32_t>& claimed_images) {
    const source::Texture& texture = output_.model.textures[texture_index];
    SourceFile* original = output_.source_files.open(texture.origin);
    const source::Texture* baseline = original != nullptr ? &original->get_texture(texture.origin) : nullptr;
    if (baseline != nullptr && texture.origin.index >= original->get_root()["images"].size()) {
        // The reader converted this texture from the material's own maps, which stay unless the material changes.
        has_original_image_[texture_index] = texture.file.empty() && texture.image == baseline->image;
        if (!has_original_image_[texture_index]) add_new_image(texture_index);
    } else if (baseline != nullptr) {
        update_image(texture_index, *original, claimed_images);
    } else {
        add_new_image(texture_index);
    }
}

void TextureWriter::add_new_image(size_t texture_index) {
    const source::Texture& texture = output_.model.textures[texture_index];
    const std::optional<ImageFile> file = encode_texture(texture);
    if (!file) return;
    Json image{{"name", texture.name}};
    embed_image(*file, document_, image);
    images_[texture_index] = document_.add("images", std::move(image));
}

void TextureWriter::update_image(size_t texture_index, SourceFile& original, std::set<uint32_t>& claimed_images) {
    const source::Texture& texture = output_.model.textures[texture_index];
    const source::Texture& baseline = original.get_texture(texture.origin);
    const bool has_same_file = texture.file == baseline.file;
    const bool is_unchanged = has_same_file && !has_changed_pixels(texture);
    std::optional<ImageFile> file;
    if (!is_unchanged) {
        file = has_same_file ? ImageFile{value_or_throw(write_png(texture.image))} : encode_texture(texture);
        if (!file) return;
    }

    // The first texture from an image changes it in place, so that extensions that reference it see the change.
    uint32_t index = import_image(original, texture.origin.index);
    has_original_image_[texture_index] = claimed_images.insert(index).second;
    if (!has_original_image_[texture_index])
        index = document_.add("images", copy_image(original, texture.origin.index));
    images_[texture_index] = index;
    Json& image = document_.at("images", index);
    if (texture.name != baseline.name) image["name"] = texture.name;
    if (file) {
        embed_image(*file, document_, image);
        changed_images_.insert(index);
    }
}

std::optional<uint32_t> TextureWriter::add(const TextureBinding& binding) {
    if (!images_[binding.texture] && has_original_image_[binding.texture]) add_new_image(binding.texture);
    if (!images_[binding.texture]) return std::nullopt;
    const auto [entry, is_new] = added_textures_.try_emplace({binding.texture, binding.sampler});
    if (is_new) {
        const uint32_t sampler = document_.add("samplers", make_sampler_json(binding.sampler));
        entry->second = document_.add("textures", {{"source", *images_[binding.texture]}, {"sampler", sampler}});
    }
    return entry->second;
}

uint32_t TextureWriter::import_texture(SourceFile& original, uint32_t index) {
    const auto [entry, is_new] = imported_textures_.try_emplace({&original, index});
    if (!is_new) return entry->second;
    const JsonView description = original.get_entry("textures", index);
    Json texture = original.copy_entry("textures", index);
    texture.erase("extensions");
    if (description["sampler"].is_reference()) {
        texture["sampler"] =
            document_.add("samplers", copy_sanitized(description["sampler"].resolve_index("samplers")));
    }
    for (const ImageFormat& format : image_formats) {
        const JsonView source =
            (format.extension == nullptr ? description : description.get_extension(format.extension))["source"];
        if (!source.is_reference()) continue;
        Json& owner = format.extension == nullptr ? texture : texture["extensions"][format.extension];
        owner["source"] = import_image(original, source.as_index("images"));
        if (!texture.contains("source")) document_.add("extensionsRequired", format.extension);
    }
    return entry->second = document_.add("textures", std::move(texture));
}

bool TextureWriter::has_same_source(const TextureBinding& binding, const SourceFile& original,
                                    const TextureBinding& original_binding) const {
    const source::Origin& origin = output_.model.textures[binding.texture].origin;
    return has_original_image_[binding.texture] && original.is_file_of(origin) &&
           binding.sampler == original_binding.sampler &&
           origin.index == original.get_model().textures[original_binding.texture].origin.index;
}

void TextureWriter::select_image_extension(Json& texture) {
    for (const ImageFormat& declared : image_formats) {
        Json* owner = find_source_owner(texture, declared);
        if (owner == nullptr || (*owner)["source"] < 0 || (*owner)["source"] >= document_.get_count("images")) continue;
        const auto image = (*owner)["source"].get<uint32_t>();
        const Json& description = document_.at("images", image);
        const Json& mime_type = get_member(description, "mimeType");
        const auto* actual = std::ranges::find_if(
            image_formats, [&](const ImageFormat& format) { return mime_type == format.mime_type; });
        if (actual == image_formats.end() || get_member(description, "bufferView").is_null()) continue;
        if (actual->extension == declared.extension && !changed_images_.contains(image)) continue;

        // The texture's other images are alternatives to this one, and would hide the change.
        texture.erase("source");
        for (const ImageFormat& format : image_formats) {
            if (format.extension != nullptr) erase_extension(texture, format.extension);
        }
        (actual->extension == nullptr ? texture : texture["extensions"][actual->extension])["source"] = image;
        if (actual->extension != nullptr) document_.add("extensionsRequired", actual->extension);
        return;
    }
}

void TextureWriter::finish() {
    for (uint32_t index = 0; index < document_.get_count("textures"); ++index) {
        select_image_extension(document_.at("textures", index));
    }
}

}  // namespace kineo::formats::glb
