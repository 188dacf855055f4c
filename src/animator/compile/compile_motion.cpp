#include <algorithm>
#include <cmath>

#include "animator/compile/compiler.h"
#include "kineo/core/limits.h"
#include "kineo/core/math.h"

namespace kineo::detail {
namespace {

using spec::Blend;

/// Positions and angles in a blend tree that differ by less than this count as equal.
constexpr float position_epsilon = 1e-5f;

/// A motion, with the speeds and offsets of its ancestors accumulated.
struct PendingMotion {
    const spec::Motion* motion;
    double speed;
    double cycle_offset;
};

Result<void> compile_leaf(const PendingMotion& pending, std::optional<Wrap> wrap, Compiler& compiler, Leaf& leaf) {
    if (!pending.motion->children.empty()) return make_error("a motion with children needs a kind of blend");
    if (pending.motion->clip.empty()) return {};
    KINEO_RETURN_IF_ERROR(compiler.resolve_clip(pending.motion->clip, leaf.clip));
    const double speed = std::abs(pending.speed);
    KINEO_RETURN_IF_ERROR(check_range("absolute motion speed", speed, 1 / max_spec_value, max_spec_value));
    const BoundClip& clip = compiler.program.clips[leaf.clip];
    if (leaf.clip < compiler.program.asset_clip_count && !clip.skeletal && !clip.sprite)
        return format_error("clip \"{}\" belongs to another skeleton or flipbook", clip.name);

    leaf.wrap = wrap.value_or(clip.timing.wrap);
    leaf.reversed = pending.speed < 0;
    leaf.seconds = clip.timing.duration > min_cycle_seconds ? clip.timing.duration / speed : 0;
    leaf.cycle_offset = pending.cycle_offset;
    return check_range("motion cycle_offset", pending.cycle_offset, -max_spec_value, max_spec_value);
}

/// Fills the fields of `node` that its parent's blend reads.
Result<void> compile_child(const spec::Motion& child, Blend blend, const Compiler& compiler, Node& node) {
    if (blend == Blend::direct) return compiler.resolve_number(child.weight, node.weight);
    for (int axis = 0; axis < (is_planar(blend) ? 2 : 1); ++axis) {
        KINEO_RETURN_IF_ERROR(check_range("child position", child.position[axis], -max_spec_value, max_spec_value));
        node.position[axis] = child.position[axis];
    }
    const float length = glm::length(node.position);
    node.length = length < position_epsilon ? 0 : length;
    node.angle = std::atan2(node.position.y, node.position.x);
    return {};
}

Result<void> check_child_positions(Blend blend, std::span<const Node> children) {
    for (size_t index = 0; index < children.size() && is_planar(blend); ++index) {
        const Node& child = children[index];
        const Vec2 position = child.position;
        for (const Node& sibling : children.first(index)) {
            if (glm::distance(position, sibling.position) < 2 * position_epsilon)
                return format_error("two children of a blend tree are at ({:g}, {:g})", position.x, position.y);
            const bool has_same_direction =
                sibling.length > 0 && child.length > 0 && std::abs(sibling.angle - child.angle) < position_epsilon;
            if (blend == Blend::simple_directional && has_same_direction) {
                return format_error("two children lie towards ({:g}, {:g}), which only a freeform tree allows",
                                    position.x, position.y);
            }
        }
    }
    return {};
}

/// Compiles the blend node `node_index`, and appends its children to `nodes` and `pending`.
Result<void> compile_blend(size_t node_index, const Compiler& compiler, std::vector<PendingMotion>& pending,
                           std::vector<Node>& nodes) {
    const PendingMotion parent = pending[node_index];
    const spec::Motion& motion = *parent.motion;
    // The first node is the root tree, which does not count.
    if (nodes.size() - 1 + motion.children.size() > limits::max_motion_count) {
        return format_error(ErrorCode::limit_exceeded, "the blend trees have more than the limit of {} motions",
                            limits::max_motion_count);
    }

    std::vector<const spec::Motion*> children;
    for (const spec::Motion& child : motion.children) children.push_back(&child);
    if (motion.blend == Blend::linear)
        std::ranges::stable_sort(children, {}, [](const spec::Motion* child) { return child->position.x; });
    Node& tree = nodes[node_index];
    tree.blend = motion.blend;
    tree.normalize = motion.normalise;
    tree.first_child = nodes.size();
    tree.child_count = children.size();
    if (motion.blend != Blend::direct) KINEO_RETURN_IF_ERROR(compiler.resolve_number(motion.x, tree.x));
    if (is_planar(motion.blend)) KINEO_RETURN_IF_ERROR(compiler.resolve_number(motion.y, tree.y));
    for (const spec::Motion* child : children) {
        KINEO_RETURN_IF_ERROR(compile_child(*child, motion.blend, compiler, nodes.emplace_back()));
        pending.push_back({child, parent.speed * child->speed, parent.cycle_offset + child->cycle_offset});
    }
    return check_child_positions(motion.blend, std::span(nodes).last(children.size()));
}

Result<void> compile_tree(const spec::Motion& root, std::optional<Wrap> wrap, Compiler& compiler,
                          std::vector<Node>& nodes) {
    std::vector<PendingMotion> pending{{&root, root.speed, root.cycle_offset}};
    nodes.resize(1);
    for (size_t index = 0; index < nodes.size(); ++index) {
        const bool is_leaf = pending[index].motion->blend == Blend::none;
        KINEO_RETURN_IF_ERROR(is_leaf ? compile_leaf(pending[index], wrap, compiler, nodes[index].leaf)
                                      : compile_blend(index, compiler, pending, nodes));
    }
    return {};
}

}  // namespace

Result<void> compile_motion(const spec::State& state_spec, Compiler& compiler, State& state) {
    KINEO_RETURN_IF_ERROR(compile_tree(state_spec.motion, state_spec.wrap, compiler, state.nodes));
    if (state_spec.timing_motion)
        KINEO_RETURN_IF_ERROR(compile_tree(*state_spec.timing_motion, state_spec.wrap, compiler, state.timing_nodes));

    const std::vector<Node>& nodes = state.nodes;
    const auto has_clip = [](const Node& node) { return node.leaf.clip != invalid_index; };
    const auto is_repeating = [&](const Node& node) { return has_clip(node) && node.leaf.wrap != Wrap::once; };
    state.is_finite = std::ranges::any_of(nodes, has_clip) && std::ranges::none_of(nodes, is_repeating);
    if (has_clip(nodes[0]) && !state_spec.timing_motion)
        state.single_clip_rate = nodes[0].leaf.seconds > 0 ? 1 / nodes[0].leaf.seconds : 1;
    return {};
}

}  // namespace kineo::detail
