#pragma once

#include "kineo/capi/sprites.h"

/// What playback does at the end of a clip. `kineo_own_wrap` uses the clip's own mode.
typedef enum KineoWrap { kineo_own_wrap, kineo_once, kineo_loop, kineo_ping_pong } KineoWrap;

/// The options for playing a clip. A NULL pointer to options means `{kineo_own_wrap, 1, 0, 0}`.
typedef struct KineoPlay {
    KineoWrap wrap;
    double speed;
    /// Seconds of the clip to skip.
    double offset;
    /// Seconds over which to fade from what shows now.
    double fade;
} KineoPlay;

/// An event that a step passed. Every clip in a blend reports its own. `weight` is the clip's weight times the layer's,
/// and is never 0.
typedef struct KineoEvent {
    const char* name;
    uint32_t layer;
    uint32_t clip;
    float weight;
} KineoEvent;
typedef void KineoOnEvent(void* user, const KineoEvent* event);

/// A displacement: a translation in the character's own space, in metres, then a rotation counterclockwise about +Y, in
/// radians.
typedef struct KineoRootMotion {
    double translation[3];
    double yaw;
} KineoRootMotion;

/// The active states of a layer. `state` and `next` are not null-terminated: use their sizes. `next` is NULL outside a
/// cross-fade. `fade` is the progress of the cross-fade from 0 to 1, `cycles` is the time that the newest state has
/// played, and `finished` says whether that state plays once and has reached its end.
typedef struct KineoStatus {
    const char* state;
    size_t state_size;
    const char* next;
    size_t next_size;
    float fade;
    double cycles;
    bool finished;
} KineoStatus;

/// As `kineo::Animator`, for an asset's character or else its sprites, under its controller if it has one.
typedef struct KineoAnimator KineoAnimator;

/// Makes an animator for `asset`. Returns NULL if the asset has no character, sprites or controller.
KINEO_API KineoAnimator* kineo_animator_new(const KineoAsset* asset, KineoError* error);
/// Frees `animator`, which may be NULL.
KINEO_API void kineo_animator_free(KineoAnimator* animator);

/// Plays item `clip` of `kineo_clips` on the first layer. `options` may be NULL. Returns false if `clip` or the wrap
/// mode is out of range.
KINEO_API bool kineo_animator_play(KineoAnimator* animator, uint32_t clip, const KineoPlay* options);
/// Fades `layer` to the state with the path or unique name `state`, over `seconds`. Returns false if there is no such
/// layer or state.
KINEO_API bool kineo_animator_fade_to_state(KineoAnimator* animator, uint32_t layer, const char* state, double seconds,
                                            KineoError* error);
/// Sets item `parameter` of `kineo_parameters` to `value`. Returns false if `parameter` is out of range.
KINEO_API bool kineo_animator_set(KineoAnimator* animator, uint32_t parameter, double value);
/// Returns the value of item `parameter` of `kineo_parameters`, or 0 if it is out of range.
KINEO_API double kineo_animator_get(const KineoAnimator* animator, uint32_t parameter);
/// Advances by `seconds`, and calls `on_event(user, event)` for each event that is passed. `on_event` may be NULL, and
/// must not modify the animator.
KINEO_API void kineo_animator_advance(KineoAnimator* animator, double seconds, KineoOnEvent* on_event, void* user);
/// Sets the position of `layer`, in cycles, without events or root motion. Returns false if `layer` is out of range.
KINEO_API bool kineo_animator_seek(KineoAnimator* animator, uint32_t layer, double cycles);

/// Returns the character's displacement in the last step.
KINEO_API KineoRootMotion kineo_animator_root_motion(const KineoAnimator* animator);
/// Writes the active states of `layer` to `out`. Returns false if `layer` is out of range.
KINEO_API bool kineo_animator_status(const KineoAnimator* animator, uint32_t layer, KineoStatus* out);
/// Returns the blended value of item `curve` of `kineo_curves`, or 0 if it is out of range.
KINEO_API float kineo_animator_curve(const KineoAnimator* animator, uint32_t curve);

/// Returns `kineo_asset_matrix_count` skinning matrices, valid until the animator next changes, or NULL without a
/// character.
KINEO_API const KineoMatrix* kineo_animator_matrices(KineoAnimator* animator);
/// Returns one weight per item of `kineo_morphs`, valid until the animator next changes, or NULL without morphs.
KINEO_API const float* kineo_animator_morph_weights(KineoAnimator* animator);
/// Returns the current sprite frame, or NULL if the animator does not play sprites.
KINEO_API const KineoSpriteFrame* kineo_animator_sprite(const KineoAnimator* animator);
/// Writes the matrix from the space of `joint` to model space to `out`. Returns false if `joint` is out of range.
KINEO_API bool kineo_animator_joint(KineoAnimator* animator, uint32_t joint, KineoMatrix* out);

/// Applies two-bone IK until the next step. `limb` is three joints, each a descendant of the previous one. `target` and
/// `pole` are in model space, and the middle joint points towards `pole` unless that is NULL. `weight` is from 0 to 1.
/// Returns whether the target is within reach.
KINEO_API bool kineo_animator_reach(KineoAnimator* animator, const uint32_t limb[3], const float target[3],
                                    const float pole[3], float weight);
/// Aims a joint at `target` until the next step, as `kineo::look_at` does: with the forward axis of the rig, limited
/// yaw and pitch, and no roll.
KINEO_API bool kineo_animator_look_at(KineoAnimator* animator, uint32_t joint, const float target[3], float weight);

/// Returns the size of the playback state in bytes, which never changes, and writes the state to `out` if `capacity` is
/// at least that size.
KINEO_API size_t kineo_animator_save(const KineoAnimator* animator, void* out, size_t capacity);
/// Replaces the playback state with `size` bytes from `kineo_animator_save`. Returns false, changing nothing, if they
/// are damaged or from another controller.
KINEO_API bool kineo_animator_restore(KineoAnimator* animator, const void* bytes, size_t size, KineoError* error);
