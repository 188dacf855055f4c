// The bytes of a saved state: a header, the parameters, then the layers. Two versions are read, and their sizes differ
// for every controller. Version 1 has no checksum, and stores the clips of an interrupted fade without their playback.
#include <algorithm>
#include <cstring>

#include "animator/runtime/controller_instance.h"
#include "core/error.h"
#include "core/hasher.h"

namespace kineo::detail {
namespace {

struct SavedLayer {
    LayerState state;
    FadeSources sources;

    static constexpr size_t instance_count = 2 + max_fade_source_count;
    StateInstance& get_instance(size_t slot) {
        if (slot >= 2) return sources[slot - 2].instance;
        return slot == 0 ? state.current : state.next;
    }
};

struct SavedHeader {
    /// Of all the bytes that follow it.
    uint64_t checksum = 0;
    uint64_t has_started = 0;
    uint64_t fingerprint = 0;
    /// Added clips are numbered in order of first use, which differs between animators. So a slot of the first layer
    /// that plays one stores its `BoundClip::saved_key` here, and its `base_clip_index` in place of its index.
    std::array<uint64_t, SavedLayer::instance_count> clip_keys{};
};

struct SavedHeaderV1 {
    uint64_t fingerprint = 0;
    uint64_t has_started = 0;
};

struct SavedLayerV1 {
    struct SourceClip {
        Index clip = 0;
        float weight = 0;
        float phase = 0;
    };

    LayerState state;
    std::array<SourceClip, 10> clips;
};

static_assert(sizeof(SavedLayerV1) == 208 && sizeof(SavedLayer) > 208 && sizeof(SavedHeader) > sizeof(SavedHeaderV1));

template <class Header, class SavedLayerType>
size_t get_saved_size(const Program& program) {
    return sizeof(Header) + program.parameters.size() * sizeof(double) + program.layers.size() * sizeof(SavedLayerType);
}

template <class T>
T read_element(const std::byte* bytes, size_t index) {
    T value;
    std::memcpy(&value, bytes + index * sizeof value, sizeof value);
    return value;
}

uint64_t compute_checksum(std::span<const std::byte> state) {
    Hasher hasher;
    hasher.add_array(state.subspan(sizeof SavedHeader::checksum));
    return hasher.get_hash();
}

/// Source clips resume at their phases and at normal speed. A source that cannot be converted gets an invalid weight.
SavedLayer upgrade_layer(const SavedLayerV1& legacy, const Program& program) {
    SavedLayer layer{legacy.state};
    for (size_t index = 0; index < std::min<size_t>(legacy.state.source_count, max_fade_source_count); ++index) {
        layer.sources[index].weight = -1;
        if (index >= legacy.clips.size()) continue;
        const auto [clip, weight, phase] = legacy.clips[index];
        const bool is_valid_phase = phase >= 0 && phase <= 1;
        if (clip >= program.clips.size() || !is_valid_phase) continue;
        // A loop would show its start at phase 1; this one was holding its end.
        const Wrap wrap = phase == 1 ? Wrap::once : program.clips[clip].timing.wrap;
        layer.sources[index] = {{.position = phase, .index = clip, .is_clip = 1, .wrap = wrap, .is_unstarted = 0},
                                weight};
    }
    return layer;
}

/// Reads either version in place, without allocating.
class SavedStateReader {
public:
    /// Checks the size, the checksum and the fingerprint.
    static Result<SavedStateReader> open(std::span<const std::byte> bytes, const Program& program) {
        const size_t expected_size = get_saved_size<SavedHeader, SavedLayer>(program);
        SavedStateReader reader;
        reader.is_v1_ = bytes.size() == get_saved_size<SavedHeaderV1, SavedLayerV1>(program);
        if (reader.is_v1_) {
            const auto legacy = read_element<SavedHeaderV1>(bytes.data(), 0);
            reader.header_ = {.has_started = legacy.has_started, .fingerprint = legacy.fingerprint};
        } else if (bytes.size() == expected_size) {
            reader.header_ = read_element<SavedHeader>(bytes.data(), 0);
            if (reader.header_.checksum != compute_checksum(bytes))
                return make_error("the saved state is damaged: the checksum does not match");
        } else {
            return format_error(ErrorCode::invalid_argument,
                                "the saved state is not of this controller: the size is {} bytes; expected {}",
                                bytes.size(), expected_size);
        }
        if (reader.header_.fingerprint != program.fingerprint)
            return make_error(ErrorCode::invalid_argument,
                              "the saved state is not of this controller: the fingerprint differs");
        if (reader.header_.has_started > 1)
            return format_error("the saved state is damaged: has_started is {}; expected 0 or 1",
                                reader.header_.has_started);
        reader.parameters_ = bytes.data() + (reader.is_v1_ ? sizeof(SavedHeaderV1) : sizeof(SavedHeader));
        reader.layers_ = reader.parameters_ + program.parameters.size() * sizeof(double);
        return reader;
    }

    bool has_started() const { return header_.has_started != 0; }
    double read_parameter(size_t index) const { return read_element<double>(parameters_, index); }

    /// Returns a layer that is safe to play. May add clips to `program`, as `find_saved_clip` does.
    Result<SavedLayer> read_layer(size_t index, std::shared_ptr<const Program>& program) const {
        SavedLayer layer = is_v1_ ? upgrade_layer(read_element<SavedLayerV1>(layers_, index), *program)
                                  : read_element<SavedLayer>(layers_, index);
        for (size_t slot = 0; index == 0 && slot < SavedLayer::instance_count; ++slot) {
            if (header_.clip_keys[slot] == 0) continue;
            const Result<Index> clip =
                find_saved_clip(header_.clip_keys[slot], layer.get_instance(slot).index, program);
            if (!clip) return make_error(clip.error());
            layer.get_instance(slot).index = *clip;
        }
        if (!layer.state.is_valid(layer.sources, program->layers[index], *program))
            return format_error("the saved state is damaged: layer {} has a value out of range", index);
        return layer;
    }

private:
    SavedHeader header_;
    bool is_v1_ = false;
    const std::byte* parameters_ = nullptr;
    const std::byte* layers_ = nullptr;
};

void replace_added_clips_with_keys(const Program& program, SavedLayer& layer, SavedHeader& header) {
    for (size_t slot = 0; slot < SavedLayer::instance_count; ++slot) {
        StateInstance& instance = layer.get_instance(slot);
        if (instance.is_clip == 0 || program.clips[instance.index].saved_key == 0) continue;
        header.clip_keys[slot] = program.clips[instance.index].saved_key;
        instance.index = program.clips[instance.index].base_clip_index;
    }
}

}  // namespace

size_t ControllerInstanceView::get_state_size() const {
    return get_saved_size<SavedHeader, SavedLayer>(program_);
}

DiscardableResult ControllerInstanceView::save(std::span<std::byte> out) const {
    if (out.size() < get_state_size())
        return format_error(ErrorCode::invalid_argument, "out has {} bytes; expected at least {}", out.size(),
                            get_state_size());
    SavedHeader header{.has_started = instance_state_.has_started ? 1U : 0U, .fingerprint = program_.fingerprint};
    std::byte* next = out.data() + sizeof header;
    const auto append_bytes = [&](auto values) { next = std::ranges::copy(std::as_bytes(values), next).out; };
    append_bytes(std::span(parameters_, program_.parameters.size()));
    for (size_t layer = 0; layer < program_.layers.size(); ++layer) {
        SavedLayer saved{layers_[layer]};
        std::copy_n(fade_sources_[layer].begin(), saved.state.source_count, saved.sources.begin());
        if (layer == 0) replace_added_clips_with_keys(program_, saved, header);
        append_bytes(std::span(&saved, 1));
    }
    std::memcpy(out.data(), &header, sizeof header);
    header.checksum = compute_checksum(out.first(get_state_size()));
    std::memcpy(out.data(), &header.checksum, sizeof header.checksum);
    return {};
}

Result<void> ControllerInstancePool::restore(size_t index, std::span<const std::byte> bytes) {
    const Result<SavedStateReader> reader = SavedStateReader::open(bytes, *program_);
    if (!reader) return make_error(reader.error());
    std::shared_ptr<const Program> program = program_;
    for (size_t layer = 0; layer < layer_count_; ++layer) {
        KINEO_RETURN_IF_ERROR(reader->read_layer(layer, program));
    }

    program_ = program;
    ControllerInstanceView view = (*this)[index];
    view.instance_state_ = {.has_started = reader->has_started()};
    for (Index parameter = 0; parameter < parameter_count_; ++parameter)
        view.set_parameter(parameter, reader->read_parameter(parameter));
    for (size_t layer = 0; layer < layer_count_; ++layer) {
        const SavedLayer saved = *reader->read_layer(layer, program);
        view.layers_[layer] = saved.state;
        view.fade_sources_[layer] = saved.sources;
    }
    return {};
}

}  // namespace kineo::detail
