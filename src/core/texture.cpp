#include "kineo/core/texture.h"

#include "core/error.h"
#include "core/precondition.h"

namespace kineo {

Texture::Texture(std::string name, Image image)
    : Texture(std::move(name), image.width, image.height, std::move(image.pixels)) {}

Texture::Texture(std::string name, uint32_t width, uint32_t height, SharedArray<Rgba8> pixels)
    : name_(std::move(name)), width_(width), height_(height), pixels_(std::move(pixels)) {
    detail::check_precondition(pixels_.size() == size_t{width} * height,
                               "Texture: pixels has {} elements; expected {} x {}", pixels_.size(), width, height);
}

Result<std::span<const Rgba8>> Texture::pixels() const {
    if (verifier_ && !call_verifier_(verifier_.get()))
        return format_error("texture \"{}\" is damaged: the checksum of the pixels does not match", name_);
    return std::span(pixels_);
}

Result<Image> Texture::image() const {
    return pixels().transform([&](std::span<const Rgba8> verified_pixels) {
        Image copy;
        copy.width = width_;
        copy.height = height_;
        copy.pixels.assign(verified_pixels.begin(), verified_pixels.end());
        return copy;
    });
}

}  // namespace kineo
