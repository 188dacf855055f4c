#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kineo/animator/animator.h"
#include "kineo/skeletal/socket.h"

namespace kineo {

/// Identifies the members of a crowd that share an asset and a controller.
enum class GroupId : uint32_t {};

/// Identifies a member of a crowd. Once the member is removed the id is stale: calls that would modify the member do
/// nothing, and queries return empty results.
struct MemberId {
    GroupId group{};
    /// The member's index in its group's arrays, which never changes. A later member may reuse the index of a removed
    /// one.
    uint32_t index = 0;
    uint32_t generation = 0;

    bool operator==(const MemberId&) const = default;
};

/// A level of detail for posing. Lengths are multiples of the character's size, the diagonal of its bounds at rest.
struct AnimationLod {
    /// The camera distance from which this level applies.
    float distance = 0;
    /// A member is posed once in this many updates, staggered across members. 0 counts as 1.
    uint32_t interval = 1;
    /// Joints whose extent is less than this, such as fingers, may follow their parents rigidly. Morph weights are
    /// sampled at every level.
    float min_joint_extent = 0;
};

struct GroupOptions {
    /// At most 254 levels, in any order. Members nearer than every level are posed in full in every update.
    std::vector<AnimationLod> levels{{8, 1, 0.07f}, {16, 2, 0.07f}, {32, 4, 0.07f}};
    /// If false, the group computes and stores no skinning matrices. Use that when its clips are posed elsewhere, such
    /// as on the GPU.
    bool has_palettes = true;
};

/// Calls `task(0)` to `task(count - 1)`, on any threads and in any order, and returns when all calls have finished.
using ParallelFor = FunctionRef<void(size_t count, FunctionRef<void(size_t)> task)>;

/// The callbacks of `Crowd::advance`. They borrow their callables, so write them in the call. None may use the crowd.
struct CrowdUpdate {
    /// The host's scheduler. If empty, the update runs on the calling thread.
    std::optional<ParallelFor> parallel_for;
    /// Called on the calling thread for each event: by group, then by member index, then in the order of
    /// `Animator::advance`.
    std::optional<FunctionRef<void(MemberId, const PassedEvent&)>> on_event;
    /// Called on the workers' threads, in no order, for each layer of each member that is due to be posed.
    std::optional<FunctionRef<void(MemberId, size_t layer, float layer_weight, std::span<const WeightedClip>)>>
        on_clips;
};

/// The bytes per member in a group's arrays.
struct MemberMemoryUsage {
    /// Playback state.
    size_t state = 0;
    /// Reserved for interrupted fades, and accessed only during one.
    size_t frozen = 0;
    /// Skinning matrices and morph weights, or the pointer to the sprite frame.
    size_t output = 0;
};

/// Any number of animators, updated in one call. Each member's state, events, root motion and, at full detail, palette
/// are those of an `Animator` given the same calls, to the bit and for any number of workers.
///
/// It shares its assets' immutable data, so they may be moved, changed or destroyed. `add_group`, `reserve` and `add`
/// allocate, and invalidate the spans that it has returned; other calls allocate only where `Animator`'s do. A
/// `GroupId` that it did not return aborts the program with a message. Use it from one thread at a time.
class Crowd {
public:
    /// `worker_count` is the number of tasks that an update passes to `CrowdUpdate::parallel_for`: use its thread
    /// count.
    explicit Crowd(size_t worker_count = 1);
    Crowd(Crowd&& other) noexcept;
    Crowd& operator=(Crowd&& other) noexcept;
    ~Crowd();

    /// Adds an empty group that plays `character`. Without a `controller`, members hold the rest pose until a clip is
    /// played. Aborts if `controller` fails `Controller::check_compatible`.
    GroupId add_group(const Character& character, const std::optional<Controller>& controller = {},
                      const GroupOptions& options = {});
    /// Adds an empty group that plays `flipbook`. Aborts if `controller` fails `Controller::check_compatible`.
    GroupId add_group(const Flipbook& flipbook, const std::optional<Controller>& controller = {});
    /// Adds an empty group that runs `controller` for its states, events, curves and root motion, and computes no pose.
    GroupId add_group(const Controller& controller);

    /// Allocates capacity, so that `add` does not allocate while `group` has fewer than `member_count` members.
    void reserve(GroupId group, size_t member_count);
    /// Adds a member to `group`. It starts visible and at full detail, and is first posed by the next update.
    MemberId add(GroupId group);
    /// Removes `member`, which makes its id stale.
    void remove(MemberId member);
    /// Returns whether `member` is in the crowd, and so is not stale.
    bool contains(MemberId member) const;
    /// Returns the number of members in all groups.
    size_t size() const;

    /// Switches the first layer of `member` to `clip` immediately, as `Animator::play` does. A stale `member` is
    /// `ErrorCode::invalid_argument`.
    DiscardableResult play(MemberId member, const Clip& clip, const PlayOptions& options = {}) {
        return cross_fade(member, clip, 0, options);
    }
    /// Switches the first layer of `member` to `clip` immediately, as `Animator::play` does. A stale `member` is
    /// `ErrorCode::invalid_argument`.
    DiscardableResult play(MemberId member, const SpriteClip& clip, const PlayOptions& options = {}) {
        return cross_fade(member, clip, 0, options);
    }
    /// Fades the first layer of `member` to `clip` over `seconds`, as `Animator::cross_fade` does. A stale `member` is
    /// `ErrorCode::invalid_argument`.
    DiscardableResult cross_fade(MemberId member, const Clip& clip, double seconds, const PlayOptions& options = {});
    /// Fades the first layer of `member` to `clip` over `seconds`, as `Animator::cross_fade` does. A stale `member` is
    /// `ErrorCode::invalid_argument`.
    DiscardableResult cross_fade(MemberId member, const SpriteClip& clip, double seconds,
                                 const PlayOptions& options = {});
    /// Fades `member` to `state` over `seconds`, as `Animator::cross_fade` does. A stale `member` is
    /// `ErrorCode::invalid_argument`.
    DiscardableResult cross_fade(MemberId member, StateId state, double seconds);
    /// Sets the position of `layer` of `member`, in cycles, as `Animator::seek` does. A stale `member` is
    /// `ErrorCode::invalid_argument`.
    DiscardableResult seek(MemberId member, double cycles, size_t layer = 0);
    /// Sets `parameter` of `member` to `value`. Returns false if `member` is stale or `parameter` is out of range.
    bool set(MemberId member, ParameterId parameter, double value = 1);
    /// Returns the value of `parameter` of `member`, or 0 if `member` is stale or `parameter` is out of range.
    double get(MemberId member, ParameterId parameter) const;
    /// Returns the displacement of `member` in the last update, in its own space.
    RootMotion root_motion(MemberId member) const;
    /// Returns the active states of `layer` of `member` and their progress.
    LayerStatus status(MemberId member, size_t layer = 0) const;
    /// Returns the number of bytes that `save` writes for a member of `group`.
    size_t state_size(GroupId group) const;
    /// Writes the playback state of `member` to `out`, in the format of `Animator::save`. A stale `member` is
    /// `ErrorCode::invalid_argument`.
    DiscardableResult save(MemberId member, std::span<std::byte> out) const;
    /// Replaces the playback state of `member` with `bytes` from a crowd or an animator, as `Animator::restore` does. A
    /// stale `member` is `ErrorCode::invalid_argument`.
    Result<void> restore(MemberId member, std::span<const std::byte> bytes);

    /// Sets the `distance` from the camera to `member`, in metres, which selects its level of detail. A member that
    /// moves to a nearer level is posed by the next update.
    void set_distance(MemberId member, float distance);
    /// Sets whether `member` is visible. An invisible member keeps playing but is not posed, and is posed by the first
    /// update after it becomes visible.
    void set_visible(MemberId member, bool is_visible);

    /// Advances every member by `seconds`, as `Animator::advance` does, and poses those that are due.
    void advance(double seconds, const CrowdUpdate& update = {});

    /// Returns the skinning matrices of `member`, from the last update that posed it.
    std::span<const Mat3x4> skinning_matrices(MemberId member) const;
    /// Returns the morph weights of `member`, from the last update that posed it.
    std::span<const float> morph_weights(MemberId member) const;
    /// Returns the skinning matrices of `group`, ready to upload: one palette per member index, up to the highest index
    /// that has been used.
    std::span<const Mat3x4> skinning_matrices(GroupId group) const;
    /// Returns the morph weights of `group`: one set per member index, up to the highest index that has been used.
    std::span<const float> morph_weights(GroupId group) const;
    /// Returns the matrix from the space of `joint` to model space. It is derived from the last palette of `member`, so
    /// it matches the mesh. Returns the identity if `member` is stale or `joint` is out of range.
    Mat3x4 joint_matrix(MemberId member, size_t joint) const;
    /// Returns the matrix from the space of `socket` to model space. It is derived from the last palette of `member`,
    /// so a prop stays attached to the mesh.
    Mat3x4 socket_matrix(MemberId member, const Socket& socket) const;
    /// Returns the frame of `member` from the last update that posed it, or null if it is stale, has no flipbook or has
    /// not been posed.
    const SpriteFrame* sprite(MemberId member) const;

    /// Computes the weighted clips of `layer` from the current state of `member`, at any level of detail. The result is
    /// valid until the next non-const call.
    std::span<const WeightedClip> clips(MemberId member, size_t layer = 0);
    /// Computes the value of `curve` from the current state of `member`. Clips without the curve contribute
    /// `default_value`.
    float curve(MemberId member, CurveId curve, float default_value = 0);
    /// Computes the full-detail local pose of `member` into `out`, which must be a pose of the character's skeleton.
    /// `out` is unchanged if `member` is stale or has no character.
    void pose(MemberId member, Pose& out);

    /// Returns the memory that `group` uses per member.
    MemberMemoryUsage bytes_each(GroupId group) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace kineo
