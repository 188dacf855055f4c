#include "program.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/targets.h>

#include <CLI/CLI.hpp>

#include "cases.h"
#include "summary.h"

namespace kineo::bench {
namespace {

struct Options {
    std::vector<std::string> files;
    std::string filter;
    std::string target;
    bool json = false;
};

Result<void> use_target(const std::string& name) {
    std::vector<std::string> names;
    const int64_t supported = hwy::SupportedTargets();
    for (int64_t remaining = supported; remaining != 0; remaining &= remaining - 1) {
        hwy::SetSupportedTargetsForTest(remaining & -remaining);
        if (get_simd_target() == name) return {};
        if (get_simd_target() == hwy::TargetName(remaining & -remaining)) names.emplace_back(get_simd_target());
    }
    return make_error(ErrorCode::invalid_argument,
                      fmt::format("--target is {}; expected one of {}", name, fmt::join(names, ", ")));
}

std::vector<Rig> list_file_rigs(const std::vector<std::string>& files) {
    std::vector<Rig> rigs;
    rigs.reserve(files.size());
    for (const std::filesystem::path file : files) {
        rigs.push_back({file.stem().string(), [file] { return load_model(file, {.textures = false}); }});
    }
    return rigs;
}

/// A case's name is its rig's, a slash and the rest, so a filter with a slash spares setting up the other rigs.
bool may_match(std::string_view rig, std::string_view filter) {
    const size_t slash = filter.find('/');
    return slash == std::string_view::npos || rig.ends_with(filter.substr(0, slash));
}

std::vector<Case> make_workload_cases(const Workload& workload, const Peers& peers, bool is_quiet) {
    Engines engines{{"Kineo", make_kineo_engine(workload)}};
#ifdef KINEO_WITH_OZZ
    if (auto engine = make_ozz_engine(workload)) engines["ozz"] = std::move(engine);
#endif
    for (const auto& [library, make] : peers) {
        if (auto engine = make(workload)) engines[library] = std::move(engine);
    }
    for (const auto& [library, engine] : engines) {
        if (is_quiet) break;
        fmt::print("{}: {} joints; {} keeps its {} clips in {} bytes\n", workload.name, workload.model.nodes.size(),
                   library, workload.model.clips.size(), engine->get_clip_bytes());
    }
    return make_skeletal_cases(workload, engines);
}

void print_row(const Case& benchmark_case, const std::map<std::string, double>& times) {
    const double kineo_time = times.at("Kineo");
    fmt::print("{:<48} {:>9.2f} ns", benchmark_case.name, kineo_time);
    for (const auto& [library, time] : times) {
        if (library != "Kineo") fmt::print("   {} {:>9.2f} ns  {:5.2f}x", library, time, time / kineo_time);
    }
    fmt::print("\n");
    std::fflush(stdout);
}

Result<void> run_suite(const Options& options, const Suite& suite) {
    if (const Result<void> target_result = options.target.empty() ? Result<void>() : use_target(options.target);
        !target_result)
        return target_result;
    if (!options.json)
        fmt::print("Target {}, one thread; CPU time for each character, vertex or sprite\n", get_simd_target());

    std::vector<std::string> entries;
    Summary summary;
    const auto time_cases = [&](const std::vector<Case>& cases) {
        for (const Case& benchmark_case : cases) {
            if (!benchmark_case.name.contains(options.filter)) continue;
            const std::map<std::string, double> times = measure_case(benchmark_case);
            if (!options.json) print_row(benchmark_case, times);
            summary.add(benchmark_case, times);
            entries.push_back(fmt::format("{:?}: {:.4g}", benchmark_case.name, times.at("Kineo")));
        }
    };
    for (const auto& [name, make_model] : options.files.empty() ? suite.rigs : list_file_rigs(options.files)) {
        if (!may_match(name, options.filter)) continue;
        const Result<Workload> workload =
            make_model().and_then([&](source::Model model) { return make_workload(name, std::move(model)); });
        if (!workload) return make_error(workload.error());
        time_cases(make_workload_cases(*workload, suite.peers, options.json));
        time_cases(make_archive_cases(*workload));
        time_cases(make_c_cases(*workload));
    }
    if (options.files.empty() && suite.beyond_skeletons) {
        time_cases(make_controller_cases());
        time_cases(make_sprite_cases());
    }
    if (options.json)
        fmt::print("{{\"target\": \"{}\", \"ns\": {{{}}}}}\n", get_simd_target(), fmt::join(entries, ", "));
    if (!options.json) summary.print();
    return {};
}

}  // namespace

int run_program(int argc, char** argv, const Suite& suite) try {
    Options options;
    CLI::App app("Times each stage of animation, and the whole.");
    app.add_option("FILE", options.files, "Characters with clips, in place of the built-in ones");
    app.add_option("--filter", options.filter, "Time only the cases whose names contain this");
    app.add_option("--target", options.target, "A SIMD target other than the best, such as AVX2");
    app.add_flag("--json", options.json, "Print Kineo's times as JSON");
    CLI11_PARSE(app, argc, argv);

    std::string interleave = "--benchmark_enable_random_interleaving=true";
    std::array arguments{argv[0], interleave.data()};
    int count = arguments.size();
    benchmark::Initialize(&count, arguments.data());
    const Result<void> result = run_suite(options, suite);
    return result ? 0 : report(result.error());
} catch (const std::exception& error) {
    return report({error.what()});
}

}  // namespace kineo::bench
