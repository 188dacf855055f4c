#include "formats/deflate/inflater.h"

#include <libdeflate.h>

#include <new>

namespace kineo::formats {

Inflater::Inflater() : decompressor_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor) {
    if (!decompressor_) throw std::bad_alloc();
}

bool Inflater::inflate(std::span<const std::byte> stream, std::span<std::byte> output) const {
    return libdeflate_zlib_decompress(decompressor_.get(), stream.data(), stream.size(), output.data(), output.size(),
                                      nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace kineo::formats
