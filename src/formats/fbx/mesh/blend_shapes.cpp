#include "formats/fbx/mesh/blend_shapes.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "formats/fbx/animation/fit.h"
#include "support/checks.h"

namespace kineo::formats::fbx {
namespace {

/// `mask` may give, for each of the shape's points, the percentage of its offset that counts.
source::Morph read_morph(Scene& scene, const Record& shape, std::span<const double> mask,
                         const CoordinateConversion& space, const Geometry& target) {
    const auto points = scene.arrays.read<int32_t>(shape["Indexes"]);
    const auto offsets = scene.arrays.read<float>(shape["Vertices"]);
    auto normals = scene.arrays.read<float>(shape["Normals"]);
    if (offsets.size() != 3 * points.size())
        throw_error("Vertices has {} coordinates; expected {} for {} indices", offsets.size(), 3 * points.size(),
                    points.size());
    const bool has_valid_normals =
        normals.size() == offsets.size() && std::ranges::all_of(normals, [](float x) { return std::abs(x) <= 2; });
    if (!has_valid_normals || std::ranges::all_of(normals, [](float x) { return x == 0; })) normals.clear();

    source::Morph morph;
    for (size_t entry_index = 0; entry_index < points.size(); ++entry_index) {
        const double mask_weight = mask.size() == points.size() ? mask[entry_index] / 100 : 1;
        const Vec3 offset(glm::dvec3(glm::make_vec3(&offsets[3 * entry_index])) * space.position_scale * mask_weight);
        const Vec3 normal = normals.empty() ? Vec3(0)
                                            : space.convert_direction(glm::make_vec3(&normals[3 * entry_index])) *
                                                  static_cast<float>(mask_weight);
        if (offset == Vec3(0) && normal == Vec3(0)) continue;
        for (uint32_t vertex = target.get_first_vertex(points[entry_index]); vertex != Geometry::invalid_index;
             vertex = target.next_vertex[vertex]) {
            scene.budget.consume_memory<Vec4>(2);
            morph.vertices.push_back(vertex);
            morph.positions.push_back(offset);
            if (!normals.empty()) morph.normals.push_back(normal);
        }
    }
    return morph;
}

uint32_t add_morph(Scene& scene, const Record& shape, std::string_view name, std::span<const double> mask,
                   const CoordinateConversion& space, Geometry& target) {
    std::vector<source::Morph>& morphs = target.mesh.morphs;
    check_limit(morphs.size() + 1, limits::max_morph_count, "morphs");
    morphs.push_back(with_context([&] { return read_morph(scene, shape, mask, space, target); }, "shape \"{}\"", name));
    morphs.back().name = name;
    return static_cast<uint32_t>(morphs.size() - 1);
}

/// A channel's only shape takes the channel's name, unless that is just Maya's "deformer.shape".
std::string_view choose_morph_name(const Object& channel, const Object& shape, size_t shape_count) {
    const bool uses_channel_name = shape_count == 1 && !channel.name.empty() && !channel.name.ends_with(shape.name);
    return uses_channel_name || shape.name.empty() ? channel.name : shape.name;
}

BlendShapeChannel read_channel(Scene& scene, const Object& object, const CoordinateConversion& space,
                               Geometry& target) {
    BlendShapeChannel channel{&object,
                              "DeformPercent",
                              object.properties.get_number("DeformPercent", object["DeformPercent"].get_value().real),
                              {{}}};
    const std::vector<Connection> shapes = scene.list_inputs(object, "Geometry", "Shape");
    // Blender puts a mask here, and has no in-betweens.
    auto percents = scene.arrays.read<double>(object["FullWeights"]);
    std::vector<double> mask;
    if (scene.is_from_blender) mask.swap(percents);
    for (size_t index = 0; index < shapes.size(); ++index) {
        const Object& shape = *shapes[index].object;
        const double percent = index < percents.size() ? percents[index] : 100;
        if (!std::isfinite(percent))
            throw_error("shape \"{}\": FullWeights is {}; expected a finite percentage", shape.name, percent);
        channel.targets.push_back(
            {percent,
             add_morph(scene, *shape.record, choose_morph_name(object, shape, shapes.size()), mask, space, target)});
    }
    std::ranges::sort(channel.targets, {}, [](const BlendShapeChannel::InBetweenTarget& in_between) {
        return std::pair(in_between.percent, in_between.morph);
    });
    const auto duplicates = std::ranges::unique(channel.targets, {}, &BlendShapeChannel::InBetweenTarget::percent);
    channel.targets.erase(duplicates.begin(), duplicates.end());
    return channel;
}

/// The index of the first of the two adjacent targets that share the weight at `percent`.
size_t find_lower_target(const BlendShapeChannel& channel, double percent) {
    const auto& targets = channel.targets;
    const auto upper = std::ranges::upper_bound(targets.begin() + 1, targets.end() - 1, percent, {},
                                                &BlendShapeChannel::InBetweenTarget::percent);
    return static_cast<size_t>(upper - targets.begin()) - 1;
}

/// The weight of the morph of `target_index`, for a percentage between the targets `lower_index` and `lower_index + 1`.
DualNumber<double> compute_target_weight(const BlendShapeChannel& channel, size_t target_index, size_t lower_index,
                                         const DualNumber<double>& percent) {
    if (target_index != lower_index && target_index != lower_index + 1) return {0};
    const double other_percent = channel.targets[target_index == lower_index ? lower_index + 1 : lower_index].percent;
    const double range = channel.targets[target_index].percent - other_percent;
    return {(percent.value - other_percent) / range, percent.slope / range};
}

/// A part of the percentage curve that stays between two adjacent targets.
struct CurveSpan {
    Segment segment;
    size_t lower_index;
};

/// The times of the cubic's extrema, followed by its end time.
std::vector<double> list_monotonic_interval_ends(const Segment& s) {
    const double span = s.end - s.start;
    const double chord = (s.to.value - s.from.value) / span;
    const double a = 3 * (s.from.slope + s.to.slope - 2 * chord);
    const double b = s.to.slope - s.from.slope - a;
    // The form of the quadratic formula that also holds as `a` goes to 0.
    const double q = -(b + std::copysign(std::sqrt(b * b - 4 * a * s.from.slope), b)) / 2;
    std::vector<double> ends{s.end};
    for (const double t : {q / a, s.from.slope / q}) {
        if (t > 1e-6 && t < 1 - 1e-6) ends.push_back(s.start + t * span);
    }
    std::ranges::sort(ends);
    return ends;
}

/// Splits the segment wherever it crosses a target, since the weights are not differentiable there.
void split_at_targets(const BlendShapeChannel& channel, const Segment& segment, Budget& budget,
                      std::vector<CurveSpan>& spans) {
    const auto find_lower_target_at_time = [&](double time) {
        return find_lower_target(channel, segment.evaluate(time).value);
    };
    double start = segment.start;
    const auto emit_span = [&](double end) {
        budget.consume_memory<CurveSpan>(1);
        spans.push_back({{start, end, segment.evaluate(start), segment.evaluate(end)},
                         find_lower_target_at_time((start + end) / 2)});
        start = end;
    };
    double low_time = start;
    for (const double end : list_monotonic_interval_ends(segment)) {
        while (find_lower_target_at_time(low_time) != find_lower_target_at_time(end)) {
            budget.consume_steps(1024);
            const size_t lower_index = find_lower_target_at_time(low_time);
            double high_time = end;
            for (int iteration = 0; iteration < 60; ++iteration) {
                const double middle = (low_time + high_time) / 2;
                (find_lower_target_at_time(middle) == lower_index ? low_time : high_time) = middle;
            }
            low_time = high_time;
            if (high_time - start > 1e-7 && segment.end - high_time > 1e-7) emit_span(high_time);
        }
        low_time = end;
    }
    emit_span(segment.end);
}

std::vector<CurveSpan> split_percent_curve(const BlendShapeChannel& channel, const source::Curve<double>& percent,
                                           Budget& budget) {
    std::vector<CurveSpan> spans;
    for (size_t key = 0; key + 1 < percent.times.size(); ++key) {
        Segment segment{percent.times[key], percent.times[key + 1], {percent.values[key]}, {percent.values[key + 1]}};
        if (segment.end == segment.start) continue;
        const bool cubic = percent.interpolation == source::Interpolation::cubic;
        const double chord = (segment.to.value - segment.from.value) / (segment.end - segment.start);
        segment.from.slope = cubic ? percent.slopes_out[key] : chord;
        segment.to.slope = cubic ? percent.slopes_in[key + 1] : chord;
        split_at_targets(channel, segment, budget, spans);
    }
    // The constant value after the last key.
    const DualNumber<double> last{percent.values.back()};
    spans.push_back(
        {{percent.times.back(), percent.times.back() + 1, last, last}, find_lower_target(channel, last.value)});
    return spans;
}

}  // namespace

std::vector<BlendShapeChannel> add_morphs(Scene& scene, const Object& geometry, const CoordinateConversion& space,
                                          Geometry& target) {
    std::vector<BlendShapeChannel> channels;
    for (const Connection& deformer : scene.list_inputs(geometry, "Deformer", "BlendShape")) {
        for (const Connection& link : scene.list_inputs(*deformer.object, "Deformer", "BlendShapeChannel")) {
            BlendShapeChannel channel = read_channel(scene, *link.object, space, target);
            if (channel.targets.size() > 1) channels.push_back(std::move(channel));
        }
    }
    // Before 7.2, shapes lie inside the geometry, which has a property for each.
    for (const Record& shape : geometry.record->children) {
        if (shape.name != "Shape") continue;
        scene.budget.consume_steps(geometry.properties.size());
        const uint32_t morph = add_morph(scene, shape, shape.get_text(), {}, space, target);
        channels.push_back(
            {&geometry, shape.get_text(), geometry.properties.get_number(shape.get_text()), {{}, {100, morph}}});
    }
    return channels;
}

void set_rest_weights(const BlendShapeChannel& channel, std::vector<double>& weights) {
    const size_t lower_index = find_lower_target(channel, channel.rest_percent);
    for (const size_t target_index : {lower_index, lower_index + 1}) {
        const auto morph = channel.targets[target_index].morph;
        if (morph)
            weights[*morph] = compute_target_weight(channel, target_index, lower_index, {channel.rest_percent}).value;
    }
}

bool add_tracks(const BlendShapeChannel& channel, uint32_t instance, const AnimationStack& stack, Budget& budget,
                source::Clip& clip) {
    budget.consume_steps(64);
    const AnimatedProperty deform_percent =
        stack.read_property_curves(*channel.object, channel.property, {channel.rest_percent, 0, 0});
    if (!deform_percent.is_driven()) return false;
    const std::vector<CurveSpan> spans = split_percent_curve(
        channel, fit_scalar(deform_percent, clip.duration, 100 * tolerance::morph_weight, budget), budget);

    for (size_t target_index = 0; target_index < channel.targets.size(); ++target_index) {
        if (!channel.targets[target_index].morph) continue;
        std::vector<Segment> segments;
        segments.reserve(spans.size());
        for (const auto& [part, lower_index] : spans) {
            segments.push_back({part.start, part.end,
                                compute_target_weight(channel, target_index, lower_index, part.from),
                                compute_target_weight(channel, target_index, lower_index, part.to)});
        }
        const Curve weight(std::move(segments));
        Signal<double> signal{.evaluate = [&](double seconds, Side side) { return weight.evaluate(seconds, side); },
                              .is_cubic = true};
        if (spans.size() > 1) signal.curves = {&weight};
        clip.morph_tracks.push_back({instance, *channel.targets[target_index].morph,
                                     fit_curve(signal, clip.duration, tolerance::morph_weight, budget)});
    }
    return deform_percent.has_keys();
}

}  // namespace kineo::formats::fbx
