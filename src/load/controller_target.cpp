#include "cook/retarget/humanoid/humanoid.h"
#include "cook/uncook.h"
#include "kineo/flipbook/flipbook.h"
#include "kineo/load/controller.h"
#include "kineo/skeletal/character.h"
#include "source/geometry.h"

namespace kineo {
namespace {

ControllerTarget::BodyParts find_body_parts(const source::Model& model) {
    const Result<cooking::Humanoid> humanoid = cooking::find_humanoid(model, {});
    if (!humanoid) return {};
    ControllerTarget::BodyParts parts;
    const auto add_joint = [&](size_t part_index, cooking::OptionalNodeIndex node) {
        if (node) parts[part_index].push_back(model.nodes[*node].name);
    };
    const auto get_first_joint = [](const std::vector<uint32_t>& chain) {
        return chain.empty() ? cooking::OptionalNodeIndex() : chain.front();
    };
    constexpr size_t root = 0, torso = 1, head = 2, legs = 3, arms = 5, fingers = 7;
    add_joint(root, humanoid->hips);
    add_joint(torso, get_first_joint(humanoid->spine));
    add_joint(head, humanoid->neck.empty() ? humanoid->head : get_first_joint(humanoid->neck));
    for (const size_t side : {cooking::left, cooking::right}) {
        const cooking::Humanoid::BodySide& half = humanoid->sides[side];
        add_joint(legs + side, half.thigh);
        if (!source::is_in_subtree(model, half.foot, half.thigh)) add_joint(legs + side, half.foot);
        add_joint(arms + side, half.collar.value_or(half.upper_arm));
        for (const std::vector<uint32_t>& finger : half.fingers) add_joint(fingers + side, get_first_joint(finger));
    }
    return parts;
}

}  // namespace

ControllerTarget target_of(const Character& character) {
    ControllerTarget target{.body_parts = find_body_parts(cooking::uncook_skeleton(character.skeleton))};
    for (const Clip& clip : character.clips) {
        const SharedArray<Event>& events = clip.get_timing().events;
        target.clips.push_back({clip.get_name(), clip.get_duration(), {events.begin(), events.end()}});
    }
    for (const Joint& joint : character.skeleton.get_joints()) target.joints.push_back(joint.name);
    return target;
}

ControllerTarget target_of(const Flipbook& flipbook) {
    ControllerTarget target;
    for (const SpriteClip& clip : flipbook.clips) target.clips.push_back({clip.get_name(), clip.cycle()});
    return target;
}

}  // namespace kineo
