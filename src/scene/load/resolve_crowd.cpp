#include <algorithm>
#include <random>

#include "kineo/render/portrait.h"
#include "scene/load/resolve.h"

namespace kineo::scene {
namespace {

/// Gives the same values on every platform, which the standard distributions do not.
class DeterministicRng {
public:
    explicit DeterministicRng(uint32_t seed) : engine_(seed) {}

    float sample_range(Vec2 range) {
        return std::lerp(range.x, range.y, static_cast<float>(engine_() >> 8) * 0x1p-24f);
    }
    template <class T>
    const T& sample_list(const std::vector<T>& choices) {
        return choices[engine_() % choices.size()];
    }

private:
    std::mt19937 engine_;
};

/// The parts of a `CrowdSpawnDesc` that depend on the character or on defaults.
struct CrowdSpawnParameters {
    /// The numbers of columns and of rows.
    glm::uvec2 grid_size{1};
    Vec2 spacing{0};
    std::vector<Vec3> tints;
    /// The clips that any member plays, which the indices refer to.
    std::vector<Clip> clips;
    std::vector<uint32_t> initial_clip_indices;
    std::vector<uint32_t> transition_clip_indices;
    /// For each prop, the fraction of members that have it.
    std::vector<float> prop_fractions;
};

/// Returns the indices in `clips` of the clips with `names`, and appends those that it lacks.
std::vector<uint32_t> resolve_clip_names(const std::vector<std::string>& names, const Character& character,
                                         const ErrorLocator& locator, std::vector<Clip>& clips) {
    std::vector<uint32_t> indices;
    for (const std::string& name : names) {
        const Clip clip = locator.value_or_throw(name, character.clip(name));
        indices.push_back(
            static_cast<uint32_t>(std::ranges::find(clips, clip.get_name(), &Clip::get_name) - clips.begin()));
        if (indices.back() == clips.size()) clips.push_back(clip);
    }
    return indices;
}

CrowdSpawnParameters resolve_spawn_parameters(const CrowdSpawnDesc& spawn, const Character& character,
                                              const ErrorLocator& locator) {
    const uint32_t column_count =
        spawn.column_count.value_or(static_cast<uint32_t>(std::ceil(std::sqrt(spawn.member_count))));
    if (column_count > spawn.member_count) {
        locator.throw_unexpected(spawn.column_count, fmt::format("1 to the number of members, {}", spawn.member_count));
    }
    CrowdSpawnParameters parameters{.grid_size = {column_count, (spawn.member_count + column_count - 1) / column_count},
                                    .spacing = spawn.spacing.value_or(Vec2(compute_rest_bounds(character).size() / 2))};
    for (const Rgba8 tint : spawn.tints) parameters.tints.emplace_back(to_linear(tint));
    if (parameters.tints.empty()) parameters.tints.emplace_back(1);

    if (character.clips.empty()) locator.throw_error(spawn, {"the model has no clip; expected at least one"});
    parameters.initial_clip_indices = resolve_clip_names(spawn.clips, character, locator, parameters.clips);
    if (spawn.clips.empty()) {
        parameters.clips.push_back(render::find_first_moving_clip(character).value_or(character.clips.front()));
        parameters.initial_clip_indices = {0};
    }
    if (spawn.transition) {
        parameters.transition_clip_indices =
            resolve_clip_names(spawn.transition->clips, character, locator, parameters.clips);
    }

    float fraction_sum = 0;
    for (const CrowdPropDesc& prop : spawn.props) {
        const auto equal_fraction = static_cast<float>(1.0 / static_cast<double>(spawn.props.size()));
        fraction_sum += parameters.prop_fractions.emplace_back(prop.fraction.value_or(equal_fraction));
    }
    if (fraction_sum > 1.001f) {
        locator.throw_error(spawn.props,
                            {fmt::format("the sum of the shares is {:g}; expected at most 1", fraction_sum)});
    }
    return parameters;
}

CrowdAsset resolve_crowd_asset(const CharacterDesc& desc, AssetLoader& loader) {
    const std::shared_ptr<const Character> character = loader.load_character(desc);
    if (character->instances.empty())
        loader.get_locator().throw_error(desc.paths, {"the model has no mesh; expected at least one"});
    return loader.load_crowd_asset(character);
}

/// The order of the samples is part of the file format, since a seed must always give the same crowd.
render::CrowdMember generate_member(const CrowdSpawnDesc& spawn, const CrowdSpawnParameters& parameters,
                                    uint32_t member_index, DeterministicRng& rng) {
    const Vec2 scatter_range(-spawn.scatter, spawn.scatter);
    const Vec2 offset{rng.sample_range(scatter_range), rng.sample_range(scatter_range)};
    const Vec2 cell(glm::uvec2(member_index % parameters.grid_size.x, member_index / parameters.grid_size.x));
    const Vec2 position = (cell - Vec2(parameters.grid_size - 1u) / 2.0f + offset) * parameters.spacing;
    const auto sample_clip = [&](const std::vector<uint32_t>& clip_indices, float start_seconds) {
        const uint32_t clip_index = rng.sample_list(clip_indices);
        return render::CrowdClip{clip_index,
                                 {.wrap = Wrap::loop,
                                  .speed = rng.sample_range(spawn.speed_range),
                                  .offset = rng.sample_range({0, 1}) * parameters.clips[clip_index].get_duration()},
                                 start_seconds};
    };
    const float max_yaw = glm::radians(spawn.max_yaw_degrees);
    render::CrowdMember member{.place = {{position.x, 0, -position.y},
                                         rng.sample_range({-max_yaw, max_yaw}),
                                         rng.sample_range(spawn.scale_range)},
                               .tint = rng.sample_list(parameters.tints),
                               .playing = sample_clip(parameters.initial_clip_indices, 0)};
    float prop_sample = rng.sample_range({0, 1});
    for (uint32_t prop_index = 0; prop_index < parameters.prop_fractions.size() && !member.prop; ++prop_index) {
        prop_sample -= parameters.prop_fractions[prop_index];
        if (prop_sample < 0) member.prop = prop_index;
    }
    if (!parameters.transition_clip_indices.empty()) {
        const float start_seconds = rng.sample_range(spawn.transition->start_seconds_range);
        member.cross_fade(sample_clip(parameters.transition_clip_indices, start_seconds),
                          spawn.transition->fade_seconds);
    }
    return member;
}

}  // namespace

CrowdObject resolve_crowd(const CrowdObjectDesc& desc, AssetLoader& loader) {
    const ErrorLocator& locator = loader.get_locator();
    const CrowdSpawnDesc& spawn = desc.spawn;
    CrowdObject crowd{.model = resolve_crowd_asset(desc.character, loader),
                      .impostor_pixels = spawn.impostor_pixels,
                      .detail = spawn.detail,
                      .cast_shadows = spawn.cast_shadows != render::CastShadows::off};
    CrowdSpawnParameters parameters = resolve_spawn_parameters(spawn, *crowd.model.character, locator);
    for (const CrowdPropDesc& prop : spawn.props) {
        const Socket socket = locator.value_or_throw(
            prop.joint, Socket::create(crowd.model.character->skeleton, prop.joint, to_transform(prop.transform)));
        crowd.props.emplace_back(resolve_crowd_asset(prop.character, loader), socket);
    }

    DeterministicRng rng(spawn.seed);
    crowd.members.reserve(spawn.member_count);
    for (uint32_t index = 0; index < spawn.member_count; ++index) {
        crowd.members.push_back(generate_member(spawn, parameters, index, rng));
    }
    crowd.model.character = loader.select_clips(crowd.model.character, std::move(parameters.clips));
    return crowd;
}

}  // namespace kineo::scene
