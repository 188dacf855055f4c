// Parses the command line. The exit status is 0 for success, 1 for invalid input and 2 for invalid usage.
#include <CLI/CLI.hpp>
#include <cmath>
#include <sstream>

#include "arguments.h"
#include "bake_arguments.h"
#include "cli/commands/commands.h"
#include "cli/commands/view_command.h"
#include "cli/io/console.h"
#include "kineo/flipbook/grid.h"
#include "kineo/support/text.h"
#include "option_constraints.h"
#include "usage_message.h"

namespace kineo::cli {
namespace {

void add_path_list_option(CLI::App& command, const std::string& name, std::vector<std::filesystem::path>& paths,
                          const std::string& help) {
    const auto store_value = [&paths](const std::vector<std::string>& texts) {
        paths.assign(texts.begin(), texts.end());
    };
    command.add_option_function<std::vector<std::string>>(name, store_value, help)->type_name("PATH")->required();
}

template <class Seconds>
CLI::Option* add_time_option(CLI::App& command, Seconds& seconds, const std::string& help) {
    const auto store_value = [&seconds](double value) {
        if (std::isnan(value)) throw CLI::ValidationError("--time", "the value is NaN; expected a number of seconds");
        seconds = value;
    };
    return command.add_option_function<double>("--time", store_value, help)->type_name("SECONDS");
}

/// Adds `--grid`, `--count` and `--first`.
void add_grid_options(CLI::App& command, std::optional<SpriteGrid>& grid) {
    const auto get_grid = [&grid]() -> SpriteGrid& { return grid ? *grid : grid.emplace(); };
    const auto store_dimensions = [get_grid](const std::string& text) {
        const glm::uvec2 dimensions = parse_dimensions(text).value_or(glm::uvec2(0));
        if (!GridFlipbook{dimensions.x, dimensions.y}.validate()) {
            throw CLI::ValidationError("--grid",
                                       format_invalid_value(text, "COLSxROWS, such as 8x4, with each above 0"));
        }
        get_grid().columns = dimensions.x;
        get_grid().rows = dimensions.y;
    };
    CLI::Option* dimensions =
        command.add_option_function<std::string>("--grid", store_dimensions, "Split a sprite sheet into equal cells")
            ->type_name("COLSxROWS");
    const auto add_cell_option = [&](const std::string& name, uint32_t SpriteGrid::* field, uint32_t min_value,
                                     const std::string& help) {
        const auto store_value = [get_grid, field](uint32_t cells) { get_grid().*field = cells; };
        command.add_option_function<uint32_t>(name, store_value, help)
            ->type_name("N")
            ->transform(make_decimal_validator())
            ->check(CLI::Range(min_value, UINT32_MAX).description(""))
            ->needs(dimensions);
    };
    add_cell_option("--count", &SpriteGrid::count, 1, "The number of cells that are frames; all by default");
    add_cell_option("--first", &SpriteGrid::first_frame, 0, "The index of the first frame's cell; 0 by default");
}

/// Adds the sprite loading options: `--grid COLSxROWS [--count N] [--first N] [--fps F]`.
void add_sprite_options(CLI::App& command, SpriteLoadOptions& options) {
    add_grid_options(command, options.grid);
    add_fps_option(command, options.fps, "Frames per second for sprites without frame durations; 12 by default");
}

void add_info_command(CLI::App& app, CommandAction& action) {
    const auto [command, options] = add_command(app, "info", "List the contents of a file", run_info, action);
    add_path_option(*command, "FILE", options->file,
                    "A model, sprites, a controller, an effect, a scene or a .kineo file");
    add_sprite_options(*command, options->sprites);
    command->add_flag("--json", options->json, "Print JSON");
}

void add_pose_command(CLI::App& app, CommandAction& action) {
    const auto [command, options] = add_command(app, "pose", "Print a pose in world space, as JSON", run_pose, action);
    add_path_option(*command, "FILE", options->file, "A .fbx, .gltf, .glb or .kineo file");
    command->add_option("--clip", options->clip, "The clip to sample; by default the rest pose is printed")
        ->type_name("NAME");
    add_time_option(*command, options->seconds, "The time to sample, clamped to the clip's duration");
    command->add_flag("--vertices", options->vertices, "Also print the deformed vertices");
}

template <class Number>
bool parse_entire_text(const std::string& text, Number& number) {
    std::istringstream stream(text);
    return stream >> number && stream.eof();
}

/// Parses a setting in the form "12:speed=1.5".
TraceOptions::Setting parse_trace_setting(const std::string& text) {
    const size_t colon = text.find(':');
    const size_t equals = text.rfind('=');
    TraceOptions::Setting setting;
    if (colon < equals && equals != std::string::npos && std::isdigit(static_cast<unsigned char>(text[0])) != 0) {
        const std::string value = text.substr(equals + 1);
        setting = {.parameter = text.substr(colon + 1, equals - colon - 1),
                   .value = value == "true" || value == "True" ? 1.0 : 0.0};
        const bool has_value =
            setting.value == 1 || value == "false" || value == "False" || parse_entire_text(value, setting.value);
        if (has_value && std::isfinite(setting.value) && parse_entire_text(text.substr(0, colon), setting.step))
            return setting;
    }
    throw CLI::ValidationError("--set",
                               format_invalid_value(text, "STEP:NAME=VALUE, such as 12:speed=1.5 or 0:grounded=true"));
}

void add_trace_command(CLI::App& app, CommandAction& action) {
    const auto [command, options] =
        add_command(app, "trace", "Run a controller, and print each step as JSON", run_trace, action);
    TraceOptions& command_options = *options;
    add_path_option(*command, "CONTROLLER", command_options.file,
                    "A controller's .json file, a Unity .controller or a .kineo file");
    add_path_option(*command, "--model", command_options.model, "The character or sprites that the controller animates")
        ->required(false);
    const auto store_dt = [&command_options](double value) {
        if (!(std::abs(value) <= 1e9))
            throw CLI::ValidationError("--dt", fmt::format("the value is {:g}; expected -1e9 to 1e9 seconds", value));
        command_options.dt = value;
    };
    command->add_option_function<double>("--dt", store_dt, "The duration of each step")
        ->type_name("SECONDS")
        ->required();
    command->add_option("--steps", command_options.steps, "The number of steps")
        ->type_name("N")
        ->transform(make_decimal_validator())
        ->required();
    const auto store_setting = [&command_options](const std::string& text) {
        command_options.settings.push_back(parse_trace_setting(text));
    };
    add_repeated_option(*command, "--set", store_setting, "Set the parameter NAME before step STEP")
        ->type_name("STEP:NAME=VALUE");
    const auto store_binding = [&command_options](const std::string& text) {
        const size_t equals = text.find('=');
        if (equals == std::string::npos)
            throw CLI::ValidationError("--bind", format_invalid_value(text, "MOTION=CLIP, such as HumanoidWalk=walk"));
        command_options.renamed[text.substr(0, equals)] = text.substr(equals + 1);
    };
    add_repeated_option(*command, "--bind", store_binding, "Bind the controller's MOTION to the model's CLIP")
        ->type_name("MOTION=CLIP");
    command->add_flag("--why", command_options.explains_transitions, "Report why each transition did or did not fire");
    add_sprite_options(*command, command_options.sprites);
}

void add_effect_command(CLI::App& app, CommandAction& action) {
    const auto [command, options] = add_command(app, "effect", "Print an effect graph as a shader", run_effect, action);
    add_path_option(*command, "GRAPH", options->file, "An effect graph's .json file");
    const auto store_language = [&language = options->language](const std::string& name) {
        language = name == "glsl" ? ShaderLanguage::glsl : ShaderLanguage::hlsl;
    };
    command->add_option_function<std::string>("--emit", store_language, "The shading language")
        ->transform(CLI::IsMember({"glsl", "hlsl"}, CLI::ignore_case))
        ->required();
    command->add_flag("--functions-only", options->functions_only,
                      "Omit the entry points, for inclusion in another shader");
}

void add_frames_command(CLI::App& app, CommandAction& action) {
    const auto [command, options] = add_command(app, "frames", "Write a sprite's frames as PNGs", run_frames, action);
    add_path_option(*command, "FILE", options->file, "A sprite file or a directory of frames");
    add_path_option(*command, "-o,--output", options->output, "The directory for 000.png, 001.png and so on");
    command->add_option("--clip", options->clip, "Write one cycle of this clip; by default all frames")
        ->type_name("NAME");
    add_sprite_options(*command, options->sprites);
    add_force_option(*command, options->force);
}

std::string get_lowercase_extension(const std::filesystem::path& path) {
    return to_lower_case(path.extension().string());
}

void add_import_command(CLI::App& app, CommandAction& action) {
    const auto [command, options] =
        add_command(app, "import", "Cook assets into a .kineo file, or merge clips into a .glb", run_import, action);
    ImportCommandOptions& command_options = *options;
    add_path_list_option(*command, "FILE", command_options.files,
                         "Files or directories: a character, clips, sprites, a controller and an effect");
    add_path_option(*command, "-o,--output", command_options.output, "A .kineo or .glb file")
        ->each([&command_options](const std::string& path) {
            command_options.is_cooking = get_lowercase_extension(path) == ".kineo";
            if (!command_options.is_cooking && get_lowercase_extension(path) != ".glb")
                throw CLI::ValidationError(format_invalid_value(path, "a .kineo or .glb file"));
        });
    add_sprite_options(*command, command_options.sprites);
    add_path_option(*command, "--map", command_options.joint_map,
                    "A .json file that maps joint names to Mixamo's names")
        ->required(false);
    add_root_motion_options(*command, command_options.import_options.root_motion,
                            command_options.import_options.in_place);
    add_clip_selection(*command, "--mirror", command_options.import_options.mirror,
                       "Add a mirrored copy of CLIP, or of all clips");
    add_once_option(*command, command_options.import_options.once);
    add_clip_selection(*command, "--loop", command_options.import_options.loop,
                       "Loop CLIP, or all clips, even if the first and last poses differ");
    add_ignored_force_option(*command);
}

std::optional<formats::AnimationFormat> select_animation_format(const std::filesystem::path& output) {
    const std::string extension = get_lowercase_extension(output);
    if (extension == ".webp") return formats::AnimationFormat::webp;
    if (extension == ".gif") return formats::AnimationFormat::gif;
    if (extension == ".png") return std::nullopt;
    throw CLI::ValidationError(format_invalid_value(output.string(), "a .png, .webp or .gif file"));
}

void add_render_command(CLI::App& app, CommandAction& action) {
    const auto [command, options] =
        add_command(app, "render", "Render a still image or an animation", run_render, action);
    RenderOptions& command_options = *options;
    add_path_option(*command, "FILE", command_options.file, "A model, a sprite file, a directory of frames or a scene");
    add_path_option(*command, "-o,--output", command_options.output,
                    "A .png for a still image; a .webp or .gif for the whole clip")
        ->each(
            [&command_options](const std::string& path) { command_options.animation = select_animation_format(path); });
    command->add_option("--clip", command_options.clip, "The clip to play; by default the first clip with motion")
        ->type_name("NAME");
    add_time_option(*command, command_options.seconds, "The time of a still image, or the start time of an animation");
    add_size_option(*command, command_options.size,
                    "The image size in pixels; by default the size of the sprite or scene, or 512x512");
    add_fps_option(*command, command_options.fps,
                   "Frames per second; 25 by default, or 12 for sprites without frame durations");
    add_grid_options(*command, command_options.grid);
    add_device_option(*command, command_options.device);
    add_ignored_force_option(*command);
}

void add_view_command(CLI::App& app, CommandAction& action, char** command_line) {
    const auto [command, options] = add_command(app, "view", "Open files in the viewer", run_view, action);
    ViewOptions& command_options = *options;
    command_options.command_line = command_line;
    add_path_list_option(*command, "FILE", command_options.files,
                         "A scene, or any of a character, clips, sprites, a controller and an effect");
    command->add_option("--clip", command_options.clip, "The clip to play; by default the first clip with motion")
        ->type_name("NAME");
    add_time_option(*command, command_options.seconds, "Start paused at this time");
    add_size_option(*command, command_options.size, "The window size in pixels");
    command->add_option("--scale", command_options.scale, "The user interface scale; by default the monitor's scale")
        ->check(make_range_validator(0.5f, 4));
    command->add_flag("--validate", command_options.validate,
                      "Run under Vulkan's validation layers, and fail on any message");
    add_device_option(*command, command_options.device);
    add_sprite_options(*command, command_options.sprites);
}

void add_pack_command(CLI::App& app, CommandAction& action) {
    const auto [command, options] = add_command(app, "pack", "Pack sprites into an atlas", run_pack, action);
    add_path_list_option(*command, "INPUT", options->inputs, "Images, sprite files and directories");
    add_path_option(*command, "-o,--output", options->output,
                    "The atlas's .json file; the pages are written to the same directory")
        ->check([](const std::string& path) {
            return get_lowercase_extension(path) == ".json" ? "" : format_invalid_value(path, "a .json file");
        });
    add_sprite_options(*command, options->sprites);
    PackOptions& packing = options->packing;
    add_layout_options(*command, packing);
    command->add_option("--scale", packing.resolution, "The scale to record in the atlas; images are not resampled")
        ->check(make_range_validator(1e-3f, 1e3f));
    add_force_option(*command, options->force);
}

void add_schema_command(CLI::App& app, CommandAction& action) {
    const auto [command, options] =
        add_command(app, "schema", "Print the JSON Schema of a file format, for editors", run_schema, action);
    const auto store_kind = [&kind = options->kind](const std::string& name) {
        kind = name == "scene" ? SchemaKind::scene : name == "effect" ? SchemaKind::effect : SchemaKind::controller;
    };
    command->add_option_function<std::string>("KIND", store_kind, "The file format")
        ->transform(CLI::IsMember({"scene", "controller", "effect"}, CLI::ignore_case))
        ->required();
    add_path_option(*command, "-o,--output", options->output, "The file to write; by default standard output")
        ->required(false);
    add_ignored_force_option(*command);
}

/// An unset shell variable would otherwise be read as 0, or as the current directory.
void reject_empty_values(CLI::App& command) {
    for (CLI::Option* option : command.get_options()) {
        if (option->get_expected_min() == 0) continue;
        option->check([](const std::string& text) { return text.empty() ? "the value is empty" : ""; });
    }
    for (CLI::App* subcommand : command.get_subcommands({})) reject_empty_values(*subcommand);
}

/// The innermost subcommand of the parsed `app`, with its arguments.
Invocation get_invocation(const CLI::App& app) {
    Invocation invocation;
    const CLI::App* command = &app;
    while (!command->get_subcommands().empty()) {
        command = command->get_subcommands().front();
        invocation.command += (invocation.command.empty() ? "" : " ") + command->get_name();
    }
    for (const CLI::Option* option : command->get_options()) {
        const CLI::results_t& values = option->results();
        if (values.empty()) continue;
        if (option->get_positional()) {
            invocation.inputs.assign(values.begin(), values.end());
        } else {
            invocation.options[option->get_name()] = values.back();
        }
    }
    return invocation;
}

int run_command_line(int argc, char** argv) {
    CLI::App app("Kineo plays, converts and bakes animation for games.", "kineo");
    app.set_version_flag("--version", "kineo " KINEO_VERSION);
    app.require_subcommand(0, 1);
    app.failure_message(format_usage_error);
    CommandAction action;
    add_info_command(app, action);
    add_pose_command(app, action);
    add_frames_command(app, action);
    add_render_command(app, action);
    add_view_command(app, action, argv);
    add_import_command(app, action);
    add_effect_command(app, action);
    add_pack_command(app, action);
    add_trace_command(app, action);
    add_bake_command(app, action);
    add_schema_command(app, action);
    reject_empty_values(app);

    try {
        app.parse(argc, argv);
        if (const auto error = find_inapplicable_option(get_invocation(app))) throw CLI::ValidationError(*error);
    } catch (const CLI::ParseError& error) {
        std::ostringstream help;
        if (app.exit(error, help) != 0) return 2;
        action = [text = help.str()] { return print_text(text); };
    }
    if (!action) {
        std::cerr << app.help();
        return 2;
    }
    const Result<void> result = action();
    return result ? 0 : report({escape_control_characters(result.error().message)});
}

}  // namespace
}  // namespace kineo::cli

int main(int argc, char** argv) {
    try {
        return kineo::cli::run_command_line(argc, argv);
    } catch (const std::exception& error) {
        return kineo::report({error.what()});
    }
}
