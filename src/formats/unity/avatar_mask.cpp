#include "formats/unity/avatar_mask.h"

#include <algorithm>
#include <array>

#include "formats/controller/clip_finder.h"

namespace kineo::formats::unity {
namespace {

struct MaskEntry {
    std::string joint;
    bool is_enabled;
};

/// For each of `ControllerTarget::BodyParts`. The four after them in a file are IK goals.
using BodyPartFlags = std::array<bool, std::tuple_size_v<ControllerTarget::BodyParts>>;

/// Each part is a 32-bit number in hexadecimal, with its low byte first.
BodyPartFlags parse_body_part_flags(std::string_view digits) {
    BodyPartFlags flags{};
    for (size_t part_index = 0; part_index < flags.size(); ++part_index) {
        flags[part_index] = 8 * part_index + 1 >= digits.size() || digits[8 * part_index + 1] != '0';
    }
    return flags;
}

/// For a controller that is read without its model.
ControllerTarget::BodyParts make_mixamo_body_parts() {
    const auto list_finger_joints = [](const std::string& hand) {
        return std::vector{hand + "Thumb1", hand + "Index1", hand + "Middle1", hand + "Ring1", hand + "Pinky1"};
    };
    return {{{"Hips"},
             {"Spine"},
             {"Neck"},
             {"LeftUpLeg"},
             {"RightUpLeg"},
             {"LeftShoulder"},
             {"RightShoulder"},
             list_finger_joints("LeftHand"),
             list_finger_joints("RightHand")}};
}

std::vector<MaskEntry> list_humanoid_entries(const BodyPartFlags& flags, const ControllerTarget::BodyParts& parts) {
    constexpr size_t first_finger_part = 7;
    std::vector<MaskEntry> entries;
    for (size_t part_index = 0; part_index < parts.size(); ++part_index) {
        // Fingers follow their arm unless they are named, and not every rig has them.
        if (part_index >= first_finger_part && flags[part_index] == flags[part_index - 2]) continue;
        for (const std::string& joint : parts[part_index]) entries.push_back({joint, flags[part_index]});
    }
    return entries;
}

std::vector<MaskEntry> list_transform_entries(const Yaml& mask) {
    std::vector<MaskEntry> entries;
    for (const Yaml& element : mask["m_Elements"].get_children()) {
        const std::string_view path = element["m_Path"].as_string("");
        if (!path.empty())
            entries.push_back({std::string(path.substr(path.rfind('/') + 1)), element["m_Weight"].as_double(1) > 0});
    }
    return entries;
}

std::string normalize_joint_name(std::string_view name) {
    std::string normalized = normalize_clip_name(name);
    std::erase(normalized, '.');
    return normalized;
}

/// The entries that match a joint of the model, renamed to the model's spelling.
std::vector<MaskEntry> match_model_joints(std::span<const MaskEntry> entries, std::span<const std::string> joints,
                                          const std::string& layer, Project& project) {
    std::map<std::string, const std::string*> joints_by_normalized_name;
    for (const std::string& joint : joints) joints_by_normalized_name.emplace(normalize_joint_name(joint), &joint);
    std::vector<MaskEntry> matched_entries;
    for (const auto& [name, is_enabled] : entries) {
        project.count_object();
        if (const auto joint = joints_by_normalized_name.find(normalize_joint_name(name));
            joint != joints_by_normalized_name.end()) {
            matched_entries.push_back({*joint->second, is_enabled});
        } else {
            project.warn(fmt::format("the model lacks these joints of the mask of layer \"{}\"", layer), name);
        }
    }
    return matched_entries;
}

}  // namespace

void apply_mask(const Yaml& mask, const std::optional<ControllerTarget>& target, Project& project, spec::Layer& layer) {
    const bool has_joints = target && !target->joints.empty();
    const BodyPartFlags flags = parse_body_part_flags(mask["m_Mask"].as_string(""));
    const auto enabled_count = static_cast<size_t>(std::ranges::count(flags, true));
    std::vector<MaskEntry> entries = list_transform_entries(mask);
    // A mask stores both body parts and transforms, and the rig type decides which applies. The one that differs from
    // its default is used.
    if (enabled_count < flags.size() && (enabled_count > 0 || entries.empty())) {
        entries = list_humanoid_entries(flags, has_joints ? target->body_parts : make_mixamo_body_parts());
        if (entries.empty()) {
            project.warn("the model is not a humanoid, so these layers' masks of body parts move nothing",
                         fmt::format("\"{}\"", layer.name));
        }
    } else if (std::ranges::all_of(entries, &MaskEntry::is_enabled)) {
        return;
    } else if (has_joints) {
        entries = match_model_joints(entries, target->joints, layer.name, project);
    }
    for (const auto& [joint, is_enabled] : entries) {
        project.count_object();
        (is_enabled ? layer.mask : layer.except).push_back(joint);
    }
    // To a layer, a mask of no joints means all but `except`. A weight of 0 would also mute the layer's events.
    if (layer.mask.empty() && has_joints) layer.except = target->joints;
}

}  // namespace kineo::formats::unity
