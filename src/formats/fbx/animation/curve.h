#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/fbx/animation/segment.h"
#include "kineo/source/curve.h"

namespace kineo::formats::fbx {

using source::Side;

/// A scalar curve over a whole clip, with its extrapolation expanded into segments. Evaluation in time order is
/// fastest.
class Curve {
public:
    explicit Curve(double constant = 0) : constant_{0, INFINITY, {constant}, {constant}} {}
    /// The segments lie end to end, from 0 or before to past the clip's end.
    explicit Curve(std::vector<Segment> segments) : segments_(std::move(segments)) {}
    /// A curve without keys is `default_value` throughout.
    Curve(Scene& scene, const Object& curve, const Timeline& timeline, double default_value);

    bool has_keys() const { return has_keys_; }
    bool is_varying() const { return !segments_.empty(); }
    /// Whether it is anything but a plain cubic between keys.
    bool is_weighted() const { return std::ranges::any_of(segments_, &Segment::is_weighted); }
    size_t get_segment_count() const { return segments_.size(); }

    DualNumber<double> evaluate(double seconds, Side side) const {
        return is_varying() ? find_segment(seconds, side).evaluate(seconds) : constant_.from;
    }

    /// The last segment may end after the clip does.
    const Segment& find_segment(double seconds, Side side = Side::after) const {
        if (!is_varying()) return constant_;
        const auto has_passed = [&](double time) { return side == Side::after ? time <= seconds : time < seconds; };
        while (cursor_ + 1 < segments_.size() && has_passed(segments_[cursor_].end)) ++cursor_;
        while (cursor_ > 0 && !has_passed(segments_[cursor_].start)) --cursor_;
        return segments_[cursor_];
    }

private:
    std::vector<Segment> segments_;
    /// Used if `segments_` is empty.
    Segment constant_;
    bool has_keys_ = false;
    mutable size_t cursor_ = 0;
};

}  // namespace kineo::formats::fbx
