// Validation of probe layouts, and the weight of each probe at a point.
#include <algorithm>
#include <cmath>

#include "kineo/render/probes.h"
#include "support/error.h"

namespace kineo::render {
namespace {

template <class Vector>
auto multiply_components(Vector vector) {
    return vector.x * vector.y * vector.z;
}

bool is_finite_position(Vec3 point) {
    return std::isfinite(glm::dot(point, point));
}

bool contains_box(const Bounds& outer, const Bounds& inner) {
    return glm::all(glm::lessThanEqual(outer.min, inner.min)) && glm::all(glm::lessThanEqual(inner.max, outer.max));
}

void validate_probe_position(Vec3 position) {
    if (is_finite_position(position)) return;
    throw_error(ErrorCode::invalid_argument, "position is ({}, {}, {}); expected finite values", position.x, position.y,
                position.z);
}

void validate_probe_box(const Bounds& box) {
    if (is_finite_position(box.min) && is_finite_position(box.max) && glm::all(glm::lessThanEqual(box.min, box.max)))
        return;
    throw_error(ErrorCode::invalid_argument,
                "box is ({}, {}, {}) to ({}, {}, {}); expected finite corners with min <= max", box.min.x, box.min.y,
                box.min.z, box.max.x, box.max.y, box.max.z);
}

void validate_light_probes(const ProbeLayout& layout) {
    const auto* grid = std::get_if<ProbeGrid>(&layout.light);
    const double probe_count = grid != nullptr ? multiply_components(glm::dvec3(grid->counts))
                                               : static_cast<double>(std::get<std::vector<Vec3>>(layout.light).size());
    if (probe_count > ProbeLayout::max_light_probe_count) {
        throw_error(ErrorCode::limit_exceeded, "light probe count is {}; expected at most {}", probe_count,
                    ProbeLayout::max_light_probe_count);
    }
    if (grid != nullptr && probe_count == 0) {
        throw_error(ErrorCode::invalid_argument, "light probe grid: counts is {}x{}x{}; expected at least 1 per axis",
                    grid->counts.x, grid->counts.y, grid->counts.z);
    }
    if (grid != nullptr) with_context([&] { validate_probe_box(grid->box); }, "light probe grid");
    for (size_t index = 0; const Vec3 position : layout.compute_light_positions()) {
        with_context([&] { validate_probe_position(position); }, "light probe {}", index++);
    }
}

void validate_reflection_probe(const ReflectionProbe& probe) {
    validate_probe_position(probe.position);
    validate_probe_box(probe.box);
    if (probe.blend_distance >= 0) return;
    throw_error(ErrorCode::invalid_argument, "blend_distance is {}; expected at least 0", probe.blend_distance);
}

void validate_bake_setting(std::string_view name, uint32_t value, uint32_t max_value) {
    if (value >= 1 && value <= max_value) return;
    throw_error(ErrorCode::invalid_argument, "{} is {}; expected 1 to {}", name, value, max_value);
}

void add_weighted_harmonics(const SphericalHarmonics& probe, float weight, SphericalHarmonics& sum) {
    for (size_t index = 0; index < sum.coefficients.size(); ++index) {
        sum.coefficients[index] += probe.coefficients[index] * weight;
    }
}

/// Trilinear.
SphericalHarmonics blend_probes(const ProbeGrid& grid, std::span<const SphericalHarmonics> probes, Vec3 point) {
    const glm::uvec3 last_cell = grid.counts - 1u;
    Vec3 grid_position(0);
    for (int axis = 0; axis < 3; ++axis) {
        const float fraction = (point[axis] - grid.box.min[axis]) / (grid.box.max[axis] - grid.box.min[axis]);
        if (fraction > 0) grid_position[axis] = std::min(fraction, 1.0f) * static_cast<float>(last_cell[axis]);
    }
    SphericalHarmonics sum;
    for (uint32_t corner = 0; corner < 8; ++corner) {
        const glm::uvec3 step(corner & 1, corner >> 1 & 1, corner >> 2);
        const glm::uvec3 cell = glm::min(glm::uvec3(grid_position) + step, last_cell);
        const Vec3 axis_weights =
            glm::mix(1.0f - glm::fract(grid_position), glm::fract(grid_position), glm::bvec3(step));
        add_weighted_harmonics(probes[cell.x + grid.counts.x * (cell.y + grid.counts.y * cell.z)],
                               multiply_components(axis_weights), sum);
    }
    return sum;
}

/// Shepard's method (1968). Weights fall with the fourth power of distance: with less, in three dimensions, the many
/// far probes would outweigh the few near ones.
SphericalHarmonics blend_probes(std::span<const Vec3> positions, std::span<const SphericalHarmonics> probes,
                                Vec3 point) {
    Bounds box;
    for (const Vec3 position : positions) box.add(position);
    const auto compute_weight = [clamped = glm::dvec3(glm::clamp(point, box.min, box.max))](glm::dvec3 position) {
        const double distance_squared = glm::dot(position - clamped, position - clamped) + 1e-30;
        return 1 / (distance_squared * distance_squared);
    };
    double total_weight = 0;
    for (const Vec3 position : positions) total_weight += compute_weight(position);
    SphericalHarmonics sum;
    for (size_t index = 0; index < probes.size(); ++index) {
        add_weighted_harmonics(probes[index], static_cast<float>(compute_weight(positions[index]) / total_weight), sum);
    }
    return sum;
}

float compute_influence(const ReflectionProbe& probe, Vec3 point) {
    const float distance = glm::distance(point, glm::clamp(point, probe.box.min, probe.box.max));
    if (distance == 0) return 1;
    return distance < probe.blend_distance ? 1 - distance / probe.blend_distance : 0;
}

bool takes_precedence(const ReflectionProbe& candidate, const ReflectionProbe& other_probe) {
    if (candidate.importance != other_probe.importance) return candidate.importance > other_probe.importance;
    return contains_box(other_probe.box, candidate.box) && !contains_box(candidate.box, other_probe.box);
}

}  // namespace

std::vector<Vec3> ProbeLayout::compute_light_positions() const {
    const auto* grid = std::get_if<ProbeGrid>(&light);
    if (grid == nullptr) return std::get<std::vector<Vec3>>(light);
    const glm::uvec3 counts = grid->counts;
    std::vector<Vec3> positions(multiply_components(counts));
    for (uint32_t index = 0; index < positions.size(); ++index) {
        const Vec3 cell(index % counts.x, index / counts.x % counts.y, index / counts.x / counts.y);
        const Vec3 fraction = glm::mix(cell / Vec3(counts - 1u), Vec3(0.5f), glm::equal(counts, glm::uvec3(1)));
        positions[index] = glm::mix(grid->box.min, grid->box.max, fraction);
    }
    return positions;
}

Result<void> validate_probe_layout(const ProbeLayout& layout, const BakeSettings& settings) {
    return catch_to_result([&] {
        validate_bake_setting("resolution", settings.resolution, BakeSettings::max_resolution);
        validate_bake_setting("reflection_resolution", settings.reflection_resolution, BakeSettings::max_resolution);
        validate_bake_setting("bounces", settings.bounces, BakeSettings::max_bounce_count);
        if (layout.reflection.size() > ProbeLayout::max_reflection_probe_count) {
            throw_error(ErrorCode::limit_exceeded, "reflection probe count is {}; expected at most {}",
                        layout.reflection.size(), ProbeLayout::max_reflection_probe_count);
        }
        for (size_t index = 0; index < layout.reflection.size(); ++index) {
            with_context([&] { validate_reflection_probe(layout.reflection[index]); }, "reflection probe {}", index);
        }
        validate_light_probes(layout);
    });
}

SphericalHarmonics BakedProbes::light_at(Vec3 point) const {
    if (light.empty()) return {};
    return std::visit([&](const auto& positions) { return blend_probes(positions, light, point); }, layout.light);
}

std::array<ReflectionWeight, 2> reflection_shares(std::span<const ReflectionProbe> probes, Vec3 point,
                                                  ReflectionProbes mode) {
    std::array<ReflectionWeight, 2> strongest{};
    if (mode == ReflectionProbes::off) return strongest;
    for (uint32_t index = 0; index < probes.size(); ++index) {
        ReflectionWeight candidate{index, compute_influence(probes[index], point)};
        for (const ReflectionProbe& other : probes) {
            if (takes_precedence(other, probes[index])) candidate.weight *= 1 - compute_influence(other, point);
        }
        for (ReflectionWeight& entry : strongest) {
            if (candidate.weight > entry.weight) std::swap(candidate, entry);
        }
    }
    if (mode == ReflectionProbes::simple) strongest[1] = {};
    const float total_weight = strongest[0].weight + strongest[1].weight;
    if (total_weight > (mode == ReflectionProbes::blend_and_sky ? 1.0f : 0.0f)) {
        for (ReflectionWeight& entry : strongest) entry.weight /= total_weight;
    }
    return strongest;
}

}  // namespace kineo::render
