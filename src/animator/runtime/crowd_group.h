#pragma once

#include <vector>

#include "animator/runtime/controller_instance.h"
#include "animator/runtime/pose_evaluator.h"
#include "core/slot_allocator.h"
#include "kineo/animator/crowd.h"
#include "kineo/skeletal/batch.h"
#include "skeletal/reduced_rig.h"

namespace kineo::detail {

/// A member's slot and LOD state.
struct MemberRecord {
    /// Odd while the slot is occupied.
    uint32_t generation = 0;
    /// An index into `CrowdGroup::levels`. 0 is full detail.
    uint8_t level = 0;
    bool is_visible = true;
    /// Whether the next update poses the member regardless of its LOD's interval.
    bool needs_pose_update = true;
    /// Whether the step passed an event on a worker and was rolled back, for `replay_events` to repeat.
    bool needs_event_replay = false;

    bool is_occupied() const { return generation % 2 != 0; }
};

/// The arguments of one crowd update.
struct UpdateContext {
    double seconds = 0;
    uint32_t update_index = 0;
    const CrowdUpdate& update;
    /// Whether it runs in order on the calling thread, and so can report events as they happen.
    bool is_serial = true;
};

/// The members of a crowd that share an asset and a program, in flat arrays.
struct CrowdGroup {
    /// Workers claim members in chunks of this size, so that a delayed worker leaves little work unfinished.
    static constexpr uint32_t chunk_size = 64;
    /// This many members are stepped before any is posed, so that their clip frames can be prefetched.
    static constexpr uint32_t batch_size = 16;

    struct Lod {
        float distance = 0;
        uint32_t interval = 1;
        /// An index into `rigs`.
        size_t rig = 0;
    };
    /// The buffers in which a worker poses on one rig.
    struct PoseScratch {
        PoseEvaluator evaluator;
        PoseWorkspace workspace;
    };
    /// All memory that one worker writes, apart from its members' state and output.
    struct alignas(cache_line_size) Worker {
        /// For the members that have been stepped and are yet to be posed.
        std::vector<BlendOutput> outputs;
        /// A member's state before its step, for rolling back.
        ControllerInstancePool snapshot;
        SampleQueue queue;
        CacheAlignedVector<PoseScratch> pose_scratch;
    };

    CrowdGroup(GroupId group_id, const std::shared_ptr<const Program>& program, size_t worker_count);
    /// Creates the rigs, LODs and pose buffers for `character`.
    void bind_character(const Character& character, const GroupOptions& options);

    void reserve(size_t count);
    MemberId add();
    void remove(uint32_t index);
    void set_distance(uint32_t index, float distance);
    /// Must follow each call that may have added clips to the program of `instances`.
    void propagate_program();
    /// For calls on one member, between updates.
    BlendOutput& get_scratch_output() { return workers[0].outputs[0]; }

    size_t get_chunk_count() const { return (slots.get_slot_count() + chunk_size - 1) / chunk_size; }
    /// Steps and poses one chunk of members. Workers may process different chunks concurrently.
    void advance(const UpdateContext& context, size_t chunk_index, Worker& worker);
    /// Completes a parallel update by repeating the steps that were rolled back, in order.
    void replay_events(const UpdateContext& context);

    GroupId id;
    bool has_sprites = false;
    /// The first of each is full detail. There are no rigs without a character.
    std::vector<Lod> levels{Lod()};
    std::vector<ReducedRig> rigs;
    std::vector<Mat3x4> bind_poses;
    /// The number of elements per member in `palettes` and in `morph_weights`.
    size_t palette_size = 0;
    size_t morph_count = 0;
    /// The state of a newly added member.
    ControllerInstancePool initial_instance;
    std::vector<Worker> workers;

    SlotAllocator slots;
    /// The number of members for which the arrays below have space. They are indexed by slot.
    size_t capacity = 0;
    CacheAlignedVector<MemberRecord> members;
    ControllerInstancePool instances;
    CacheAlignedVector<Mat3x4> palettes;
    CacheAlignedVector<float> morph_weights;
    std::vector<const SpriteFrame*> sprites;

private:
    MemberId get_member_id(uint32_t index) const { return {id, index, members[index].generation}; }
    bool is_pose_due(uint32_t index, const UpdateContext& context) const;
    /// Leaves `output` unspecified unless `writes_output` is set.
    void step_member(uint32_t index, const UpdateContext& context, bool writes_output, BlendOutput& output,
                     Worker& worker);
    /// Calls `CrowdUpdate::on_clips`, and stores the sprite frame.
    void publish_outputs(uint32_t index, const UpdateContext& context, const BlendOutput& output);
    /// `next_index` is the member that this worker will pose afterwards, or `invalid_index`.
    void pose_member(uint32_t index, const BlendOutput& output, uint32_t next_index, Worker& worker);
};

}  // namespace kineo::detail
