#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstring>

#include "formats/deflate/inflater.h"
#include "formats/image/codecs.h"
#include "support/error.h"

namespace kineo::formats::image {
namespace {

/// libpng's simple reader always converts gamma, which would spoil normal maps, so this drives the full one.
class PngReader {
public:
    explicit PngReader(Bytes bytes)
        : remaining_bytes_(bytes),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {
        if (info_ == nullptr) throw std::bad_alloc();
        png_set_read_fn(png_, this, on_read);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Image read_pixels() {
        call_with_error_handler([&] {
            // Skips text and profiles, which may be compressed and are of no use here.
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            png_read_info(png_, info_);
        });
        const uint32_t width = png_get_image_width(png_, info_);
        const uint32_t height = png_get_image_height(png_, info_);
        check_size(width, height);
        if (png_get_rowbytes(png_, info_) * height / max_deflate_ratio > remaining_bytes_.size())
            throw_truncated_error();

        Image image(width, height);
        std::vector<png_bytep> rows(height);
        for (uint32_t y = 0; y < height; ++y) rows[y] = &image.at(0, y).r;
        call_with_error_handler([&] {
            png_set_expand(png_);
            png_set_scale_16(png_);
            png_set_gray_to_rgb(png_);
            png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
            png_read_image(png_, rows.data());
        });
        return image;
    }

private:
    /// libpng exits `function` with longjmp, so `function` must own no resource.
    template <class Function>
    void call_with_error_handler(const Function& function) {
        if (setjmp(png_jmpbuf(png_)) != 0) throw ErrorException({error_.data()});
        function();
    }

    static void on_error(png_structp png, png_const_charp message) {
        auto& error = static_cast<PngReader*>(png_get_error_ptr(png))->error_;
        std::snprintf(error.data(), error.size(), "%s", message);
        png_longjmp(png, 1);
    }

    static void on_read(png_structp png, png_bytep output, size_t size) {
        Bytes& remaining_bytes = static_cast<PngReader*>(png_get_io_ptr(png))->remaining_bytes_;
        if (size > remaining_bytes.size()) png_error(png, "the file is truncated");
        std::memcpy(output, remaining_bytes.data(), size);
        remaining_bytes = remaining_bytes.subspan(size);
    }

    Bytes remaining_bytes_;
    std::array<char, 256> error_{};
    png_structp png_;
    png_infop info_;
};

}  // namespace

Image decode_png(Bytes bytes) {
    return PngReader(bytes).read_pixels();
}

}  // namespace kineo::formats::image
