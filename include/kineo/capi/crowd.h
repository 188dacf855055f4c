#pragma once

#include "kineo/capi/animator.h"

/// Identifies a member of a crowd. Once the member is removed the id is stale, and calls with it do nothing.
typedef struct KineoMember {
    uint32_t group;
    /// The index of the member's palette in `kineo_crowd_group_matrices`.
    uint32_t index;
    uint32_t generation;
} KineoMember;

typedef void KineoTask(void* task_context, size_t index);
/// Calls `task(task_context, index)` for each index from 0 to `count - 1`, on any threads, and returns when all calls
/// have finished.
typedef void KineoParallelFor(void* user, size_t count, KineoTask* task, void* task_context);
typedef void KineoOnMemberEvent(void* user, KineoMember member, const KineoEvent* event);

/// The callbacks of `kineo_crowd_advance`, and the pointer that they receive. Any field may be NULL. Neither callback
/// may use the crowd.
typedef struct KineoCrowdUpdate {
    KineoParallelFor* parallel_for;
    KineoOnMemberEvent* on_event;
    void* user;
} KineoCrowdUpdate;

/// Any number of animators, updated in one call, as `kineo::Crowd`.
typedef struct KineoCrowd KineoCrowd;

/// Makes an empty crowd. `worker_count` is the thread count of `KineoCrowdUpdate::parallel_for`.
KINEO_API KineoCrowd* kineo_crowd_new(size_t worker_count);
/// Frees `crowd`, which may be NULL.
KINEO_API void kineo_crowd_free(KineoCrowd* crowd);
/// Adds a member that plays `asset`, and writes its id to `out`. The members of one asset form a group. The new member
/// is first posed by the next update. Returns false if the asset has nothing to play.
KINEO_API bool kineo_crowd_add(KineoCrowd* crowd, const KineoAsset* asset, KineoMember* out, KineoError* error);
/// Removes `member`, which makes its id stale.
KINEO_API void kineo_crowd_remove(KineoCrowd* crowd, KineoMember member);

/// Plays item `clip` of `kineo_clips` on `member`. `options` may be NULL. Returns false if `member` is stale or `clip`
/// is out of range.
KINEO_API bool kineo_crowd_play(KineoCrowd* crowd, KineoMember member, uint32_t clip, const KineoPlay* options);
/// Sets item `parameter` of `kineo_parameters` on `member`. Returns false if `member` is stale or `parameter` is out of
/// range.
KINEO_API bool kineo_crowd_set(KineoCrowd* crowd, KineoMember member, uint32_t parameter, double value);
/// Sets the `distance` from the camera to `member`, in metres, which selects its level of detail. An invisible member
/// keeps playing but is not posed.
KINEO_API void kineo_crowd_set_view(KineoCrowd* crowd, KineoMember member, float distance, bool is_visible);
/// Advances every member by `seconds`, and poses those that are due. `update` may be NULL.
KINEO_API void kineo_crowd_advance(KineoCrowd* crowd, double seconds, const KineoCrowdUpdate* update);

/// Returns the displacement of `member` in the last update.
KINEO_API KineoRootMotion kineo_crowd_root_motion(const KineoCrowd* crowd, KineoMember member);
/// Writes the active states of `layer` of `member` to `out`. Returns false if `member` is stale or `layer` is out of
/// range.
KINEO_API bool kineo_crowd_status(const KineoCrowd* crowd, KineoMember member, uint32_t layer, KineoStatus* out);

/// Returns the skinning matrices of `member`, valid until the next `kineo_crowd_add`, or NULL if it is stale or has
/// none.
KINEO_API const KineoMatrix* kineo_crowd_matrices(const KineoCrowd* crowd, KineoMember member);
/// Returns the morph weights of `member`, valid until the next `kineo_crowd_add`, or NULL if it is stale or has none.
KINEO_API const float* kineo_crowd_morph_weights(const KineoCrowd* crowd, KineoMember member);
/// Returns the sprite frame of `member`, or NULL if it is stale, does not play sprites or has not been posed.
KINEO_API const KineoSpriteFrame* kineo_crowd_sprite(const KineoCrowd* crowd, KineoMember member);
/// Returns the skinning matrices of `group` in order of member index, ready to upload, and writes their total to
/// `count`. They are valid until the next `kineo_crowd_add`. Returns NULL if there are none.
KINEO_API const KineoMatrix* kineo_crowd_group_matrices(const KineoCrowd* crowd, uint32_t group, size_t* count);
