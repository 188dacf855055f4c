#pragma once

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <cmath>
#include <functional>
#include <sstream>

#include "kineo/cook/atlas.h"
#include "kineo/core/limits.h"
#include "kineo/load/import.h"
#include "kineo/render/scene.h"
#include "kineo/support/text.h"

// Options that several commands share.
namespace kineo::cli {

/// The selected command, bound to its parsed options.
using CommandAction = std::function<Result<void>()>;

/// Adds a command and returns it with the options that its arguments fill.
template <class Options>
std::pair<CLI::App*, Options*> add_command(CLI::App& app, const std::string& name, const std::string& description,
                                           Result<void> (*run)(const Options&), CommandAction& action) {
    auto options = std::make_shared<Options>();
    CLI::App* command = app.add_subcommand(name, description);
    command->callback([&action, run, options] { action = [run, options] { return run(*options); }; });
    return {command, options.get()};
}

/// Adds a required path option. The path is parsed as a string, because stream extraction would stop at a space.
inline CLI::Option* add_path_option(CLI::App& command, const std::string& name, std::filesystem::path& path,
                                    const std::string& help) {
    return command.add_option_function<std::string>(
                      name, [&path](const std::string& text) { path = text; }, help)
        ->type_name("PATH")
        ->required();
}

/// Formats the message for an option whose value is `text`. CLI11 prefixes it with the option's name.
inline std::string format_invalid_value(const std::string& text, const std::string& expected) {
    return fmt::format("the value is \"{}\"; expected {}", escape_control_characters(text), expected);
}

/// Accepts `min_value` to `max_value`. Unlike `CLI::Range`, rejects NaN.
inline CLI::Validator make_range_validator(float min_value, float max_value) {
    const auto validate = [=](const std::string& text) {
        const float value = std::strtof(text.c_str(), nullptr);
        return value >= min_value && value <= max_value
                   ? ""
                   : format_invalid_value(text, fmt::format("{:g} to {:g}", min_value, max_value));
    };
    return {validate, ""};
}

/// A transform that parses a decimal integer. CLI11 would read 010 as octal, but frame numbers often have leading
/// zeros.
inline CLI::Validator make_decimal_validator() {
    const auto normalize_number = [](std::string& text) {
        const std::optional<uint64_t> number = parse_number<uint64_t>(text);
        if (number) text = std::to_string(*number);
        return number ? "" : format_invalid_value(text, "an integer of at least 0");
    };
    return {normalize_number, ""};
}

/// Adds an option that may be repeated. `store_value` receives each value in order.
inline CLI::Option* add_repeated_option(CLI::App& command, const std::string& name,
                                        const std::function<void(const std::string&)>& store_value,
                                        const std::string& help) {
    return command.add_option(name, CLI::callback_t(), help)->take_all()->each(store_value);
}

/// Parses two numbers in the form "640x480".
template <class Dimensions = glm::uvec2>
std::optional<Dimensions> parse_dimensions(const std::string& text) {
    Dimensions dimensions(0);
    char separator = 0;
    std::istringstream stream(text);
    stream >> dimensions.x >> separator >> dimensions.y;
    if (stream.fail() || !stream.eof() || (separator != 'x' && separator != 'X')) return std::nullopt;
    return dimensions;
}

template <class Rate>
CLI::Option* add_fps_option(CLI::App& command, Rate& fps, const std::string& help) {
    const auto store_value = [&fps](double value) {
        if (!std::isfinite(value) || value <= 0)
            throw CLI::ValidationError("--fps",
                                       fmt::format("the value is {:g}; expected a finite number above 0", value));
        fps = value;
    };
    return command.add_option_function<double>("--fps", store_value, help)->type_name("RATE");
}

/// Adds a repeatable option that selects the named clip, or all clips if it has no value.
inline void add_clip_selection(CLI::App& command, const std::string& name, ClipSelection& selection,
                               const std::string& help) {
    const auto store_value = [&selection](const CLI::results_t& clips) {
        std::ranges::copy_if(clips, std::back_inserter(selection.names),
                             [](const auto& clip) { return !clip.empty(); });
        selection.selects_all = selection.names.size() < clips.size();
        return true;
    };
    command.add_option(name, store_value, help)->type_name("[CLIP]")->expected(0, 1)->take_all();
}

inline void add_root_motion_options(CLI::App& command, ClipSelection& root_motion, ClipSelection& in_place) {
    add_clip_selection(command, "--root-motion", root_motion, "Extract root motion from CLIP, or from all clips");
    add_clip_selection(command, "--in-place", in_place, "Remove the root displacement of CLIP, or of all clips");
}

inline void add_once_option(CLI::App& command, ClipSelection& once) {
    add_clip_selection(command, "--once", once, "Play CLIP, or all clips, once instead of looping");
}

inline void add_force_option(CLI::App& command, bool& force) {
    command.add_flag("--force", force,
                     "Overwrite files that Kineo did not write or that were edited; inputs are never overwritten");
}

/// For commands that write only the file that `-o` names, so that a script can pass `--force` to every writing command.
inline void add_ignored_force_option(CLI::App& command) {
    command.add_flag("--force")->description("No effect: the --output file is always overwritten");
}

/// Adds `--size` for an image in pixels. `size` is a `render::Size` or an optional one.
template <class Size>
void add_size_option(CLI::App& command, Size& size, const std::string& help, uint32_t min_dimension = 1,
                     uint32_t max_dimension = render::Size::max_dimension) {
    const auto store_value = [&size, min_dimension, max_dimension](const std::string& text) {
        const glm::uvec2 dimensions = parse_dimensions(text).value_or(glm::uvec2(0));
        if (std::min(dimensions.x, dimensions.y) < min_dimension ||
            std::max(dimensions.x, dimensions.y) > max_dimension) {
            throw CLI::ValidationError(
                "--size", format_invalid_value(text, fmt::format("WxH, such as 640x480, with each from {} to {}",
                                                                 min_dimension, max_dimension)));
        }
        size = render::Size{dimensions.x, dimensions.y};
    };
    command.add_option_function<std::string>("--size", store_value, help)->type_name("WxH");
}

inline void add_device_option(CLI::App& command, std::string& device) {
    command
        .add_option("--device", device, "The GPU, by index or by part of its name; by default the fastest usable one")
        ->type_name("INDEX|NAME");
}

/// Adds the options for packing frames into atlas pages.
inline void add_layout_options(CLI::App& command, PackOptions& packing) {
    const CLI::Range margin(0U, PackOptions::max_margin);
    command
        .add_option("--max-size", packing.max_size,
                    "The maximum page width and height in pixels; by default 4096, or more if a frame or clip needs it")
        ->transform(make_decimal_validator())
        ->check(CLI::Range(size_t{1}, limits::max_image_dimension));
    command.add_option("--padding", packing.padding, "Transparent pixels between frames; 2 by default")
        ->transform(make_decimal_validator())
        ->check(margin);
    command.add_option("--extrude", packing.extrude, "Pixels by which each frame's edge is extended; 1 by default")
        ->transform(make_decimal_validator())
        ->check(margin);
    command.add_flag_callback(
        "--no-trim", [&packing] { packing.trim = false; }, "Keep the transparent margins of frames");
    command.add_flag("--rotate", packing.rotate, "Rotate frames by 90 degrees where that saves space");
    command.add_flag("--power-of-two", packing.power_of_two, "Round page dimensions up to powers of two");
}

}  // namespace kineo::cli
