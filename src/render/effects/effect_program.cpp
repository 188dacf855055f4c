#include "render/effects/effect_program.h"

#include <glm/gtc/color_space.hpp>

#include "render/texture_validation.h"
#include "support/error.h"

namespace kineo::render {
namespace {

/// Premultiplying keeps the colour of transparent texels out of filtering and mipmaps.
Image premultiply_alpha(Image image) {
    for (Rgba8& pixel : image.pixels) {
        if (pixel.a == 255) continue;
        const Vec4 encoded = Vec4(pixel.r, pixel.g, pixel.b, pixel.a) / 255.0f;
        const Vec3 linear_color = pixel.a == 0 ? Vec3(0) : glm::convertSRGBToLinear(Vec3(encoded)) * encoded.a;
        const glm::u8vec3 srgb(glm::round(glm::convertLinearToSRGB(linear_color) * 255.0f));
        pixel = {srgb.r, srgb.g, srgb.b, pixel.a};
    }
    return image;
}

gpu::Texture upload_effect_texture(const gpu::TransferContext& transfer, const Image& image,
                                   const EffectTexture& settings) {
    validate_texture_image(image, settings.name);
    if (image.empty()) return {transfer, Image(1, 1, {255, 255, 255, 255}), vk::Format::eR8G8B8A8Unorm};
    if (settings.is_colour) return {transfer, premultiply_alpha(image), vk::Format::eR8G8B8A8Srgb};
    return {transfer, image, vk::Format::eR8G8B8A8Unorm};
}

}  // namespace

EffectProgram::EffectProgram(const gpu::TransferContext& transfer, const Effect& effect,
                             std::span<const TextureOverride> overrides)
    : overrides_(overrides.begin(), overrides.end()),
      state_(effect),
      shaders_(transfer.device, effect),
      fallback_texture_(upload_effect_texture(transfer, {}, {})),
      fallback_sampler_(gpu::make_sampler(transfer.device, {})) {
    std::vector<const Image*> images;
    for (const EffectTexture& texture : effect.get_textures()) images.push_back(&texture.image);
    for (const auto& [index, image] : overrides_) {
        if (index >= images.size()) {
            throw_error(ErrorCode::invalid_argument,
                        "TextureOverride::texture is {}; expected less than {}, the effect's texture count", index,
                        images.size());
        }
        state_.set_texture(index, images[index] = &image);
    }
    for (size_t index = 0; index < images.size(); ++index) {
        const EffectTexture& settings = effect.get_textures()[index];
        textures_.push_back(upload_effect_texture(transfer, *images[index], settings));
        samplers_.push_back(
            gpu::make_sampler(transfer.device, settings.sampler, transfer.device.get_capabilities().max_anisotropy));
    }
}

void EffectProgram::bind_resources(const gpu::CommandBuffer& commands, const gpu::ShaderLayout& layout,
                                   uint32_t first_binding, const BoundEffect& effect) const {
    layout.bind_descriptor(commands, first_binding, effect.subject);
    layout.bind_descriptor(commands, first_binding + 1, effect.uniforms);
    for (uint32_t index = 0; index < textures_.size(); ++index) {
        layout.bind_descriptor(commands, first_binding + 2 + index, {textures_[index].get_view(), *samplers_[index]});
    }
}

}  // namespace kineo::render
