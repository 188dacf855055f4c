#include "curves_panel.h"

#include <fmt/format.h>

#include "timeline.h"
#include "viewer/document/labels.h"
#include "viewer/platform/imgui_compatibility.h"

namespace kineo::viewer {
namespace {

constexpr std::array channel_titles{"Rotation from rest, degrees", "Offset from rest", "Scale"};
/// The minimum range of each channel's vertical axis, so that rounding error does not look like motion.
constexpr std::array min_value_ranges{1.0f, 1e-3f, 1e-2f};
constexpr std::string_view channel_initials = "RPS";
constexpr int curve_step_count = 240;

/// A rotation is its axis times its angle, which unlike Euler angles has no gimbal lock.
std::array<Vec3, 3> compute_channel_values(const Transform& current, const Transform& rest) {
    Quat relative_rotation = glm::conjugate(rest.rotation) * current.rotation;
    if (relative_rotation.w < 0) relative_rotation = -relative_rotation;
    const Vec3 axis(relative_rotation.x, relative_rotation.y, relative_rotation.z);
    const float sine = glm::length(axis);
    return {sine > 0 ? axis / sine * glm::degrees(2 * std::atan2(sine, relative_rotation.w)) : Vec3(0),
            current.translation - rest.translation, current.scale};
}

template <class Visit>
void sample_uniformly(const Clip& clip, const Skeleton& skeleton, const Visit& visit) {
    Pose pose(skeleton);
    for (int step = 0; step <= curve_step_count; ++step) {
        sample(clip, clip.get_duration() * step / curve_step_count, pose);
        visit(pose);
    }
}

void draw_plot(ScreenRect area, size_t channel, std::span<const Vec3> values, Vec3 current) {
    const char* title = channel_titles[channel];
    const ScreenRect heading = area.split_top(em_to_pixels(1.3f));
    draw_text(heading.min, palette::disabled_text, title);
    const float value_width = em_to_pixels(4.8f);
    const bool values_fit = ImGui::CalcTextSize(title).x + em_to_pixels(0.5f) + 3 * value_width <= heading.get_size().x;
    for (int axis = 0; axis < 3 && values_fit; ++axis) {
        draw_text(
            heading.get_point(1, 0) - Vec2(value_width * static_cast<float>(3 - axis), 0),
            palette::axes[static_cast<size_t>(axis)],
            fmt::format("{} {:.3f}", "xyz"[axis], std::abs(current[axis]) < 5e-4f ? 0 : current[axis]).substr(0, 8));
    }
    Bounds range;
    for (const Vec3 value : values) range.add(value);
    const float min_value = std::min({range.min.x, range.min.y, range.min.z});
    const float value_range =
        std::max(std::max({range.max.x, range.max.y, range.max.z}) - min_value, min_value_ranges[channel]);
    const auto to_screen = [&](float fraction, float value) {
        return to_imgui(area.get_point(fraction, 0.95f - 0.9f * (value - min_value) / value_range));
    };
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    if (min_value <= 0 && min_value + value_range >= 0)
        draw_list.AddLine(to_screen(0, 0), to_screen(1, 0), palette::control);
    for (int axis = 0; axis < 3; ++axis) {
        for (size_t step = 0; step < values.size(); ++step) {
            draw_list.PathLineTo(to_screen(static_cast<float>(step) / curve_step_count, values[step][axis]));
        }
        stroke_path(palette::axes[static_cast<size_t>(axis)], ImGui::GetFontSize() / 12);
    }
}

void draw_plots(const Clip& clip, double seconds, const Skeleton& skeleton, uint32_t joint,
                std::array<bool, 3> visible_channels) {
    ScreenRect area = add_canvas("plots");
    area.split_left(em_to_pixels(0.5f));
    area.split_right(em_to_pixels(0.5f));
    const ScreenRect plot_area = area;
    const ScreenRect event_area = area.split_top(em_to_pixels(clip.get_timing().events.empty() ? 0.2f : 1.4f));
    draw_markers(clip.get_timing().events, event_area, clip.get_duration());

    const Transform rest = skeleton.get_rest_pose().get_joint(joint);
    std::array<std::vector<Vec3>, 3> curves;
    sample_uniformly(clip, skeleton, [&](const Pose& pose) {
        const std::array<Vec3, 3> values = compute_channel_values(pose.get_joint(joint), rest);
        for (size_t channel = 0; channel < 3; ++channel) curves[channel].push_back(values[channel]);
    });
    Pose current(skeleton);
    sample(clip, seconds, current);
    const float height = area.get_size().y / static_cast<float>(std::ranges::count(visible_channels, true));
    for (size_t channel = 0; channel < 3; ++channel) {
        if (!visible_channels[channel]) continue;
        draw_plot(area.split_top(height), channel, curves[channel],
                  compute_channel_values(current.get_joint(joint), rest)[channel]);
    }
    const auto fraction = static_cast<float>(seconds / clip.get_duration());
    ImGui::GetWindowDrawList()->AddLine(to_imgui(plot_area.get_point(fraction, 0)),
                                        to_imgui(plot_area.get_point(fraction, 1)), palette::highlight);
}

}  // namespace

void CurvesPanel::find_animated_joints(const Clip& clip, const Skeleton& skeleton) {
    analyzed_clip_ = clip;
    std::vector<Channels> animated_channels(skeleton.get_joint_count());
    Pose first(skeleton);
    sample(clip, 0, first);
    sample_uniformly(clip, skeleton, [&](const Pose& pose) {
        for (size_t joint = 0; joint < animated_channels.size(); ++joint) {
            const Transform from = first.get_joint(joint);
            const Transform to = pose.get_joint(joint);
            animated_channels[joint][0] |= from.rotation != to.rotation;
            animated_channels[joint][1] |= from.translation != to.translation;
            animated_channels[joint][2] |= from.scale != to.scale;
        }
    });
    animated_joints_.clear();
    for (uint32_t joint = 0; joint < animated_channels.size(); ++joint) {
        if (animated_channels[joint] != Channels{}) animated_joints_.push_back({joint, animated_channels[joint]});
    }
}

void CurvesPanel::draw(Session& session) {
    const Character& character = *session.get_model()->character;
    const std::span<const WeightedClip> active_clips = session.get_object_state().animator->clips();
    const auto dominant_clip = std::ranges::max_element(active_clips, {}, &WeightedClip::weight);
    if (dominant_clip == active_clips.end() || dominant_clip->clip >= character.clips.size()) {
        add_text("No clip is playing.", palette::disabled_text);
        return;
    }
    const Clip& clip = character.clips[dominant_clip->clip];
    if (!analyzed_clip_ || &analyzed_clip_->get_packed() != &clip.get_packed())
        find_animated_joints(clip, character.skeleton);
    if (animated_joints_.empty()) {
        add_text(clip.get_name() + " moves no joint.", palette::disabled_text);
        return;
    }

    const auto plotted_joint = session.selected_joint
                                   ? std::ranges::find(animated_joints_, *session.selected_joint, &AnimatedJoint::joint)
                                   : animated_joints_.begin();
    begin_sidebar("keyed");
    for_each_visible_row(animated_joints_.size(), [&](size_t index) {
        const auto [joint, channels] = animated_joints_[index];
        std::string initials;
        for (size_t channel = 0; channel < 3; ++channel)
            initials.append(channels[channel] ? 1 : 0, channel_initials[channel]);
        const bool is_selected = plotted_joint != animated_joints_.end() && plotted_joint->joint == joint;
        if (add_list_row(joint, format_joint_label(character.skeleton, joint), initials, is_selected))
            session.selected_joint = joint;
    });
    ImGui::EndChild();
    ImGui::SameLine();
    if (plotted_joint == animated_joints_.end()) {
        add_text(fmt::format("{} does not move {}.", clip.get_name(),
                             format_joint_label(character.skeleton, *session.selected_joint)),
                 palette::disabled_text);
    } else {
        draw_plots(clip, dominant_clip->seconds, character.skeleton, plotted_joint->joint, plotted_joint->channels);
    }
}

}  // namespace kineo::viewer
