#pragma once

#include <array>

#include "cook/retarget/humanoid/joint_name.h"

namespace kineo::cooking {

enum class BodyPart : uint8_t {
    hips,
    spine,
    neck,
    head,
    collar,
    upper_arm,
    forearm,
    hand,
    thumb,
    index_finger,
    middle_finger,
    ring_finger,
    little_finger,
    thigh,
    shin,
    foot,
    toes,
};
inline constexpr size_t body_part_count = static_cast<size_t>(BodyPart::toes) + 1;

/// The anatomical meaning of a joint's name. A name may have several: `shoulder` is the collar in Mixamo's rigs and
/// the upper arm in SMPL's.
struct JointLabel {
    /// The anatomical term that ends the name, such as `upperarm`. Empty if there is none.
    std::string term;
    /// The words before the term, without numbers and the side: `ccbase` for `CC_Base_L_Thigh`.
    std::string prefix;
    /// The digits that directly follow the term.
    std::string number;
    std::optional<size_t> side;
    /// True for a rig control, and for a joint that the joint map excludes.
    bool is_excluded = false;
    /// True if the joint map or the file's humanoid table supplied the name.
    bool is_explicit = false;
    /// For each `BodyPart`, how strongly the term implies it, from 0 to 1.
    std::array<double, body_part_count> weights{};

    double get_weight(BodyPart part) const { return weights[static_cast<size_t>(part)]; }
    bool implies_part(BodyPart part) const { return get_weight(part) > 0; }
};

JointLabel parse_joint_label(std::string_view name);

}  // namespace kineo::cooking
