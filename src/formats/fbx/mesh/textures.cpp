#include "formats/fbx/mesh/textures.h"

#include <algorithm>

#include "formats/fbx/euler.h"
#include "kineo/formats/image.h"
#include "kineo/support/text.h"
#include "support/base64.h"

namespace kineo::formats::fbx {
namespace {

std::string get_relative_path(const Object& object) {
    return to_forward_slashes(object["RelativeFilename"].get_text());
}

std::string get_absolute_path(const Object& object) {
    const std::string_view path = object[object["FileName"] ? "FileName" : "Filename"].get_text();
    if (!path.empty()) return to_forward_slashes(path);
    // 3ds Max's OSL and Arnold bitmap nodes have the path in a parameter of their shader.
    for (const Record& property : object["Properties70"].children) {
        if (property.get_text().ends_with("|Filename") || property.get_text().ends_with("|filename")) {
            return to_forward_slashes(object.properties.get_text(property.get_text()));
        }
    }
    return {};
}

/// The last `count` parts of the path.
std::string get_path_suffix(const std::string& path, int count) {
    size_t start = path.size();
    for (; count > 0 && start != std::string::npos; --count)
        start = start == 0 ? std::string::npos : path.rfind('/', start - 1);
    return path.substr(start + 1);
}

const Record* find_content(const Object& video) {
    const Record& content = video["Content"];
    return content.get_text().empty() ? nullptr : &content;
}

/// The file's V axis points up, so V is flipped before and after the transform.
glm::mat3x2 compute_uv_transform(const Properties& texture) {
    const source::Transform transform{texture.vector("Translation"),
                                      EulerOrder().to_quaternion(texture.vector("Rotation")),
                                      texture.vector("Scaling", 1)};
    const glm::dmat4 m = transform.to_matrix();
    const glm::dmat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
    return glm::dmat3x2(flip * glm::dmat3(m[0].x, m[0].y, 0, m[1].x, m[1].y, 0, m[3].x, m[3].y, 1) * flip);
}

}  // namespace

std::string get_image_path(const Object& object) {
    const std::string absolute = get_absolute_path(object);
    return absolute.empty() ? get_relative_path(object) : absolute;
}

uint32_t find_uv_set(const Object& texture, std::span<const std::string_view> uv_set_names) {
    const auto found = std::ranges::find(uv_set_names, texture.properties.get_text("UVSet"));
    return found != uv_set_names.end() ? static_cast<uint32_t>(found - uv_set_names.begin()) : 0;
}

void remove_unused_textures(source::Model& model) {
    std::vector<source::Texture> used;
    std::map<uint32_t, uint32_t> new_indices;
    for (Material& material : model.materials) {
        for (const auto member : material_maps) {
            std::optional<TextureBinding>& map = material.*member;
            if (!map) continue;
            const auto [entry, is_new] = new_indices.try_emplace(map->texture, static_cast<uint32_t>(used.size()));
            if (is_new) used.push_back(std::move(model.textures[map->texture]));
            map->texture = entry->second;
        }
    }
    model.textures = std::move(used);
}

TextureTable::TextureTable(Scene& scene, const Neighbours& resolver, bool decodes_images,
                           std::vector<source::Texture>& textures)
    : scene_(scene), resolver_(resolver), decodes_images_(decodes_images), textures_(textures) {
    for (const Object& object : scene.objects) {
        if (object.type == "Video" && find_content(object) != nullptr)
            contents_.emplace(get_image_path(object), find_content(object));
    }
}

std::vector<std::byte> TextureTable::read_embedded_image(const Record& content) {
    std::vector<std::byte> file;
    for (const Value& chunk : content.values) {
        scene_.budget.consume_memory<std::byte>(chunk.bytes.size());
        if (scene_.document.binary) {
            const auto bytes = std::as_bytes(std::span(chunk.bytes));
            file.insert(file.end(), bytes.begin(), bytes.end());
            continue;
        }
        const auto bytes = decode_base64(chunk.bytes);
        if (!bytes) return {};
        file.insert(file.end(), bytes->begin(), bytes->end());
    }
    return file;
}

Result<std::vector<std::byte>> TextureTable::read_external_image(const std::string& relative,
                                                                 const std::string& absolute) {
    if (!resolver_) return make_error(ErrorCode::not_found, "was not found");
    const std::string name = get_path_suffix(relative.empty() ? absolute : relative, 1);
    // Autodesk's tools unpack a file's images into a directory named after the file.
    const Properties info(scene_.document.root["FBXHeaderExtension"]["SceneInfo"]);
    scene_.budget.consume_steps(4096 + info.size() + info.get_text("DocumentUrl").size());
    const std::string document_name = get_path_suffix(to_forward_slashes(info.get_text("DocumentUrl")), 1);
    const std::string media_path =
        document_name.empty() ? "" : document_name.substr(0, document_name.rfind('.')) + ".fbm/" + name;

    std::set<std::string> tried_paths{""};
    for (const std::string& path : {relative, name, get_path_suffix(relative, 2), get_path_suffix(absolute, 2),
                                    media_path, "textures/" + name, "../textures/" + name}) {
        if (path.starts_with('/') || path.contains(':') || !tried_paths.insert(path).second) continue;
        Result<std::vector<std::byte>> file = resolver_(path);
        if (file && !file->empty()) {
            scene_.budget.consume_memory<std::byte>(file->size());
            return file;
        }
        if (!file && file.error().code == ErrorCode::unsupported)
            return make_error(ErrorCode::unsupported, "is left out: " + file.error().message);
    }
    return make_error(ErrorCode::not_found, "was not found");
}

std::optional<TextureBinding> TextureTable::bind_texture(const Object& texture) {
    const Object* video = scene_.find_input(texture, "Video");
    const Object& path_owner = video != nullptr && get_image_path(texture).empty() ? *video : texture;
    const std::string path = get_image_path(path_owner);
    scene_.budget.consume_steps(8 * path.size());
    const Record* content = video != nullptr ? find_content(*video) : nullptr;
    if (content == nullptr) {
        if (path.empty()) return std::nullopt;
        const auto shared_content = contents_.find(video != nullptr ? get_image_path(*video) : path);
        if (shared_content != contents_.end()) content = shared_content->second;
    }

    const auto [entry, is_new] = texture_indices_.try_emplace({path, content}, static_cast<uint32_t>(textures_.size()));
    if (is_new) {
        source::Texture image{.name = path.empty() ? std::string(texture.name) : get_path_suffix(path, 1)};
        if (content != nullptr) image.file = read_embedded_image(*content);
        if (image.file.empty()) {
            if (auto file = read_external_image(get_relative_path(path_owner), get_absolute_path(path_owner))) {
                image.file = std::move(*file);
            } else {
                scene_.warnings.insert(fmt::format("texture \"{}\" {}", image.name, file.error().message));
            }
        }
        textures_.push_back(std::move(image));
    }
    const auto get_address_mode = [&](std::string_view mode) {
        return texture.properties.get_integer(mode) == 1 ? AddressMode::clamp : AddressMode::repeat;
    };
    return TextureBinding{entry->second,
                          {get_address_mode("WrapModeU"), get_address_mode("WrapModeV")},
                          compute_uv_transform(texture.properties)};
}

const Image* TextureTable::decode_image(const TextureBinding& binding) {
    if (!decodes_images_ || !has_image(binding)) return nullptr;
    const auto [entry, is_new] = decoded_images_.try_emplace(binding.texture);
    Result<Image>& image = entry->second;
    if (is_new) {
        const source::Texture& texture = textures_[binding.texture];
        if (decoded_bytes_ >= limits::max_decoded_bytes) {
            image = format_error(ErrorCode::limit_exceeded, "the preceding images exceed {} bytes",
                                 limits::max_decoded_bytes);
        } else {
            image = texture.file.empty() ? texture.image : read_image(texture.file);
        }
        if (image) decoded_bytes_ += std::span(image->pixels).size_bytes();
    }
    return image && !image->empty() ? &*image : nullptr;
}

void TextureTable::warn_about_dropped_images(std::span<const Material> materials) {
    std::set<uint32_t> used;
    for (const Material& material : materials) {
        for (const auto member : material_maps) {
            if (const std::optional<TextureBinding>& map = material.*member) used.insert(map->texture);
        }
    }
    for (const auto& [index, image] : decoded_images_) {
        if (image || used.contains(index)) continue;
        scene_.warnings.insert(
            fmt::format("texture \"{}\" is left out: {}", textures_[index].name, image.error().message));
    }
}

std::optional<uint32_t> TextureTable::add_computed_image(const std::string& name, glm::uvec2 size,
                                                         const std::function<void(Image&)>& fill_pixels) {
    const size_t byte_count = sizeof(Rgba8) * size.x * size.y;
    if (computed_bytes_ + byte_count > limits::max_decoded_bytes) {
        scene_.warnings.insert(fmt::format("texture \"{}\" is left out: the computed images exceed {} bytes", name,
                                           limits::max_decoded_bytes));
        return std::nullopt;
    }
    computed_bytes_ += byte_count;
    Image image(size.x, size.y, {255, 255, 255, 255});
    fill_pixels(image);
    textures_.push_back({.name = name, .image = std::move(image)});
    return static_cast<uint32_t>(textures_.size() - 1);
}

}  // namespace kineo::formats::fbx
