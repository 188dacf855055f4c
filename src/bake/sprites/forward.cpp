#include <algorithm>
#include <cmath>

#include "cook/retarget/humanoid/joint_name.h"
#include "kineo/bake/sprites.h"

namespace kineo::bake {
namespace {

using cooking::JointName;

/// Sums vectors that should be parallel and horizontal.
class DirectionSum {
public:
    void add(Vec3 vector) {
        sum_ += Vec3(vector.x, 0, vector.z);
        total_length_ += glm::length(vector);
    }

    /// Of unit length. Empty if there are no vectors, or they disagree or are mostly vertical.
    std::optional<Vec3> get_direction() const {
        return glm::length(sum_) > 0.5f * total_length_ ? std::optional(glm::normalize(sum_)) : std::nullopt;
    }

private:
    Vec3 sum_{0};
    float total_length_ = 0;
};

/// The horizontal axis nearest to the unit vector `direction`. +Z, the front in glTF, wins within 60 degrees.
Vec3 snap_to_axis(Vec3 direction) {
    if (direction.z > 0.5f) return {0, 0, 1};
    if (std::abs(direction.x) > std::abs(direction.z)) return {std::copysign(1.0f, direction.x), 0, 0};
    return {0, 0, -1};
}

/// The axis within 20 degrees of the unit vector `direction`, or else `direction`. Poses rarely stand quite square.
Vec3 snap_to_near_axis(Vec3 direction) {
    const Vec3 axis = snap_to_axis(direction);
    return glm::dot(axis, direction) > std::cos(glm::radians(20.0f)) ? axis : direction;
}

/// The parsed names and the rest positions of a skeleton's joints. It borrows the skeleton.
class NamedRestPose {
public:
    explicit NamedRestPose(const Skeleton& skeleton) : joints_(skeleton.get_joints()), pose_(skeleton) {
        to_model_space(skeleton, skeleton.get_rest_pose(), pose_);
        for (const Joint& joint : joints_) names_.emplace_back(joint.name);
    }

    /// Whether the names with a side are those of a few rigid parts, such as two doors. Those are often named from the
    /// viewer's side.
    bool has_only_sided_parts() const {
        size_t part_count = 0;
        for (size_t joint = 0; joint < names_.size(); ++joint) {
            if (!names_[joint].side) continue;
            if (joints_[joint].kind == JointKind::bone) return false;
            ++part_count;
        }
        return part_count > 0 && part_count < 6;
    }

    /// The direction of the bones that end at a joint with one of `words` in its name.
    std::optional<Vec3> find_bone_direction(std::initializer_list<std::string_view> words) const {
        DirectionSum direction;
        for (size_t joint = 0; joint < names_.size(); ++joint) {
            const std::optional<uint32_t> parent = joints_[joint].parent;
            const bool is_named = std::ranges::find_first_of(names_[joint].words, words) != names_[joint].words.end();
            if (!is_named || !parent || joints_[*parent].kind != JointKind::bone) continue;
            direction.add(pose_.get_position(joint) - pose_.get_position(*parent));
        }
        return direction.get_direction();
    }

private:
    std::span<const Joint> joints_;
    ModelPose pose_;
    std::vector<JointName> names_;
};

/// The displacement over `clip`, whether it is root motion or in the tracks.
Vec3 measure_displacement(const Character& character, const Clip& clip) {
    const RootMotionTrack& root = clip.get_timing().root;
    if (!root.empty()) return root.sample(1).translation - root.sample(0).translation;
    const auto compute_center = [&](double seconds) {
        Pose pose(character.skeleton);
        sample(clip, seconds, pose);
        Bounds box;
        for (const Vec3& position : compute_deformed_positions(character, pose)) box.add(position);
        return box.centre();
    };
    return compute_center(clip.get_duration()) - compute_center(0);
}

std::optional<Vec3> find_locomotion_forward(const Character& character) {
    const float min_distance = 0.1f * compute_rest_bounds(character).size();
    DirectionSum forward;
    for (const Clip& clip : character.clips) {
        if (!is_forward_locomotion(clip.get_name())) continue;
        const Vec3 displacement = measure_displacement(character, clip);
        if (glm::length(displacement) > min_distance) forward.add(glm::normalize(displacement));
    }
    return forward.get_direction().transform(snap_to_near_axis);
}

}  // namespace

std::optional<Vec3> find_rig_forward(const Skeleton& skeleton) {
    const NamedRestPose rest(skeleton);
    const std::optional<Vec3> toes = rest.find_bone_direction({"toe", "toes"});
    if (const std::optional<Vec3> forward = skeleton.get_forward_axis(); forward && !rest.has_only_sided_parts()) {
        // The toes expose a rig whose sides are named from the viewer's side.
        return snap_to_near_axis(toes && glm::dot(*toes, *forward) < -0.7f ? -*forward : *forward);
    }
    if (const std::optional<Vec3> tail = rest.find_bone_direction({"tail"})) return snap_to_axis(-*tail);
    return rest.find_bone_direction({"neck", "head", "jaw", "nose", "beak"}).transform(snap_to_axis);
}

bool is_forward_locomotion(std::string_view clip_name) {
    const JointName name(clip_name);
    const auto has_prefix = [&](std::initializer_list<std::string_view> prefixes) {
        const auto starts_with = [](std::string_view word, std::string_view prefix) {
            return word.starts_with(prefix);
        };
        return std::ranges::find_first_of(name.words, prefixes, starts_with) != name.words.end();
    };
    return !name.side && !has_prefix({"back", "bwd", "reverse", "side", "straf", "turn"}) &&
           has_prefix({"crawl", "driv", "fly", "forward", "fwd", "gallop", "jog", "march", "move", "run", "sprint",
                       "swim", "trot", "walk"});
}

Vec3 find_forward(const Character& character) {
    return find_rig_forward(character.skeleton)
        .or_else([&] { return find_locomotion_forward(character); })
        .value_or(Vec3(0, 0, 1));
}

}  // namespace kineo::bake
