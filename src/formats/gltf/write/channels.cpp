#include "formats/gltf/write/channels.h"

#include <algorithm>
#include <array>

#include "formats/gltf/sampler_reader.h"

namespace kineo::formats::glb {
namespace {

Json make_channel_target(NodeProperty property) {
    constexpr std::array paths{"translation", "rotation", "scale", "weights"};
    const auto [node, kind] = property;
    if (kind != gltf::Property::visibility) return {{"node", node}, {"path", paths[static_cast<size_t>(kind)]}};
    Json target{{"path", "pointer"}};
    target["extensions"]["KHR_animation_pointer"]["pointer"] =
        fmt::format("/nodes/{}{}", node, gltf::visibility_pointer_suffix);
    return target;
}

/// Whether the reader makes tracks of `target` that replace the channel. Visibility is inherited, so its tracks do not.
bool has_tracks(const gltf::Target& target, const SourceFile& base) {
    const gltf::NodeMapping& node_mapping = base.get_node_mappings()[target.node];
    if (target.property == gltf::Property::visibility) return false;
    return target.property == gltf::Property::weights ? node_mapping.instance_count > 0 : node_mapping.node.has_value();
}

/// The keys of `sampler` from 0 to `duration`, with each number of its output as one curve.
SamplerData trim_sampler(const JsonView& sampler, const gltf::Accessor& output, double duration, gltf::Document& file) {
    const gltf::SamplerReader keys(file, sampler);
    const std::vector<Vec4> elements = output.read_padded();
    const size_t elements_per_row = elements.size() / keys.get_row_count();
    if (elements_per_row == 0)
        sampler["output"].throw_error("the accessor has {} values; expected at least {}", elements.size(),
                                      keys.get_row_count());
    std::vector<source::Curve<double>> curves;
    for (size_t column = 0; column < elements_per_row * output.get_component_count(); ++column) {
        const size_t element = column / output.get_component_count();
        const auto component = static_cast<int>(column % output.get_component_count());
        curves.push_back(
            keys.make_curve([&](size_t row) { return double{elements[row * elements_per_row + element][component]}; }));
    }
    std::vector<const source::Curve<double>*> pointers(curves.size());
    std::ranges::transform(curves, pointers.begin(), [](const auto& curve) { return &curve; });
    return make_sampler_data<double>(pointers, duration);
}

}  // namespace

ChannelWriter::ChannelWriter(const JsonView& original, double duration, const SceneLayout& layout,
                             ExportContext& output)
    : original_(original), duration_(duration), output_(output), slots_(original["channels"].size()) {
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
        const SourceFile& base = *output.source_files.get_base();
        const auto target = gltf::read_target(original["channels"].at(slot)["target"], base.get_node_mappings().size());
        if (target && has_tracks(*target, base)) {
            played_slots_[{target->node, target->property}].push_back(slot);
            continue;
        }
        const bool is_reset = target && target->property == gltf::Property::visibility &&
                              layout.reset_visibility_nodes.contains(target->node);
        if (!is_reset && !(target && layout.removed_nodes.contains(target->node))) preserve_unplayed_slot(slot);
    }
}

JsonView ChannelWriter::get_original_sampler(size_t slot) const {
    return original_["samplers"].at(original_["channels"].at(slot)["sampler"].as_uint32());
}

/// Also corrects the accessor's `min` and `max`.
ChannelWriter::InputRange ChannelWriter::check_input(size_t slot) {
    const JsonView reference = get_original_sampler(slot)["input"];
    const auto [entry, is_new] = input_ranges_.try_emplace(reference.as_index("accessors"));
    if (!is_new) return entry->second;
    const auto times = gltf::Accessor(output_.source_files.get_base()->get_document(), reference).read<float>();
    if (times.empty()) return entry->second;
    output_.document.add_range(entry->first, times, 1);
    const bool is_increasing = std::ranges::adjacent_find(times, std::greater_equal()) == times.end();
    return entry->second = {times.back(), is_increasing && times.front() >= 0};
}

void ChannelWriter::preserve_slot(size_t slot) {
    slots_[slot] = {copy_sanitized(original_["channels"].at(slot)), nullptr};
    end_time_ = std::max(end_time_, check_input(slot).end_time);
}

void ChannelWriter::preserve_unplayed_slot(size_t slot) {
    if (check_input(slot).end_time <= static_cast<float>(duration_)) {
        preserve_slot(slot);
        return;
    }
    const JsonView sampler = get_original_sampler(slot);
    const JsonView description = sampler["output"].resolve_index("accessors");
    const bool is_boolean =
        description["componentType"].as_uint32() == component_type<uint8_t> && !description["normalized"].as_bool();
    gltf::Document& file = output_.source_files.get_base()->get_document();
    const gltf::Accessor output(file, sampler["output"]);
    slots_[slot] = {copy_sanitized(original_["channels"].at(slot)), copy_sanitized(sampler)};
    write_sampler(trim_sampler(sampler, output, duration_, file), output.get_component_count(), is_boolean,
                  slots_[slot].sampler);
}

bool ChannelWriter::preserve(NodeProperty property) {
    const auto found = played_slots_.find(property);
    if (found == played_slots_.end()) return false;
    // If two channels have the same target the later one is used, but each morph weight may have its own channel.
    const std::span<const size_t> property_slots = found->second;
    const std::span slots = property.second == gltf::Property::weights ? property_slots : property_slots.last(1);
    if (!std::ranges::all_of(slots, [&](size_t slot) { return check_input(slot).is_valid; })) return false;
    for (const size_t slot : slots) preserve_slot(slot);
    return true;
}

void ChannelWriter::write(NodeProperty property, const SamplerData& keys, size_t width) {
    size_t slot = slots_.size();
    if (const auto found = played_slots_.find(property); found != played_slots_.end()) {
        for (const size_t replaced : found->second) slots_[replaced] = {};
        slot = found->second.back();
        slots_[slot] = {copy_sanitized(original_["channels"].at(slot)), copy_sanitized(get_original_sampler(slot))};
        erase_extension(slots_[slot].channel["target"], "KHR_animation_pointer");
    } else {
        slots_.emplace_back();
    }
    slots_[slot].channel["target"].update(make_channel_target(property));
    write_sampler(keys, width, property.second == gltf::Property::visibility, slots_[slot].sampler);
}

void ChannelWriter::write_sampler(const SamplerData& keys, size_t width, bool is_boolean, Json& sampler) {
    constexpr std::array interpolations{"STEP", "LINEAR", "CUBICSPLINE"};
    Document& document = output_.document;
    const auto [input, is_new] = inputs_.try_emplace(keys.times);
    if (is_new) {
        input->second = document.add_accessor<float>(keys.times, 1);
        document.add_range(input->second, keys.times, 1);
    }
    sampler["input"] = input->second;
    sampler["interpolation"] = interpolations[static_cast<size_t>(keys.interpolation)];
    if (is_boolean) {
        std::vector<uint8_t> bytes(keys.values.size());
        std::ranges::transform(keys.values, bytes.begin(),
                               [](float value) { return static_cast<uint8_t>(std::clamp(value, 0.0f, 255.0f)); });
        sampler["output"] = document.add_accessor<uint8_t>(bytes, width);
    } else {
        sampler["output"] = document.add_accessor<float>(keys.values, width);
    }
    end_time_ = static_cast<float>(duration_);
}

void ChannelWriter::finish(Json& animation) && {
    Json channels;
    Json samplers;
    std::map<const JsonNode*, size_t> preserved_samplers;
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
        auto& [channel, sampler] = slots_[slot];
        if (channel.is_null()) continue;
        size_t index = samplers.size();
        if (sampler.is_null()) {
            index = preserved_samplers.try_emplace(get_original_sampler(slot).get_node(), index).first->second;
            sampler = copy_sanitized(get_original_sampler(slot));
        }
        if (index == samplers.size()) samplers.push_back(std::move(sampler));
        channel["sampler"] = index;
        channels.push_back(std::move(channel));
    }
    animation["channels"] = std::move(channels);
    animation["samplers"] = std::move(samplers);
}

}  // namespace kineo::formats::glb
