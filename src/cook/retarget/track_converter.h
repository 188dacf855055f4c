#pragma once

#include "cook/retarget/humanoid_comparison.h"
#include "cook/retarget/retarget.h"

namespace kineo::cooking {

/// Converts the node tracks of a source model's clips for a character, by the most exact method that the two rigs
/// allow: copying the curves, following each matching node in model space, or retargeting. It borrows both models.
class TrackConverter {
public:
    TrackConverter(const source::Model& source_model, const source::Model& character, const JointMap& joint_map);
    TrackConverter(const TrackConverter&) = delete;
    TrackConverter& operator=(const TrackConverter&) = delete;

    /// Throws if the rig of `clip` is not the character's, unless both are humanoids.
    RetargetedTracks convert_tracks(const source::Clip& clip) const;

private:
    using Tracks = std::vector<source::NodeTrack>;

    std::optional<Tracks> convert_same_humanoid(const source::Clip& clip) const;
    RetargetedTracks retarget_humanoid(const source::Clip& clip) const;
    Tracks convert_same_rig(const source::Clip& clip) const;
    Tracks convert_with_same_axes(const source::Clip& clip, const BoneDifferences& differences) const;
    void check_shared_joints(const source::Clip& clip) const;
    [[noreturn]] void throw_rig_mismatch(std::string_view reason, uint32_t node) const;

    RigComparison rigs_;
    std::optional<AxisCorrections> corrections_;
    Result<HumanoidRig> source_rig_;
    Result<HumanoidRig> target_rig_;
    /// Set if both rigs are humanoids.
    std::optional<HumanoidComparison> humanoids_;
};

}  // namespace kineo::cooking
