#pragma once

#include <functional>
#include <map>
#include <optional>

#include "formats/fbx/parse/scene.h"
#include "kineo/formats/file_resolver.h"
#include "kineo/source/model.h"

namespace kineo::formats::fbx {

/// The path of the image file that a Texture or Video object names; empty if it names none.
std::string get_image_path(const Object& object);

/// The index in `uv_set_names` of the UV set that a Texture object selects; 0 if there is no set of that name.
uint32_t find_uv_set(const Object& texture, std::span<const std::string_view> uv_set_names);

/// Removes the textures that no material uses, such as those that were only inputs of computed images.
void remove_unused_textures(source::Model& model);

/// Adds each image to the model once, when a material first uses it.
class TextureTable {
public:
    /// If `decodes_images` is false, `decode_image` always returns null.
    TextureTable(Scene& scene, const Neighbours& resolver, bool decodes_images, std::vector<source::Texture>& textures);

    /// For a Texture object. Returns nothing if it names no image, as a procedural texture doesn't.
    std::optional<TextureBinding> bind_texture(const Object& texture);
    bool has_image(const TextureBinding& binding) const {
        return !textures_[binding.texture].file.empty() || !textures_[binding.texture].image.empty();
    }
    const std::string& get_name(const TextureBinding& binding) const { return textures_[binding.texture].name; }
    /// The pixels of a texture that `bind_texture` returned, or of a computed one, which stay valid as long as this
    /// object. Null if the image is missing or cannot be decoded.
    const Image* decode_image(const TextureBinding& binding);
    /// Warns of each image that `decode_image` failed on and that none of `materials` uses. Loaders report the others.
    void warn_about_dropped_images(std::span<const Material> materials);
    /// Adds an image that was computed from others, and returns its texture index. Returns none, with a warning, if
    /// the computed images would exceed `limits::max_decoded_bytes`. `fill_pixels` fills an image of `size`, which
    /// starts white.
    std::optional<uint32_t> add_computed_image(const std::string& name, glm::uvec2 size,
                                               const std::function<void(Image&)>& fill_pixels);

private:
    std::vector<std::byte> read_embedded_image(const Record& content);
    /// The error continues a sentence that starts with the texture's name.
    Result<std::vector<std::byte>> read_external_image(const std::string& relative, const std::string& absolute);

    Scene& scene_;
    const Neighbours& resolver_;
    bool decodes_images_;
    std::vector<source::Texture>& textures_;
    /// By texture index.
    std::map<uint32_t, Result<Image>> decoded_images_;
    size_t decoded_bytes_ = 0;
    size_t computed_bytes_ = 0;
    /// By path. Of several Video objects for one image, only one carries its bytes.
    std::map<std::string, const Record*> contents_;
    std::map<std::pair<std::string, const Record*>, uint32_t> texture_indices_;
};

}  // namespace kineo::formats::fbx
