#include "kineo/load/import.h"

#include <algorithm>
#include <array>
#include <set>

#include "cook/mesh/mesh_selection.h"
#include "cook/root_motion/extractor.h"
#include "cook/root_motion/wrap_inference.h"
#include "document/json/json.h"
#include "kineo/core/bounds.h"
#include "kineo/load/input_files.h"
#include "kineo/source/evaluate.h"
#include "load/clip_filter.h"
#include "load/file_context.h"
#include "source/replicas.h"
#include "support/names.h"

namespace kineo {
namespace {

namespace fs = std::filesystem;

struct ModelInput {
    fs::path path;
    bool is_from_directory = false;
    source::Model model;
};

/// Replaces each directory among `paths` with the model files below it.
std::vector<InputFile> expand_model_paths(std::span<const fs::path> paths) {
    std::vector<InputFile> files;
    for (const fs::path& path : paths) {
        if (std::error_code ignored; !fs::is_directory(path, ignored)) {
            files.push_back({path});
            continue;
        }
        const std::vector<InputFile> model_files = select_model_files(value_or_throw(list_input_files({&path, 1})));
        if (model_files.empty()) {
            throw_error(ErrorCode::not_found, "{}: the directory has no .fbx, .gltf, .glb or .vrm file", path.string());
        }
        files.insert(files.end(), model_files.begin(), model_files.end());
    }
    return files;
}

source::Model read_model(const fs::path& path, bool decodes_textures, const FileReadCallback& on_read) {
    return value_or_throw(load_model(path, {.textures = decodes_textures, .on_read = on_read}));
}

/// Reads each file once, without textures: first the named files, and then those from directories.
std::vector<ModelInput> read_inputs(std::span<const InputFile> files, const FileReadCallback& on_read) {
    std::vector<ModelInput> inputs;
    std::set<fs::path> canonical_paths;
    for (const bool is_from_directory : {false, true}) {
        for (const InputFile& file : files) {
            if (file.is_from_directory != is_from_directory) continue;
            if (std::error_code ignored; !canonical_paths.insert(fs::canonical(file.path, ignored)).second) continue;
            inputs.push_back({file.path, is_from_directory, read_model(file.path, false, on_read)});
        }
    }
    if (inputs.empty()) throw_error(ErrorCode::invalid_argument, "the list of files to import is empty");
    return inputs;
}

/// Whether the meshes span much less of the height than the joints do, as a coat or a hat does.
bool is_clothing(const source::Model& model) {
    constexpr float min_body_fraction = 0.75f;
    const source::Pose rest = source::make_rest_pose(model);
    const std::vector<glm::dmat4> world = compute_world_matrices(model, rest);
    Bounds joints;
    Bounds vertices;
    for (size_t node = 0; node < world.size(); ++node) {
        if (model.nodes[node].kind == source::NodeKind::joint) joints.add(Vec3(world[node][3]));
    }
    for (size_t instance = 0; instance < model.instances.size(); ++instance) {
        for (const glm::dvec3& vertex : compute_deformed_positions(model, instance, rest, world))
            vertices.add(Vec3(vertex));
    }
    return !joints.empty() && !vertices.empty() &&
           vertices.max.y - vertices.min.y < min_body_fraction * (joints.max.y - joints.min.y);
}

/// The input with the lowest rank is the character.
std::array<bool, 5> compute_character_rank(const ModelInput& input) {
    // A character downloaded in its T-pose has a clip too, of a frame or two.
    constexpr double max_pose_seconds = 0.1;
    const std::vector<source::Clip>& clips = input.model.clips;
    const bool is_animation_download =
        clips.size() == 1 && is_stock_clip_name(clips[0].name) && clips[0].duration > max_pose_seconds;
    const bool is_prop = !std::ranges::contains(input.model.nodes, source::NodeKind::joint, &source::Node::kind);
    return {input.model.instances.empty(), is_prop, input.is_from_directory, is_clothing(input.model),
            is_animation_download};
}

void rename_stock_clips(ModelInput& input) {
    for (source::Clip& clip : input.model.clips) {
        if (is_stock_clip_name(clip.name)) clip.name = input.path.stem().string();
    }
    deduplicate_item_names(input.model.clips, "clip");
}

/// Calls `merge`, and prefixes its error and the warnings that it adds with the path of `donor`.
template <class Merge>
void merge_with_donor_context(const ModelInput& donor, source::Model& character, const Merge& merge) {
    const size_t initial_warning_count = character.warnings.size();
    with_context([&] { value_or_throw(merge()); }, "{}", donor.path.string());
    for (std::string& warning : std::span(character.warnings).subspan(initial_warning_count)) {
        warning = Error{warning}.with_context(donor.path.string()).message;
    }
}

void add_meshes(source::Model& character, ModelInput& donor, const ImportOptions& options) {
    const size_t instance_count = character.instances.size();

    if (donor.model.instances.empty()) {
        std::ranges::move(donor.model.warnings, std::back_inserter(character.warnings));
        return;
    }
    const auto merge = [&] { return merge_meshes(character, donor.model, options.joint_map); };
    // Most donors only repeat the character's mesh, so textures are decoded only if a mesh will be added. An error is
    // left for the merge to report with its context.
    const auto has_new_meshes = [&] { return cooking::has_meshes_to_merge(character, donor.model, options.joint_map); };
    if (options.textures && !donor.model.textures.empty() && catch_to_result(has_new_meshes).value_or(false)) {
        donor.model = read_model(donor.path, true, {});
    }
    merge_with_donor_context(donor, character, merge);
    // The warnings of a file with a mesh are mostly about that mesh.
    if (character.instances.size() > instance_count) {
        std::ranges::move(donor.model.warnings, std::back_inserter(character.warnings));
    }
}

void add_clips(source::Model& character, ModelInput donor, const JointMap& joint_map) {
    rename_stock_clips(donor);
    if (donor.model.clips.empty() && !donor.model.instances.empty()) return;
    merge_with_donor_context(donor, character, [&] {
        if (donor.model.clips.empty()) character.warnings.emplace_back("the file has no clips");
        return merge_clips(character, donor.model, joint_map);
    });
}

bool is_named(const ClipSelection& selection, const std::string& name) {
    return std::ranges::contains(selection.names, name);
}

/// Whether each of two exclusive selections includes the clip `name`. A name in one overrides `selects_all` in the
/// other.
std::pair<bool, bool> resolve_selections(const ClipSelection& first, const ClipSelection& second,
                                         const std::string& name) {
    const std::pair named(is_named(first, name), is_named(second, name));
    return named.first || named.second ? named : std::pair(first.selects_all, second.selects_all);
}

void resolve_wrap(const cooking::RigMetrics& rig, const ImportOptions& options, source::Clip& clip) {
    if (const std::optional<Wrap> wrap = value_or_throw(select_wrap(options.once, options.loop, clip.name))) {
        clip.wrap = *wrap;
        clip.has_explicit_wrap = true;
    } else if (!clip.has_explicit_wrap && clip.wrap == Wrap::once) {
        // The options or the joint map may have removed root motion that loading did not find.
        clip.wrap = cooking::infer_wrap(rig, clip);
    }
}

RootMotionMode select_root_motion_mode(const std::string& name, const ImportOptions& options) {
    const auto [root_motion, in_place] = resolve_selections(options.root_motion, options.in_place, name);
    if (root_motion && in_place) {
        throw_error(ErrorCode::invalid_argument, "clip \"{}\" is selected for both root motion and in place", name);
    }
    if (root_motion) return RootMotionMode::root_motion;
    return in_place ? RootMotionMode::in_place : options.root_motion_mode;
}

void edit_clips(source::Model& model, const ImportOptions& options) {
    for (const ClipSelection* selection :
         {&options.root_motion, &options.in_place, &options.once, &options.loop, &options.mirror}) {
        check_clip_names(model, selection->names);
    }
    if (options.clips) filter_clips(*options.clips, model);
    std::vector<source::Clip> mirrored_clips;
    const cooking::RigMetrics rig(model, options.joint_map);
    for (source::Clip& clip : model.clips) {
        cooking::apply_root_motion_mode(rig, select_root_motion_mode(clip.name, options), clip);
        resolve_wrap(rig, options, clip);
        if (!options.mirror.selects_all && !is_named(options.mirror, clip.name)) continue;
        source::Clip& copy = mirrored_clips.emplace_back(value_or_throw(mirrored(model, clip, options.joint_map)));
        copy.name += " mirrored";
        copy.source_index.reset();
    }
    std::ranges::move(mirrored_clips, std::back_inserter(model.clips));
    deduplicate_item_names(model.clips, "clip");
}

source::Model merge_inputs(std::vector<ModelInput> inputs, size_t character_index, const ImportOptions& options) {
    ModelInput& character = inputs[character_index];
    if (options.textures && !character.model.textures.empty()) character.model = read_model(character.path, true, {});
    if (options.rename_stock_clips) rename_stock_clips(character);
    // Meshes come first, so that every clip drives every mesh.
    for (ModelInput& input : inputs) {
        if (&input != &character) add_meshes(character.model, input, options);
    }
    for (ModelInput& input : inputs) {
        if (&input != &character) add_clips(character.model, std::move(input), options.joint_map);
    }
    const auto finalize_clips = [&] {
        source::update_replica_tracks(character.model, character.model.clips);
        edit_clips(character.model, options);
        value_or_throw(source::validate(character.model));
    };
    with_context(finalize_clips, "{}", character.path.string());
    return std::move(character.model);
}

}  // namespace

Result<source::Model> import_model(const fs::path& character, const std::vector<fs::path>& clips,
                                   const ImportOptions& options) {
    return catch_to_result([&] {
        if (std::error_code ignored; fs::is_directory(character, ignored)) {
            throw_error(ErrorCode::invalid_argument, "{}: the character is a directory; expected a file",
                        character.string());
        }
        std::vector<fs::path> paths{character};
        paths.insert(paths.end(), clips.begin(), clips.end());
        return merge_inputs(read_inputs(expand_model_paths(paths), options.on_read), 0, options);
    });
}

Result<source::Model> import_model(const std::vector<fs::path>& inputs, const ImportOptions& options) {
    return catch_to_result([&] { return value_or_throw(import_model_files(expand_model_paths(inputs), options)); });
}

Result<source::Model> import_model_files(std::span<const InputFile> files, const ImportOptions& options) {
    return catch_to_result([&] {
        std::vector<ModelInput> inputs = read_inputs(files, options.on_read);
        std::vector<std::array<bool, 5>> ranks(inputs.size());
        // Ranking skins each mesh, which a single input does not need.
        if (inputs.size() > 1) std::ranges::transform(inputs, ranks.begin(), compute_character_rank);
        const auto character_index = static_cast<size_t>(std::ranges::min_element(ranks) - ranks.begin());
        return merge_inputs(std::move(inputs), character_index, options);
    });
}

std::vector<InputFile> select_model_files(const FileListing& listing) {
    constexpr std::array<std::string_view, 4> extensions{".fbx", ".gltf", ".glb", ".vrm"};
    std::vector<InputFile> files;
    for (const InputFile& file : listing.files) {
        if (std::ranges::contains(extensions, to_lower_case(file.path.extension().string()))) files.push_back(file);
    }
    std::ranges::sort(files, {}, &InputFile::path);
    return files;
}

bool is_model_directory(const fs::path& path) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) return false;
    const Result<FileListing> listing = list_input_files({&path, 1});
    return listing && !select_model_files(*listing).empty();
}

Result<std::map<std::string, std::string>> load_imported_clip_names(const fs::path& path) {
    return catch_to_result([&] {
        ModelInput input{path, false, read_model(path, false, {})};
        std::vector<std::string> stored_names;
        for (const source::Clip& clip : input.model.clips) stored_names.push_back(clip.name);
        stored_names = make_unique_names(std::move(stored_names), "clip");
        rename_stock_clips(input);
        std::map<std::string, std::string> imported_names;
        for (size_t index = 0; index < stored_names.size(); ++index) {
            imported_names.emplace(stored_names[index], input.model.clips[index].name);
        }
        return imported_names;
    });
}

Result<std::optional<Wrap>> select_wrap(const ClipSelection& once, const ClipSelection& loop,
                                        const std::string& clip_name) {
    const auto [is_once, is_loop] = resolve_selections(once, loop, clip_name);
    if (is_once && is_loop) {
        return format_error(ErrorCode::invalid_argument, "clip \"{}\" is selected for both once and loop", clip_name);
    }
    if (!is_once && !is_loop) return std::optional<Wrap>();
    return std::optional(is_once ? Wrap::once : Wrap::loop);
}

Result<JointMap> load_joint_map(const fs::path& path, const FileReadCallback& on_read) {
    return catch_to_result([&] {
        const std::vector<std::byte> bytes = value_or_throw(read_file(path, on_read));
        const auto parse = [&] {
            if (!formats::starts_with_json_object(as_text(bytes))) {
                throw_unknown_format(bytes, R"(a joint map, such as {"cuisse_g": "LeftUpLeg"})");
            }
            const auto tree = formats::parse_strict_json(as_text(bytes));
            JointMap joint_map;
            for (const auto& [joint, standard_name] : formats::Json(*tree).get_sorted_members())
                joint_map.emplace(joint, standard_name.as_string(""));
            return joint_map;
        };
        return with_context(parse, "{}", path.string());
    });
}

}  // namespace kineo
