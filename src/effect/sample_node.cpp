#include "effect/node.h"

namespace kineo::effect {
namespace {

/// The minimum divisor when unpremultiplying. Less alpha than this is invisible.
constexpr double min_alpha = 1e-6;

Scalars mix_channels(Scalars a, const Scalars& b, Scalar weight) {
    for (size_t channel = 0; channel < a.size(); ++channel) a[channel] = mix(a[channel], b[channel], weight);
    return a;
}

Scalar reduce_coordinate(Scalar coordinate, AddressMode address_mode) {
    if (address_mode == AddressMode::clamp) return coordinate;
    return reduce_by_period(coordinate, address_mode == AddressMode::repeat ? 1 : 2);
}

class TextureReader {
public:
    TextureReader(Builder& builder, uint32_t texture, Sampler sampler)
        : builder_(&builder), texture_(texture), sampler_(sampler), size_(builder.add(Op::texture_size, texture)) {}

    Scalars read(const Value& uv) const {
        if (!uv.cell.empty()) {
            const Scalars frame = read_cell({uv.cell, uv.components}, uv.repeats);
            return uv.next ? mix_channels(frame, read_cell(*uv.next, uv.repeats), uv.fade) : frame;
        }
        if (!uv.repeats.empty() && sampler_.u == AddressMode::clamp && sampler_.v == AddressMode::clamp) {
            const Scalars full_cell{0, 0, 1, 1};
            return read_cell({full_cell, map_uv_to_cell(full_cell, uv)}, uv.repeats);
        }
        return read_channels(Op::read, {reduce_coordinate(uv[0], sampler_.u), reduce_coordinate(uv[1], sampler_.v)});
    }

private:
    Scalars read_channels(Op op, const Scalars& operands) const {
        const Scalar texel = builder_->add(op, texture_, operands);
        return {extract_component(texel, 0), extract_component(texel, 1), extract_component(texel, 2),
                extract_component(texel, 3)};
    }

    /// Along an axis that repeats, linear filtering reads the opposite edge of the cell instead of the next cell.
    Scalars read_cell(const CellUv& cell_uv, const Scalars& repeats) const {
        const Scalars& cell = cell_uv.cell;
        const Scalar u = cell_uv.uv[0];
        const Scalar v = cell_uv.uv[1];
        const Scalar width = extract_component(size_, 0);
        const Scalar height = extract_component(size_, 1);
        const auto read_texel = [&](Scalar x, Scalar y) {
            return read_channels(Op::read_cell, {x, y, cell[0], cell[1], cell[2], cell[3], width, height});
        };
        if (repeats.empty() || sampler_.filter == Filter::point) return read_texel(u, v);

        const auto get_mirrored_coordinate = [&](uint32_t axis) {
            return extract_component(Op::mirror_in_cell, {cell[0], cell[1], cell[2], cell[3], u, v}, axis);
        };
        const auto get_seam_weight = [&](uint32_t axis) {
            return extract_component(Op::seam_weight, {cell[0], cell[1], cell[2], cell[3], u, v, width, height}, axis) *
                   repeats[axis];
        };
        const auto read_row = [&](Scalar y) {
            return mix_channels(read_texel(u, y), read_texel(get_mirrored_coordinate(0), y), get_seam_weight(0));
        };
        return mix_channels(read_row(v), read_row(get_mirrored_coordinate(1)), get_seam_weight(1));
    }

    Builder* builder_;
    uint32_t texture_;
    Sampler sampler_;
    Scalar size_;
};

Result<Value> make_sample_value(const NodeInputs& inputs) {
    const auto index = static_cast<uint32_t>(*inputs.get_scalar("texture").get_constant());
    const EffectTexture& texture = inputs.textures[index];
    Scalars texel = TextureReader(inputs.builder, index, texture.sampler).read(inputs["uv"]);
    if (texture.is_colour) {
        const Scalar alpha = maximum(texel[3], min_alpha);
        for (Scalar& channel : std::span(texel).first(3)) channel = minimum(channel / alpha, 1);
    }
    return Value{texel};
}

}  // namespace

NodeType make_sample_node_type() {
    return {"sample", {{"texture", 1, PortKind::texture}, {"uv", 2, PortKind::value, "uv"}}, make_sample_value};
}

}  // namespace kineo::effect
