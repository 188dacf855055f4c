#include "formats/gif/record_reader.h"

#include <algorithm>
#include <cstring>

#include "support/error.h"

namespace kineo::formats::gif {

RecordReader::RecordReader(std::span<const std::byte> bytes) : remaining_bytes_(bytes) {
    const auto read_callback = [](GifFileType* file, GifByteType* output, int requested_size) {
        RecordReader& reader = *static_cast<RecordReader*>(file->UserData);
        const auto size = static_cast<size_t>(requested_size);
        reader.is_truncated_ |= size > reader.remaining_bytes_.size();
        if (reader.is_truncated_) return 0;
        std::memcpy(output, reader.remaining_bytes_.data(), size);
        reader.remaining_bytes_ = reader.remaining_bytes_.subspan(size);
        return requested_size;
    };
    int error = 0;
    file_.reset(DGifOpen(this, read_callback, &error));
    if (!file_) throw_decoder_error(error);
}

void RecordReader::throw_decoder_error(int error) const {
    if (is_truncated_) throw_error("the file is truncated");
    const char* cause = GifErrorString(error);
    throw_error("the file is corrupt: {}", cause != nullptr ? cause : "unknown giflib error");
}

void RecordReader::check_status(int status) const {
    if (status != GIF_OK) throw_decoder_error(file_->Error);
}

void RecordReader::read_extension(GraphicsControlBlock& control) {
    int extension_code = 0;
    // A block's first byte is its length.
    GifByteType* block = nullptr;
    check_status(DGifGetExtension(file_.get(), &extension_code, &block));
    if (block == nullptr) return;
    if (extension_code == GRAPHICS_EXT_FUNC_CODE && block[0] >= 4)
        check_status(DGifExtensionToGCB(4, block + 1, &control));

    const std::string_view application(reinterpret_cast<const char*>(block + 1), block[0]);
    const bool has_loop_count =
        extension_code == APPLICATION_EXT_FUNC_CODE && (application == "NETSCAPE2.0" || application == "ANIMEXTS1.0");
    while (block != nullptr) {
        check_status(DGifGetExtensionNext(file_.get(), &block));
        if (has_loop_count && block != nullptr && block[0] >= 3 && block[1] == 1)
            loop_count_ = block[2] + 256U * block[3];
    }
}

std::optional<SubImage> RecordReader::read_next_sub_image() {
    SubImage sub_image;
    while (true) {
        GifRecordType record = UNDEFINED_RECORD_TYPE;
        check_status(DGifGetRecordType(file_.get(), &record));
        if (record == TERMINATE_RECORD_TYPE) return std::nullopt;
        if (record == IMAGE_DESC_RECORD_TYPE) break;
        read_extension(sub_image.control);
    }
    check_status(DGifGetImageHeader(file_.get()));
    const GifImageDesc& image = file_->Image;
    const ColorMapObject* color_map = image.ColorMap != nullptr ? image.ColorMap : file_->SColorMap;
    if (color_map == nullptr) throw_error("the frame has neither a local nor a global palette");
    sub_image.rect = {image.Left, image.Top, image.Width, image.Height};
    sub_image.is_interlaced = image.Interlace;
    sub_image.palette = {color_map->Colors, static_cast<size_t>(color_map->ColorCount)};
    return sub_image;
}

void RecordReader::read_row(std::span<uint8_t> indices) {
    check_status(DGifGetLine(file_.get(), indices.data(), static_cast<int>(indices.size())));
}

void RecordReader::skip_rows() {
    GifByteType* block = nullptr;
    do {
        check_status(DGifGetCodeNext(file_.get(), &block));
    } while (block != nullptr);
}

}  // namespace kineo::formats::gif
