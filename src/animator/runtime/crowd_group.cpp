#include "animator/runtime/crowd_group.h"

#include <algorithm>

#include "animator/runtime/sprite_selection.h"
#include "core/precondition.h"

namespace kineo::detail {

CrowdGroup::CrowdGroup(GroupId group_id, const std::shared_ptr<const Program>& program, size_t worker_count)
    : id(group_id),
      initial_instance(program),
      workers(worker_count, {std::vector(batch_size, BlendOutput(*program)), initial_instance}),
      instances(initial_instance) {}

void CrowdGroup::bind_character(const Character& character, const GroupOptions& options) {
    check_precondition(options.levels.size() < UINT8_MAX,
                       "add_group: options.levels has {} elements; expected at most {}", options.levels.size(),
                       UINT8_MAX - 1);
    rigs = {{character.skeleton, character.skin}};
    if (options.has_palettes) {
        palette_size = character.skin.size();
        morph_count = character.skeleton.get_rest_pose().morph_weights().size();
        for (size_t joint = 0; joint < character.skeleton.get_joint_count(); ++joint)
            bind_poses.push_back(character.skin.bind_pose(joint));
    }

    const float size = compute_rest_bounds(character).size();
    const std::vector<float> joint_extents = compute_joint_extents(character);
    // LOD distances are relative to the size, so a character of size 0 has no LODs.
    for (const AnimationLod& level : size > 0 ? options.levels : std::span<const AnimationLod>()) {
        const size_t joint_count = count_required_joints(joint_extents, level.min_joint_extent * size);
        const size_t rig =
            std::ranges::find(rigs, joint_count,
                              [](const ReducedRig& candidate) { return candidate.skeleton.get_joint_count(); }) -
            rigs.begin();
        if (rig == rigs.size()) rigs.push_back(make_reduced_rig(character, joint_count));
        levels.push_back({level.distance * size, std::max(level.interval, 1U), rig});
    }
    std::ranges::stable_sort(std::span(levels).subspan(1), {}, &Lod::distance);
    for (Worker& worker : workers) {
        worker.queue = SampleQueue(worker.outputs[0], batch_size);
        for (const ReducedRig& rig : rigs)
            worker.pose_scratch.push_back(
                {PoseEvaluator(rig.skeleton, initial_instance.get_program()), PoseWorkspace(rig.skeleton)});
    }
}

void CrowdGroup::propagate_program() {
    if (&initial_instance.get_program() == &instances.get_program()) return;
    initial_instance.share_program(instances);
    for (Worker& worker : workers) {
        worker.snapshot.share_program(instances);
        for (BlendOutput& output : worker.outputs) output.set_program(instances.get_program());
    }
}

void CrowdGroup::reserve(size_t count) {
    if (count <= capacity) return;
    members.resize(count);
    instances.resize(count);
    palettes.resize(count * palette_size);
    morph_weights.resize(count * morph_count);
    sprites.resize(has_sprites ? count : 0);
    slots.reserve(count);
    capacity = count;
}

MemberId CrowdGroup::add() {
    if (slots.get_allocated_count() == capacity) reserve(capacity + capacity / 2 + 1);
    const uint32_t index = slots.allocate();
    members[index] = {members[index].generation + 1};
    instances[index].assign(initial_instance[0]);
    if (has_sprites) sprites[index] = nullptr;
    return get_member_id(index);
}

void CrowdGroup::remove(uint32_t index) {
    ++members[index].generation;
    slots.release(index);
}

void CrowdGroup::set_distance(uint32_t index, float distance) {
    uint8_t level = 0;
    for (const Lod& lod : std::span(levels).subspan(1)) level += distance >= lod.distance ? 1 : 0;
    MemberRecord& member = members[index];
    member.needs_pose_update |= level < member.level;
    member.level = level;
}

inline bool CrowdGroup::is_pose_due(uint32_t index, const UpdateContext& context) const {
    const MemberRecord& member = members[index];
    const uint32_t interval = levels[member.level].interval;
    return member.is_occupied() && member.is_visible &&
           (interval == 1 || member.needs_pose_update || (context.update_index + index) % interval == 0);
}

inline void CrowdGroup::step_member(uint32_t index, const UpdateContext& context, bool writes_output,
                                    BlendOutput& output, Worker& worker) {
    // A step may pass any number of events, so a worker cannot store them. It rolls back the few steps that pass one.
    MemberRecord& member = members[index];
    const auto handle_event = [&](const PassedEvent& passed) {
        if (context.is_serial) return (*context.update.on_event)(get_member_id(index), passed);
        member.needs_event_replay = true;
    };
    const EventCallback on_event = handle_event;
    const StepCallbacks callbacks{context.update.on_event ? &on_event : nullptr};

    ControllerInstanceView view = instances[index];
    if (context.update.on_event && !context.is_serial) worker.snapshot[0].assign(view);
    view.advance(context.seconds, callbacks, output, writes_output);
    if (member.needs_event_replay) view.assign(worker.snapshot[0]);
}

void CrowdGroup::replay_events(const UpdateContext& context) {
    UpdateContext serial_context = context;
    serial_context.is_serial = true;
    for (uint32_t index = 0; index < slots.get_slot_count(); ++index) {
        if (!members[index].needs_event_replay) continue;
        members[index].needs_event_replay = false;
        step_member(index, serial_context, false, get_scratch_output(), workers[0]);
    }
}

inline void CrowdGroup::pose_member(uint32_t index, const BlendOutput& output, uint32_t next_index, Worker& worker) {
    const size_t rig = levels[members[index].level].rig;
    auto& [evaluator, workspace] = worker.pose_scratch[rig];
    const auto get_palette = [&](uint32_t member) { return std::span(&palettes[member * palette_size], palette_size); };
    evaluator.evaluate(output, worker.queue, workspace.pose);
    std::ranges::copy(workspace.pose.morph_weights(), morph_weights.data() + index * morph_count);
    to_skinning(rigs[rig].skeleton, rigs[rig].skin, workspace, get_palette(index),
                next_index != invalid_index ? get_palette(next_index) : std::span<Mat3x4>());
}

inline void CrowdGroup::publish_outputs(uint32_t index, const UpdateContext& context, const BlendOutput& output) {
    members[index].needs_pose_update = false;
    for (size_t layer = 0; context.update.on_clips && layer < output.get_program().layers.size(); ++layer)
        (*context.update.on_clips)(get_member_id(index), layer, output.get_layer_weight(layer),
                                   output.get_clips(layer));
    if (has_sprites) sprites[index] = &select_sprite_frame(output);
}

void CrowdGroup::advance(const UpdateContext& context, size_t chunk_index, Worker& worker) {
    const auto first = static_cast<uint32_t>(chunk_index * chunk_size);
    const uint32_t slot_count = slots.get_slot_count();
    const uint32_t last = std::min(first + chunk_size, slot_count);
    std::array<uint32_t, chunk_size + 1> due_indices;
    size_t due_count = 0;
    for (uint32_t index = first; index < last; ++index) {
        due_indices[due_count] = index;
        due_count += is_pose_due(index, context) ? 1 : 0;
    }
    due_indices[due_count] = invalid_index;

    size_t stepped_count = 0;
    size_t posed_count = 0;
    for (uint32_t index = first; index < last; ++index) {
        if (!members[index].is_occupied()) continue;
        instances.prefetch(std::min(index + batch_size, slot_count - 1));
        const bool writes_output = index == due_indices[stepped_count];
        BlendOutput& output = worker.outputs[stepped_count % batch_size];
        step_member(index, context, writes_output, output, worker);
        if (!writes_output) continue;
        publish_outputs(index, context, output);
        ++stepped_count;
        if (palette_size == 0 || (stepped_count % batch_size != 0 && stepped_count != due_count)) continue;
        worker.queue.fill(std::span(worker.outputs).first(stepped_count - posed_count));
        for (; posed_count < stepped_count; ++posed_count)
            pose_member(due_indices[posed_count], worker.outputs[posed_count % batch_size],
                        due_indices[posed_count + 1], worker);
    }
}

}  // namespace kineo::detail
