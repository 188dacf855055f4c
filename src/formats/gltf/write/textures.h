#pragma once

#include "formats/gltf/write/export_context.h"

namespace kineo::formats::glb {

/// Writes images, samplers and what glTF calls a texture: an image with a sampler.
class TextureWriter {
public:
    /// Embeds the base file's images, and writes an image for each texture of the model that is new or changed.
    explicit TextureWriter(ExportContext& output);

    /// The index of a texture for `binding`, unless its image is omitted.
    std::optional<uint32_t> add(const TextureBinding& binding);
    /// Copies texture `index` of `original`, which is not the base file, with its sampler and images. Returns its index
    /// in the document.
    uint32_t import_texture(SourceFile& original, uint32_t index);
    /// Whether the texture that `original_binding` was read from is still correct for `binding`.
    bool has_same_source(const TextureBinding& binding, const SourceFile& original,
                         const TextureBinding& original_binding) const;

    /// Points each texture at its image through the extension that the image's format needs. Call it last.
    void finish();

private:
    using FileEntry = std::pair<const SourceFile*, uint32_t>;

    Json copy_image(SourceFile& original, uint32_t index);
    /// The index in the document of image `index` of `original`.
    uint32_t import_image(SourceFile& original, uint32_t index);
    void add_image(size_t texture_index, std::set<uint32_t>& claimed_images);
    void add_new_image(size_t texture_index);
    void update_image(size_t texture_index, SourceFile& original, std::set<uint32_t>& claimed_images);
    void select_image_extension(Json& texture);

    ExportContext& output_;
    Document& document_;
    /// For each texture of the model, its image in the document.
    std::vector<std::optional<uint32_t>> images_;
    /// For each texture of the model, whether the original file's references to its origin are still correct.
    std::vector<bool> has_original_image_;
    std::set<uint32_t> changed_images_;
    std::map<std::pair<uint32_t, Sampler>, uint32_t> added_textures_;
    std::map<FileEntry, uint32_t> imported_textures_;
    std::map<FileEntry, uint32_t> imported_images_;
};

}  // namespace kineo::formats::glb
