#include "kineo/load/sprite_inputs.h"

#include <algorithm>
#include <set>

#include "formats/atlas/atlas_files.h"
#include "kineo/archive/open.h"
#include "kineo/formats/aseprite.h"
#include "kineo/formats/atlas.h"
#include "kineo/formats/controller.h"
#include "kineo/formats/gif.h"
#include "kineo/formats/image.h"
#include "kineo/formats/unity.h"
#include "kineo/load/asset_kind.h"
#include "kineo/load/input_files.h"
#include "kineo/support/text.h"
#include "load/directory_listing.h"
#include "support/error.h"

namespace kineo {
namespace {

namespace fs = std::filesystem;

enum class CandidateRole : uint8_t {
    input,
    /// An input that refers to images and further pages.
    atlas,
    /// An input unless other inputs have its clips.
    unity_controller,
    /// Read as a part of an input.
    dependency,
    skipped,
};

struct SpriteCandidate {
    InputFile input;
    CandidateRole role = CandidateRole::input;
    std::string skip_reason;

    void skip_with_reason(std::string_view reason) {
        const std::string prefix = input.path.string() + ": ";
        role = CandidateRole::skipped;
        skip_reason = reason.substr(reason.starts_with(prefix) ? prefix.size() : 0);
    }
};

std::string resolve_path(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(normalize_path(path), ignored).string();
}

/// Classifies a file whose kind is sprites or controller. Throws if the file contains no sprites.
CandidateRole classify_contents(std::span<const std::byte> bytes, AssetKind kind) {
    if (kind == AssetKind::controller) {
        if (!formats::is_unity_controller(bytes)) throw_error("the file is a controller, not sprites");
        return CandidateRole::unity_controller;
    }
    if (formats::is_atlas(bytes)) {
        if (!as_text(bytes).contains(R"("frame")")) throw_error("the JSON is not an atlas: no frame has a rectangle");
        return CandidateRole::atlas;
    }
    if (formats::is_unity_clip(bytes)) {
        if (!as_text(bytes).contains("m_Sprite")) throw_error("the Unity clip has no sprite curve");
    } else if (!formats::is_gif(bytes) && !formats::is_aseprite(bytes)) {
        // The error names a format such as PSD, with the remedy.
        value_or_throw(formats::read_image(bytes));
    }
    return CandidateRole::input;
}

/// Throws the reason if the file must be skipped.
CandidateRole classify_file(const InputFile& input) {
    const fs::path& path = input.path;
    // A damaged frame must fail the load, not leave a gap in its clip.
    if (has_image_extension(path) || has_file_extension(path, ".aseprite")) return CandidateRole::input;
    if (has_file_extension(path, ".meta")) {
        std::error_code ignored;
        if (fs::exists(find_path_case_insensitive(path.parent_path(), path.stem()), ignored))
            return CandidateRole::dependency;
        throw_error("the asset of this .meta file does not exist");
    }
    if (input.is_from_directory && (path.string().ends_with('~') || has_file_extension(path, ".bak"))) {
        throw_error("the file is a backup");
    }
    if (is_archive_file(path)) {
        if (!value_or_throw(read_archive_index(path)).flipbook) throw_error("this .kineo file contains no sprites");
        return CandidateRole::input;
    }
    const AssetKind kind = value_or_throw(detect_asset_kind(path));
    if (kind == AssetKind::model) throw_error("the file is a model, not sprites");
    if (kind == AssetKind::scene) throw_error("the file is a scene, not sprites");
    if (kind == AssetKind::effect) throw_error("the file is an effect, not sprites");
    return classify_contents(value_or_throw(read_file(path)), kind);
}

/// Whether `path` is the JSON of a page that Kineo wrote for the atlas `output`: `hero.json` or `hero-3.json`.
bool is_page_of_output(const fs::path& path, const fs::path& output) {
    const std::string stem = path.stem().string();
    const std::string prefix = output.stem().string() + "-";
    const bool is_first_page = path.filename() == output.filename();
    if (!is_first_page && !(stem.starts_with(prefix) && parse_number<size_t>(stem.substr(prefix.size())))) return false;
    const Result<std::vector<std::byte>> bytes = read_file(path);
    return bytes && formats::atlas::is_kineo_page(*bytes, is_first_page ? "" : output.filename().string());
}

/// Whether a previous run wrote `path` as part of `output`.
bool is_previous_output(const fs::path& path, const fs::path& output) {
    if (!path.filename().string().starts_with(output.stem().string())) return false;
    std::error_code ignored;
    if (!fs::equivalent(normalize_path(path.parent_path()), normalize_path(output.parent_path()), ignored))
        return false;
    if (path.filename() == output.filename() && is_archive_file(path)) return true;
    if (!has_file_extension(output, ".json")) return false;
    if (path.extension() != ".png") return is_page_of_output(path, output);
    return is_page_of_output(path.stem() == output.stem() ? output : fs::path(path).replace_extension(".json"), output);
}

void skip_previous_output(const fs::path& output, std::span<SpriteCandidate> candidates) {
    // An output that is passed by name remains an input, so that the caller reports the conflict.
    const auto is_named_output = [&](const SpriteCandidate& candidate) {
        std::error_code ignored;
        return !candidate.input.is_from_directory && fs::equivalent(candidate.input.path, output, ignored);
    };
    if (output.empty() || std::ranges::any_of(candidates, is_named_output)) return;
    for (SpriteCandidate& candidate : candidates) {
        if (is_previous_output(candidate.input.path, output))
            candidate.skip_with_reason("the file is the output of a previous run");
    }
}

/// Adds the resolved paths of the files that the atlas at `path` refers to. Errors are left to the load.
void add_atlas_dependencies(const fs::path& path, std::set<std::string>& dependencies) {
    const auto list_dependencies = [&] {
        return formats::atlas::list_referenced_files(value_or_throw(read_file(path)), path.filename().string(),
                                                     neighbours_of(path));
    };
    for (const std::string& file : catch_to_result(list_dependencies).value_or(std::vector<std::string>())) {
        dependencies.insert(resolve_path(find_path_case_insensitive(path.parent_path(), file)));
    }
}

void mark_atlas_dependencies(std::span<SpriteCandidate> candidates) {
    std::vector<fs::path> atlases;
    for (const SpriteCandidate& candidate : candidates) {
        if (candidate.role == CandidateRole::atlas) atlases.push_back(candidate.input.path);
    }
    if (atlases.empty() || candidates.size() == 1) return;
    // Pages may refer to one another, and then `hero.json` is the input rather than `hero-1.json`.
    std::ranges::stable_sort(atlases, {}, [](const fs::path& path) { return path.filename().native().size(); });
    std::set<std::string> dependencies;
    for (const fs::path& path : atlases) {
        if (!dependencies.contains(resolve_path(path))) add_atlas_dependencies(path, dependencies);
    }
    for (SpriteCandidate& candidate : candidates) {
        if (candidate.role != CandidateRole::skipped && dependencies.contains(resolve_path(candidate.input.path))) {
            candidate.role = CandidateRole::dependency;
        }
    }
}

void skip_redundant_controllers(std::span<SpriteCandidate> candidates) {
    std::set<std::string> input_clips;
    for (const SpriteCandidate& candidate : candidates) {
        const bool is_clip =
            candidate.role == CandidateRole::input && has_file_extension(candidate.input.path, ".anim");
        if (is_clip) input_clips.insert(resolve_path(candidate.input.path));
    }
    for (SpriteCandidate& candidate : candidates) {
        if (candidate.role != CandidateRole::unity_controller) continue;
        std::set<std::string> played_clips;
        const auto add_clip = [&](const fs::path& path) {
            if (has_file_extension(path, ".anim")) played_clips.insert(resolve_path(path));
        };
        if (const auto sprites = load_sprites(candidate.input.path, {.on_read = add_clip}); !sprites) {
            candidate.skip_with_reason(sprites.error().message);
        } else if (!played_clips.empty() && std::ranges::includes(input_clips, played_clips)) {
            candidate.skip_with_reason("the clips of this controller are already inputs");
        }
    }
}

FileListing filter_sprite_files(FileListing listing, const fs::path& output) {
    std::vector<SpriteCandidate> candidates;
    for (InputFile& file : listing.files) {
        SpriteCandidate& candidate = candidates.emplace_back(std::move(file));
        const Result<CandidateRole> role = catch_to_result([&] { return classify_file(candidate.input); });
        candidate.role = role.value_or(CandidateRole::skipped);
        if (!role) candidate.skip_with_reason(role.error().message);
    }
    skip_previous_output(output, candidates);
    mark_atlas_dependencies(candidates);
    skip_redundant_controllers(candidates);

    FileListing inputs{.skipped = std::move(listing.skipped)};
    for (auto& [input, role, skip_reason] : candidates) {
        if (role == CandidateRole::skipped) {
            inputs.skipped.push_back({std::move(input.path), std::move(skip_reason)});
        } else if (role != CandidateRole::dependency) {
            inputs.files.push_back(std::move(input));
        }
    }
    return inputs;
}

}  // namespace

Result<FileListing> find_sprite_inputs(std::span<const fs::path> paths, const fs::path& output) {
    return list_input_files(paths, output).and_then([&](FileListing listing) {
        return select_sprite_inputs(std::move(listing), output);
    });
}

Result<FileListing> select_sprite_inputs(FileListing listing, const fs::path& output) {
    return catch_to_result([&] { return filter_sprite_files(std::move(listing), output); });
}

}  // namespace kineo
