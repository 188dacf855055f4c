#pragma once

#include "render/crowd/records.h"

namespace kineo::render {

/// The bounds of member positions in the crowd's space, and the largest scale.
struct MemberBounds {
    Bounds positions;
    float max_scale = 0;

    /// Throws if `transform` is not finite or its scale is not positive.
    void add(const CrowdTransform& transform);
};

/// Validates members and poses against a `CrowdDesc`, and accumulates their bounds. Errors name the member's index.
class MemberPacker {
public:
    explicit MemberPacker(const CrowdDesc& desc);

    /// `first` is the index of the first of them in the crowd.
    void pack_members(std::span<const CrowdMember> members, size_t first, MemberBounds& member_bounds,
                      std::span<MemberRecord> records) const;
    /// Poses need no packing: the GPU reads `CrowdPose` directly.
    void validate_poses(std::span<const CrowdPose> poses, MemberBounds& member_bounds) const;

private:
    MemberRecord make_record(const CrowdMember& member) const;
    PlaybackRecord make_record(const CrowdClip& clip) const;
    void validate_clip_index(uint32_t clip) const;

    std::vector<ClipTiming> clips_;
    size_t prop_count_;
};

}  // namespace kineo::render
