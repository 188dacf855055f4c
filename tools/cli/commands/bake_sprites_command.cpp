#include "bake_sprites_command.h"

#include <fmt/format.h>

#include "cli/io/console.h"
#include "cli/io/sprite_io.h"
#include "kineo/formats/image.h"
#include "kineo/load/asset_kind.h"

namespace kineo::cli {
namespace {

Result<bake::SpriteOptions> load_palette_options(const BakeSpritesOptions& options, InputFileSet& inputs) {
    bake::SpriteOptions sprites = options.sprites;
    if (options.palette.empty() || !sprites.pixel_art) return sprites;
    const auto bytes = read_file(options.palette, inputs.on_read());
    if (!bytes) return make_error(bytes.error());
    Result<Image> image = formats::read_image(*bytes);
    if (!image) return make_error(image.error().with_context(options.palette.string()));
    sprites.pixel_art->palette = std::move(image->pixels);
    return sprites;
}

/// `bake::find_forward` for the whole file, so that bakes of different clips agree. `loaded` lacks the clips that
/// `--clip` did not select, and the motion that `--in-place` removed.
Result<Vec3> find_file_forward(const BakeOptions& options, const Character& loaded) {
    const bool has_all_motion =
        is_archive_file(options.file) || (options.plan.clips.empty() && !options.in_place.selects_any());
    if (has_all_motion || bake::find_rig_forward(loaded.skeleton)) return bake::find_forward(loaded);
    Result<source::Model> model =
        import_model(options.file, {}, {.root_motion_mode = RootMotionMode::keep, .textures = false});
    if (!model) return make_error(model.error());
    std::erase_if(model->clips, [](const source::Clip& clip) { return !bake::is_forward_locomotion(clip.name); });
    if (model->clips.empty()) return bake::find_forward(loaded);
    return cook(*model, on_all_cores).transform(bake::find_forward).transform_error(make_file_context(options.file));
}

Result<bake::SpriteBake> render_sprites(const BakeSpritesOptions& options, BakeInput& bake_input) {
    Result<bake::SpriteOptions> sprites = load_palette_options(options, bake_input.inputs);
    if (!sprites) return make_error(sprites.error());
    // From the original, so that bakes with different meshes and props can be drawn over each other.
    if (!sprites->foot) sprites->foot = bake::find_foot(bake_input.original);
    if (!sprites->forward) {
        const Result<Vec3> forward = find_file_forward(options.common, bake_input.original);
        if (!forward) return make_error(forward.error());
        sprites->forward = *forward;
    }
    const ProgressLine progress;
    return bake::bake_sprites(bake_input.character, bake_input.plan, *sprites, make_progress_callback(progress))
        .transform_error(make_file_context(options.common.file));
}

}  // namespace

Result<void> run_bake_sprites(const BakeSpritesOptions& options) {
    Result<BakeInput> bake_input = load_bake_input(options.common);
    if (!bake_input) return make_error(bake_input.error());
    const Result<bake::SpriteBake> baked = render_sprites(options, *bake_input);
    if (!baked) return make_error(baked.error());
    warn_about_split_clips(baked->atlas);

    const std::string stem = options.common.file.stem().string();
    const bake::SpriteView& view = baked->view;
    return bake::sprite_files(bake_input->character, bake_input->plan, *baked, stem)
        .and_then([&](const auto& files) {
            return write_to_directory(options.common.output, files, bake_input->inputs,
                                      {.force = options.common.force});
        })
        .and_then([&] {
            return print_text(fmt::format("{}.json: {} frames at {} pixels per metre, with the pivot at ({}, {})\n{}",
                                          (options.common.output / stem).string(), baked->atlas.frames.size(),
                                          view.pixels_per_metre, view.pivot.x, view.pivot.y,
                                          format_mesh_names(*bake_input)));
        });
}

}  // namespace kineo::cli
