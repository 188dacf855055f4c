#include "rig.h"

#include <optional>
#include <string>
#include <vector>

namespace kineo::mannequin {
namespace {

struct Bone {
    std::string name;
    std::optional<uint32_t> parent;
    Point position;
};

void add_finger(const std::string& name, Point wrist_offset, Point direction, double length, std::vector<Bone>& bones) {
    const Point root = bones[joint::hand].position + wrist_offset;
    uint32_t parent = joint::hand;
    int number = 1;
    for (const double fraction : {0.0, 0.44, 0.73, 1.0}) {
        const Point position = root + glm::normalize(direction) * length * fraction;
        bones.push_back({"Hand" + name + std::to_string(number++), parent, position});
        parent = static_cast<uint32_t>(bones.size() - 1);
    }
}

std::vector<Bone> make_trunk_and_left_limbs() {
    std::vector<Bone> bones{
        {"Hips", {}, {0, 0.99, 0}},
        {"Spine", joint::hips, {0, 1.08, -0.005}},
        {"Spine1", joint::spine, {0, 1.19, -0.01}},
        {"Spine2", joint::ribs, {0, 1.31, -0.015}},
        {"Neck", joint::chest, {0, 1.5, -0.025}},
        {"Head", joint::neck, {0, 1.595, -0.01}},
        {"HeadTop_End", joint::head, {0, 1.8, -0.01}},
        {"Shoulder", joint::chest, {0.05, 1.44, -0.02}},
        {"Arm", joint::collar, {0.185, 1.425, -0.02}},
        {"ForeArm", joint::upper_arm, {0.465, 1.425, -0.02}},
        {"Hand", joint::forearm, {0.715, 1.425, -0.02}},
    };
    add_finger("Thumb", {0.024, -0.006, 0.026}, {0.62, -0.25, 0.74}, 0.108, bones);
    add_finger("Index", {0.094, 0, 0.034}, {1, 0, 0.12}, 0.094, bones);
    add_finger("Middle", {0.098, 0, 0.011}, {1, 0, 0.02}, 0.101, bones);
    add_finger("Ring", {0.095, 0, -0.011}, {1, 0, -0.08}, 0.094, bones);
    add_finger("Pinky", {0.088, 0, -0.032}, {1, 0, -0.2}, 0.078, bones);
    bones.push_back({"UpLeg", joint::hips, {0.095, 0.935, 0}});
    bones.push_back({"Leg", joint::thigh, {0.095, 0.515, 0.012}});
    bones.push_back({"Foot", joint::shin, {0.095, 0.095, -0.02}});
    bones.push_back({"ToeBase", joint::foot, {0.095, 0.028, 0.11}});
    bones.push_back({"Toe_End", joint::toes, {0.095, 0.028, 0.2}});
    return bones;
}

std::vector<Bone> make_all_bones() {
    std::vector<Bone> bones = make_trunk_and_left_limbs();
    for (uint32_t left_joint = joint::collar; left_joint <= joint::toe_tip; ++left_joint) {
        const Bone bone = bones[left_joint];
        bones[left_joint].name = "Left" + bone.name;
        bones.push_back({"Right" + bone.name, mirror_to_side(Side::right, *bone.parent),
                         mirror_to_side(Side::right, bone.position)});
    }
    return bones;
}

const std::vector<Bone>& get_bones() {
    static const std::vector<Bone> bones = make_all_bones();
    return bones;
}

}  // namespace

Point get_rest_position(uint32_t joint) {
    return get_bones()[joint].position;
}

Point get_rest_direction(uint32_t joint) {
    return glm::normalize(get_rest_position(joint + 1) - get_rest_position(joint));
}

void add_skeleton(source::Model& model) {
    for (const auto& [name, parent, position] : get_bones()) {
        const Point origin = parent ? get_rest_position(*parent) : Point(0);
        model.add_joint("mixamorig:" + name, parent, {.translation = position - origin});
    }
}

}  // namespace kineo::mannequin
