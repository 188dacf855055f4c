#include <gmock/gmock.h>

#include "kineo/load/character.h"
#include "kineo/skeletal/batch.h"
#include "render/passes/pose_pass.h"
#include "support/corpus.h"
#include "support/models.h"

namespace kineo::render {
namespace {

/// Jobs with one to four clips, at times that reach past both ends.
std::vector<PoseJob> make_random_jobs(const Character& character, size_t job_count) {
    test::Rng rng(7);
    std::vector<PoseJob> jobs(job_count);
    for (size_t index = 0; index < job_count; ++index) {
        for (int layer_index = 0; layer_index < 4; ++layer_index) {
            const uint32_t clip = rng.next_index(character.clips.size());
            jobs[index].clips[layer_index] = clip;
            jobs[index].seconds[layer_index] =
                static_cast<float>(character.clips[clip].get_duration() * rng.next_uniform(-0.1, 1.1));
            jobs[index].weights[layer_index] =
                ((index % 15 + 1) >> layer_index & 1) != 0 ? static_cast<float>(rng.next_uniform(0.1, 2)) : 0;
        }
    }
    return jobs;
}

std::vector<Mat3x4> compute_cpu_palettes(const Character& character, std::span<const PoseJob> jobs) {
    std::vector<ClipSample> samples;
    for (const PoseJob& job : jobs) {
        for (int layer_index = 0; layer_index < 4; ++layer_index) {
            samples.push_back(
                {&character.clips[job.clips[layer_index]], job.seconds[layer_index], job.weights[layer_index]});
        }
    }
    PoseWorkspace workspace(character.skeleton);
    std::vector<Mat3x4> palettes(jobs.size() * character.skin.size());
    to_skinning(character, samples, 4, workspace, palettes);
    return palettes;
}

class PosePassTest : public testing::Test {
protected:
    void TearDown() override { EXPECT_THAT(messages, testing::IsEmpty()); }

    /// Palettes for all of the jobs, of which those past `job_count` stay the identity.
    std::span<const Mat3x4> compute_gpu_palettes(const Character& character, std::span<const PoseJob> jobs,
                                                 uint32_t job_count) {
        std::optional<GpuAnimationData> source;
        device.submit_and_wait([&](const gpu::CommandBuffer& commands) {
            source.emplace(gpu::TransferContext{device, commands, host_arena}, character.skeleton, character.skin,
                           character.clips, memory);
        });
        const gpu::BufferSlice palettes =
            host_arena.write<Mat3x4>(std::vector<Mat3x4>(jobs.size() * character.skin.size()));
        const PoseBatch batch{host_arena.write(jobs).address, host_arena.write<uint32_t>({&job_count, 1}).address,
                              palettes.address, gpu::get_count(jobs)};
        device.submit_and_wait(
            [&](const gpu::CommandBuffer& commands) { pass.record_pass(commands, source.value(), batch); });
        return palettes.as_span<Mat3x4>();
    }

    /// At each matrix's joint, and `probe_distance` from it along each axis.
    void expect_matches_cpu(const Character& character, size_t job_count, float probe_distance, float tolerance) {
        const std::vector<PoseJob> jobs = make_random_jobs(character, job_count);
        const std::vector<Mat3x4> cpu_palettes = compute_cpu_palettes(character, jobs);
        const std::span<const Mat3x4> gpu = compute_gpu_palettes(character, jobs, gpu::get_count(jobs));
        for (size_t matrix = 0; matrix < character.skin.size(); ++matrix) {
            const Mat3x4 bind_pose = character.skin.bind_pose(matrix);
            const Vec3 joint =
                std::isfinite(glm::length(bind_pose.get_translation())) ? bind_pose.get_translation() : Vec3(0);
            for (size_t index = matrix; index < cpu_palettes.size(); index += character.skin.size()) {
                for (const Vec3 offset :
                     {Vec3(0), Vec3(probe_distance, 0, 0), Vec3(0, probe_distance, 0), Vec3(0, 0, probe_distance)}) {
                    ASSERT_LE(glm::distance(gpu[index].transform_point(joint + offset),
                                            cpu_palettes[index].transform_point(joint + offset)),
                              tolerance)
                        << "matrix " << matrix << " of job " << index / character.skin.size();
                }
            }
        }
    }

    std::vector<std::string> messages;
    gpu::Device device{{.on_validation_message = [this](std::string_view message) { messages.emplace_back(message); }}};
    gpu::Arena host_arena{device, gpu::MemoryLocation::host};
    gpu::Arena memory{device, gpu::MemoryLocation::device};
    PosePass pass{device};
};

Character make_random_character(const test::RigOptions& options) {
    test::Rng rng(static_cast<uint32_t>(options.joint_count));
    source::Model model = test::make_random_rig(options, rng);
    for (const char* name : {"a", "b", "c"}) model.clips.emplace_back(test::make_random_clip(model, rng)).name = name;
    // Keys off the grid, with a jump, give one clip a table of sample times.
    source::Curve<glm::dvec3>& path = model.clips.back().node_tracks.front().translation = {};
    for (const double seconds : {0.0, 0.013, 0.0131, 0.41, 0.41, 0.777, 1.0}) path.add(seconds, rng.next_vector(0.1));
    model.clips.push_back({.name = "empty"});
    Character character = test::cook_or_throw(model);

    std::vector<Mat3x4> inverse_binds(character.skeleton.get_joint_count());
    std::vector<SkinEntry> extra_entries(options.joint_count / 3 + 1);
    for (Mat3x4& matrix : inverse_binds) matrix = Mat3x4::from(glm::mat4_cast(Quat(rng.next_rotation(3))));
    for (SkinEntry& entry : extra_entries)
        entry = {rng.next_index(options.joint_count), inverse_binds[rng.next_index(options.joint_count)]};
    character.skin = Skin(inverse_binds, extra_entries);
    return character;
}

TEST_F(PosePassTest, MatchesCpuOnRandomRigs) {
    for (const test::RigOptions& options :
         std::vector<test::RigOptions>{{.joint_count = 1},
                                       {.joint_count = 17, .max_parent_distance = 1},
                                       {.joint_count = 65, .root_count = 3},
                                       {.joint_count = 256, .max_parent_distance = 40},
                                       {.joint_count = 600, .max_parent_distance = 90}}) {
        SCOPED_TRACE(options.joint_count);
        expect_matches_cpu(make_random_character(options), 61, 0.3f, 1e-4f);
    }
}

TEST_F(PosePassTest, HandlesMoreJobsThanWorkgroups) {
    expect_matches_cpu(make_random_character({.joint_count = 129, .max_parent_distance = 30}), 8300, 0.3f, 1e-4f);
}

TEST_F(PosePassTest, DoesNotWritePalettesPastJobCount) {
    const Character character = make_random_character({.joint_count = 20});
    const std::span<const Mat3x4> palettes = compute_gpu_palettes(character, make_random_jobs(character, 30), 7);
    EXPECT_THAT(palettes.first(7 * character.skin.size()), testing::Each(testing::Ne(Mat3x4{})));
    EXPECT_THAT(palettes.subspan(7 * character.skin.size()), testing::Each(Mat3x4{}));
}

TEST_F(PosePassTest, MatchesCpuOnCorpusModels) {
    KINEO_SKIP_WITHOUT(test::get_corpus_path("models"));
    size_t compared_count = 0;
    for (const std::filesystem::path& path : test::list_corpus_models()) {
        if (!std::filesystem::exists(path)) continue;
        SCOPED_TRACE(path);
        const Character character = load_character(path).value();
        if (character.clips.empty()) continue;
        // 0.1 mm on a figure of 2 m.
        const float size = compute_rest_bounds(character).size();
        expect_matches_cpu(character, 30, 0.1f * size, 5e-5f * size);
        ++compared_count;
    }
    EXPECT_GT(compared_count, 0);
}

}  // namespace
}  // namespace kineo::render
