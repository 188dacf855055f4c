#include "bake_textures_command.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/io/console.h"
#include "kineo/load/asset_kind.h"
#include "kineo/load/effect.h"

namespace kineo::cli {
namespace {

using TextureBaker = std::function<Result<bake::TextureBake>(const std::string& stem, const bake::ProgressCallback&)>;

std::string format_max_error(bake::MaxError deviation) {
    return fmt::format("{:.3f} mm, normals {:.2f} degrees", deviation.metres * 1000,
                       glm::degrees(deviation.normal_radians));
}

/// A line with the range of rates that the error bound selected. Empty for a fixed rate.
std::string format_rates(const bake::Plan& plan) {
    if (!plan.max_error) return "";
    const auto [min_rate_clip, max_rate_clip] = std::ranges::minmax_element(plan.clips, {}, &bake::PlannedClip::fps);
    return fmt::format("frame rates: {:.0f} to {:.0f} fps, for an error bound of {:.3g} mm\n", min_rate_clip->fps,
                       max_rate_clip->fps, *plan.max_error * 1000);
}

/// Bakes and writes the files, reads them back, and prints their maximum error.
Result<void> bake_and_write_textures(const BakeOptions& options, const BakeInput& bake_input,
                                     const TextureBaker& bake_textures) {
    const ProgressLine progress_line;
    Result<bake::TextureBake> baked =
        bake_textures(options.file.stem().string(), make_progress_callback(progress_line));
    progress_line.set_text("");
    if (!baked) return make_error(baked.error().with_context(options.file.string()));
    for (const std::string& warning : baked->warnings) print_warning(options.file.string() + ": " + warning);
    if (Result<void> write_result =
            write_to_directory(options.output, baked->files, bake_input.inputs, {.force = options.force});
        !write_result)
        return write_result;

    const std::string sidecar = baked->files.back().name;
    baked->files.clear();
    const auto read = [&](std::string_view name) { return read_file(options.output / name); };
    const Result<bake::BakeError> error =
        bake::measure_bake(bake_input.character, bake_input.plan, sidecar, read, make_progress_callback(progress_line));
    progress_line.set_text("");
    if (!error) return make_error(error.error());
    return print_text(fmt::format("{}: {} frames in {}x{} texels\n{}{}worst error: {}\nhalfway between frames: {}\n",
                                  (options.output / sidecar).string(), bake_input.plan.get_frame_count(), baked->size.x,
                                  baked->size.y, format_mesh_names(bake_input), format_rates(bake_input.plan),
                                  format_max_error(error->at_frames), format_max_error(error->between_frames)));
}

Result<BakeInput> load_vat_input(const BakeVatOptions& options) {
    BakeOptions common = options.common;
    const bool is_effect = detect_asset_kind(common.file) == AssetKind::effect;

    InputFileSet inputs;
    if (is_effect || !options.effect.empty()) {
        Result<Effect> effect = load_effect(is_effect ? common.file : options.effect, inputs.on_read());
        if (!effect) return make_error(effect.error());
        common.plan.effect = std::move(*effect);
    }
    if (!is_effect) return load_bake_input(common, std::move(inputs));
    return bake::make_horizontal_plane(options.size.value_or(Vec2(8)), options.divisions.value_or(glm::uvec2(64)))
        .and_then([&](Character plane) { return plan_bake(std::move(plane), common, std::move(inputs)); });
}

}  // namespace

Result<void> run_bake_bones(const BakeBonesOptions& options) {
    return load_bake_input(options.common).and_then([&](const BakeInput& bake_input) {
        return bake_and_write_textures(
            options.common, bake_input, [&](const std::string& stem, const bake::ProgressCallback& progress) {
                return bake::bake_bones(bake_input.character, bake_input.plan, stem, options.bones, progress);
            });
    });
}

Result<void> run_bake_vat(const BakeVatOptions& options) {
    return load_vat_input(options).and_then([&](const BakeInput& bake_input) {
        return bake_and_write_textures(
            options.common, bake_input, [&](const std::string& stem, const bake::ProgressCallback& progress) {
                return bake::bake_vat(bake_input.character, bake_input.plan, stem, options.vat, progress);
            });
    });
}

}  // namespace kineo::cli
