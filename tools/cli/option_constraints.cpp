#include "option_constraints.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include <fmt/format.h>
#include "kineo/archive/open.h"
#include "kineo/formats/gif.h"
#include "kineo/formats/image.h"
#include "kineo/load/asset_kind.h"
#include "kineo/load/flipbook_info.h"
#include "kineo/load/import.h"
#include "kineo/load/sprite_inputs.h"
#include "kineo/support/text.h"

namespace kineo::cli {
namespace constraints {
namespace {

namespace fs = std::filesystem;

/// An input file, classified as the command will read it.
struct Input {
    const Invocation& invocation;
    fs::path path;
    AssetKind kind;
    bool is_cooked = false;
    /// Whether it is sprites, or a .kineo file whose sprites the command reads besides its character.
    bool has_sprites = false;

    bool has_option(std::string_view name) const { return invocation.options.contains(name); }
};

bool is_command(const Invocation& invocation, std::initializer_list<std::string_view> commands) {
    return std::ranges::contains(commands, std::string_view(invocation.command));
}

std::optional<Input> classify_input(const Invocation& invocation, const fs::path& path) {
    const Result<AssetKind> kind = detect_asset_kind(path);
    if (!kind) return std::nullopt;
    Input input{invocation, path, *kind, is_archive_file(path), *kind == AssetKind::sprites};
    if (input.is_cooked && !is_command(invocation, {"render", "trace"})) {
        input.has_sprites = read_archive_index(path).value_or(ArchiveIndex()).flipbook;
    }
    return input;
}

/// Whether `input` is sprites that satisfy `predicate` when read at `fps`. A still image satisfies it without being
/// decoded, and so do sprites that fail to load, so that the command reports the cause.
template <class Predicate>
bool test_sprites(const Input& input, double fps, const Predicate& predicate) {
    if (!input.has_sprites) return false;
    const auto is_still_image = [](std::span<const std::byte> bytes) {
        return formats::is_image(bytes) && !formats::is_gif(bytes);
    };
    constexpr size_t signature_size = 64;
    if (read_file_prefix(input.path, signature_size).transform(is_still_image).value_or(false)) return true;
    return load_flipbook_info(input.path, {.fps = fps}).transform(predicate).value_or(true);
}

bool is_single_image(const Input& input) {
    return test_sprites(input, 1, [](const FlipbookInfo& sprites) { return sprites.cells.size() == 1; });
}

bool is_untimed_sprites(const Input& input) {
    if (input.has_option("--grid") && is_single_image(input)) return true;
    // No file specifies this rate, so a frame that lasts its period has no duration in the file.
    constexpr double probe_fps = std::numbers::pi;
    return test_sprites(input, probe_fps, [](const FlipbookInfo& sprites) {
        return std::ranges::contains(sprites.cells, 1 / probe_fps, &AtlasRegion::seconds);
    });
}

bool is_character(const Input& input) {
    return input.kind == AssetKind::model;
}

bool is_uncooked_character(const Input& input) {
    return is_character(input) && !input.is_cooked;
}

bool is_effect(const Input& input) {
    return input.kind == AssetKind::effect;
}

bool has_effect(const Input& input) {
    return is_effect(input) || input.has_option("--effect");
}

bool has_clips(const Input& input) {
    return is_character(input) || input.has_sprites;
}

/// In the viewer, `--clip` also chooses the clip of a scene's selected object, or a sprite clip of a Unity controller.
bool has_viewable_clips(const Input& input) {
    return !is_effect(input);
}

bool is_rendered_at_fps(const Input& input) {
    if (input.has_sprites) return is_untimed_sprites(input);
    return !to_lower_case(input.invocation.options.at("--output")).ends_with(".png");
}

/// Time 0 without a clip is the rest pose, so it is accepted.
bool is_posed_at_time(const Input& input) {
    return input.has_option("--clip") || parse_number<double>(input.invocation.options.at("--time")) == 0;
}

bool is_uncooked(const Input& input) {
    return !input.is_cooked;
}

struct OptionConstraint {
    std::vector<std::string_view> commands;
    std::vector<std::string_view> options;
    /// The options apply if this returns true for any input.
    bool (*is_satisfied)(const Input& input);
    std::string_view reason;
    /// An option whose value, if present, is tested instead of the positional arguments.
    std::string_view input_option;
};

/// Options that need other options, such as `--count` and `--grid`, declare that to the parser.
std::vector<OptionConstraint> make_constraints() {
    return {
        {{"info", "frames", "render", "view", "trace", "import", "pack"},
         {"--grid"},
         is_single_image,
         "the option splits a single image into frames",
         "--model"},
        {{"info", "frames", "view", "trace", "import", "pack"},
         {"--fps"},
         is_untimed_sprites,
         "the option sets the frame rate of sprites without frame durations",
         "--model"},
        {{"render"},
         {"--fps"},
         is_rendered_at_fps,
         "the option sets the frame rate of a .webp or .gif of a model or a scene, or of sprites without frame "
         "durations"},
        {{"render"}, {"--clip"}, has_clips, "the option selects a clip of a model or of sprites; a scene has no clips"},
        {{"view"}, {"--clip"}, has_viewable_clips, "an effect has no clips"},
        {{"pose"}, {"--time"}, is_posed_at_time, "without --clip, the pose is the rest pose"},
        {{"trace"}, {"--bind"}, is_uncooked, "a cooked controller's clips are already bound"},
        {{"import"},
         {"--map", "--root-motion", "--in-place", "--mirror", "--once", "--loop"},
         is_uncooked_character,
         "the option requires a character in a glTF or FBX file"},
        {{"bake sprites", "bake bones", "bake vat"},
         {"--root-motion", "--in-place"},
         is_uncooked_character,
         "the option requires a character in a glTF or FBX file"},
        {{"bake vat"}, {"--effect", "--socket", "--hide", "--attach"}, is_character, "the option requires a character"},
        {{"bake vat"},
         {"--size", "--divisions"},
         is_effect,
         "the option describes the plane of an effect graph passed as FILE"},
        {{"bake vat"}, {"--duration"}, has_effect, "there is no effect to bake; add --effect"},
    };
}

/// Tests the sprite files below `directory`, and for `import` and `view` its models too. Returns true if the directory
/// cannot be listed, so that the command reports the error.
bool applies_to_directory(const OptionConstraint& constraint, const Invocation& invocation, const fs::path& directory) {
    Result<FileListing> listing = list_input_files({&directory, 1});
    if (!listing) return true;
    if (is_command(invocation, {"import", "view"}) && !select_model_files(*listing).empty() &&
        constraint.is_satisfied({invocation, directory, AssetKind::model})) {
        return true;
    }
    const Result<FileListing> sprites = select_sprite_inputs(std::move(*listing));
    return !sprites || std::ranges::any_of(sprites->files, [&](const InputFile& file) {
        const std::optional<Input> input = classify_input(invocation, file.path);
        return input && constraint.is_satisfied(*input);
    });
}

bool applies_to_path(const OptionConstraint& constraint, const Invocation& invocation, const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) return applies_to_directory(constraint, invocation, path);
    const std::optional<Input> input = classify_input(invocation, path);
    if (input) return constraint.is_satisfied(*input);
    // The command reports an input that it cannot read, except that `pack` skips unknown files among several.
    return invocation.command != "pack" || invocation.inputs.size() == 1 || !fs::exists(path, ignored);
}

std::string describe_inputs(std::span<const fs::path> paths) {
    return paths.size() == 1 ? paths[0].string() : fmt::format("any of the {} inputs", paths.size());
}

}  // namespace
}  // namespace constraints

std::optional<std::string> find_inapplicable_option(const Invocation& invocation) {
    using namespace constraints;
    for (const OptionConstraint& constraint : make_constraints()) {
        if (!std::ranges::contains(constraint.commands, std::string_view(invocation.command))) continue;
        const auto option = std::ranges::find_if(
            constraint.options, [&](std::string_view name) { return invocation.options.contains(name); });
        if (option == constraint.options.end()) continue;
        std::vector<fs::path> paths = invocation.inputs;
        if (const auto replacement = invocation.options.find(constraint.input_option);
            replacement != invocation.options.end()) {
            paths = {replacement->second};
        }
        if (std::ranges::none_of(paths,
                                 [&](const fs::path& path) { return applies_to_path(constraint, invocation, path); })) {
            return escape_control_characters(
                fmt::format("{} does not apply to {}: {}", *option, describe_inputs(paths), constraint.reason));
        }
    }
    return std::nullopt;
}

}  // namespace kineo::cli
