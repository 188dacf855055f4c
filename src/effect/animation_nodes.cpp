#include <cmath>

#include "core/error.h"
#include "effect/node.h"
#include "effect/periodic_math.h"
#include "flipbook/frame_time_epsilon.h"
#include "kineo/effect/wave.h"
#include "kineo/flipbook/grid.h"

namespace kineo::effect {
namespace {

/// What Unity's node adds to a tile index, so that a value just below an integer selects that integer.
constexpr double tile_epsilon = 1e-5;

/// The part of a flipbook node that does not depend on time.
class FlipbookGrid {
public:
    explicit FlipbookGrid(const NodeInputs& inputs)
        : inputs_(&inputs),
          columns_(read_integer("columns", 1, limits::max_image_dimension)),
          rows_(read_integer("rows", 1, limits::max_image_dimension)),
          first_frame_(read_integer("first_frame", 0, columns_ * rows_ - 1)) {
        const Scalar remaining_count = columns_ * rows_ - first_frame_;
        const Scalar requested_count = read_integer("frame_count", 0, remaining_count);
        frame_count_ = mix(remaining_count, requested_count, step(1, requested_count));
    }

    /// Left, top, right and bottom, after an integer number of frames.
    Scalars compute_cell(Scalar frames) const {
        const Scalar wrap = inputs_->get_scalar("wrap");
        const Scalar frame = apply_op(Op::flipbook_frame, {reduce_to_cycle(frames, wrap), frame_count_, wrap});
        Scalars cell;
        for (uint32_t edge_index = 0; edge_index < 4; ++edge_index) {
            // Rows already count from the top, which is what Unity calls inverted.
            const bool is_flipped =
                edge_index % 2 == 0 ? inputs_->get_flag("invert_x") : !inputs_->get_flag("invert_y");
            const Scalar edge = extract_component(Op::grid_cell, {first_frame_ + frame, columns_, rows_},
                                                  is_flipped ? edge_index ^ 2 : edge_index);
            cell.push_back(is_flipped ? 1 - edge : edge);
        }
        return cell;
    }

private:
    /// Parameters can have any value, so the input is rounded and clamped.
    Scalar read_integer(std::string_view port, Scalar low, Scalar high) const {
        return clamp(floor(inputs_->get_scalar(port) + 0.5), low, high);
    }

    Scalar reduce_to_cycle(Scalar frames, Scalar wrap) const {
        if (wrap.get_constant() == static_cast<int>(Wrap::once)) return clamp(frames, 0, frame_count_);
        return reduce_by_period(
            frames, wrap.get_constant() == static_cast<int>(Wrap::loop) ? frame_count_ : frame_count_ * 2 - 2);
    }

    const NodeInputs* inputs_;
    Scalar columns_, rows_, first_frame_, frame_count_;
};

/// Validates the inputs that are constants.
Result<void> check_grid(const NodeInputs& inputs) {
    GridFlipbook grid{.columns = limits::max_image_dimension, .rows = limits::max_image_dimension};
    for (const auto& [port, field] : {std::pair{"columns", &grid.columns},
                                      {"rows", &grid.rows},
                                      {"frame_count", &grid.frame_count},
                                      {"first_frame", &grid.first_frame}}) {
        const double number = inputs.get_scalar(port).get_constant().value_or(*field);
        if (number < 0 || number > UINT32_MAX || number != std::floor(number)) {
            return format_error("input \"{}\" is {}; expected an integer from 0 to {}", port, number, UINT32_MAX);
        }
        *field = static_cast<uint32_t>(number);
    }
    return grid.validate();
}

Result<Value> make_flipbook_value(const NodeInputs& inputs) {
    KINEO_RETURN_IF_ERROR(check_grid(inputs));
    const Scalar rate = inputs.get_scalar("rate");
    const Scalar frames =
        inputs["tile"].components.empty()
            ? (inputs.get_scalar("time") + detail::frame_time_epsilon) * rate - inputs.get_scalar("start") * rate
            : inputs.get_scalar("tile") + tile_epsilon;
    const FlipbookGrid grid_cells(inputs);
    const Value& uv = inputs["uv"];
    const Scalars cell = grid_cells.compute_cell(floor(frames));
    Value result{.components = map_uv_to_cell(cell, uv), .cell = cell, .repeats = uv.repeats};
    if (inputs.get_flag("cross_fade")) {
        const Scalars next = grid_cells.compute_cell(floor(frames) + 1);
        result.next = CellUv{next, map_uv_to_cell(next, uv)};
        result.fade = modulo(frames, 1);
    }
    return result;
}

Result<Value> make_scroll_value(const NodeInputs& inputs) {
    Value scrolled_uv;
    for (size_t axis = 0; axis < 2; ++axis) {
        const Scalar speed = inputs["speed"][axis];
        const Scalar camera = inputs["camera"][axis];
        scrolled_uv.components.push_back(inputs["uv"][axis] + compute_scroll_offset(speed, inputs.get_scalar("time"),
                                                                                    camera,
                                                                                    inputs.get_scalar("parallax")));
        // An axis that does not scroll must not repeat, or filtering would blend the bottom row into the top row.
        scrolled_uv.repeats.push_back(1 - step(absolute(speed) + absolute(camera), 0));
    }
    const Scalars& cell = inputs["cell"].components;
    return cell.empty()
               ? scrolled_uv
               : Value{.components = map_uv_to_cell(cell, scrolled_uv), .cell = cell, .repeats = scrolled_uv.repeats};
}

Result<Value> make_wave_value(const NodeInputs& inputs) {
    const Value& direction = inputs["direction"];
    const Scalar wavelength = inputs.get_scalar("wavelength");
    const SplitScalar x = split_scalar(inputs["position"][0]);
    const SplitScalar z = split_scalar(inputs["position"][1]);
    // A position that drifts with time is a change of phase.
    const Scalar drift_distance = (x.shared * direction[0] + z.shared * direction[1]) /
                                  power(direction[0] * direction[0] + direction[1] * direction[1], 0.5);
    const Scalar phase = inputs.get_scalar("phase") + drift_distance * two_pi / wavelength;
    const auto get_wave_component = [&](uint32_t index) {
        return extract_component(
            Op::wave_state,
            {wavelength, direction[0], direction[1], inputs.get_scalar("speed"), phase, inputs.get_scalar("time")},
            index);
    };
    const Scalar height =
        apply_op(Op::wave_height, {get_wave_component(0), get_wave_component(1), get_wave_component(2),
                                   get_wave_component(3), x.varying, z.varying});
    return Value{{0, height * inputs.get_scalar("amplitude"), 0}};
}

}  // namespace

Scalars map_uv_to_cell(const Scalars& cell, const Value& uv) {
    const SplitScalar u = split_scalar(uv[0]);
    const SplitScalar v = split_scalar(uv[1]);
    const auto compute_axis = [&](uint32_t axis) {
        if (uv.repeats.empty())
            return extract_component(Op::cell_uv, {cell[0], cell[1], cell[2], cell[3], uv[0], uv[1]}, axis);
        return extract_component(
            Op::scroll_uv,
            {cell[0], cell[1], cell[2], cell[3], u.varying, v.varying, modulo(u.shared, 1), modulo(v.shared, 1)}, axis);
    };
    return {compute_axis(0), compute_axis(1)};
}

std::vector<NodeType> make_animation_node_types() {
    using enum PortKind;
    const EffectValue zero_vector{0, 0};
    return {
        {"flipbook",
         {{"columns", 1, shared},
          {"rows", 1, shared},
          {"frame_count", 1, shared, 0},
          {"first_frame", 1, shared, 0},
          {"rate", 1, value, GridFlipbook().rate},
          {"start", 1, value, 0},
          {"time", 1, value, "time"},
          {.name = "tile", .width = 1, .optional = true},
          {"uv", 2, value, "uv"},
          {"wrap", 1, wrap, "loop"},
          {"invert_x", 1, flag, 0},
          {"invert_y", 1, flag, 1},
          {"cross_fade", 1, flag, 0}},
         make_flipbook_value},
        {"scroll",
         {{"speed", 2, value, zero_vector},
          {"uv", 2, value, "uv"},
          {.name = "cell", .width = 4, .kind = shared, .optional = true},
          {"parallax", 1, value, 1},
          {"camera", 2, value, zero_vector},
          {"time", 1, value, "time"}},
         make_scroll_value},
        {"wave",
         {{"amplitude", 1, value, Wave().amplitude},
          {"wavelength", 1, shared, Wave().wavelength},
          {"direction", 2, shared, EffectValue{1, 0}},
          {"speed", 1, shared, Wave().speed},
          {"phase", 1, shared, 0},
          {"position", 2, value, "position.xz"},
          {"time", 1, shared, "time"}},
         make_wave_value},
    };
}

}  // namespace kineo::effect
