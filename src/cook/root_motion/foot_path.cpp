#include "cook/root_motion/foot_path.h"

#include <algorithm>
#include <numbers>
#include <ranges>

#include "cook/root_motion/trajectory.h"
#include "source/geometry.h"
#include "source/resample.h"

namespace kineo::cooking {
namespace {

/// A joint is in contact within this distance of its stance height, as a fraction of the skeleton's size.
constexpr double contact_fraction = 0.012;

struct ContactPoint {
    std::vector<glm::dvec3> positions;
    double stance_height = 0;
};

/// The height at which a joint dwells. That is its lowest, unless it dips through the ground as it swings.
double find_stance_height(std::span<const glm::dvec3> positions, double rest_height, double tolerance) {
    std::vector<double> heights;
    for (const glm::dvec3& position : positions) heights.push_back(position.y);
    std::ranges::sort(heights);
    const auto count_frames = [&](double height) {
        return std::ranges::upper_bound(heights, height + tolerance) - std::ranges::lower_bound(heights, height);
    };
    const double mode = std::ranges::max(heights, {}, count_frames);
    const bool is_plateau = count_frames(mode) > std::max(count_frames(heights[0]), std::ssize(heights) / 4);
    return is_plateau && std::abs(mode - rest_height) < std::abs(heights[0] - rest_height) ? mode : heights[0];
}

/// The joints that can be feet. In a rig that is not a humanoid, those are the joints that reach the ground, apart from
/// a root joint.
std::vector<ContactPoint> find_contact_points(const RigMetrics& rig, const source::Clip& clip,
                                              std::span<const double> times) {
    std::vector<uint32_t> joints = rig.get_foot_joints();
    std::vector<bool> is_moving = source::mark_animated_nodes(rig.model, clip);
    std::vector<bool> has_moving_descendant(is_moving.size());
    for (size_t node = is_moving.size(); node-- > 0;) {
        const OptionalNodeIndex parent = rig.model.nodes[node].parent;
        if (parent && (is_moving[node] || has_moving_descendant[node])) has_moving_descendant[*parent] = true;
    }
    for (uint32_t node = 0; !rig.humanoid && node < is_moving.size(); ++node) {
        const source::Node& joint = rig.model.nodes[node];
        if (joint.parent && is_moving[*joint.parent]) is_moving[node] = true;
        const bool is_root = !is_moving[node] && has_moving_descendant[node];
        if (joint.kind == source::NodeKind::joint && !is_root) joints.push_back(node);
    }

    std::vector<ContactPoint> points;
    for (const uint32_t joint : joints) {
        std::vector<glm::dvec3> positions = Trajectory(rig.model, clip, joint, times).positions;
        const double stance_height =
            find_stance_height(positions, rig.rest_matrices[joint][3].y, contact_fraction * rig.size / 4);
        points.push_back({std::move(positions), stance_height});
    }
    if (rig.humanoid || points.empty()) return points;
    const double ground = std::ranges::min_element(points, {}, &ContactPoint::stance_height)->stance_height;
    std::erase_if(
        points, [&](const ContactPoint& point) { return point.stance_height > ground + sway_fraction * rig.size / 2; });
    return points;
}

/// The median of each horizontal component. `vectors` must not be empty.
glm::dvec3 compute_median(std::vector<glm::dvec3> vectors) {
    glm::dvec3 median(0);
    for (const int axis : {0, 2}) {
        std::ranges::sort(vectors, {}, [&](const glm::dvec3& vector) { return vector[axis]; });
        median[axis] = (vectors[(vectors.size() - 1) / 2][axis] + vectors[vectors.size() / 2][axis]) / 2;
    }
    return median;
}

/// The body's velocity over the ground, with a key for each frame interval in which a point is in contact.
source::Curve<glm::dvec3> measure_ground_velocity(const RigMetrics& rig, std::span<const ContactPoint> points,
                                                  std::span<const double> times) {
    const double contact_height = contact_fraction * rig.size;
    // A humanoid's foot rolls about its lowest joint. In other rigs the feet have to outvote a tail.
    const double inlier_height = rig.humanoid ? 0 : contact_height / 4;
    source::Curve<glm::dvec3> velocity;
    for (size_t frame = 1; frame < times.size(); ++frame) {
        const auto get_height = [&](const ContactPoint& point) {
            return std::max(std::abs(point.positions[frame - 1].y - point.stance_height),
                            std::abs(point.positions[frame].y - point.stance_height));
        };
        const double min_height = get_height(*std::ranges::min_element(points, {}, get_height));
        if (min_height > contact_height) continue;
        std::vector<glm::dvec3> offsets;
        for (const ContactPoint& point : points) {
            if (get_height(point) > min_height + inlier_height) continue;
            offsets.push_back(point.positions[frame - 1] - point.positions[frame]);
        }
        velocity.add((times[frame - 1] + times[frame]) / 2,
                     compute_median(std::move(offsets)) / (times[frame] - times[frame - 1]));
    }
    return velocity;
}

/// Rejects the samples at which a swinging foot skims the ground, or a foot lands or lifts.
source::Curve<glm::dvec3> apply_median_filter(const source::Curve<glm::dvec3>& curve) {
    constexpr double radius_seconds = 0.25;
    const auto find_value = [&](double time) {
        return curve.values.begin() + (std::ranges::lower_bound(curve.times, time) - curve.times.begin());
    };
    source::Curve<glm::dvec3> filtered;
    for (const double time : curve.times) {
        filtered.add(time, compute_median({find_value(time - radius_seconds), find_value(time + radius_seconds)}));
    }
    return filtered;
}

/// Whether the samples push along `mean_velocity` for much of the clip, and seldom in another direction. A pivot or a
/// shuffle in an attack slides the feet briefly, or both ways.
bool is_sustained(const source::Curve<glm::dvec3>& velocity, const glm::dvec3& mean_velocity) {
    size_t moving_count = 0;
    size_t aligned_count = 0;
    for (const glm::dvec3& value : velocity.values) {
        if (glm::length(value) < glm::length(mean_velocity) / 4) continue;
        ++moving_count;
        if (glm::dot(source::normalize_or_zero(value), source::normalize_or_zero(mean_velocity)) >
            std::numbers::sqrt2 / 2)
            ++aligned_count;
    }
    return 3 * aligned_count >= std::max(velocity.values.size(), 2 * moving_count);
}

}  // namespace

std::vector<Vec4> derive_path_from_feet(const RigMetrics& rig, const source::Clip& clip) {
    if (clip.duration <= 0) return {};
    const std::vector<double> times = source::compute_frame_times(clip);
    const std::vector<ContactPoint> points = find_contact_points(rig, clip, times);
    if (points.empty()) return {};
    const auto measured = measure_ground_velocity(rig, points, times);
    if (measured.empty()) return {};
    const auto velocity = apply_median_filter(measured);

    // The curve interpolates across the flight phases of a run.
    std::vector<glm::dvec3> positions{glm::dvec3(0)};
    for (const auto [start, end] : times | std::views::pairwise) {
        positions.push_back(positions.back() + velocity.evaluate((start + end) / 2) * (end - start));
    }
    // Less than one sway distance a second is the foot slide of a clip that stands still.
    const double sway_distance = sway_fraction * rig.size;
    if (glm::length(positions.back()) <= sway_distance * std::max(clip.duration, 1.0)) return {};

    if (!is_sustained(measured, positions.back() / clip.duration)) return {};

    std::vector<Vec4> path;
    for (const glm::dvec3& position : remove_horizontal_sway(positions, sway_distance, clip.duration)) {
        path.emplace_back(glm::dvec4(position, 0));
    }
    return path;
}

}  // namespace kineo::cooking
