#include "skeletal/forward_axis.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kineo/core/bounds.h"
#include "skeletal/joint_chain.h"

namespace kineo::detail {
namespace {

/// The search is quadratic. Joints are in breadth-first order, so the first ones include the limbs.
constexpr size_t max_searched_joint_count = 512;

/// The first joints of a skeleton, at rest in model space.
struct RestJoints {
    explicit RestJoints(const Skeleton& skeleton)
        : joints(skeleton.get_joints().first(std::min(skeleton.get_joint_count(), max_searched_joint_count))),
          has_bones(std::ranges::contains(joints, JointKind::bone, &Joint::kind)) {
        for (uint32_t joint = 0; joint < joints.size(); ++joint) {
            const glm::mat4 matrix = compute_chain_matrix(skeleton, skeleton.get_rest_pose(), joint);
            positions[joint] = matrix[3];
            is_mirrored[joint] = glm::determinant(matrix) < 0;
            if (is_body_joint(joint)) bounds.add(positions[joint]);
        }
    }

    /// Beside bones, other nodes are cameras, lights and props, such as MotionBuilder's "Producer Left".
    bool is_body_joint(size_t joint) const { return !has_bones || joints[joint].kind == JointKind::bone; }
    /// The eyes of a head that has no bones are often named from the viewer's side.
    bool has_reliable_side(size_t joint) const {
        const std::string& name = joints[joint].name;
        return has_bones ? is_body_joint(joint) : !name.contains("eye") && !name.contains("Eye");
    }

    std::span<const Joint> joints;
    bool has_bones;
    std::array<Vec3, max_searched_joint_count> positions{};
    std::array<bool, max_searched_joint_count> is_mirrored{};
    Bounds bounds;
};

/// Sums the horizontal parts of vectors that should all point one way.
class DirectionSum {
public:
    void add(Vec3 vector) {
        vector.y = 0;
        sum_ += vector;
        total_length_ += glm::length(vector);
    }

    /// Empty if the sum is not longer than `min_length`. Vectors that disagree, or are within 10 degrees of a
    /// coordinate axis, come from an asymmetric rest pose, so their mean snaps to the nearest axis.
    std::optional<Vec3> get_direction(float min_length) const {
        const float length = glm::length(sum_);
        if (!(length > min_length) || !std::isfinite(length)) return std::nullopt;
        const Vec3 axis = std::abs(sum_.x) > std::abs(sum_.z) ? Vec3(std::copysign(1, sum_.x), 0, 0)
                                                              : Vec3(0, 0, std::copysign(1, sum_.z));
        const bool is_asymmetric = length < 0.999f * total_length_ || glm::dot(axis, sum_) > 0.985f * length;
        return is_asymmetric ? axis : sum_ / length;
    }

private:
    Vec3 sum_{0};
    float total_length_ = 0;
};

/// Whether the names differ only in one word or letter that marks the side, as "Thigh.L" and "Thigh.R" do.
bool is_left_right_pair(std::string_view left, std::string_view right) {
    constexpr auto markers = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"}});
    // Some exporters append a different serial number to every name, as in "LeftArm_09" and "RightArm_033".
    const auto get_suffix = [](std::string_view name, size_t offset) {
        const std::string_view suffix = name.substr(offset);
        return suffix.substr(0, suffix.find_last_not_of("0123456789") + 1);
    };
    const auto offset = static_cast<size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
    return std::ranges::any_of(markers, [&](const auto& marker) {
        return left.substr(offset).starts_with(marker.first) && right.substr(offset).starts_with(marker.second) &&
               get_suffix(left, offset + marker.first.size()) == get_suffix(right, offset + marker.second.size());
    });
}

/// Sets `is_mirrored` if a negative scale may have exchanged the sides.
std::optional<Vec3> infer_from_sides(const RestJoints& rest, bool siblings_only, bool& is_mirrored) {
    // Pairs that are wider than the hips, such as IK targets, move more with the pose, so they count for less.
    const float hip_width = 0.1f * rest.bounds.size();
    DirectionSum to_left;
    for (size_t left = 0; left < rest.joints.size(); ++left) {
        for (size_t right = 0; right < rest.joints.size(); ++right) {
            if (siblings_only && rest.joints[left].parent != rest.joints[right].parent) continue;
            if (!rest.has_reliable_side(left) || !is_left_right_pair(rest.joints[left].name, rest.joints[right].name))
                continue;
            const Vec3 offset = (rest.positions[left] - rest.positions[right]) / hip_width;
            to_left.add(offset / std::max(glm::dot(offset, offset), 1.0f));
            is_mirrored |= rest.is_mirrored[left] && rest.is_mirrored[right];
        }
    }
    return to_left.get_direction(0.01f).transform([](Vec3 left) { return glm::cross(left, Vec3(0, 1, 0)); });
}

/// Returns the ankle if `joint` is a toe: a joint near the floor, below a chain of an ankle, a knee and a hip that
/// rises.
std::optional<uint32_t> find_ankle(const RestJoints& rest, size_t joint) {
    const auto get_parent = [&](uint32_t child) { return rest.joints[child].parent; };
    const auto get_relative_height = [&](size_t index) {
        return (rest.positions[index].y - rest.bounds.min.y) / (rest.bounds.max.y - rest.bounds.min.y);
    };
    const std::optional<uint32_t> ankle = rest.joints[joint].parent;
    const std::optional<uint32_t> knee = ankle.and_then(get_parent);
    const std::optional<uint32_t> hip = knee.and_then(get_parent);
    const bool is_toe = hip && rest.is_body_joint(joint) && get_relative_height(joint) <= 0.1f &&
                        get_relative_height(*ankle) <= 0.15f &&
                        get_relative_height(*knee) >= get_relative_height(*ankle) + 0.1f &&
                        get_relative_height(*hip) >= get_relative_height(*knee) + 0.1f;
    return is_toe ? ankle : std::nullopt;
}

std::optional<Vec3> infer_from_toes(const RestJoints& rest) {
    DirectionSum to_toes;
    std::optional<uint32_t> first_ankle;
    bool has_two_feet = false;
    for (size_t joint = 0; joint < rest.joints.size(); ++joint) {
        const std::optional<uint32_t> ankle = find_ankle(rest, joint);
        if (!ankle) continue;
        to_toes.add(rest.positions[joint] - rest.positions[*ankle]);
        if (!first_ankle) first_ankle = ankle;
        has_two_feet |= ankle != first_ankle;
    }
    // A single such chain is more likely a tail or a rope.
    return has_two_feet ? to_toes.get_direction(0.04f * (rest.bounds.max.y - rest.bounds.min.y)) : std::nullopt;
}

}  // namespace

std::optional<Vec3> infer_forward_axis(const Skeleton& skeleton) {
    const RestJoints rest(skeleton);
    bool is_mirrored = false;
    // Siblings, such as the thighs, stay side by side however the limbs are posed.
    std::optional<Vec3> from_sides = infer_from_sides(rest, true, is_mirrored);
    if (!from_sides) from_sides = infer_from_sides(rest, false, is_mirrored);
    const std::optional<Vec3> from_toes = infer_from_toes(rest);
    if (!from_sides) return from_toes;
    return is_mirrored && from_toes && glm::dot(*from_sides, *from_toes) < 0 ? -*from_sides : *from_sides;
}

}  // namespace kineo::detail
