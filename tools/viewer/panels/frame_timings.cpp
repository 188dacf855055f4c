#include "frame_timings.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "viewer/platform/widgets.h"

namespace kineo::viewer {
namespace {

void record_sample(std::deque<float>& history, double seconds) {
    constexpr size_t max_sample_count = 90;
    history.push_back(static_cast<float>(1000 * seconds));
    if (history.size() > max_sample_count) history.pop_front();
}

float compute_median(const std::deque<float>& history) {
    std::vector<float> sorted(history.begin(), history.end());
    std::ranges::sort(sorted);
    return sorted.empty() ? 0 : sorted[(sorted.size() - 1) / 2];
}

}  // namespace

void FrameTimings::add_frame(double pose_seconds, double draw_seconds) {
    record_sample(pose_times_, pose_seconds);
    record_sample(draw_times_, draw_seconds);
}

void FrameTimings::add_interval(double interval) {
    record_sample(frame_intervals_, interval);
}

void FrameTimings::draw(const std::string& device_name) const {
    add_labeled_text("Posing", fmt::format("{:.2f} ms", compute_median(pose_times_)));
    add_labeled_text("Drawing", fmt::format("{:.2f} ms", compute_median(draw_times_)));
    if (!frame_intervals_.empty())
        add_labeled_text("Frames a second", fmt::format("{:.0f}", 1000 / compute_median(frame_intervals_)));
    const std::vector<float> draw_times(draw_times_.begin(), draw_times_.end());
    ImGui::PlotLines("##drawing", draw_times.data(), static_cast<int>(draw_times.size()), 0, nullptr, 0,
                     2 * compute_median(draw_times_), {ImGui::GetContentRegionAvail().x, em_to_pixels(2.2f)});
    add_wrapped_text(device_name);
}

}  // namespace kineo::viewer
