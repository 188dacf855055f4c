#pragma once

#include "arguments.h"
#include "cli/commands/bake_sprites_command.h"

// The arguments that only `kineo bake sprites` takes.
namespace kineo::cli {

template <class Radians>
CLI::Option* add_degrees_option(CLI::App& command, const std::string& name, Radians& radians, const std::string& help) {
    const auto store_value = [&radians](float degrees) { radians = glm::radians(degrees); };
    return command.add_option_function<float>(name, store_value, help)->type_name("DEGREES");
}

inline CLI::Option* add_vector_option(CLI::App& command, const std::string& name,
                                      const std::function<void(Vec3)>& store_vector, const std::string& help) {
    const auto store_value = [name, store_vector](const std::string& text) {
        Vec3 vector(0);
        std::array<char, 2> commas{};
        std::istringstream stream(text);
        stream >> vector.x >> commas[0] >> vector.y >> commas[1] >> vector.z;
        if (stream.fail() || !stream.eof() || commas != std::array{',', ','}) {
            throw CLI::ValidationError(name, format_invalid_value(text, "X,Y,Z, such as 0,1.5,-2"));
        }
        store_vector(vector);
    };
    return command.add_option_function<std::string>(name, store_value, help)->type_name("X,Y,Z");
}

inline void add_sprite_view(CLI::App& command, bake::SpriteOptions& options) {
    using Limits = bake::SpriteOptions;
    command.add_option("--directions", options.directions, "The number of facing directions; 8 by default")
        ->type_name("N")
        ->transform(make_decimal_validator())
        ->check(CLI::Range(1U, Limits::max_direction_count).description(""));
    add_size_option(command, options.size, "The frame size in pixels; 128x128 by default", Limits::min_frame_side,
                    Limits::max_frame_side);
    add_degrees_option(command, "--turn", options.yaw_offset,
                       "The yaw of the first direction: 0 faces the camera, 90 faces right")
        ->check(make_range_validator(-360, 360));
    add_degrees_option(command, "--elevation", options.elevation, "The camera's angle above the horizon; 30 by default")
        ->check(make_range_validator(-90, 90));
    add_degrees_option(command, "--perspective", options.field_of_view,
                       "The vertical field of view; orthographic by default")
        ->check(make_range_validator(1, Limits::max_field_of_view_degrees));
    command
        .add_option("--pixels-per-metre", options.pixels_per_metre,
                    "The scale; by default the largest that fits the frame")
        ->type_name("N")
        ->check(make_range_validator(1e-6f, 1e9f));
    add_vector_option(
        command, "--foot", [&options](Vec3 foot) { options.foot = foot; },
        "The model-space point at the sprite's pivot");
    const auto store_forward = [&options](Vec3 forward) {
        if (forward.x == 0 && forward.z == 0)
            throw CLI::ValidationError("--forward", "X and Z are 0; expected a horizontal direction");
        options.forward = forward;
    };
    add_vector_option(command, "--forward", store_forward,
                      "The direction that the model faces; by default derived from the rig");
}

inline std::optional<Rgba8> parse_outline_color(const std::string& text) {
    if (text == "none") return std::nullopt;
    const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
    if (digits.size() != 6 || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
        throw CLI::ValidationError("--outline", format_invalid_value(text, "RRGGBB, such as 1a1624, or none"));
    }
    const auto parse_channel = [&](size_t offset) {
        return static_cast<uint8_t>(std::stoi(digits.substr(offset, 2), nullptr, 16));
    };
    return Rgba8{parse_channel(0), parse_channel(2), parse_channel(4), 255};
}

inline void add_pixel_art(CLI::App& command, BakeSpritesOptions& options) {
    const auto get_pixel_art = [&pixel_art_options = options.sprites.pixel_art]() -> bake::PixelArt& {
        return pixel_art_options ? *pixel_art_options : pixel_art_options.emplace();
    };
    CLI::Option* pixel_art_flag = command.add_flag_callback("--pixel-art", get_pixel_art,
                                                            "Render with hard edges, an outline and a limited palette");
    const auto store_color_count = [get_pixel_art](uint32_t colours) { get_pixel_art().color_count = colours; };
    CLI::Option* colours = command
                               .add_option_function<uint32_t>("--colours", store_color_count,
                                                              "The number of palette colours; 24 by default")
                               ->type_name("N")
                               ->transform(make_decimal_validator())
                               ->check(CLI::Range(2U, bake::PixelArt::max_color_count).description(""))
                               ->needs(pixel_art_flag);
    add_path_option(command, "--palette", options.palette, "An image of the colours to use")
        ->required(false)
        ->needs(pixel_art_flag)
        ->excludes(colours);
    const auto store_outline = [get_pixel_art](const std::string& text) {
        get_pixel_art().outline = parse_outline_color(text);
    };
    command.add_option_function<std::string>("--outline", store_outline, "The outline colour, or none")
        ->type_name("RRGGBB")
        ->needs(pixel_art_flag);
}

inline void add_sprite_bake_options(CLI::App& command, BakeSpritesOptions& options) {
    bake::SpriteOptions& sprites = options.sprites;
    add_sprite_view(command, sprites);
    const auto store_light = [&sprites](Vec3 to_key) { sprites.lighting = {.to_key = to_key}; };
    CLI::Option* light = add_vector_option(
        command, "--light", store_light, "The direction to the light in view space: right, up and towards the camera");
    command.add_flag_callback(
               "--unlit", [&sprites] { sprites.lighting.reset(); }, "Bake without lighting")
        ->excludes(light);
    command.add_flag("--normals", sprites.normal_maps, "Write a normal map beside each page");
    add_pixel_art(command, options);
    add_layout_options(command, sprites.packing);
}

}  // namespace kineo::cli
