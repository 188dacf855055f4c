#pragma once

#include <algorithm>

#include "formats/gltf/accessor.h"
#include "kineo/source/curve.h"

namespace kineo::formats::gltf {

/// Reads an animation sampler's key times, and builds curves from its output.
class SamplerReader {
public:
    SamplerReader(Document& document, const Json& sampler) : document_(document), sampler_(sampler) {
        const std::string_view interpolation = sampler["interpolation"].as_string("LINEAR");
        if (interpolation == "STEP") {
            interpolation_ = source::Interpolation::step;
        } else if (interpolation == "CUBICSPLINE") {
            interpolation_ = source::Interpolation::cubic;
        } else if (interpolation != "LINEAR") {
            sampler["interpolation"].throw_error(
                "the interpolation is \"{:.32}\"; expected STEP, LINEAR or CUBICSPLINE", interpolation);
        }
        const Accessor input(document, sampler["input"]);
        times_ = input.read<float>();
        if (const auto unsorted = std::ranges::is_sorted_until(times_); unsorted != times_.end()) {
            const ptrdiff_t key = unsorted - times_.begin();
            sampler["input"].throw_error("key {} ({:g} s) comes before key {} ({:g} s)", key, unsorted[0], key - 1,
                                         unsorted[-1]);
        }
    }

    bool empty() const { return times_.empty(); }
    double get_end_time() const { return times_.back(); }

    /// Reads the output, which has `column_count` values per row. A cubic key has 3 rows, and any other key has 1.
    template <class T>
    std::vector<T> read_output(size_t column_count = 1) const {
        const Accessor output(document_, sampler_["output"]);
        if (output.get_count() != get_row_count() * column_count) {
            sampler_["output"].throw_error("the accessor has {} values; expected {} for {} keys", output.get_count(),
                                           get_row_count() * column_count, times_.size());
        }
        return output.read<T>();
    }

    size_t get_row_count() const { return times_.size() * get_rows_per_key(); }

    /// The curve whose value or slope in each row of the output is `get_value(row)`.
    template <class GetValue>
    auto make_curve(const GetValue& get_value) const {
        source::Curve<decltype(get_value(0))> curve{.interpolation = interpolation_,
                                                    .times = {times_.begin(), times_.end()}};
        const auto fill_values = [&](auto& values, size_t first_row) {
            document_.consume_budget(sampler_, times_.size(), sizeof values[0]);
            values.resize(times_.size());
            for (size_t key = 0; key < values.size(); ++key)
                values[key] = get_value(key * get_rows_per_key() + first_row);
        };
        if (interpolation_ == source::Interpolation::cubic) {
            fill_values(curve.slopes_in, 0);
            fill_values(curve.values, 1);
            fill_values(curve.slopes_out, 2);
        } else {
            fill_values(curve.values, 0);
        }
        return curve;
    }

private:
    size_t get_rows_per_key() const { return interpolation_ == source::Interpolation::cubic ? 3 : 1; }

    Document& document_;
    Json sampler_;
    source::Interpolation interpolation_ = source::Interpolation::linear;
    std::vector<float> times_;
};

}  // namespace kineo::formats::gltf
