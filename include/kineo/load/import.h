#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kineo/cook/motion.h"
#include "kineo/load/character.h"
#include "kineo/load/files.h"
#include "kineo/load/input_files.h"

namespace kineo {

/// A subset of a character's clips.
struct ClipSelection {
    /// Whether every clip is selected.
    bool selects_all = false;
    /// The names of the selected clips. An unknown name is an error.
    std::vector<std::string> names;

    /// Whether `selects_all` is set or `names` is not empty.
    bool selects_any() const { return selects_all || !names.empty(); }
};

/// Options for `import_model`.
struct ImportOptions {
    /// Standard names for joints that are not recognized automatically.
    JointMap joint_map;
    /// The mode for clips that neither `root_motion` nor `in_place` selects.
    RootMotionMode root_motion_mode = RootMotionMode::automatic;
    /// Clips whose displacement is extracted as root motion. A name in `in_place` overrides `selects_all` here.
    ClipSelection root_motion;
    /// Clips whose displacement is removed. A name in `root_motion` overrides `selects_all` here.
    ClipSelection in_place;
    /// Clips that play once, regardless of their file and their poses. A name in `loop` overrides `selects_all` here.
    ClipSelection once;
    /// Clips that get a mirrored copy, such as "Walk mirrored". The copy has the wrap and root motion mode of its
    /// original.
    ClipSelection mirror;
    /// Whether to decode the character's textures.
    bool textures = true;
    /// Receives the path of each file that is read.
    FileReadCallback on_read;
    /// Whether clips with stock names in the character's own file are named after that file, as those of other files
    /// always are.
    bool rename_stock_clips = true;
    /// The names of the clips to import; by default all. An unknown name is an error.
    std::optional<std::vector<std::string>> clips;
    /// Clips that loop, regardless of their file and their poses. A name in `once` overrides `selects_all` here.
    ClipSelection loop;
};

/// Reads the file `character`, and merges into it the meshes and clips of the files `clips`, as `merge_meshes` and
/// `merge_clips` do. A directory in `clips` expands to the .fbx, .gltf, .glb and .vrm files below it. A clip with a
/// stock name, such as `mixamo.com`, is named after its file. Errors and warnings name the file.
Result<source::Model> import_model(const std::filesystem::path& character,
                                   const std::vector<std::filesystem::path>& clips, const ImportOptions& options = {});

/// Selects the character among the files and directories `inputs`, and merges the meshes and clips of the others into
/// it. In order of priority, the character is the input that has a mesh, has joints, was not found in a directory, is
/// not clothing, is not a download of a single clip, and comes first. Errors and warnings name the file.
Result<source::Model> import_model(const std::vector<std::filesystem::path>& inputs, const ImportOptions& options = {});

/// Selects the character among `files` and merges the others into it, as `import_model` does for a list of paths. Use
/// it when the directories have already been listed.
Result<source::Model> import_model_files(std::span<const InputFile> files, const ImportOptions& options = {});

/// Returns the .fbx, .gltf, .glb and .vrm files of `listing`, sorted by path.
std::vector<InputFile> select_model_files(const FileListing& listing);

/// Whether `path` is a directory with a .fbx, .gltf, .glb or .vrm file below it.
bool is_model_directory(const std::filesystem::path& path);

/// Reads the model at `path`, and maps the name that `load_character` gives each clip to the name that `import_model`
/// gives it. The two differ for a stock name such as `mixamo.com`. Errors name the file.
Result<std::map<std::string, std::string>> load_imported_clip_names(const std::filesystem::path& path);

/// Returns `Wrap::once` or `Wrap::loop` if `once` or `loop` selects the clip `clip_name`, and no value if neither does.
/// A name in one selection overrides `selects_all` in the other. Fails with `invalid_argument` if both select the clip.
Result<std::optional<Wrap>> select_wrap(const ClipSelection& once, const ClipSelection& loop,
                                        const std::string& clip_name);

/// Reads the JSON object at `path`, which maps joint names to standard names: `{"cuisse_g": "LeftUpLeg"}`. Errors name
/// the file.
Result<JointMap> load_joint_map(const std::filesystem::path& path, const FileReadCallback& on_read = {});

}  // namespace kineo
