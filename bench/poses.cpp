// Times the GPU as it poses 100,000 characters, beside the time that it takes just to write their matrices.
#include <fmt/format.h>

#include <random>

#include "kineo/cook/character.h"
#include "kineo/load/character.h"
#include "kineo/skeletal/batch.h"
#include "mannequin.h"
#include "render/passes/pose_pass.h"

namespace kineo::bench {
namespace {

constexpr uint32_t character_count = 100'000;

std::vector<render::PoseJob> make_random_jobs(const Character& character, int clips_each) {
    std::mt19937 engine(1);
    std::uniform_real_distribution<float> fraction(0.01f, 1);
    std::vector<render::PoseJob> jobs(character_count);
    for (render::PoseJob& job : jobs) {
        for (int slot = 0; slot < clips_each; ++slot) {
            job.clips[slot] = static_cast<uint32_t>(engine() % character.clips.size());
            job.seconds[slot] = fraction(engine) * static_cast<float>(character.clips[job.clips[slot]].get_duration());
            job.weights[slot] = fraction(engine);
        }
    }
    return jobs;
}

/// How far from the CPU's the palettes put the corners of the character's box, at worst.
float compute_max_difference(const Character& character, std::span<const render::PoseJob> jobs,
                             std::span<const Mat3x4> palettes) {
    const Bounds box = compute_rest_bounds(character);
    PoseWorkspace workspace(character.skeleton);
    std::vector<Mat3x4> expected(character.skin.size());
    const Mat3x4* actual = palettes.data();
    float max_difference = 0;
    for (const render::PoseJob& job : jobs) {
        std::array<ClipSample, 4> samples;
        for (int slot = 0; slot < 4; ++slot) {
            samples[slot] = {&character.clips[job.clips[slot]], job.seconds[slot], job.weights[slot]};
        }
        to_skinning(character, samples, samples.size(), workspace, expected);
        for (const Mat3x4& matrix : expected) {
            for (const Vec3 corner : {box.min, box.max}) {
                max_difference = std::max(
                    max_difference, glm::distance(matrix.transform_point(corner), actual->transform_point(corner)));
            }
            ++actual;
        }
    }
    return max_difference;
}

void time_poses(const Character& character) {
    const gpu::Device device;
    gpu::Arena host(device, gpu::MemoryLocation::host);
    gpu::Arena memory(device, gpu::MemoryLocation::device);
    const auto run_transfer = [&](const auto& record) {
        std::optional<decltype(record(std::declval<gpu::TransferContext>()))> result;
        device.submit_and_wait([&](const gpu::CommandBuffer& commands) { result = record({device, commands, host}); });
        return result.value();
    };
    const auto measure_median_ms = [&](const auto& record) {
        std::vector<double> times(41);
        for (double& time : times) time = device.measure_seconds(record) * 1000;
        std::ranges::sort(times);
        return times[times.size() / 2];
    };

    const render::PosePass pass(device);
    const render::GpuAnimationData source = run_transfer([&](const gpu::TransferContext& transfer) {
        return render::GpuAnimationData(transfer, character.skeleton, character.skin, character.clips, memory);
    });
    const gpu::BufferSlice palettes = memory.allocate(character_count * character.skin.size() * sizeof(Mat3x4));
    const gpu::BufferSlice count = run_transfer(
        [&](const gpu::TransferContext& transfer) { return transfer.upload<uint32_t>({&character_count, 1}, memory); });
    const double fill_ms = measure_median_ms([&](const gpu::CommandBuffer& commands) {
        commands.fillBuffer(palettes.buffer, palettes.offset, palettes.size, 1);
    });
    fmt::print("{} characters of {} joints on {}; filling their {} MB takes {:.3f} ms\n", character_count,
               source.joint_count, device.get_name(), palettes.size / 1'000'000, fill_ms);

    for (const int clips_each : {1, 2, 4}) {
        const std::vector<render::PoseJob> jobs = make_random_jobs(character, clips_each);
        const gpu::BufferSlice uploaded = run_transfer(
            [&](const gpu::TransferContext& transfer) { return transfer.upload<render::PoseJob>(jobs, memory); });
        const double ms = measure_median_ms([&](const gpu::CommandBuffer& commands) {
            pass.record_pass(commands, source, {uploaded.address, count.address, palettes.address, character_count});
        });
        const gpu::BufferSlice actual =
            run_transfer([&](const gpu::TransferContext& transfer) { return transfer.copy(palettes, host); });
        fmt::print("{} blended: {:.3f} ms, {:.1f}x the fill, within {:.4f} mm of the CPU\n", clips_each, ms,
                   ms / fill_ms, 1000 * compute_max_difference(character, jobs, actual.as_span<Mat3x4>()));
        host.reset();
    }
}

}  // namespace
}  // namespace kineo::bench

int main(int argc, char** argv) try {
    const auto character = argc > 1 ? kineo::load_character(argv[1]) : kineo::cook(kineo::mannequin::make_model());
    if (!character) return kineo::report(character.error());
    if (character->clips.empty()) return kineo::report({"the character has no clips"});
    kineo::bench::time_poses(*character);
} catch (const std::exception& error) {
    return kineo::report({error.what()});
}
