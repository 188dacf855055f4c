#include "cook/root_motion/trajectory.h"

#include <algorithm>
#include <numbers>

#include "source/geometry.h"

namespace kineo::cooking {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

struct ChainLink {
    source::Transform rest;
    const source::NodeTrack* track = nullptr;

    glm::dmat4 evaluate_matrix(double seconds) const {
        if (track == nullptr) return rest.to_matrix();
        const auto evaluate = [&](const auto& curve, const auto& value) {
            return curve.empty() ? value : curve.evaluate(seconds);
        };
        return source::Transform{evaluate(track->translation, rest.translation),
                                 evaluate(track->rotation, rest.rotation), evaluate(track->scale, rest.scale)}
            .to_matrix();
    }
};

/// From `node` up to its root.
std::vector<ChainLink> make_chain(const source::Model& model, const source::Clip& clip, uint32_t node) {
    std::vector<const source::NodeTrack*> tracks(model.nodes.size());
    for (const source::NodeTrack& track : clip.node_tracks) tracks[track.node] = &track;
    std::vector<ChainLink> chain;
    for (std::optional<uint32_t> link = node; link; link = model.nodes[*link].parent) {
        chain.push_back({model.nodes[*link].rest, tracks[*link]});
    }
    return chain;
}

}  // namespace

Trajectory::Trajectory(const source::Model& model, const source::Clip& clip, uint32_t node,
                       std::span<const double> times) {
    const std::vector<ChainLink> chain = make_chain(model, clip, node);
    glm::dquat first_rotation = source::identity_rotation;
    for (const double time : times) {
        glm::dmat4 matrix(1);
        for (const ChainLink& link : chain) matrix = link.evaluate_matrix(time) * matrix;
        const glm::dquat rotation = source::extract_rotation(glm::dmat3(matrix));
        if (yaws.empty()) first_rotation = rotation;
        const glm::dquat delta = rotation * glm::conjugate(first_rotation);
        const double previous_yaw = yaws.empty() ? 0 : yaws.back();
        yaws.push_back(previous_yaw + std::remainder(2 * std::atan2(delta.y, delta.w) - previous_yaw, two_pi));
        positions.push_back(source::get_translation(matrix));
        is_upright = is_upright && (delta * source::up_axis).y > 0.5;
    }
}

bool Trajectory::changes_heading() const {
    return is_upright && std::abs(std::remainder(yaws.back(), two_pi)) > sway_angle;
}

std::vector<double> remove_sway(const std::vector<double>& values, double tolerance, double duration) {
    const auto last = std::ssize(values) - 1;
    std::vector<double> filtered;
    std::vector<double> residuals;
    for (const double value : values) {
        const double phase = static_cast<double>(filtered.size()) / static_cast<double>(last);
        filtered.push_back(std::lerp(values.front(), values.back(), phase));
        residuals.push_back(value - filtered.back());
    }
    if (std::ranges::all_of(residuals, [&](double value) { return std::abs(value) <= tolerance; })) return filtered;

    // The residual is extended as an odd function about each end, so that it stays zero there.
    const auto get_residual = [&](ptrdiff_t frame) {
        if (frame >= 0 && frame <= last) return residuals[static_cast<size_t>(frame)];
        return -residuals[static_cast<size_t>(frame < 0 ? -frame : 2 * last - frame)];
    };
    constexpr double sigma_seconds = 0.2;
    const double sigma_frames = sigma_seconds * static_cast<double>(last) / std::max(duration, sigma_seconds);
    const ptrdiff_t radius = std::min(last, static_cast<ptrdiff_t>(3 * sigma_frames));
    for (ptrdiff_t frame = 1; frame < last; ++frame) {
        double sum = 0;
        double total_weight = 0;
        for (ptrdiff_t offset = -radius; offset <= radius; ++offset) {
            const double weight = std::exp(-0.5 * std::pow(static_cast<double>(offset) / sigma_frames, 2));
            sum += weight * get_residual(frame + offset);
            total_weight += weight;
        }
        filtered[static_cast<size_t>(frame)] += sum / total_weight;
    }
    return filtered;
}

std::vector<glm::dvec3> remove_horizontal_sway(std::span<const glm::dvec3> positions, double tolerance,
                                               double duration) {
    // The two axes are filtered separately, so that acceleration along the path does not admit lateral sway.
    const glm::dvec3 displacement = source::project_to_ground(positions.back() - positions.front());
    const glm::dvec3 forward =
        displacement == glm::dvec3(0) ? glm::dvec3(0, 0, 1) : source::normalize_or_zero(displacement);
    std::vector<glm::dvec3> filtered(positions.size(), positions.front());
    for (const glm::dvec3& axis : {forward, glm::cross(source::up_axis, forward)}) {
        std::vector<double> distances;
        for (const glm::dvec3& position : positions) distances.push_back(glm::dot(position - positions.front(), axis));
        distances = remove_sway(distances, tolerance, duration);
        for (size_t frame = 0; frame < distances.size(); ++frame) filtered[frame] += axis * distances[frame];
    }
    return filtered;
}

}  // namespace kineo::cooking
