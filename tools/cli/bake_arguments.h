#pragma once

#include "arguments.h"
#include "bake_sprites_arguments.h"
#include "cli/commands/bake_input.h"
#include "cli/commands/bake_textures_command.h"
#include "kineo/render/plane.h"

// The arguments of `kineo bake`. It is a header so that CLI11 is compiled only once, with main.cpp.
namespace kineo::cli {

inline PropFile parse_prop_file(const std::string& text) {
    const size_t separator = text.find('=');
    if (separator == std::string::npos || separator == 0 || separator + 1 == text.size()) {
        throw CLI::ValidationError("--attach", format_invalid_value(text, "JOINT=FILE, such as RightHand=sword.glb"));
    }
    return {text.substr(0, separator), text.substr(separator + 1)};
}

/// Adds `--max-error`, which selects the frame rates of a texture bake.
inline void add_max_error(CLI::App& command, std::optional<float>& max_error) {
    const auto store_millimeters = [&max_error](float millimeters) { max_error = millimeters / 1000; };
    command
        .add_option_function<float>("--max-error", store_millimeters,
                                    "The maximum vertex error between frames; by default 1 mm for models up to 2 m")
        ->type_name("MM")
        ->check(make_range_validator(0.01f, 1e6f))
        ->excludes("--fps");
}

/// Adds the options of all bakes. The help shows the current frame rate of `options` as the default.
inline void add_bake_options(CLI::App& command, BakeOptions& options) {
    add_path_option(command, "FILE", options.file, "A .fbx, .gltf, .glb or .kineo file");
    add_path_option(command, "-o,--output", options.output, "The output directory");
    const auto add_names = [&](const std::string& name, std::vector<std::string>& names, const std::string& help) {
        return add_repeated_option(command, name, [&names](const std::string& text) { names.push_back(text); }, help);
    };
    add_names("--clip", options.plan.clips, "A clip to bake; all by default")->type_name("NAME");
    if (const std::optional<double> fps = options.plan.fps) {
        add_fps_option(command, options.plan.fps, "Frames per second")->default_str(CLI::detail::to_string(*fps));
    } else {
        add_fps_option(command, options.plan.fps, "Frames per second; by default the rate that --max-error requires");
        add_max_error(command, options.plan.max_error);
    }
    add_names("--hide", options.hidden_meshes, "A mesh to omit; * and ? are wildcards")->type_name("MESH");
    const auto add_prop = [&options](const std::string& text) { options.props.push_back(parse_prop_file(text)); };
    add_repeated_option(command, "--attach", add_prop, "A model to attach to a joint")->type_name("JOINT=FILE");
    add_names("--socket", options.plan.sockets, "Record this joint's transform in each frame")->type_name("JOINT");
    add_once_option(command, options.plan.once);
    add_clip_selection(command, "--loop", options.plan.loop, "Loop CLIP, or all clips");
    add_root_motion_options(command, options.root_motion, options.in_place);
    add_force_option(command, options.force);
}

inline void add_bake_sprites(CLI::App& bake, CommandAction& action) {
    const auto [command, options] = add_command(bake, "sprites", "Bake a sprite atlas", run_bake_sprites, action);
    add_bake_options(*command, options->common);
    add_sprite_bake_options(*command, *options);
}

inline void add_bake_bones(CLI::App& bake, CommandAction& action) {
    const auto [command, options] = add_command(bake, "bones", "Bake a bone texture", run_bake_bones, action);
    add_bake_options(*command, options->common);
    command
        ->add_option("--influences", options->bones.influences, "The maximum number of joints per vertex; 8 by default")
        ->type_name("N")
        ->transform(make_decimal_validator())
        ->check(CLI::Range(1U, bake::BoneOptions::max_influence_count).description(""));
}

inline void add_bake_vat(CLI::App& bake, CommandAction& action) {
    const auto [command, options] = add_command(bake, "vat", "Bake a vertex animation texture", run_bake_vat, action);
    BakeVatOptions& command_options = *options;
    add_bake_options(*command, command_options.common);
    command->get_option("FILE")->description(
        "A .fbx, .gltf, .glb or .kineo file, or an effect graph to bake on a plane");
    command->add_flag("--half", command_options.vat.half, "Store offsets as 16-bit floats");
    command->add_flag("--compress", command_options.vat.compress, "Compress the textures losslessly, which is slow");
    add_path_option(*command, "--effect", command_options.effect, "An effect graph that moves the vertices")
        ->required(false);
    command
        ->add_option("--duration", command_options.common.plan.effect_seconds,
                     "Bake only the effect, for this duration; 4 by default if there are no clips")
        ->type_name("SECONDS")
        ->check(make_range_validator(1e-3f, static_cast<float>(limits::max_clip_seconds)))
        ->excludes("--clip");
    const auto add_dimensions_option = [vat = command]<class Dimensions>(const std::string& name,
                                                                         std::optional<Dimensions>& dimensions,
                                                                         uint32_t max_value, const std::string& help) {
        const auto store_value = [&dimensions, name, max_value](const std::string& text) {
            dimensions = parse_dimensions<Dimensions>(text);
            if (!dimensions || !all(greaterThan(*dimensions, Dimensions(0))) ||
                any(greaterThan(*dimensions, Dimensions(max_value)))) {
                throw CLI::ValidationError(
                    name, format_invalid_value(
                              text, fmt::format("XxZ, such as 8x4, with each above 0 and at most {}", max_value)));
            }
        };
        vat->add_option_function<std::string>(name, store_value, help)->type_name("XxZ");
    };
    add_dimensions_option("--size", command_options.size, 1'000'000,
                          "The size of an effect's plane in metres; 8x8 by default");
    add_dimensions_option("--divisions", command_options.divisions, render::EffectPlane::max_divisions,
                          "The subdivisions of an effect's plane; 64x64 by default");
}

inline void add_bake_command(CLI::App& app, CommandAction& action) {
    CLI::App& bake = *app.add_subcommand("bake", "Bake a character into sprites or textures");
    bake.require_subcommand(1);
    add_bake_sprites(bake, action);
    add_bake_bones(bake, action);
    add_bake_vat(bake, action);
}

}  // namespace kineo::cli
