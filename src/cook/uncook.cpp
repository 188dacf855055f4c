#include "cook/uncook.h"

#include <algorithm>
#include <cmath>

#include "skeletal/packed_clip.h"

namespace kineo::cooking {
namespace {

source::Mesh decode_mesh(const Mesh& cooked) {
    source::Mesh mesh{.name = cooked.name, .indices = {cooked.indices.begin(), cooked.indices.end()}};
    Bounds bounds;
    for (size_t vertex = 0; vertex < cooked.vertex_count; ++vertex) {
        mesh.positions.push_back(cooked.position(vertex));
        bounds.add(mesh.positions.back());
        std::ranges::copy(cooked.influences(vertex), std::back_inserter(mesh.influences));
        mesh.influence_ends.push_back(static_cast<uint32_t>(mesh.influences.size()));
    }
    for (const std::string& name : cooked.morph_names) {
        source::Morph& morph = mesh.morphs.emplace_back(source::Morph{.name = name});
        if (mesh.positions.empty()) continue;
        // The precision of a weight follows from the morph's longest offset, for which this is a generous estimate.
        morph.vertices = {0};
        morph.positions = {Vec3(bounds.size() / 4, 0, 0)};
    }
    return mesh;
}

source::NodeKind to_node_kind(JointKind kind) {
    if (kind == JointKind::bone) return source::NodeKind::joint;
    return kind == JointKind::object ? source::NodeKind::object : source::NodeKind::helper;
}

std::vector<double> list_sample_times(const detail::SampleTimes& times) {
    if (!times.table.empty()) return {times.table.begin(), times.table.end()};
    std::vector<double> seconds(size_t{times.last_interval} + 2);
    for (size_t index = 0; index < seconds.size(); ++index) {
        seconds[index] = times.duration * (static_cast<double>(index) / static_cast<double>(seconds.size() - 1));
    }
    return seconds;
}

/// Whether track `index` of a group needs a key on `sample`: an animated one on each, any other keyed one on the first.
bool needs_key(const detail::PackedClip& clip, size_t group, size_t index, size_t sample) {
    unsigned lanes = clip.groups[group].animated;
    if (sample == 0) lanes |= clip.groups[group].constant;
    if (sample == 0 && group < clip.keyed_at_rest.size()) lanes |= clip.keyed_at_rest[group];
    return (lanes & (1U << (index % block_size))) != 0;
}

}  // namespace

source::Model uncook_skeleton(const Skeleton& skeleton) {
    source::Model model;
    for (const Joint& joint : skeleton.get_joints()) {
        const Transform local = skeleton.get_rest_pose().get_joint(model.nodes.size());
        model.nodes.push_back({joint.name,
                               joint.parent,
                               {glm::dvec3(local.translation), glm::dquat(local.rotation), glm::dvec3(local.scale)},
                               to_node_kind(joint.kind),
                               joint.source_index});
    }
    return model;
}

source::Model uncook_rig(const Character& character) {
    source::Model model = uncook_skeleton(character.skeleton);
    const Pose& rest = character.skeleton.get_rest_pose();
    for (const Mesh& mesh : character.meshes) model.meshes.push_back(decode_mesh(mesh));
    for (const MeshInstance& cooked : character.instances) {
        source::MeshInstance& instance = model.instances.emplace_back(source::MeshInstance{cooked.name, cooked.mesh});
        for (const uint32_t matrix : cooked.matrices) {
            const SkinEntry entry = character.skin.entry(matrix);
            instance.bindings.push_back({entry.joint, glm::dmat4(entry.inverse_bind.to_mat4())});
        }
        const auto weights = rest.morph_weights().subspan(cooked.first_morph, model.meshes[cooked.mesh].morphs.size());
        instance.morph_weights.assign(weights.begin(), weights.end());
        if (cooked.hiding_morph) instance.hiding_morph = *cooked.hiding_morph - cooked.first_morph;
    }
    return model;
}

source::Clip uncook_clip(const Clip& clip, const Character& character) {
    const ClipTiming& timing = clip.get_timing();
    source::Clip result{.name = clip.get_name(),
                        .duration = clip.get_duration(),
                        .wrap = timing.wrap,
                        .events = {timing.events.begin(), timing.events.end()},
                        .root_path = {timing.root.get_samples().begin(), timing.root.get_samples().end()}};
    Pose pose(character.skeleton);
    for (uint32_t joint = 0; joint < pose.get_joint_count(); ++joint) result.node_tracks.push_back({joint});
    for (uint32_t instance = 0; instance < character.instances.size(); ++instance) {
        const size_t morph_count = character.meshes[character.instances[instance].mesh].morph_names.size();
        for (uint32_t morph = 0; morph < morph_count; ++morph) result.morph_tracks.push_back({instance, morph});
    }

    const detail::PackedClip& packed = clip.get_packed();
    const std::vector<double> times = list_sample_times(packed.times);
    for (size_t index = 0; index < times.size(); ++index) {
        const double time = times[index];
        const bool precedes_jump = index + 1 < times.size() && times[index + 1] == time;
        sample(clip, precedes_jump ? std::nextafter(time, 0.0) : time, pose);
        for (source::NodeTrack& track : result.node_tracks) {
            const Transform local = pose.get_joint(track.node);
            const size_t group = track.node / block_size * 3;
            if (needs_key(packed, group, track.node, index)) track.rotation.add(time, glm::dquat(local.rotation));
            if (needs_key(packed, group + 1, track.node, index))
                track.translation.add(time, glm::dvec3(local.translation));
            if (needs_key(packed, group + 2, track.node, index)) track.scale.add(time, glm::dvec3(local.scale));
        }
        for (source::MorphTrack& track : result.morph_tracks) {
            const size_t weight = size_t{character.instances[track.instance].first_morph} + track.morph;
            if (needs_key(packed, pose.get_blocks().size() * 3 + weight / block_size, weight, index)) {
                track.weight.add(time, pose.morph_weights()[weight]);
            }
        }
    }
    std::erase_if(result.node_tracks, [](const source::NodeTrack& track) { return track.empty(); });
    std::erase_if(result.morph_tracks, [](const source::MorphTrack& track) { return track.weight.empty(); });
    return result;
}

}  // namespace kineo::cooking
