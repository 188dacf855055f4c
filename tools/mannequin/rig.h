#pragma once

#include <array>
#include <cstdint>

#include "kineo/source/model.h"

// The skeleton. +X is the figure's left. Limbs are described for that side, and mirrored.
namespace kineo::mannequin {

using Point = glm::dvec3;

inline constexpr Point x_axis{1, 0, 0};
inline constexpr Point y_axis{0, 1, 0};
inline constexpr Point z_axis{0, 0, 1};

enum class Side { left, right };

/// Indices of the model's nodes: the trunk, then the left limbs, then the right limbs in the same order.
namespace joint {
inline constexpr uint32_t hips = 0, spine = 1, ribs = 2, chest = 3, neck = 4, head = 5, crown = 6;
inline constexpr uint32_t collar = 7, upper_arm = 8, forearm = 9, hand = 10;
/// Four joints a finger, from its root to its tip.
inline constexpr uint32_t thumb = 11, index = 15, middle = 19, ring = 23, little = 27;
inline constexpr uint32_t thigh = 31, shin = 32, foot = 33, toes = 34, toe_tip = 35;

inline constexpr uint32_t count_per_side = toe_tip + 1 - collar;
inline constexpr uint32_t count = collar + 2 * count_per_side;
inline constexpr std::array fingers{thumb, index, middle, ring, little};
}  // namespace joint

/// A left limb's joint on the given side. The trunk's joints are their own mirror images.
constexpr uint32_t mirror_to_side(Side side, uint32_t left_joint) {
    return side == Side::right && left_joint >= joint::collar ? left_joint + joint::count_per_side : left_joint;
}

constexpr Point mirror_to_side(Side side, Point left_point) {
    return {side == Side::right ? -left_point.x : left_point.x, left_point.y, left_point.z};
}

/// The rear end of the flat of the left sole, on which a striking foot rocks.
inline constexpr Point heel{0.095, 0, -0.078};

/// Where a joint is in the T-pose, in the model's space.
Point get_rest_position(uint32_t joint);

/// The direction from a joint to the next of its chain, in the T-pose.
Point get_rest_direction(uint32_t joint);

void add_skeleton(source::Model& model);

}  // namespace kineo::mannequin
