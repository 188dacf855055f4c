#include "render/render_target.h"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/packing.hpp>

namespace kineo::render {
namespace {

using Usage = vk::ImageUsageFlagBits;

/// Shaders apply tone mapping before samples are resolved, so that the edges of highlights are anti-aliased.
constexpr vk::Format opaque_format = vk::Format::eR8G8B8A8Srgb;
/// Blending premultiplies, and eight bits would not keep the colour of a faint pixel.
constexpr vk::Format transparent_format = vk::Format::eR16G16B16A16Sfloat;

Rgba8 to_straight_alpha(uint64_t packed_halves) {
    const Vec4 premultiplied = glm::unpackHalf4x16(packed_halves);
    if (!(premultiplied.a * 255 >= 0.5f)) return {};
    const Vec3 srgb = glm::convertLinearToSRGB(Vec3(premultiplied) / premultiplied.a, 2.4f);
    const glm::u8vec4 bytes(glm::round(glm::clamp(Vec4(srgb, premultiplied.a), 0.0f, 1.0f) * 255.0f));
    return {bytes.r, bytes.g, bytes.b, bytes.a};
}

}  // namespace

RenderTarget::RenderTarget(const gpu::Device& device, Size image_size, const gpu::PassFormats& pass_formats)
    : size(image_size),
      formats(pass_formats),
      depth(device, {{size.width, size.height}, formats.depth, Usage::eDepthStencilAttachment, formats.samples}),
      color(
          device,
          {{size.width, size.height}, formats.color, Usage::eColorAttachment | Usage::eTransferSrc | Usage::eSampled}) {
    if (formats.samples == vk::SampleCountFlagBits::e1) return;
    samples.emplace(
        device, gpu::TextureDesc{{size.width, size.height}, formats.color, Usage::eColorAttachment, formats.samples});
}

gpu::PassFormats RenderTarget::choose_formats(const Scene& scene) {
    return {.color = scene.transparent ? transparent_format : opaque_format,
            .depth = vk::Format::eD32Sfloat,
            .samples = scene.anti_aliased ? vk::SampleCountFlagBits::e4 : vk::SampleCountFlagBits::e1};
}

gpu::Attachments RenderTarget::get_attachments() {
    if (!samples) return {.color = &color, .depth = &depth};
    return {.color = &*samples, .depth = &depth, .resolve_target = &color};
}

Image RenderTarget::to_image(const gpu::BufferSlice& pixels) const {
    Image image(size.width, size.height);
    if (formats.color == transparent_format) {
        std::ranges::transform(pixels.as_span<const uint64_t>(), image.pixels.begin(), to_straight_alpha);
    } else {
        std::ranges::copy(pixels.as_span<const Rgba8>(), image.pixels.begin());
    }
    return image;
}

}  // namespace kineo::render
