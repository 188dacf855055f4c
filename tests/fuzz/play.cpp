#include "fuzz/play.h"

#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "archive/samples.h"

namespace kineo::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::array boundary_values{
    0.0, 0.15, -1.0, 1e12, infinity, -infinity, std::numeric_limits<double>::quiet_NaN()};

void require(bool condition, const char* invariant) {
    if (!condition) throw std::logic_error(invariant);
}

/// Sets every parameter to ordinary and boundary values, and calls `inspect` after each step.
template <class LookAtGoal>
void exercise_animator(Animator animator, const spec::Controller& spec, const LookAtGoal& inspect) {
    const auto set_all_parameters = [&](double value) {
        for (const spec::Parameter& parameter : spec.parameters) std::ignore = animator.set(parameter.name, value);
    };
    for (const double value : {0.0, 0.75, 2.0, -1.0}) {
        set_all_parameters(value);
        animator.advance(0.4);
        inspect(animator);
    }
    for (const double boundary_value : boundary_values) {
        animator.advance(boundary_value);
        inspect(animator);
        set_all_parameters(boundary_value);
        animator.advance(0.1);
        for (const WeightedClip& clip : animator.clips()) {
            require(std::isfinite(clip.weight) && std::isfinite(clip.seconds), "weights and times are finite");
        }
    }
    std::vector<std::byte> saved(animator.state_size());
    animator.save(saved);
    require(animator.restore(saved).has_value(), "a saved state can be restored");
}

}  // namespace

void play_asset(const Character& character) {
    Animator animator(character);
    for (const Clip& clip : character.clips) {
        animator.cross_fade(clip, 0.1);
        for (const double step : {0.0, clip.get_duration() / 3, clip.get_duration() / 3, clip.get_duration()}) {
            animator.advance(step);
            compute_deformed_positions(character, animator.pose());
        }
        for (const double step : boundary_values) {
            animator.advance(step);
            require(animator.skinning_matrices().size() == character.skin.size(), "the skin has all its matrices");
        }
    }
    compute_rest_bounds(character);
    // The renderer does not validate these.
    for (const MeshInstance& instance : character.instances) {
        const Mesh& mesh = character.meshes.at(instance.mesh);
        for (const uint32_t vertex : mesh.indices) {
            require(instance.matrices.at(mesh.influences(vertex).at(0).binding) < character.skin.size(),
                    "a vertex's matrix exists");
        }
        for (const uint32_t material : instance.materials) {
            const std::optional<TextureBinding>& map = character.materials.at(material).colour_map;
            const Result<Image> image = map ? character.textures.at(map->texture).image() : Image();
            require(!image || image->has_valid_size(), "a texture's size is valid");
        }
    }
}

void play_asset(const Flipbook& flipbook) {
    for (const SpriteClip& clip : flipbook.clips) {
        Animator animator(flipbook);
        animator.play(clip);
        for (const double seconds : boundary_values) {
            animator.advance(seconds);
            require(animator.sprite().page < flipbook.pages.size(), "a frame's page exists");
            require(clip.sample(seconds).index < flipbook.frames.size(), "a clip's frame exists");
        }
        require(flipbook.get_frame_image(clip.sample(0.15).index).has_valid_size(), "a frame's image size is valid");
    }
}

void play_asset(const spec::Controller& spec) {
    static const Character arm = make_sample_character();
    static const Flipbook blinker = make_sample_flipbook();
    if (const auto without_assets = Controller::create(spec)) {
        exercise_animator(Animator(*without_assets), spec, [](Animator& animator) { animator.status(); });
    }
    if (const auto on_arm = Controller::create(spec, arm)) {
        exercise_animator(Animator(arm, *on_arm), spec, [](Animator& animator) { animator.skinning_matrices(); });
    }
    if (const auto on_blinker = Controller::create(spec, blinker)) {
        exercise_animator(Animator(blinker, *on_blinker), spec, [](Animator& animator) { animator.sprite(); });
    }
}

void play_asset(const Effect& effect) {
    EffectState state(effect);
    const EffectPoint point{
        .position = {1, 2, 3}, .uv = {0.25f, 0.75f}, .position_per_u = {1, 0, 0}, .position_per_v = {0, 0, 1}};
    const Bounds box{Vec3(-1), Vec3(1)};
    for (const double seconds : boundary_values) {
        state.update({.seconds = seconds});
        state.colour(point);
        state.vertex(point);
        state.bounds(box);
    }
    state.lasting_bounds(box);
    require(!effect.shader_text(ShaderLanguage::glsl).empty(), "an effect has shader text");
}

}  // namespace kineo::test
