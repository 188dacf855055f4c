#include "cases.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

namespace kineo::bench {
namespace {

class MedianCollector : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name == "median") medians[run.run_name.function_name] = run.GetAdjustedCPUTime();
        }
    }

    std::map<std::string, double> medians;
};

/// How many players a step of sampling takes.
constexpr size_t sample_batch = 1024;
/// Several times the largest cache.
constexpr size_t cold_bytes = 100 << 20;

/// Each step takes the next `batch` of the players.
Step make_sampling_step(SamplePlayers sampler, std::vector<ClipPlayer> players, size_t batch) {
    return [sampler = std::move(sampler), players = std::move(players), batch, first = size_t{0}]() mutable {
        sampler(std::span(players).subspan(first, batch));
        first = first + batch < players.size() ? first + batch : 0;
    };
}

class CaseList {
public:
    CaseList(const Workload& workload, const Engines& engines) : workload_(workload), engines_(engines) {}

    void add_sampling() {
        add("single stages", "sample, playing", 1, [&workload = workload_](Engine& engine) {
            return make_sampling_step(engine.make_sampler(1), make_players(workload, 1), 1);
        });
        const auto make_random_sampling = [&workload = workload_](size_t players, size_t copies) {
            return [=, &workload](Engine& engine) {
                return make_sampling_step(engine.make_sampler(copies), make_players(workload, players, copies),
                                          sample_batch);
            };
        };
        add("sampling at random times, hot", "sample, at random times", sample_batch,
            make_random_sampling(4 * sample_batch, 1));

        // Every library gets as many copies as the most compact one needs, and no player comes round while it is
        // cached.
        size_t min_clip_bytes = cold_bytes;
        for (const auto& [library, engine] : engines_)
            min_clip_bytes = std::min(min_clip_bytes, engine->get_clip_bytes());
        add("sampling at random times, cold", "sample, at random times, cold", sample_batch,
            make_random_sampling(256 * sample_batch, (cold_bytes + min_clip_bytes - 1) / min_clip_bytes));
    }

    void add_stages() {
        add("single stages", "blend two poses", 1, &Engine::make_blend_step);
        add("single stages", "pose to palette", 1, &Engine::make_hierarchy_step);
    }

    void add_palettes() {
        for (const size_t count : {1, 1000, 10000}) {
            for (const size_t clips : {1, 2, 3}) {
                add(count == 1 ? "one character" : "clips to palette, 1,000 and 10,000 characters",
                    make_palette_case_name(count, clips), count, make_pipeline_factory(count, clips));
            }
        }
    }

    /// Kineo with a controller, against the others without one.
    void add_crowds() {
        for (const size_t count : {1000, 10000}) {
            for (const size_t clips : {1, 2, 3}) {
                Case& new_case = add("the same through Crowd, with a controller",
                                     "through Crowd, " + make_palette_case_name(count, clips), count,
                                     make_pipeline_factory(count, clips));
                new_case.step_factories["Kineo"] = [=, &workload = workload_] {
                    return make_crowd_palette_step(workload, count, clips);
                };
            }
        }
    }

    /// Kineo against itself: as many characters in one crowd, and in a small one over and over.
    void add_scaling() {
        constexpr size_t large_count = 100'000;
        constexpr size_t small_count = 1000;
        const std::shared_ptr<Engine> kineo = engines_.at("Kineo");
        const auto make_large_step = [kineo, make_step = make_pipeline_factory(large_count, 1)] {
            return make_step(*kineo);
        };
        const auto make_repeated_step = [kineo, make_step = make_pipeline_factory(small_count, 1)]() -> Step {
            return [step = make_step(*kineo)] {
                for (size_t processed_count = 0; processed_count < large_count; processed_count += small_count) step();
            };
        };
        cases_.push_back({workload_.name + "/" + make_palette_case_name(large_count, 1),
                          large_count,
                          {{"Kineo", make_large_step}, {"x1000", make_repeated_step}},
                          "100,000 characters, against Kineo's 1,000"});
    }

    void add_skinning() {
        size_t vertex_count = 0;
        for (const MeshInstance& instance : workload_.character.instances)
            vertex_count += workload_.character.meshes[instance.mesh].vertex_count;
        if (vertex_count == 0) return;
        add("skinning", "skin one vertex", vertex_count, &Engine::make_skinning_step);
        std::ranges::move(make_skinning_cases(workload_, vertex_count), std::back_inserter(cases_));
    }

    std::vector<Case> take_cases() && { return std::move(cases_); }

private:
    using StepFactory = std::function<Step(Engine&)>;

    static std::string make_palette_case_name(size_t count, size_t clips) {
        return fmt::format("{} clip{} to palette, x{}", clips, clips == 1 ? "" : "s", count);
    }

    StepFactory make_pipeline_factory(size_t count, size_t clips) const {
        return [&workload = workload_, count, clips](Engine& engine) {
            return engine.make_palette_step(make_players(workload, count * clips), clips);
        };
    }

    Case& add(std::string summary_row, const std::string& name, size_t item_count, const StepFactory& make_step) {
        Case& new_case = cases_.emplace_back(Case{workload_.name + "/" + name, item_count, {}, std::move(summary_row)});
        for (const auto& [library, engine] : engines_)
            new_case.step_factories[library] = [make_step, engine] { return make_step(*engine); };
        return new_case;
    }

    const Workload& workload_;
    const Engines& engines_;
    std::vector<Case> cases_;
};

}  // namespace

std::vector<Case> make_skeletal_cases(const Workload& workload, const Engines& engines) {
    CaseList list(workload, engines);
    list.add_sampling();
    list.add_stages();
    list.add_palettes();
    list.add_crowds();
    list.add_scaling();
    list.add_skinning();
    std::vector<Case> cases = std::move(list).take_cases();
    std::ranges::move(make_crowd_cases(workload), std::back_inserter(cases));
    return cases;
}

std::map<std::string, double> measure_case(const Case& benchmark_case) {
    benchmark::ClearRegisteredBenchmarks();
    for (const auto& [library, make_step] : benchmark_case.step_factories) {
        const auto step = std::make_shared<Step>(make_step());
        if (!*step) continue;
        const auto run_step = [step](benchmark::State& state) {
            // Untimed, to take the cache back from the library before.
            (*step)();
            while (state.KeepRunning()) (*step)();
        };
        benchmark::RegisterBenchmark(library.c_str(), run_step)->MinTime(0.01)->Repetitions(7);
    }
    MedianCollector collector;
    benchmark::RunSpecifiedBenchmarks(&collector);
    for (auto& [library, time] : collector.medians) time /= static_cast<double>(benchmark_case.item_count);
    return collector.medians;
}

}  // namespace kineo::bench
