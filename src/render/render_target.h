#pragma once

#include <optional>

#include "gpu/pipeline.h"
#include "kineo/render/scene.h"

namespace kineo::render {

/// The attachments for images of one size and format.
struct RenderTarget {
    RenderTarget(const gpu::Device& device, Size image_size, const gpu::PassFormats& pass_formats);

    static gpu::PassFormats choose_formats(const Scene& scene);

    gpu::Attachments get_attachments();
    /// Converts the result of `color.download` to an image with straight alpha.
    Image to_image(const gpu::BufferSlice& pixels) const;

    Size size;
    gpu::PassFormats formats;
    /// Only with anti-aliasing.
    std::optional<gpu::Texture> samples;
    gpu::Texture depth;
    /// The resolved image, to copy to the host or to a window: sRGB, or premultiplied half floats if transparent.
    gpu::Texture color;
};

}  // namespace kineo::render
