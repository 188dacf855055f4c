#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kineo/animator/spec.h"
#include "kineo/document/schema.h"
#include "kineo/formats/unity.h"
#include "kineo/source/clip_edit.h"
#include "kineo/source/sprites.h"

namespace kineo {

/// The clips and joints of the character or flipbook that a controller is read for.
struct ControllerTarget {
    struct Clip {
        std::string name;
        double seconds = 0;
        /// The events that the clip has already. A controller file does not add them again.
        std::vector<Event> events;
    };

    std::vector<Clip> clips;
    std::vector<std::string> joints;
    /// The names of the root joints of each part of a humanoid: root, body, head, and then left and right of legs, arms
    /// and fingers. Empty for any other rig.
    using BodyParts = std::array<std::vector<std::string>, 9>;
    BodyParts body_parts;
    /// Whether the caller adds `ControllerFile::derived_clips` to the character, as `load_controller_for_character`
    /// does. If false, a motion that needs a derived clip plays the unedited clip, with a warning.
    bool accepts_derived_clips = false;
};

/// From the name of a motion in a controller file to the name of a clip.
using ClipNames = std::map<std::string, std::string, std::less<>>;

/// How the motions of a controller file are matched to clips.
struct ClipBinding {
    /// If set, matching ignores letter case, spaces, underscores and prefixes such as `Armature|`.
    std::optional<ControllerTarget> target;
    /// Explicit matches, which take precedence. docs/controllers.md lists the names of Unity motions.
    ClipNames renamed;
};

/// A clip that a controller plays and its character lacks: a range of another clip, or its mirror image.
struct DerivedClip {
    /// If the character has a clip of this name, the derived clip replaces it.
    std::string name;
    /// The name of one of the character's clips before any is replaced, or else of an earlier derived clip.
    std::string source_name;
    source::ClipEdit edit;
    /// Whether `source_name` is that of an earlier derived clip.
    bool has_derived_source = false;
};

/// The contents of a controller file.
struct ControllerFile {
    /// The input for `Controller::create`, which checks the references between its parts.
    spec::Controller spec;
    /// The sprite clips of a Unity controller that was read without a target.
    std::optional<source::Sprites> sprites;
    /// One message for each feature of the file that was skipped or approximated.
    std::vector<std::string> warnings;
    /// The clips to add to the character before `Controller::create`.
    std::vector<DerivedClip> derived_clips;
};

namespace formats {

/// Returns whether `bytes`, which may be only the start of a file, begin a JSON object with "states" or "layers".
bool is_controller(std::span<const std::byte> bytes);
/// Reads a controller from the JSON in `bytes`, and matches its motions to clips by `binding`. An error names the JSON
/// path of the value.
Result<ControllerFile> read_controller(std::span<const std::byte> bytes, const ClipBinding& binding = {});

/// Returns the schema of controller files.
const document::Schema& get_controller_schema();
/// Returns `controller` as the text of a controller file, which `read_controller` reads back equal. Fields without an
/// effect are not written, such as the duration of an entry or the `y` of a linear tree. Fails with
/// `ErrorCode::invalid_argument` for a duplicate name, an empty machine or tree, or a number that is not finite.
Result<std::string> write_controller(const spec::Controller& controller);

/// Returns whether `bytes` hold an Animator Controller that Unity saved as text.
bool is_unity_controller(std::span<const std::byte> bytes);
/// Reads the Unity Animator Controller in `bytes`, and the assets that it refers to through `find_asset`. A motion that
/// is not found, or that `binding` does not match, becomes an empty clip with a warning.
Result<ControllerFile> read_unity_controller(std::span<const std::byte> bytes, const UnityAssetResolver& find_asset,
                                             const ClipBinding& binding = {});

}  // namespace formats
}  // namespace kineo
