#include "sheet_panel.h"

#include <fmt/format.h>

#include "kineo/core/limits.h"
#include "kineo/support/exception.h"
#include "viewer/platform/imgui_compatibility.h"
#include "viewer/platform/widgets.h"

namespace kineo::viewer {
namespace {

uint32_t get_current_frame(Session& session) {
    if (const Animator* animator = session.get_object_state().animator) return animator->sprite().index;
    const scene::SpriteObject& sprite = *session.get_sprite();
    const double seconds = session.transport.seconds - sprite.copies.front().start_seconds;
    return sprite.clip.sample(to_object_seconds(session.get_object(), seconds)).index;
}

/// Pauses at the first time at which the sprite's clip shows `frame`. A scene file's track has no frame times.
void seek_frame(Session& session, uint32_t frame) {
    if (session.get_object().controller_track) return;
    for (double start : session.get_track().frame_starts) {
        start = session.get_track().find_step_time(start - limits::min_sprite_key_seconds / 2, true);
        if (session.get_sprite()->clip.sample(start).index != frame) continue;
        session.transport.pause_at(start);
        return;
    }
}

void draw_region_details(const AtlasRegion* region, uint32_t frame, const Flipbook& flipbook) {
    begin_sidebar("cell");
    if (region == nullptr) {
        add_text("Nothing shows.", palette::disabled_text);
    } else {
        add_wrapped_text(region->name, palette::text);
        add_labeled_text("Frame", fmt::format("{} of {}", frame + 1, flipbook.cells.size()));
        add_labeled_text("Size", fmt::format("{} × {}", region->size.x, region->size.y));
        add_labeled_text("Pivot", fmt::format("{:.2g}, {:.2g}", region->pivot.x, region->pivot.y));
        add_labeled_text("Page", fmt::format("{} of {}", region->page + 1, flipbook.pages.size()));
    }
    ImGui::EndChild();
}

}  // namespace

void SheetPanel::draw(Session& session, render::Window& window) {
    const scene::SpriteObject& sprite = *session.get_sprite();
    const std::vector<AtlasRegion>& cells = sprite.flipbook->cells;
    const uint32_t frame = get_current_frame(session);
    const AtlasRegion* region = frame < cells.size() ? &cells[frame] : nullptr;
    const uint32_t page = region != nullptr ? region->page : flipbook_ == sprite.flipbook ? page_index_ : 0;
    draw_region_details(region, frame, *sprite.flipbook);
    if (page >= sprite.flipbook->pages.size() || sprite.flipbook->pages[page].empty()) return;

    const Image& image = sprite.flipbook->pages[page];
    if (flipbook_ != sprite.flipbook || page_index_ != page) {
        if (page_image_) window.remove_image(*page_image_);
        page_image_ = value_or_throw(window.add_image(image));
        flipbook_ = sprite.flipbook;
        page_index_ = page;
    }
    ImGui::SameLine();
    const ScreenRect area = add_canvas("sheet");
    const Vec2 image_size(image.width, image.height);
    const Vec2 fit_ratios = glm::max(area.get_size() - em_to_pixels(0.5f), 1.0f) / image_size;
    const float max_scale = std::min(fit_ratios.x, fit_ratios.y);
    const float scale = max_scale > 2 ? std::floor(max_scale) : max_scale;
    const Vec2 corner = glm::round(area.get_point(0.5f, 0.5f) - image_size * scale / 2.0f);
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    draw_list.AddRectFilled(to_imgui(corner), to_imgui(corner + image_size * scale), palette::control);
    draw_list.AddImage(to_texture_id(*page_image_), to_imgui(corner), to_imgui(corner + image_size * scale));

    const auto draw_outline = [&](uint32_t index, ImU32 color, float thickness) {
        const PixelRect& rect = cells[index].rect;
        const ImVec2 min_corner = to_imgui(glm::round(corner + Vec2(rect.x, rect.y) * scale));
        const ImVec2 max_corner =
            to_imgui(glm::round(corner + Vec2(rect.x + rect.width, rect.y + rect.height) * scale));
        draw_rectangle_outline(min_corner, max_corner, color, thickness);
        if (ImGui::IsItemClicked() && ImGui::IsMouseHoveringRect(min_corner, max_corner)) seek_frame(session, index);
    };
    for (const SpriteKey& key : sprite.clip.get_sequence().keys) {
        if (!session.get_object().controller_track && key.frame && cells[*key.frame].page == page)
            draw_outline(*key.frame, palette::selection, 1);
    }
    if (region != nullptr) draw_outline(frame, palette::highlight, em_to_pixels(0.15f));
}

}  // namespace kineo::viewer
