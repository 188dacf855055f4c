#include <bit>
#include <glm/gtc/type_ptr.hpp>

#include "capi/handles.h"
#include "kineo/skeletal/ik.h"

using namespace kineo;
using namespace kineo::capi;

KineoAnimator* kineo_animator_new(const KineoAsset* asset, KineoError* error) {
    const Result<KineoAnimator*> created_animator = asset->contents->visit_playable(
        [&](const auto&... playable) { return new KineoAnimator{asset->contents, Animator(playable...)}; });
    return report_result(created_animator, error) ? *created_animator : nullptr;
}

void kineo_animator_free(KineoAnimator* animator) {
    delete animator;
}

bool kineo_animator_play(KineoAnimator* animator, uint32_t clip, const KineoPlay* options) {
    return animator->contents->play(clip, options,
                                    [&](const auto&... arguments) { animator->animator.cross_fade(arguments...); });
}

bool kineo_animator_fade_to_state(KineoAnimator* animator, uint32_t layer, const char* state, double seconds,
                                  KineoError* error) {
    const Result<StateId> match =
        animator->contents->has_item(kineo_layers, layer)
            ? animator->contents->controller->find_state(state, layer)
            : make_error(ErrorCode::not_found, "the asset has no controller with layer " + std::to_string(layer));
    if (match) animator->animator.cross_fade(*match, seconds);
    return report_result(match, error);
}

bool kineo_animator_set(KineoAnimator* animator, uint32_t parameter, double value) {
    if (!animator->contents->has_item(kineo_parameters, parameter)) return false;
    animator->animator.set(ParameterId{parameter}, value);
    return true;
}

double kineo_animator_get(const KineoAnimator* animator, uint32_t parameter) {
    return animator->contents->has_item(kineo_parameters, parameter) ? animator->animator.get(ParameterId{parameter})
                                                                     : 0;
}

void kineo_animator_advance(KineoAnimator* animator, double seconds, KineoOnEvent* on_event, void* user) {
    if (on_event == nullptr) return animator->animator.advance(seconds);
    animator->animator.advance(seconds, [&](const PassedEvent& passed) {
        const KineoEvent event = to_c_struct(passed);
        on_event(user, &event);
    });
}

bool kineo_animator_seek(KineoAnimator* animator, uint32_t layer, double cycles) {
    if (!animator->contents->has_layer(layer)) return false;
    animator->animator.seek(cycles, layer);
    return true;
}

KineoRootMotion kineo_animator_root_motion(const KineoAnimator* animator) {
    return to_c_struct(animator->animator.root_motion());
}

bool kineo_animator_status(const KineoAnimator* animator, uint32_t layer, KineoStatus* out) {
    if (!animator->contents->has_layer(layer)) return false;
    *out = to_c_struct(animator->animator.status(layer));
    return true;
}

float kineo_animator_curve(const KineoAnimator* animator, uint32_t curve) {
    return animator->contents->has_item(kineo_curves, curve) ? animator->animator.curve(CurveId{curve}) : 0;
}

const KineoMatrix* kineo_animator_matrices(KineoAnimator* animator) {
    if (!animator->contents->character) return nullptr;
    return reinterpret_as<const KineoMatrix>(animator->animator.skinning_matrices().data());
}

const float* kineo_animator_morph_weights(KineoAnimator* animator) {
    return animator->contents->has_item(kineo_morphs, 0) ? animator->animator.pose().morph_weights().data() : nullptr;
}

const KineoSpriteFrame* kineo_animator_sprite(const KineoAnimator* animator) {
    if (animator->contents->character || !animator->contents->flipbook) return nullptr;
    return reinterpret_as<const KineoSpriteFrame>(&animator->animator.sprite());
}

bool kineo_animator_joint(KineoAnimator* animator, uint32_t joint, KineoMatrix* out) {
    if (!animator->contents->has_item(kineo_joints, joint)) return false;
    *out = std::bit_cast<KineoMatrix>(animator->animator.model_pose().matrix(joint));
    return true;
}

bool kineo_animator_reach(KineoAnimator* animator, const uint32_t limb[3], const float target[3], const float pole[3],
                          float weight) {
    if (!animator->contents->has_item(kineo_joints, limb[2])) return false;
    const Skeleton& skeleton = animator->contents->character->skeleton;
    TwoBoneIkGoal goal{.target = glm::make_vec3(target), .weight = weight};
    if (pole != nullptr) goal.pole = glm::make_vec3(pole);
    return reach(skeleton, {limb[0], limb[1], limb[2]}, goal, animator->animator.edit_pose());
}

bool kineo_animator_look_at(KineoAnimator* animator, uint32_t joint, const float target[3], float weight) {
    if (!animator->contents->has_item(kineo_joints, joint)) return false;
    look_at(animator->contents->character->skeleton, joint, {.target = glm::make_vec3(target), .weight = weight},
            animator->animator.edit_pose());
    return true;
}

size_t kineo_animator_save(const KineoAnimator* animator, void* out, size_t capacity) {
    const size_t size = animator->animator.state_size();
    if (capacity >= size) animator->animator.save({static_cast<std::byte*>(out), size});
    return size;
}

bool kineo_animator_restore(KineoAnimator* animator, const void* bytes, size_t size, KineoError* error) {
    return report_result(animator->animator.restore({static_cast<const std::byte*>(bytes), size}), error);
}
