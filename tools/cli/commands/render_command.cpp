#include <algorithm>

#include "animation_encoder.h"
#include "cli/io/console.h"
#include "cli/io/outputs.h"
#include "cli/io/sprite_io.h"
#include "commands.h"
#include "kineo/load/asset_kind.h"
#include "kineo/render/portrait.h"
#include "kineo/scene/sprite_preview.h"
#include "kineo/scene/stage.h"

namespace kineo::cli {
namespace {

using Bytes = std::vector<std::byte>;

constexpr double default_model_fps = 25;

std::unexpected<Error> make_file_error(const RenderOptions& options, const Error& error) {
    return make_error(error.with_context(options.file.string()));
}

/// Returns `animation` if the output is animated, and otherwise the time of the still image.
Result<FrameTimes> select_frame_times(const RenderOptions& options, Result<FrameTimes> animation) {
    if (!options.animation) return FrameTimes{{options.seconds}};
    if (!animation) return make_file_error(options, animation.error());
    return animation;
}

Result<Bytes> encode_output(const DrawFrame& draw_frame, const FrameTimes& frame_times, const RenderOptions& options,
                            bool lossless) {
    if (!options.animation) return draw_frame(frame_times.front().seconds).and_then(formats::write_png);
    return encode_animation(draw_frame, frame_times,
                            formats::AnimationWriter(*options.animation, {.lossless = lossless}));
}

/// The first clip with motion is nearly always among the first few, so the rest are compressed only if it is not.
Result<Character> cook_until_moving_clip(source::Model& model) {
    constexpr ptrdiff_t initial_clip_count = 3;
    if (std::ssize(model.clips) > initial_clip_count) {
        std::vector<source::Clip> all_clips = std::move(model.clips);
        model.clips = {all_clips.begin(), all_clips.begin() + initial_clip_count};
        Result<Character> character = cook(model, on_all_cores);
        const auto has_motion = [&](const Clip& clip) { return render::has_motion(*character, clip); };
        if (character && std::ranges::any_of(character->clips, has_motion)) return character;
        model.clips = std::move(all_clips);
    }
    return cook(model, on_all_cores);
}

/// Loads the character with the clip to render. Other clips may be omitted.
Result<Character> load_preview_character(const RenderOptions& options, InputFileSet& inputs) {
    if (is_archive_file(options.file)) return open_character(options.file);
    LoadOptions load_options{.root_motion_mode = RootMotionMode::automatic, .on_read = inputs.on_read()};
    if (options.clip) load_options.clips = std::vector{*options.clip};
    Result<source::Model> model = print_warnings(load_model(options.file, load_options));
    if (!model) return make_error(model.error());
    return cook_until_moving_clip(*model).transform_error(make_file_context(options.file));
}

Result<Bytes> render_to_bytes(const Character& character, const RenderOptions& options) {
    using OptionalClip = std::optional<Clip>;
    const Result<OptionalClip> clip =
        options.clip ? Result<OptionalClip>(character.clip(*options.clip)) : render::find_first_moving_clip(character);
    if (!clip) return make_file_error(options, clip.error());
    const double duration = *clip ? (*clip)->get_duration() : 0;
    const Result<FrameTimes> frame_times = select_frame_times(
        options, make_uniform_frame_times(duration, options.seconds, options.fps.value_or(default_model_fps)));
    if (!frame_times) return make_error(frame_times.error());
    std::vector<double> seconds(frame_times->size());
    std::ranges::transform(*frame_times, seconds.begin(), &FrameTime::seconds);

    Result<render::Renderer> renderer = render::Renderer::create({.device = options.device});
    if (!renderer) return make_error(renderer.error());
    Result<render::Portrait> portrait = render::Portrait::create(
        *renderer, character, {.clip = *clip, .size = options.size.value_or(render::Size()), .seconds = seconds});
    if (!portrait) return make_file_error(options, portrait.error());
    return encode_output([&](double time) { return portrait->draw(time); }, *frame_times, options, false);
}

Result<Bytes> render_to_bytes(const Flipbook& flipbook, const RenderOptions& options) {
    const Result<SpriteClip> clip = options.clip ? flipbook.clip(*options.clip) : flipbook.clips.front();
    if (!clip) return make_file_error(options, clip.error());
    const Result<FrameTimes> frame_times = select_frame_times(options, make_key_frame_times(*clip, options.seconds));
    if (!frame_times) return make_error(frame_times.error());
    const auto portrait = scene::SpritePreview::create(flipbook, *clip, options.size);
    if (!portrait) return make_file_error(options, portrait.error());
    return encode_output([&](double time) { return portrait->draw(time); }, *frame_times, options, true);
}

/// Whether the scene has pixel art, which lossy compression would blur.
bool has_pixel_art(const scene::SceneFile& file) {
    return std::ranges::any_of(file.objects, [](const scene::SceneObject& object) {
        const auto* sprite = std::get_if<scene::SpriteObject>(&object.content);
        return sprite != nullptr && sprite->style.sampler.filter == Filter::point;
    });
}

Result<Bytes> render_to_bytes(const scene::SceneFile& file, const RenderOptions& options) {
    const Result<FrameTimes> frame_times = select_frame_times(
        options, make_uniform_frame_times(file.duration, options.seconds, options.fps.value_or(file.fps)));
    if (!frame_times) return make_error(frame_times.error());
    Result<render::Renderer> renderer = render::Renderer::create({.device = options.device});
    if (!renderer) return make_error(renderer.error());
    Result<scene::Stage> stage = scene::Stage::create(*renderer, file, options.size.value_or(file.size));
    if (!stage) return make_file_error(options, stage.error());
    return encode_output([&](double time) { return stage->draw(time); }, *frame_times, options, has_pixel_art(file));
}

}  // namespace

Result<void> run_render(const RenderOptions& options) {
    InputFileSet inputs;
    inputs.add(options.file);
    const SpriteLoadOptions sprites =
        inputs.with_read_tracking({.grid = options.grid, .fps = options.fps.value_or(SpriteLoadOptions().fps)});
    // Drawing may take minutes, so the output is checked first.
    const auto render = [&](const auto& asset) {
        return inputs.check_output(options.output)
            .and_then([&] { return render_to_bytes(asset, options); })
            .and_then([&](const Bytes& bytes) { return write_output(options.output, bytes, inputs); });
    };
    return detect_asset_kind(options.file).and_then([&](AssetKind kind) -> Result<void> {
        if (kind == AssetKind::sprites) return open_flipbook(options.file, sprites).and_then(render);
        if (kind == AssetKind::model) return load_preview_character(options, inputs).and_then(render);
        if (kind != AssetKind::scene) {
            return make_file_error(options, {"an effect or a controller can be rendered only in a scene file",
                                             ErrorCode::invalid_argument});
        }
        return print_warnings(scene::load_scene(options.file, inputs.on_read())).and_then(render);
    });
}

}  // namespace kineo::cli
