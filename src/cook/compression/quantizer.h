#pragma once

#include <span>
#include <vector>

#include "cook/compression/tracks.h"

namespace kineo::cooking {

/// A node's tracks; null where it has none.
struct NodeTracks {
    Track* rotation = nullptr;
    Track* translation = nullptr;
    Track* scale = nullptr;
};

/// Rounds the nodes' tracks to their quantisation steps, from the root down, and measures the error. Each value is
/// first corrected for the error of its ancestors, so errors do not accumulate along a limb and every step can be
/// coarser.
class Quantizer {
public:
    Quantizer(const Timeline& timeline, const ErrorMetric& metric, std::span<Track> tracks);

    const NodeTracks& get_node_tracks(size_t node) const { return tracks_[node]; }
    source::Transform get_exact_local(size_t node, size_t sample) const;
    /// Valid until the next call.
    std::span<const Affine> get_exact_world(size_t sample) { return compute_exact_world(2 * sample); }

    /// Sets a lower bound on the error budget of `node`, which overrides the timeline.
    void set_min_error_budget(size_t node, double error) { min_error_budgets_[node] = error; }

    /// Quantises every `stride`th sample and the one after it. Returns each node's greatest error, on those samples and
    /// halfway between them, as a fraction of its error budget less `reserved_error`.
    ///
    /// A node whose origin is displaced also rotates, to bring the vertices that it moves nearer to their exact
    /// positions. `aim_vectors` has for each node the centre of those vertices in node space, divided by their mean
    /// squared distance in the parent's space.
    std::vector<double> quantize_and_measure(size_t stride, std::span<const glm::dvec3> aim_vectors,
                                             double reserved_error);

private:
    /// Sample `n` has the `half_sample_index` `2 * n`.
    std::span<const Affine> compute_exact_world(size_t half_sample_index);
    void quantize_sample(size_t sample, std::span<const glm::dvec3> aim_vectors);
    source::Transform quantize_node(size_t node, size_t sample, std::span<const Affine> exact,
                                    const glm::dvec3& aim_vector);
    void accumulate_error_ratios(size_t half_sample_index, double reserved_error, std::span<double> max_ratios);

    const Timeline& timeline_;
    const ErrorMetric& metric_;
    std::span<const source::Node> nodes_;
    std::vector<NodeTracks> tracks_;
    std::vector<double> min_error_budgets_;
    std::vector<source::Transform> locals_;
    std::vector<source::Transform> previous_locals_;
    std::vector<Affine> world_;
    /// The exact poses, each computed on first use. Those beyond the cache size share the last entry.
    std::vector<std::vector<Affine>> exact_world_cache_;
};

}  // namespace kineo::cooking
