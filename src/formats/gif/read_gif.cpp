#include "formats/gif/read_gif.h"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <utility>

#include "formats/gif/record_reader.h"
#include "kineo/formats/gif.h"
#include "kineo/support/text.h"
#include "source/pixel_regions.h"

namespace kineo::formats {
namespace gif {
namespace {

struct AnimationHeader {
    glm::ivec2 size{0};
    /// The part of the screen that any sub-image covers.
    PixelRect region;
    uint32_t frame_count = 0;
    SpritePlayback playback;
};

PixelRect clip_sub_image(const SubImage& sub_image, glm::ivec2 origin, glm::ivec2 screen_size) {
    const auto [x, y, width, height] = sub_image.rect;
    return source::clip_to_canvas({x - origin.x, y - origin.y}, {width, height}, screen_size);
}

/// Scans the file without decoding, so that limits are checked before any pixels are allocated.
AnimationHeader prescan_frames(std::span<const std::byte> bytes) {
    RecordReader reader(bytes);
    AnimationHeader header{.size = reader.get_screen_size()};
    uint64_t decoded_pixel_count = 0;
    while (const auto sub_image =
               with_context([&] { return reader.read_next_sub_image(); }, "frame {}", header.frame_count)) {
        const auto [x, y, width, height] = sub_image->rect;
        // Browsers grow the screen to hold the first frame, and crop later ones.
        if (header.frame_count == 0) header.size = glm::max(header.size, {x + width, y + height});
        check_limit(std::max({width, height, header.size.x, header.size.y}), limits::max_image_dimension,
                    "pixels per side");
        decoded_pixel_count += source::count_pixels(sub_image->rect);
        check_limit(decoded_pixel_count, limits::max_blended_pixel_count, "pixels to blend");
        header.region = source::unite_rects(header.region, clip_sub_image(*sub_image, {0, 0}, header.size));
        with_context([&] { reader.skip_rows(); }, "frame {}", header.frame_count);
        check_limit(++header.frame_count, limits::max_sprite_frame_count, "frames");
    }
    if (const auto loop_count = reader.get_loop_count()) {
        header.playback.repeats = *loop_count == 0 ? 0 : *loop_count + 1;
    } else {
        header.playback.wrap = Wrap::once;
    }
    return header;
}

/// The row indices of `sub_image`, in storage order.
std::vector<uint32_t> list_stored_rows(const SubImage& sub_image) {
    struct InterlacePass {
        int32_t first_row, row_step;
    };
    constexpr std::array<InterlacePass, 5> passes{{{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}}};
    std::vector<uint32_t> rows;
    for (const auto [first_row, row_step] :
         sub_image.is_interlaced ? std::span(passes).last(4) : std::span(passes).first(1)) {
        for (int32_t row = first_row; row < sub_image.rect.height; row += row_step) rows.push_back(row);
    }
    return rows;
}

/// Draws the sub-images in order on one screen, and stores the visible pixels after each.
class Compositor {
public:
    Compositor(const AnimationHeader& header, source::FrameImageStore& store)
        : frame_size_(header.size),
          origin_(header.region.x, header.region.y),
          screen_(header.region.width, header.region.height),
          store_(store) {}

    AtlasRegion compose_frame(RecordReader& reader) {
        const SubImage sub_image = reader.read_next_sub_image().value();
        const PixelRect area = clip_sub_image(sub_image, origin_, {screen_.width, screen_.height});
        // Some encoders write 4 for "previous".
        const int disposal = sub_image.control.DisposalMode;
        const bool restores_previous = disposal == DISPOSE_PREVIOUS || disposal == 4;
        const Image previous = restores_previous ? source::crop_image(screen_, area) : Image();

        draw_sub_image(reader, sub_image, area);
        visible_bounds_ = source::unite_rects(visible_bounds_, source::find_visible_bounds(screen_, area));
        if (!stored_screen_) stored_screen_ = store_screen();
        AtlasRegion region = *stored_screen_;
        // Browsers take 0 and 1 hundredths of a second for 10.
        region.seconds = (sub_image.control.DelayTime > 1 ? sub_image.control.DelayTime : 10) / 100.0;

        if (restores_previous) overwrite_area(area, previous);
        // Every browser disposes to transparent, whatever background colour the file declares.
        if (disposal == DISPOSE_BACKGROUND) overwrite_area(area, Image(area.width, area.height));
        return region;
    }

private:
    void draw_sub_image(RecordReader& reader, const SubImage& sub_image, const PixelRect& area) {
        if (sub_image.rect.empty()) return reader.skip_rows();
        std::vector<uint8_t> indices(sub_image.rect.width);
        bool has_changed = false;
        for (const uint32_t row : list_stored_rows(sub_image)) {
            reader.read_row(indices);
            if (std::cmp_greater_equal(row, area.height)) continue;
            Rgba8* pixels = &screen_.at(area.x, area.y + row);
            for (int32_t column = 0; column < area.width; ++column) {
                const uint8_t index = indices[column];
                if (index == sub_image.control.TransparentColor || index >= sub_image.palette.size()) continue;
                const auto [red, green, blue] = sub_image.palette[index];
                const Rgba8 color{red, green, blue, 255};
                has_changed = has_changed || pixels[column] != color;
                pixels[column] = color;
            }
        }
        if (has_changed) stored_screen_.reset();
    }

    AtlasRegion store_screen() {
        // A sub-image of one pixel still produces a frame as large as the visible bounds.
        composed_pixel_count_ += source::count_pixels(visible_bounds_);
        check_limit(composed_pixel_count_, limits::max_blended_pixel_count, "pixels to blend");
        const glm::ivec2 offset = origin_ + glm::ivec2(visible_bounds_.x, visible_bounds_.y);
        return store_.add_frame({.rect = visible_bounds_, .size = frame_size_, .offset = offset}, screen_);
    }

    void overwrite_area(const PixelRect& area, const Image& pixels) {
        for (int32_t row = 0; row < area.height; ++row) {
            std::copy_n(&pixels.at(0, row), area.width, &screen_.at(area.x, area.y + row));
        }
        visible_bounds_ = source::find_visible_bounds(screen_, visible_bounds_);
        stored_screen_.reset();
    }

    glm::ivec2 frame_size_;
    /// The position of `screen_` in a frame.
    glm::ivec2 origin_;
    Image screen_;
    PixelRect visible_bounds_;
    /// The stored region of `screen_`; reset when the screen changes.
    std::optional<AtlasRegion> stored_screen_;
    uint64_t composed_pixel_count_ = 0;
    source::FrameImageStore& store_;
};

}  // namespace

source::Sprites read_stored_sprites(std::span<const std::byte> bytes, source::FrameImageStore& store) {
    const AnimationHeader header = prescan_frames(bytes);
    if (header.frame_count == 0) throw_error("there are no frames");
    source::Sprites sprites;
    RecordReader reader(bytes);
    Compositor compositor(header, store);
    for (uint32_t frame = 0; frame < header.frame_count; ++frame) {
        sprites.frames.push_back(with_context([&] { return compositor.compose_frame(reader); }, "frame {}", frame));
    }
    sprites.clips.push_back(sprites.make_default_clip());
    sprites.clips.back().playback = header.playback;
    return sprites;
}

}  // namespace gif

bool is_gif(std::span<const std::byte> bytes) {
    return as_text(bytes).starts_with("GIF8");
}

Result<source::Sprites> read_gif(std::span<const std::byte> bytes) {
    return catch_to_result([&] {
        source::FrameImageStore store;
        source::Sprites sprites = gif::read_stored_sprites(bytes, store);
        return std::move(store).attach_pages(std::move(sprites));
    });
}

}  // namespace kineo::formats
