#include "cook/atlas/pack.h"

#include <algorithm>
#include <bit>

#include "cook/atlas/blit.h"
#include "cook/atlas/layout.h"
#include "cook/atlas/merge.h"
#include "cook/atlas/paging.h"
#include "source/numbered_clips.h"
#include "source/pixel_regions.h"

namespace kineo {
namespace atlas {
namespace {

using source::FrameImageStore;
using source::Sprites;

/// The options with a `max_size` that every frame fits.
PackOptions resolve_max_size(PackOptions options, std::span<const AtlasRegion> frames) {
    const auto compute_side = [&](size_t frame) -> uint32_t {
        const PixelRect& rect = frames[frame].rect;
        return rect.empty() ? 0 : std::max(rect.width, rect.height) + 2 * options.extrude;
    };
    size_t largest_frame = 0;
    for (size_t frame = 0; frame < frames.size(); ++frame)
        largest_frame = compute_side(frame) > compute_side(largest_frame) ? frame : largest_frame;
    const uint32_t required_size = compute_side(largest_frame);

    const uint32_t rounded_size = options.power_of_two ? std::bit_ceil(required_size) : required_size;
    const uint32_t size = options.max_size.value_or(
        std::clamp<uint32_t>(rounded_size, PackOptions::default_page_size, limits::max_image_dimension));
    options.max_size = options.power_of_two ? std::bit_floor(size) : size;
    if (required_size > *options.max_size) {
        throw_error(ErrorCode::invalid_argument,
                    "frame {} \"{}\" needs {} pixels per side including extrusion; the maximum page size is {}",
                    largest_frame, frames[largest_frame].name, required_size, *options.max_size);
    }
    return options;
}

/// The distinct, non-empty images of some stored frames.
struct PageContents {
    PageContents(const FrameGroup& frames, std::span<const AtlasRegion> cells, const FrameImageStore& store) {
        for (const uint32_t frame : frames) {
            if (!cells[frame].rect.empty()) images.push_back(cells[frame].page);
        }
        std::ranges::sort(images);
        images.erase(std::unique(images.begin(), images.end()), images.end());
        for (const uint32_t image : images) sizes.push_back(store.get_sizes()[image]);
    }

    /// In ascending order.
    std::vector<uint32_t> images;
    std::vector<glm::ivec2> sizes;
};

struct PlannedPage {
    FrameGroup frames;
    PageContents contents;
    Layout layout;
};

std::vector<PlannedPage> plan_pages(const Sprites& sprites, const FrameImageStore& store, const PackOptions& options) {
    const PackOptions default_options = resolve_max_size(options, sprites.frames);
    PackOptions enlarged_options = default_options;
    if (!options.max_size && options.enlarge_for_clips) {
        enlarged_options.max_size = std::max(*default_options.max_size, PackOptions::enlarged_page_size);
    }
    const auto fits_page = [&](const FrameGroup& frames) {
        return fits_one_page(PageContents(frames, sprites.frames, store).sizes, default_options);
    };
    const auto fits_enlarged_page = [&](const FrameGroup& frames) {
        return fits_one_page(PageContents(frames, sprites.frames, store).sizes, enlarged_options);
    };
    std::vector<size_t> areas;
    areas.reserve(sprites.frames.size());
    for (const AtlasRegion& frame : sprites.frames) areas.push_back(source::count_pixels(frame.rect));
    std::vector<FrameGroup> groups = assign_frames_to_pages(areas, sprites.clips, fits_page, fits_enlarged_page);
    check_limit(groups.size(), limits::max_atlas_page_count, "pages");

    std::vector<PlannedPage> pages;
    PixelBudget budget;
    for (FrameGroup& frames : groups) {
        PageContents contents(frames, sprites.frames, store);
        Layout layout = compute_layout(
            contents.sizes, fits_one_page(contents.sizes, default_options) ? default_options : enlarged_options);
        budget.consume(layout.size.x, layout.size.y);
        pages.push_back({std::move(frames), std::move(contents), std::move(layout)});
    }
    return pages;
}

/// `use_counts` has, for each image, the number of remaining pages that contain it.
Image draw_page(const PlannedPage& plan, int32_t extrude, std::span<uint32_t> use_counts, FrameImageStore& store) {
    Image page;
    page.width = plan.layout.size.x;
    page.height = plan.layout.size.y;
    if (!store.keeps_pixels()) return page;
    page.pixels.resize(size_t{page.width} * page.height);
    for (size_t index = 0; index < plan.layout.placements.size(); ++index) {
        const auto [rect, rotated] = plan.layout.placements[index];
        const uint32_t image = plan.contents.images[index];
        blit_image(store.get_image(image), rect, rotated, extrude, page);
        if (--use_counts[image] == 0) store.release_image(image);
    }
    bleed_colors(page);
    return page;
}

void move_cells_to_page(const PlannedPage& plan, uint32_t page_index, std::span<AtlasRegion> cells) {
    const std::vector<uint32_t>& images = plan.contents.images;
    for (const uint32_t frame : plan.frames) {
        AtlasRegion& cell = cells[frame];
        if (!cell.rect.empty()) {
            const Layout::Placement& placement =
                plan.layout.placements[std::ranges::lower_bound(images, cell.page) - images.begin()];
            cell.rect = placement.rect;
            cell.rotated = placement.rotated;
        }
        cell.page = page_index;
    }
}

void check_pack_option(std::string_view name, size_t value, size_t max_value) {
    if (value > max_value)
        throw_error(ErrorCode::invalid_argument, "{} is {}; expected at most {}", name, value, max_value);
}

FrameImageStore create_store(const PackOptions& options) {
    check_pack_option("padding", options.padding, PackOptions::max_margin);
    check_pack_option("extrude", options.extrude, PackOptions::max_margin);
    check_pack_option("max_size", options.max_size.value_or(0), limits::max_image_dimension);
    return FrameImageStore({.trim = options.trim, .deduplicate = options.deduplicate});
}

/// Returns the clips that the single images among `inputs` form by their frames' names. They index the merged frames.
std::vector<SpriteSequence> group_single_images(std::span<const Sprites> inputs) {
    std::vector<AtlasRegion> frames;
    std::vector<uint32_t> single_frames;
    std::string_view first_name;
    for (const Sprites& input : inputs) {
        if (input.frames.size() == 1 && input.clips.empty()) {
            if (single_frames.empty()) first_name = input.name;
            single_frames.push_back(static_cast<uint32_t>(frames.size()));
        }
        frames.insert(frames.end(), input.frames.begin(), input.frames.end());
    }
    return source::make_numbered_clips(frames, single_frames, first_name);
}

Sprites pack_inputs(std::span<const Sprites> inputs, const PackOptions& options) {
    if (inputs.empty()) throw_error(ErrorCode::invalid_argument, "inputs is empty; expected at least 1 input to pack");
    FrameImageStore store = create_store(options);
    std::vector<Sprites> stored;
    for (const Sprites& input : inputs) {
        with_context([&] { value_or_throw(source::validate(input)); }, "\"{}\"", input.name);
        stored.push_back(
            {input.name, {}, false, input.frames, input.clips, input.slices, input.resolution, input.warnings});
        store.add_frames(stored.back().frames, input.pages);
    }
    Sprites sprites = merge_stored_sprites(stored, group_single_images(stored), options.resolution);
    pack_stored_sprites(options, store, sprites);
    value_or_throw(source::validate(sprites));
    return sprites;
}

}  // namespace

void pack_stored_sprites(const PackOptions& options, source::FrameImageStore& store, source::Sprites& sprites) {
    const std::vector<PlannedPage> plans = plan_pages(sprites, store, options);
    std::vector<uint32_t> use_counts(store.get_sizes().size());
    for (const PlannedPage& plan : plans) {
        for (const uint32_t image : plan.contents.images) ++use_counts[image];
    }
    for (const PlannedPage& plan : plans) {
        move_cells_to_page(plan, static_cast<uint32_t>(sprites.pages.size()), sprites.frames);
        sprites.pages.push_back({.image = draw_page(plan, static_cast<int32_t>(options.extrude), use_counts, store)});
    }
    sprites.is_prepacked = true;
}

}  // namespace atlas

Result<source::Sprites> pack(std::span<const source::Sprites> inputs, const PackOptions& options) {
    return catch_to_result([&] { return atlas::pack_inputs(inputs, options); });
}

Result<source::Sprites> pack_sprites(source::Sprites sprites, const PackOptions& options) {
    return catch_to_result([&] {
        source::FrameImageStore store = atlas::create_store(options);
        sprites.resolution = options.resolution.value_or(sprites.resolution);
        value_or_throw(source::validate(sprites));
        store.move_frames_from(sprites);
        atlas::pack_stored_sprites(options, store, sprites);
        return std::move(sprites);
    });
}

}  // namespace kineo
