#include "bake_input.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <fmt/format.h>
#include "cli/io/console.h"
#include "kineo/bake/meshes.h"
#include "kineo/cook/merge.h"
#include "kineo/load/asset_kind.h"
#include "kineo/support/exception.h"

namespace kineo::cli {
namespace {

Result<Character> import_character(const std::filesystem::path& file, const ImportOptions& options) {
    return import_model(file, {}, options).and_then([&](const source::Model& model) {
        return print_warnings(cook(model, on_all_cores)).transform_error(make_file_context(file));
    });
}

/// Returns the clips to bake and the clips that the plan's options name. No value means all clips.
std::optional<std::vector<std::string>> list_required_clips(const bake::PlanOptions& plan) {
    if (plan.clips.empty()) return std::nullopt;
    std::vector<std::string> names = plan.clips;
    names.insert(names.end(), plan.once.names.begin(), plan.once.names.end());
    names.insert(names.end(), plan.loop.names.begin(), plan.loop.names.end());
    return names;
}

/// Importing names a clip such as `mixamo.com` after its file, and `kineo info` lists the stored name. This returns
/// `options` with each stored name replaced by the imported one, so that both select the clip.
Result<BakeOptions> resolve_clip_names(BakeOptions options) {
    const std::array name_lists{&options.plan.clips, &options.plan.once.names, &options.plan.loop.names,
                                &options.root_motion.names, &options.in_place.names};
    const bool has_names = std::ranges::any_of(name_lists, [](const auto* names) { return !names->empty(); });
    if (!has_names || is_archive_file(options.file)) return options;
    const auto imported_names = load_imported_clip_names(options.file);
    if (!imported_names) return make_error(imported_names.error());
    for (std::vector<std::string>* names : name_lists) {
        for (std::string& name : *names) {
            if (const auto entry = imported_names->find(name); entry != imported_names->end()) name = entry->second;
        }
    }
    return options;
}

Result<Character> load_prop(const std::filesystem::path& file, InputFileSet& inputs) {
    inputs.add(file);
    if (is_archive_file(file)) return open_character(file);
    const ImportOptions import_options{.on_read = inputs.on_read(), .clips = std::vector<std::string>()};
    return import_character(file, import_options);
}

Result<Character> load_bake_character(const BakeOptions& options, InputFileSet& inputs) {
    inputs.add(options.file);
    // Importing rejects a cooked file, whose root motion cannot be changed.
    const bool changes_root_motion = options.root_motion.selects_any() || options.in_place.selects_any();
    if (is_archive_file(options.file) && !changes_root_motion) return open_character(options.file);

    const ImportOptions import_options{.root_motion_mode = options.root_motion_mode,
                                       .root_motion = options.root_motion,
                                       .in_place = options.in_place,
                                       .on_read = inputs.on_read(),
                                       .clips = list_required_clips(options.plan)};
    return import_character(options.file, import_options);
}

/// Hides meshes before it attaches props, so that a pattern for a built-in weapon spares the prop that replaces it.
Result<Character> select_meshes(const Character& original, const BakeOptions& options, InputFileSet& inputs) {
    Result<Character> character = bake::hide_meshes(original, options.hidden_meshes);
    for (const auto& [joint, file] : options.props) {
        if (!character) break;
        const Result<Character> prop = load_prop(file, inputs);
        if (!prop) return make_error(prop.error());
        character = bake::attach_prop(*character, joint, *prop)
                        .transform_error([context = fmt::format("--attach {}={}", joint, file.string())](
                                             const Error& error) { return error.with_context(context); });
    }
    if (character && character->instances.empty() && !options.hidden_meshes.empty()) {
        character = make_error(ErrorCode::invalid_argument, "--hide matches every mesh, which leaves nothing to bake");
    }
    return std::move(character).transform_error(make_file_context(options.file));
}

}  // namespace

Result<BakeInput> load_bake_input(const BakeOptions& options, InputFileSet inputs) {
    return resolve_clip_names(options).and_then([&](const BakeOptions& resolved) {
        return load_bake_character(resolved, inputs).and_then([&](Character character) {
            return plan_bake(std::move(character), resolved, std::move(inputs));
        });
    });
}

Result<BakeInput> plan_bake(Character original, const BakeOptions& options, InputFileSet inputs) {
    Result<Character> character = select_meshes(original, options, inputs);
    if (!character) return make_error(character.error());
    Result<bake::Plan> plan = bake::make_plan(*character, options.plan);
    if (!plan) return make_error(plan.error().with_context(options.file.string()));
    for (const std::string& warning : plan->warnings) print_warning(options.file.string() + ": " + warning);
    return BakeInput{std::move(*character), std::move(original), std::move(*plan), std::move(inputs)};
}

std::string format_mesh_names(const BakeInput& bake_input) {
    return escape_control_characters(
        fmt::format("meshes: \"{}\"\n", fmt::join(bake::list_mesh_names(bake_input.character), R"(", ")")));
}

bake::ProgressCallback make_progress_callback(const ProgressLine& progress_line) {
    return [&progress_line](std::string_view stage, size_t done_count, size_t total_count) {
        progress_line.set_text(fmt::format("{} {} of {}", stage, done_count, total_count));
    };
}

}  // namespace kineo::cli
