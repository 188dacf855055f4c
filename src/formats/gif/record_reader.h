#pragma once

#include <gif_lib.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "kineo/core/sprite.h"

namespace kineo::formats::gif {

/// A rectangle of pixels that one frame draws over the previous frames.
struct SubImage {
    PixelRect rect;
    bool is_interlaced = false;
    GraphicsControlBlock control{.TransparentColor = NO_TRANSPARENT_COLOR};
    /// Valid until the next sub-image is read.
    std::span<const GifColorType> palette;
};

/// Reads a GIF's records in one pass. Throws for invalid input.
class RecordReader {
public:
    explicit RecordReader(std::span<const std::byte> bytes);
    RecordReader(const RecordReader&) = delete;
    RecordReader& operator=(const RecordReader&) = delete;

    glm::ivec2 get_screen_size() const { return {file_->SWidth, file_->SHeight}; }
    /// The number of extra plays, where 0 is infinite. Empty until a loop extension has been read.
    std::optional<uint32_t> get_loop_count() const { return loop_count_; }

    /// Empty at the end of the file. Read or skip all rows of a sub-image before the next call.
    std::optional<SubImage> read_next_sub_image();
    void read_row(std::span<uint8_t> indices);
    void skip_rows();

private:
    void check_status(int status) const;
    [[noreturn]] void throw_decoder_error(int error) const;
    void read_extension(GraphicsControlBlock& control);

    std::span<const std::byte> remaining_bytes_;
    bool is_truncated_ = false;
    std::optional<uint32_t> loop_count_;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> file_{nullptr,
                                                               [](GifFileType* file) { DGifCloseFile(file, nullptr); }};
};

}  // namespace kineo::formats::gif
