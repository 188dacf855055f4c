#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kineo/core/playhead.h"
#include "kineo/skeletal/character.h"
#include "kineo/skeletal/simplified.h"
#include "kineo/skeletal/socket.h"

namespace kineo {
class Crowd;
struct MemberId;
struct WeightedClip;
}  // namespace kineo

/// GPU crowds: instances of a character that the GPU animates, culls and draws. See docs/crowds.md.
namespace kineo::render {

/// Identifies a crowd that was added to a `Renderer`. Ids are never reused.
enum class CrowdId : uint64_t {};

/// A character or prop of a crowd, with its levels of detail.
struct CrowdModel {
    static constexpr size_t max_simplified_count = 7;

    /// The full-detail model. Must not be null. Read only during `Renderer::add`.
    const Character* character = nullptr;
    /// Up to `max_simplified_count` coarser levels, from `simplify(*character)`. With none, members switch directly
    /// from the full meshes to impostors.
    std::span<const Simplified> simplified;
};

/// A model that crowd members can carry at `socket`. It stays in its rest pose.
struct CrowdProp {
    CrowdModel model;
    Socket socket;
};

/// The models and settings that all members of a crowd share.
struct CrowdDesc {
    static constexpr size_t max_prop_count = 15;
    static constexpr uint32_t min_impostor_pixels = 4, max_impostor_pixels = 128;

    /// Must have at least one mesh and one clip. Every clip takes memory for impostors, so omit clips that are not
    /// played.
    CrowdModel model;
    /// Up to `max_prop_count` props, which `CrowdMember::prop` indexes.
    std::vector<CrowdProp> props;
    /// The impostor resolution in texels along the character's longest side, from `min_impostor_pixels` to
    /// `max_impostor_pixels`. Members that are smaller on screen are drawn as impostors.
    uint32_t impostor_pixels = 40;
    /// The maximum number of members that are drawn as meshes in one frame; at least 1. Beyond it, the smallest members
    /// become impostors.
    uint32_t most_meshes = 32768;
};

/// The position, heading and size of a member, in the crowd's space. All values must be finite.
struct CrowdTransform {
    /// In metres.
    Vec3 position{0};
    /// The counter-clockwise rotation about +Y, in radians.
    float yaw = 0;
    /// The uniform scale; greater than 0.
    float scale = 1;
};

/// A clip that plays like a `Playhead` that was created with `options` at `start_seconds`.
struct CrowdClip {
    /// An index into the character's clips.
    uint32_t clip = 0;
    PlayOptions options;
    /// On the clock of `CrowdDraw::seconds`.
    double start_seconds = 0;
};

/// One instance of a crowd's character.
struct CrowdMember {
    /// The maximum number of members in one crowd.
    static constexpr size_t max_count = 4'000'000;

    CrowdTransform place;
    /// A linear colour that multiplies the character's colour. The prop is not tinted.
    Vec3 tint{1};
    /// An index into `CrowdDesc::props`, or empty for no prop.
    std::optional<uint32_t> prop;
    CrowdClip playing;
    /// The clip that plays until `playing` starts, and then fades out over `fade_seconds`.
    std::optional<CrowdClip> previous;
    /// The duration of the cross-fade from `previous` to `playing`; at least 0.
    float fade_seconds = 0;

    /// Schedules a cross-fade to `next` that starts at `next.start_seconds` and lasts `seconds`. It replaces any
    /// unfinished cross-fade.
    void cross_fade(const CrowdClip& next, float seconds) {
        previous = playing;
        playing = next;
        fade_seconds = seconds;
    }
};

/// A member's clips and transform for one frame, in a crowd that the CPU drives.
struct alignas(16) CrowdPose {
    /// Indices into the character's clips.
    std::array<uint32_t, 4> clips{};
    /// The time in each of `clips`.
    std::array<float, 4> seconds{};
    /// The relative weight of each of `clips`. None may be negative, and at least one must be positive.
    std::array<float, 4> weights{1, 0, 0, 0};
    CrowdTransform transform;

    /// Stores the four entries of `weighted_clips` with the highest weights, ignoring clip indices of `clip_count` or
    /// more. If no entry has a positive weight, the pose is unchanged.
    void set_clips(std::span<const WeightedClip> weighted_clips, size_t clip_count);
    /// Moves `transform` by `motion`, which is in the member's local axes and is multiplied by `transform.scale`.
    void apply_root_motion(const RootMotion& motion);
};

/// Copies the first layer's clips of each of `members` to the entry of `poses` with the same index, and applies the
/// member's root motion. Call it once after each `crowd.advance`. `poses` has one entry per member, and `character` is
/// the members' character. Does not allocate.
void follow(Crowd& crowd, const Character& character, std::span<const MemberId> members, std::span<CrowdPose> poses);

/// Draws a crowd in one frame.
struct CrowdDraw {
    /// Smaller values of `detail` are raised to this, because a further magnified impostor is slower than a mesh.
    static constexpr float min_detail = 0.25f;

    CrowdId crowd{};
    /// The current time, on the clock of `CrowdClip::start_seconds`.
    double seconds = 0;
    /// Empty to play each member's own clips, or one pose per member that replaces its clips and `place`.
    std::span<const CrowdPose> poses;
    /// From the crowd's space to world space.
    Mat3x4 placement;
    /// Multiplies each member's screen size when its level of detail is chosen; greater than 0. Infinity selects the
    /// full meshes for all members.
    float detail = 1;
    bool cast_shadows = true;
};

/// Counts of crowd members and triangles in one frame.
struct CrowdStatistics {
    /// Members inside the camera's frustum, including occluded ones.
    size_t visible_count = 0;
    /// Members inside the camera's frustum that are drawn only as impostors.
    size_t impostor_count = 0;
    /// Members that were posed for a mesh, for the camera or for a shadow.
    size_t posed_count = 0;
    /// Mesh triangles drawn for the camera.
    size_t triangle_count = 0;
    /// Mesh triangles drawn into shadow maps.
    size_t shadow_triangle_count = 0;
};

}  // namespace kineo::render
