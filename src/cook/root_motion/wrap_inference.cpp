#include "cook/root_motion/wrap_inference.h"

#include <algorithm>
#include <numbers>

#include "cook/root_motion/extractor.h"
#include "kineo/source/evaluate.h"
#include "source/geometry.h"

namespace kineo::cooking {
namespace {

// Distances are fractions of the skeleton's size.

/// The largest gap that does not show as a jump: about 4 cm on a person.
constexpr double max_gap = 0.025;
/// A gap below this is an exporter's rounding.
constexpr double gap_epsilon = 1e-4;
/// A node's rotation and scale are measured at the tips of axes of this length.
constexpr double axis_length = 0.05;
/// The distance that a morph weight of 1 counts as.
constexpr double morph_distance = 0.25;

struct PoseSample {
    /// For each node, its model-space matrix with the root motion in it, and without.
    std::vector<glm::dmat4> matrices;
    std::vector<glm::dmat4> in_place_matrices;
    std::vector<double> morph_weights;
};

/// Measures how far apart two poses of one clip are.
class PoseMetric {
public:
    PoseMetric(const RigMetrics& rig, const source::Clip& clip)
        : rig_(rig),
          clip_(clip),
          path_(clip.root_path.empty() ? find_automatic_root_path(rig, clip) : clip.root_path),
          is_measured_(find_measured_nodes()) {}

    PoseSample sample_pose(double phase) const {
        const source::Pose pose = evaluate_pose(rig_.model, clip_, phase * clip_.duration);
        PoseSample sample{.matrices = compute_world_matrices(rig_.model, pose)};
        sample.in_place_matrices = sample.matrices;
        for (const source::MorphTrack& track : clip_.morph_tracks) {
            sample.morph_weights.push_back(pose.morph_weights[track.instance][track.morph]);
        }
        if (path_.empty()) return sample;
        const bool is_extracted = !clip_.root_path.empty();
        const RootMotion motion = is_extracted ? path_.sample(phase) : path_.sample(phase).get_inverse();
        const glm::dmat4 transform = source::to_matrix(motion);
        for (glm::dmat4& matrix : is_extracted ? sample.matrices : sample.in_place_matrices) {
            matrix = transform * matrix;
        }
        return sample;
    }

    /// One distance for each measured node, and then one for each morph track.
    std::vector<double> measure_distances(const PoseSample& a, const PoseSample& b) const {
        std::vector<double> distances;
        for (size_t node = 0; node < is_measured_.size(); ++node) {
            if (!is_measured_[node]) continue;
            // A node that the body leaves behind, such as an IK target, meets itself with the root motion in.
            distances.push_back(std::min(measure_distance(node, a.matrices[node], b.matrices[node]),
                                         measure_distance(node, a.in_place_matrices[node], b.in_place_matrices[node])));
        }
        for (size_t track = 0; track < a.morph_weights.size(); ++track) {
            distances.push_back(morph_distance * std::abs(a.morph_weights[track] - b.morph_weights[track]));
        }
        return distances;
    }

private:
    /// The animated nodes that move a mesh, or all animated nodes if none does.
    std::vector<bool> find_measured_nodes() const {
        const std::vector<source::Node>& nodes = rig_.model.nodes;
        std::vector<bool> is_animated(nodes.size());
        for (const source::NodeTrack& track : clip_.node_tracks) is_animated[track.node] = true;
        std::vector<bool> moves_mesh(nodes.size());
        for (size_t node = 0; node < nodes.size(); ++node) {
            if (nodes[node].parent && is_animated[*nodes[node].parent]) is_animated[node] = true;
            moves_mesh[node] = is_animated[node] && rig_.is_bound[node];
        }
        return std::ranges::contains(moves_mesh, true) ? moves_mesh : is_animated;
    }

    double measure_distance(size_t node, const glm::dmat4& a, const glm::dmat4& b) const {
        double distance = glm::distance(a[3], b[3]) / rig_.size;
        for (int axis = 0; axis < 3; ++axis) {
            const double scale =
                std::max({glm::length(a[axis]), glm::length(b[axis]), glm::length(rig_.rest_matrices[node][axis])});
            if (scale > 0) distance = std::max(distance, axis_length * glm::distance(a[axis], b[axis]) / scale);
        }
        return distance;
    }

    const RigMetrics& rig_;
    const source::Clip& clip_;
    RootMotionTrack path_;
    std::vector<bool> is_measured_;
};

double find_max_distance(std::span<const double> distances) {
    return distances.empty() ? 0 : std::ranges::max(distances);
}

/// Whether the pose is ever clearly farther from `first` than `gap`. If not, the clip is a transition, however small.
bool is_cyclic_motion(const PoseMetric& metric, const PoseSample& first, double gap) {
    constexpr int sample_count = 24;
    constexpr double max_gap_ratio = 0.75;
    for (int index = 1; index <= sample_count; ++index) {
        // Multiples of the golden ratio cannot alias with a clip of several cycles.
        const PoseSample sample = metric.sample_pose(std::fmod(index * std::numbers::phi, 1.0));
        if (gap < max_gap_ratio * find_max_distance(metric.measure_distances(first, sample))) return true;
    }
    return false;
}

}  // namespace

Wrap infer_wrap(const RigMetrics& rig, const source::Clip& clip) {
    if (clip.duration <= 0) return Wrap::loop;
    const PoseMetric metric(rig, clip);
    const PoseSample first = metric.sample_pose(0);
    const PoseSample last = metric.sample_pose(1);
    const std::vector<double> gaps = metric.measure_distances(first, last);
    if (find_max_distance(gaps) <= gap_epsilon) return Wrap::loop;

    // Many loops leave out the frame that would repeat the first, so a gap of one frame's motion is allowed.
    constexpr double default_frame_rate = 24;
    const double frame_rate = clip.frame_rate > 0 ? clip.frame_rate : default_frame_rate;
    const double frame_phase = std::min(1 / (frame_rate * clip.duration), 0.5);
    const std::vector<double> first_steps = metric.measure_distances(first, metric.sample_pose(frame_phase));
    const std::vector<double> last_steps = metric.measure_distances(last, metric.sample_pose(1 - frame_phase));
    for (size_t index = 0; index < gaps.size(); ++index) {
        if (gaps[index] > max_gap + std::max(first_steps[index], last_steps[index])) return Wrap::once;
    }
    return is_cyclic_motion(metric, first, find_max_distance(gaps)) ? Wrap::loop : Wrap::once;
}

}  // namespace kineo::cooking
