#include "kineo/animator/crowd.h"

#include <algorithm>
#include <atomic>

#include "animator/runtime/crowd_group.h"
#include "animator/runtime/curves.h"
#include "core/precondition.h"

namespace kineo {
namespace {

using detail::CrowdGroup;

template <class T>
std::span<const T> get_member_range(const detail::CacheAlignedVector<T>& values, size_t stride, size_t first,
                                    size_t count) {
    return std::span(values).subspan(first * stride, count * stride);
}

/// The message fits in a `std::string` without allocating, because stale IDs are routine in a frame.
std::unexpected<Error> make_stale_member_error() {
    return make_error(ErrorCode::invalid_argument, "stale member ID");
}

}  // namespace

struct Crowd::State {
    CrowdGroup& operator[](GroupId group) {
        detail::check_precondition(static_cast<size_t>(group) < groups.size(),
                                   "Crowd: group is {}; expected less than {}", static_cast<size_t>(group),
                                   groups.size());
        return groups[static_cast<size_t>(group)];
    }

    /// Null if the member is stale.
    CrowdGroup* find_group(MemberId member) {
        if (static_cast<size_t>(member.group) >= groups.size()) return nullptr;
        CrowdGroup& group = groups[static_cast<size_t>(member.group)];
        if (member.index >= group.slots.get_slot_count()) return nullptr;
        const detail::MemberRecord& record = group.members[member.index];
        return record.is_occupied() && record.generation == member.generation ? &group : nullptr;
    }

    /// Returns `find_group(member)`, after filling the group's scratch output from the member.
    CrowdGroup* evaluate_member(MemberId member) {
        CrowdGroup* group = find_group(member);
        if (group != nullptr) group->instances[member.index].write_blend_output(group->get_scratch_output());
        return group;
    }

    template <class AnyClip>
    DiscardableResult fade_to_clip(MemberId member, const AnyClip& clip, double seconds, const PlayOptions& options) {
        CrowdGroup* group = find_group(member);
        if (group == nullptr) return make_stale_member_error();
        const Result<detail::Index> index = group->instances.resolve_clip(clip);
        if (!index) return make_error(index.error());
        group->propagate_program();
        group->instances[member.index].fade_to_clip(*index, seconds, options, group->get_scratch_output());
        return {};
    }

    /// Claims and advances chunks of members, numbered across all groups, until none remains.
    void process_chunks(const detail::UpdateContext& context, size_t worker, std::atomic<size_t>& next_chunk) {
        size_t chunk_index = next_chunk++;
        size_t first_chunk = 0;
        for (CrowdGroup& group : groups) {
            const size_t end_chunk = first_chunk + group.get_chunk_count();
            for (; chunk_index < end_chunk; chunk_index = next_chunk++)
                group.advance(context, chunk_index - first_chunk, group.workers[worker]);
            first_chunk = end_chunk;
        }
    }

    size_t worker_count = 1;
    std::vector<CrowdGroup> groups;
    uint32_t update_index = 0;
};

Crowd::Crowd(size_t worker_count) : state_(std::make_unique<State>(State{std::max<size_t>(worker_count, 1)})) {}
Crowd::Crowd(Crowd&& other) noexcept = default;
Crowd& Crowd::operator=(Crowd&& other) noexcept = default;
Crowd::~Crowd() = default;

GroupId Crowd::add_group(const Controller& controller) {
    const auto id = static_cast<GroupId>(state_->groups.size());
    state_->groups.emplace_back(id, controller.program_, state_->worker_count);
    return id;
}

GroupId Crowd::add_group(const Character& character, const std::optional<Controller>& controller,
                         const GroupOptions& options) {
    const GroupId id =
        add_group(Controller(detail::get_asset_program(character, controller ? controller->program_ : nullptr)));
    (*state_)[id].bind_character(character, options);
    return id;
}

GroupId Crowd::add_group(const Flipbook& flipbook, const std::optional<Controller>& controller) {
    const GroupId id =
        add_group(Controller(detail::get_asset_program(flipbook, controller ? controller->program_ : nullptr)));
    (*state_)[id].has_sprites = true;
    return id;
}

void Crowd::reserve(GroupId group, size_t member_count) {
    (*state_)[group].reserve(member_count);
}

MemberId Crowd::add(GroupId group) {
    return (*state_)[group].add();
}

void Crowd::remove(MemberId member) {
    if (CrowdGroup* group = state_->find_group(member)) group->remove(member.index);
}

bool Crowd::contains(MemberId member) const {
    return state_->find_group(member) != nullptr;
}

size_t Crowd::size() const {
    size_t count = 0;
    for (const CrowdGroup& group : state_->groups) count += group.slots.get_allocated_count();
    return count;
}

DiscardableResult Crowd::cross_fade(MemberId member, const Clip& clip, double seconds, const PlayOptions& options) {
    return state_->fade_to_clip(member, clip, seconds, options);
}

DiscardableResult Crowd::cross_fade(MemberId member, const SpriteClip& clip, double seconds,
                                    const PlayOptions& options) {
    return state_->fade_to_clip(member, clip, seconds, options);
}

DiscardableResult Crowd::cross_fade(MemberId member, StateId state, double seconds) {
    CrowdGroup* group = state_->find_group(member);
    if (group == nullptr) return make_stale_member_error();
    return group->instances[member.index].fade_to_state(state, seconds, group->get_scratch_output());
}

DiscardableResult Crowd::seek(MemberId member, double cycles, size_t layer) {
    CrowdGroup* group = state_->find_group(member);
    if (group == nullptr) return make_stale_member_error();
    return group->instances[member.index].seek(layer, cycles, {}, group->get_scratch_output());
}

bool Crowd::set(MemberId member, ParameterId parameter, double value) {
    CrowdGroup* group = state_->find_group(member);
    return group != nullptr &&
           group->instances[member.index].set_parameter(static_cast<detail::Index>(parameter), value);
}

double Crowd::get(MemberId member, ParameterId parameter) const {
    CrowdGroup* group = state_->find_group(member);
    return group != nullptr ? group->instances[member.index].get_parameter(static_cast<detail::Index>(parameter)) : 0;
}

RootMotion Crowd::root_motion(MemberId member) const {
    CrowdGroup* group = state_->find_group(member);
    return group != nullptr ? group->instances[member.index].get_root_motion() : RootMotion();
}

LayerStatus Crowd::status(MemberId member, size_t layer) const {
    CrowdGroup* group = state_->find_group(member);
    return group != nullptr ? group->instances[member.index].get_status(layer) : LayerStatus();
}

size_t Crowd::state_size(GroupId group) const {
    return (*state_)[group].initial_instance[0].get_state_size();
}

DiscardableResult Crowd::save(MemberId member, std::span<std::byte> out) const {
    CrowdGroup* group = state_->find_group(member);
    if (group == nullptr) return make_stale_member_error();
    return group->instances[member.index].save(out);
}

Result<void> Crowd::restore(MemberId member, std::span<const std::byte> bytes) {
    CrowdGroup* group = state_->find_group(member);
    if (group == nullptr) return make_stale_member_error();
    return group->instances.restore(member.index, bytes).transform([&] {
        group->propagate_program();
        group->members[member.index].needs_pose_update = true;
    });
}

void Crowd::set_distance(MemberId member, float distance) {
    if (CrowdGroup* group = state_->find_group(member)) group->set_distance(member.index, distance);
}

void Crowd::set_visible(MemberId member, bool is_visible) {
    CrowdGroup* group = state_->find_group(member);
    if (group == nullptr) return;
    group->members[member.index].is_visible = is_visible;
    group->members[member.index].needs_pose_update |= !is_visible;
}

void Crowd::advance(double seconds, const CrowdUpdate& update) {
    const detail::UpdateContext context{seconds, state_->update_index++, update, !update.parallel_for};

    std::atomic<size_t> next_chunk = 0;
    if (context.is_serial) return state_->process_chunks(context, 0, next_chunk);
    (*update.parallel_for)(state_->worker_count,
                           [&](size_t worker) { state_->process_chunks(context, worker, next_chunk); });
    if (!update.on_event) return;
    for (CrowdGroup& group : state_->groups) group.replay_events(context);
}

std::span<const Mat3x4> Crowd::skinning_matrices(MemberId member) const {
    const CrowdGroup* group = state_->find_group(member);
    if (group == nullptr) return {};
    return get_member_range(group->palettes, group->palette_size, member.index, 1);
}

std::span<const float> Crowd::morph_weights(MemberId member) const {
    const CrowdGroup* group = state_->find_group(member);
    if (group == nullptr) return {};
    return get_member_range(group->morph_weights, group->morph_count, member.index, 1);
}

std::span<const Mat3x4> Crowd::skinning_matrices(GroupId group) const {
    const CrowdGroup& group_data = (*state_)[group];
    return get_member_range(group_data.palettes, group_data.palette_size, 0, group_data.slots.get_slot_count());
}

std::span<const float> Crowd::morph_weights(GroupId group) const {
    const CrowdGroup& group_data = (*state_)[group];
    return get_member_range(group_data.morph_weights, group_data.morph_count, 0, group_data.slots.get_slot_count());
}

Mat3x4 Crowd::joint_matrix(MemberId member, size_t joint) const {
    const std::span<const Mat3x4> palette = skinning_matrices(member);
    if (palette.empty() || joint >= (*state_)[member.group].bind_poses.size()) return {};
    return Mat3x4::from(palette[joint].to_mat4() * (*state_)[member.group].bind_poses[joint].to_mat4());
}

Mat3x4 Crowd::socket_matrix(MemberId member, const Socket& socket) const {
    return socket.matrix(joint_matrix(member, socket.get_joint_index()));
}

const SpriteFrame* Crowd::sprite(MemberId member) const {
    const CrowdGroup* group = state_->find_group(member);
    return group != nullptr && group->has_sprites ? group->sprites[member.index] : nullptr;
}

std::span<const WeightedClip> Crowd::clips(MemberId member, size_t layer) {
    CrowdGroup* group = state_->evaluate_member(member);
    if (group == nullptr || layer >= group->initial_instance.get_program().layers.size()) return {};
    return group->get_scratch_output().get_clips(layer);
}

float Crowd::curve(MemberId member, CurveId curve, float default_value) {
    CrowdGroup* group = state_->evaluate_member(member);
    if (group == nullptr) return default_value;
    return detail::evaluate_curve(group->get_scratch_output(), static_cast<detail::Index>(curve), default_value);
}

void Crowd::pose(MemberId member, Pose& out) {
    CrowdGroup* group = state_->evaluate_member(member);
    if (group == nullptr || group->rigs.empty()) return;
    const Pose& rest = group->rigs[0].skeleton.get_rest_pose();
    detail::check_joint_count("Crowd::pose: out", out.get_joint_count(), rest.get_joint_count());
    detail::check_precondition(out.morph_weights().size() == rest.morph_weights().size(),
                               "Crowd::pose: out has {} morphs; expected {}", out.morph_weights().size(),
                               rest.morph_weights().size());
    CrowdGroup::Worker& worker = group->workers[0];
    worker.pose_scratch[0].evaluator.evaluate_single(group->get_scratch_output(), worker.queue, out);
}

MemberMemoryUsage Crowd::bytes_each(GroupId group) const {
    const CrowdGroup& group_data = (*state_)[group];
    return {group_data.initial_instance.get_state_bytes() + sizeof group_data.members[0] + sizeof(MemberId::index),
            group_data.initial_instance.get_fade_source_bytes(),
            group_data.palette_size * sizeof(Mat3x4) + group_data.morph_count * sizeof(float) +
                (group_data.has_sprites ? sizeof(void*) : 0)};
}

}  // namespace kineo
