// The same work through ozz-animation, as its documentation advises: clips go through its optimiser at the default
// 1 mm, each playing clip keeps a sampling context, and vertices are split by their number of influences.
#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/io/archive.h>
#include <ozz/base/io/stream.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/geometry/runtime/skinning_job.h>

#include <map>

#include "kineo/support/exception.h"
#include "workload.h"

namespace kineo::bench {
namespace {

namespace offline = ozz::animation::offline;
using ozz::animation::Animation;
using Context = ozz::animation::SamplingJob::Context;
using LocalTransforms = std::vector<ozz::math::SoaTransform>;
using Matrices = std::vector<ozz::math::Float4x4>;

template <class Job>
void run_job(const Job& job) {
    if (!job.Run()) throw ErrorException({"an ozz job failed validation"});
}

ozz::math::Transform to_ozz(const source::Transform& transform) {
    const Vec3 t(transform.translation);
    const Quat r(transform.rotation);
    const Vec3 s(transform.scale);
    return {{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}};
}

/// Joints are named by their node's index, since ozz reorders them.
ozz::unique_ptr<ozz::animation::Skeleton> build_skeleton(const source::Model& model) {
    offline::RawSkeleton raw;
    std::vector<offline::RawSkeleton::Joint> joints(model.nodes.size());
    for (size_t node = joints.size(); node-- > 0;) {
        joints[node].name = std::to_string(node).c_str();
        joints[node].transform = to_ozz(model.nodes[node].rest);
        auto& siblings = model.nodes[node].parent ? joints[*model.nodes[node].parent].children : raw.roots;
        siblings.insert(siblings.begin(), std::move(joints[node]));
    }
    return offline::SkeletonBuilder()(raw);
}

ozz::unique_ptr<Animation> build_clip(const source::Model& model, const source::Clip& clip,
                                      const ozz::animation::Skeleton& skeleton) {
    offline::RawAnimation raw;
    raw.duration = std::max(static_cast<float>(clip.duration), 0.001f);
    raw.tracks.resize(skeleton.num_joints());
    const std::vector<source::Pose> frames = sample_raw_frames(model, clip);
    for (size_t frame = 0; frame < frames.size(); ++frame) {
        const float time = raw.duration * (static_cast<float>(frame) / static_cast<float>(frames.size() - 1));
        const source::Pose& pose = frames[frame];
        for (int joint = 0; joint < skeleton.num_joints(); ++joint) {
            const ozz::math::Transform local = to_ozz(pose.local[std::stoul(skeleton.joint_names()[joint])]);
            raw.tracks[joint].translations.push_back({time, local.translation});
            raw.tracks[joint].rotations.push_back({time, local.rotation});
            raw.tracks[joint].scales.push_back({time, local.scale});
        }
    }
    offline::RawAnimation optimized;
    if (!offline::AnimationOptimizer()(raw, skeleton, &optimized))
        throw ErrorException({"ozz failed to optimize a clip"});
    offline::AnimationBuilder builder;
    // Seeking starts from the nearest of these.
    builder.iframe_interval = 0.5f;
    return builder(optimized);
}

/// Vertices that have the same number of influences.
struct VertexPartition {
    std::vector<float> positions;
    std::vector<float> normals;
    std::vector<uint16_t> joints;
    std::vector<float> weights;
};

std::map<size_t, VertexPartition> split_by_influences(const Character& character) {
    std::map<size_t, VertexPartition> parts;
    for (const MeshInstance& instance : character.instances) {
        const Mesh& mesh = character.meshes[instance.mesh];
        for (size_t vertex = 0; vertex < mesh.vertex_count; ++vertex) {
            const std::vector<Influence> influences = mesh.influences(vertex);
            VertexPartition& part = parts[influences.size()];
            for (int axis = 0; axis < 3; ++axis) {
                part.positions.push_back(mesh.position(vertex)[axis]);
                part.normals.push_back(mesh.get_normal(vertex)[axis]);
            }
            for (const auto [binding, weight] : influences) {
                part.joints.push_back(static_cast<uint16_t>(instance.matrices[binding]));
                part.weights.push_back(weight);
            }
            part.weights.pop_back();
        }
    }
    return parts;
}

class OzzEngine : public Engine {
public:
    explicit OzzEngine(const Workload& workload)
        : character_(workload.character),
          skeleton_(build_skeleton(workload.model)),
          locals_(4, LocalTransforms(skeleton_->joint_rest_poses().begin(), skeleton_->joint_rest_poses().end())),
          models_(skeleton_->num_joints()),
          palette_(character_.skin.size()) {
        for (const source::Clip& clip : workload.model.clips)
            clips_.push_back(build_clip(workload.model, clip, *skeleton_));
        // Which joint gets which matrix makes no difference to the time.
        for (size_t index = 0; index < character_.skin.size(); ++index) {
            const SkinEntry entry = character_.skin.entry(index);
            const glm::mat4 matrix = entry.inverse_bind.to_mat4();
            joints_.push_back(entry.joint);
            ozz::math::Float4x4& inverse_bind = inverse_binds_.emplace_back();
            for (int column = 0; column < 4; ++column) {
                inverse_bind.cols[column] = ozz::math::simd_float4::LoadPtrU(&matrix[column].x);
            }
        }
    }

    size_t get_clip_bytes() const override {
        size_t bytes = 0;
        for (const auto& clip : clips_) bytes += clip->size();
        return bytes;
    }

    SamplePlayers make_sampler(size_t copies) override {
        // An animation can be copied only through an archive.
        ozz::io::MemoryStream stream;
        ozz::io::OArchive saved(&stream);
        for (const auto& clip : clips_) saved << *clip;
        const auto clips = std::make_shared<std::vector<Animation>>(copies * clips_.size());
        for (size_t copy = 0; copy < copies; ++copy) {
            stream.Seek(0, ozz::io::Stream::kSet);
            ozz::io::IArchive loaded(&stream);
            for (Animation& clip : std::span(*clips).subspan(copy * clips_.size(), clips_.size())) loaded >> clip;
        }
        return [this, clips, context = make_contexts(1)](std::span<ClipPlayer> players) {
            for (ClipPlayer& player : players) sample_into((*clips)[player.clip], player, context->front(), locals_[0]);
        };
    }

    Step make_blend_step() override {
        return [this] { blend_first(2); };
    }

    Step make_hierarchy_step() override {
        return [this] { write_palette(locals_[0], palette_.data()); };
    }

    Step make_palette_step(std::vector<ClipPlayer> players, size_t clips_each) override {
        Matrices out(players.size() / clips_each * palette_.size());
        return [this, players, clips_each, contexts = make_contexts(players.size()), out = std::move(out)]() mutable {
            for (size_t first = 0; first < players.size(); first += clips_each) {
                for (size_t part = 0; part < clips_each; ++part) {
                    ClipPlayer& player = players[first + part];
                    sample_into(*clips_[player.clip], player, (*contexts)[first + part], locals_[part]);
                }
                if (clips_each > 1) blend_first(clips_each);
                write_palette(clips_each > 1 ? locals_.back() : locals_[0], &out[first / clips_each * palette_.size()]);
            }
        };
    }

    Step make_skinning_step() override {
        make_hierarchy_step()();
        return [this, parts = split_by_influences(character_), positions = std::vector<float>(),
                normals = std::vector<float>()]() mutable {
            for (const auto& [influences, part] : parts) {
                positions.resize(std::max(positions.size(), part.positions.size()));
                normals.resize(positions.size());
                ozz::geometry::SkinningJob job;
                job.vertex_count = static_cast<int>(part.positions.size() / 3);
                job.influences_count = static_cast<int>(influences);
                job.joint_matrices = ozz::make_span(palette_);
                job.joint_indices = ozz::make_span(part.joints);
                job.joint_indices_stride = influences * sizeof(uint16_t);
                job.joint_weights = ozz::make_span(part.weights);
                job.joint_weights_stride = (influences - 1) * sizeof(float);
                job.in_positions = ozz::make_span(part.positions);
                job.in_normals = ozz::make_span(part.normals);
                job.out_positions = ozz::make_span(positions);
                job.out_normals = ozz::make_span(normals);
                job.in_positions_stride = job.in_normals_stride = sizeof(Vec3);
                job.out_positions_stride = job.out_normals_stride = sizeof(Vec3);
                run_job(job);
            }
        };
    }

private:
    std::shared_ptr<std::vector<Context>> make_contexts(size_t count) const {
        auto contexts = std::make_shared<std::vector<Context>>(count);
        for (Context& context : *contexts) context.Resize(skeleton_->num_joints());
        return contexts;
    }

    static void sample_into(const Animation& clip, ClipPlayer& player, Context& context, LocalTransforms& out) {
        ozz::animation::SamplingJob job;
        job.animation = &clip;
        job.context = &context;
        job.ratio = static_cast<float>(player.advance() / player.duration);
        job.output = ozz::make_span(out);
        run_job(job);
    }

    /// Into the last of the poses.
    void blend_first(size_t count) {
        std::array<ozz::animation::BlendingJob::Layer, 3> layers;
        for (size_t layer = 0; layer < count; ++layer) {
            layers[layer].transform = ozz::make_span(locals_[layer]);
            layers[layer].weight = 1.0f / static_cast<float>(count);
        }
        ozz::animation::BlendingJob job;
        job.layers = {layers.data(), count};
        job.rest_pose = skeleton_->joint_rest_poses();
        job.output = ozz::make_span(locals_.back());
        run_job(job);
    }

    void write_palette(const LocalTransforms& pose, ozz::math::Float4x4* out) {
        ozz::animation::LocalToModelJob job;
        job.skeleton = skeleton_.get();
        job.input = ozz::make_span(pose);
        job.output = ozz::make_span(models_);
        run_job(job);
        for (size_t index = 0; index < joints_.size(); ++index)
            out[index] = models_[joints_[index]] * inverse_binds_[index];
    }

    const Character& character_;
    ozz::unique_ptr<ozz::animation::Skeleton> skeleton_;
    std::vector<ozz::unique_ptr<Animation>> clips_;
    std::vector<uint32_t> joints_;
    Matrices inverse_binds_;
    std::vector<LocalTransforms> locals_;
    Matrices models_;
    Matrices palette_;
};

}  // namespace

std::unique_ptr<Engine> make_ozz_engine(const Workload& workload) {
    if (workload.model.nodes.size() > ozz::animation::Skeleton::kMaxJoints) return nullptr;
    return std::make_unique<OzzEngine>(workload);
}

}  // namespace kineo::bench
