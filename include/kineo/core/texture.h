#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>

#include "kineo/core/image.h"
#include "kineo/core/result.h"
#include "kineo/core/shared_array.h"

namespace kineo {

/// A named image whose pixels may reference a file's bytes without having been read. Immutable; copies share their
/// data, and threads may share it.
class Texture {
public:
    /// Takes ownership of the pixels of `image`.
    Texture(std::string name, Image image);
    /// Shares `pixels`. Aborts unless it has `width * height` elements.
    Texture(std::string name, uint32_t width, uint32_t height, SharedArray<Rgba8> pixels);
    /// Makes a texture whose `pixels` are verified lazily. Each read calls `verify()`, on any thread, and fails if that
    /// returns false.
    template <class Verify>
    Texture(std::string name, uint32_t width, uint32_t height, SharedArray<Rgba8> pixels, Verify verify)
        : Texture(std::move(name), width, height, std::move(pixels)) {
        verifier_ = std::make_shared<const Verify>(std::move(verify));
        call_verifier_ = [](const void* verifier) -> bool { return (*static_cast<const Verify*>(verifier))(); };
    }

    const std::string& get_name() const { return name_; }
    uint32_t get_width() const { return width_; }
    uint32_t get_height() const { return height_; }
    /// Returns whether there are no pixels, because the image was missing, could not be decoded or was not requested.
    /// Materials ignore an empty texture.
    bool empty() const { return pixels_.empty(); }

    /// Returns the pixels, in rows from the top left. For a texture from a .kineo file, the first call verifies their
    /// checksum, and a mismatch is `ErrorCode::invalid_data`.
    Result<std::span<const Rgba8>> pixels() const;
    /// Returns a copy of the pixels as an `Image`, or `ErrorCode::invalid_data` if their checksum does not match.
    Result<Image> image() const;

private:
    std::string name_;
    uint32_t width_;
    uint32_t height_;
    SharedArray<Rgba8> pixels_;
    /// A type-erased callable. `std::function` would add `<functional>` to every header that includes this one.
    std::shared_ptr<const void> verifier_;
    bool (*call_verifier_)(const void*) = nullptr;
};

}  // namespace kineo
