#include <list>

#include "kineo/core/limits.h"
#include "skeletal/packed_clip.h"
#include "workload.h"

namespace kineo::bench {
namespace {

class KineoEngine : public Engine {
public:
    explicit KineoEngine(const Workload& workload)
        : character_(workload.character), workspace_(character_.skeleton), palette_(character_.skin.size()) {
        kineo::sample(character_.clips[workload.clips[0]], 0.05, workspace_.pose);
    }

    size_t get_clip_bytes() const override {
        size_t bytes = 0;
        for (const Clip& clip : character_.clips) bytes += clip.size_bytes();
        return bytes;
    }

    SamplePlayers make_sampler(size_t copies) override {
        // One file holds only so many clips.
        const size_t clips_per_copy = character_.clips.size();
        const AlignedBytes file = make_repeated_clip_archive(
            character_, clips_per_copy * std::min(copies, limits::max_clip_count / clips_per_copy));
        const auto files = std::make_shared<std::list<AlignedBytes>>();
        std::vector<Clip> clips;
        while (clips.size() < copies * clips_per_copy) {
            const Character opened = open_character(files->emplace_back(file)).value();
            clips.insert(clips.end(), opened.clips.begin(), opened.clips.end());
        }
        return [this, files, clips, samples = std::vector<ClipSample>()](std::span<ClipPlayer> players) mutable {
            samples.clear();
            for (ClipPlayer& player : players) samples.push_back({&clips[player.clip], player.advance()});
            sample_each(samples, 1, workspace_.pose, [](size_t) {});
        };
    }

    Step make_blend_step() override {
        return [this, rest = Pose(character_.skeleton), out = Pose(character_.skeleton)]() mutable {
            kineo::blend(rest, workspace_.pose, 0.3f, out);
        };
    }

    Step make_hierarchy_step() override {
        return [this] { to_skinning(character_.skeleton, character_.skin, workspace_, palette_); };
    }

    Step make_palette_step(std::vector<ClipPlayer> players, size_t clips_each) override {
        std::vector<ClipSample> samples(players.size());
        std::vector<Mat3x4> out(players.size() / clips_each * palette_.size());
        return [this, players, clips_each, samples, out = std::move(out)]() mutable {
            for (size_t index = 0; index < players.size(); ++index) {
                samples[index] = {&character_.clips[players[index].clip], players[index].advance()};
            }
            to_skinning(character_, samples, clips_each, workspace_, out);
        };
    }

    Step make_skinning_step() override {
        make_hierarchy_step()();
        size_t max_vertex_count = 0;
        for (const Mesh& mesh : character_.meshes)
            max_vertex_count = std::max<size_t>(max_vertex_count, mesh.vertex_count);
        // ozz has no morphs, so none is switched on.
        const std::vector<float> weights(workspace_.pose.morph_weights().size());
        return [this, weights, positions = std::vector<Vec3>(max_vertex_count),
                normals = std::vector<Vec3>(max_vertex_count)]() mutable {
            for (const MeshInstance& instance : character_.instances) {
                deform(character_.meshes[instance.mesh], instance, palette_, weights, {positions, normals});
            }
        };
    }

private:
    const Character& character_;
    PoseWorkspace workspace_;
    std::vector<Mat3x4> palette_;
};

}  // namespace

AlignedBytes make_repeated_clip_archive(const Character& character, size_t clip_count) {
    Character repeated = character;
    repeated.clips.clear();
    for (size_t index = 0; index < clip_count; ++index) {
        detail::PackedClip packed = character.clips[index % character.clips.size()].get_packed();
        packed.name = std::to_string(index);
        repeated.clips.emplace_back(std::move(packed));
    }
    return write_archive({.character = &repeated}).value();
}

std::unique_ptr<Engine> make_kineo_engine(const Workload& workload) {
    return std::make_unique<KineoEngine>(workload);
}

}  // namespace kineo::bench
