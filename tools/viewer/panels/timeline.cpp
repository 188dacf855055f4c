#include "timeline.h"

#include <fmt/format.h>

namespace kineo::viewer {
namespace {

float seconds_to_x(double seconds, const ScreenRect& area, double length) {
    return std::round(area.get_point(static_cast<float>(seconds / length), 0).x);
}

/// Returns the smallest value of 1, 2 or 5 times a power of ten that is at least `min_interval`.
double round_up_interval(double min_interval) {
    const double power = std::pow(10.0, std::floor(std::log10(min_interval)));
    for (const double digit : {1, 2, 5}) {
        if (digit * power >= min_interval) return digit * power;
    }
    return 10 * power;
}

void draw_ticks(const ScreenRect& area, double length) {
    const double interval = round_up_interval(length * em_to_pixels(4) / area.get_size().x);
    for (int tick = 0; tick * interval <= length; ++tick) {
        const float x = seconds_to_x(tick * interval, area, length);
        ImGui::GetWindowDrawList()->AddLine({x, area.get_point(0, 0.5f).y}, {x, area.max.y}, palette::hovered);
        if (x + em_to_pixels(2) > area.max.x) break;
        draw_text({x + em_to_pixels(0.25f), area.max.y - em_to_pixels(0.15f)}, palette::disabled_text,
                  fmt::format("{:.6g}", tick * interval), {0, 1});
    }
}

void draw_ruler(Session& session, double length) {
    ScreenRect area = add_canvas("ruler", em_to_pixels(2.6f));
    area.split_left(em_to_pixels(0.5f));
    area.split_right(em_to_pixels(0.5f));
    if (length <= 0 || area.get_size().x < 1) return;
    const Track& track = session.get_track();
    if (ImGui::IsItemActive()) {
        const double fraction = (ImGui::GetMousePos().x - area.min.x) / area.get_size().x;
        session.transport.pause_at(std::clamp(fraction * length, 0.0, Track{.length = length}.get_end_seconds()));
    }
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    for (size_t frame = 0; frame < track.frame_starts.size(); frame += 2) {
        const double end = frame + 1 < track.frame_starts.size() ? track.frame_starts[frame + 1] : length;
        draw_list.AddRectFilled({seconds_to_x(track.frame_starts[frame], area, length), area.min.y},
                                {seconds_to_x(end, area, length), area.get_point(0, 0.5f).y}, palette::control);
    }
    draw_ticks(area, length);
    draw_markers(track.markers, area, length);
    const float x = seconds_to_x(session.transport.seconds, area, length);
    draw_list.AddLine({x, area.min.y}, {x, area.max.y}, palette::highlight, em_to_pixels(0.13f));
}

}  // namespace

void draw_markers(std::span<const Event> markers, const ScreenRect& area, double length) {
    for (size_t index = 0; index < markers.size(); ++index) {
        const Vec2 center(seconds_to_x(markers[index].seconds, area, length), area.min.y + em_to_pixels(0.65f));
        const float next_x =
            index + 1 < markers.size() ? seconds_to_x(markers[index + 1].seconds, area, length) : area.max.x;
        ImGui::GetWindowDrawList()->AddNgonFilled(to_imgui(center), em_to_pixels(0.33f), palette::accent, 4);
        const std::string& name = markers[index].name;
        if (center.x + ImGui::CalcTextSize(name.c_str()).x + em_to_pixels() < next_x) {
            draw_text(center + Vec2(em_to_pixels(0.5f), 0), palette::accent, name, {0, 0.5f});
        }
        if (next_x > center.x && glm::distance(to_vec2(ImGui::GetMousePos()), center) < em_to_pixels(0.5f)) {
            add_tooltip(fmt::format("{} at {:.3f} s", name, markers[index].seconds));
        }
    }
}

void step_frame(Session& session, bool is_forward) {
    session.transport.pause_at(session.get_track().find_step_time(session.transport.seconds, is_forward));
}

void draw_timeline(Session& session) {
    Transport& transport = session.transport;
    const Track& track = session.get_track();
    if (add_icon_button("##back", Icon::back)) step_frame(session, false);
    add_tooltip("Step back (←)");
    ImGui::SameLine();
    if (add_icon_button("##play", transport.is_playing ? Icon::pause : Icon::play)) transport.toggle_playback(track);
    add_tooltip("Play or pause (Space)");
    ImGui::SameLine();
    if (add_icon_button("##forward", Icon::forward)) step_frame(session, true);
    add_tooltip("Step forward (→)");
    ImGui::SameLine(0, em_to_pixels());
    add_toggle_button("Loop", transport.is_looping);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em_to_pixels(6));
    ImGui::DragFloat("##speed", &transport.speed, 0.02f, Transport::min_speed, Transport::max_speed, "Speed %.2f×",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    add_tooltip("Drag, or press [ and ]; right-click for 1×");
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) transport.speed = 1;
    ImGui::SameLine(0, em_to_pixels());
    add_text(fmt::format("{:.2f}", transport.seconds));
    ImGui::SameLine();
    add_text(track.is_unbounded ? "s" : fmt::format("/ {:.2f} s", track.length), palette::disabled_text);

    // The ruler of an unbounded track grows in steps of the track's length.
    const bool is_growing = track.is_unbounded && track.length > 0;
    draw_ruler(session, is_growing ? track.length * (std::floor(transport.seconds / track.length) + 1) : track.length);
}

}  // namespace kineo::viewer
