// Times every `kineo` command on inputs of three sizes, and prints the table of docs/performance.md.
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <functional>

#include "kineo/support/exception.h"
#include "sized_inputs.h"

namespace kineo::bench {
namespace {

namespace fs = std::filesystem;

struct Cost {
    double cpu_seconds = 0;
    double peak_megabytes = 0;
};

/// Runs `task` as a process of its own. Inputs are made this way too, since a child's peak memory starts from ours.
Cost run_in_child(const std::function<void()>& task, std::string_view description) {
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        task();
        std::_Exit(0);
    }
    int status = 0;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
        throw ErrorException(
            {fmt::format("{} failed in {}", description, fs::current_path().string()), ErrorCode::io_failure});
    }
    const auto to_seconds = [](timeval time) {
        return static_cast<double>(time.tv_sec * 1000000 + time.tv_usec) / 1e6;
    };
    return {to_seconds(usage.ru_utime) + to_seconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) * 1024 / 1e6};
}

Cost run_kineo(const std::string& arguments) {
    const std::string command_line = fmt::format(R"(exec "$KINEO" {} >/dev/null)", arguments);
    return run_in_child(
        [&] {
            execlp("sh", "sh", "-c", command_line.c_str(), nullptr);
            std::_Exit(1);
        },
        "kineo " + arguments);
}

/// The least of up to three runs; a slow command gets one.
Cost measure_min_cost(const std::string& arguments) {
    Cost min_cost{.cpu_seconds = INFINITY};
    for (int run_count = 0; run_count < 3 && (run_count == 0 || min_cost.cpu_seconds < 0.1); ++run_count) {
        fs::remove_all("out");
        const Cost cost = run_kineo(arguments);
        if (cost.cpu_seconds < min_cost.cpu_seconds) min_cost = cost;
    }
    return min_cost;
}

struct Command {
    std::string name;
    /// `{}` stands for the input.
    std::string arguments;
    bool takes_cooked = true;
};

/// A kind of input, which grows in one way.
struct InputKind {
    std::string name;
    /// Of the largest input; the others are a tenth and a hundredth of it.
    int size = 0;
    /// Writes `source` into the current directory.
    std::function<void(int size)> write;
    std::string source;
    std::vector<Command> commands;
};

std::vector<InputKind> list_input_kinds() {
    const Command info{"info", "info {}"};
    const Command cook{"import .kineo", "import {} -o out/a.kineo"};
    const Command render{"render", "render {} -o out/a.png"};
    const auto make_model_input = [&](const std::string& name, int CentipedeSize::* size_field, int size) {
        const auto write = [size_field](int count) {
            CentipedeSize model_size;
            model_size.*size_field = count;
            write_model(model_size, "model.glb");
        };
        return InputKind{name,
                         size,
                         write,
                         "model.glb",
                         {info,
                          {"pose", "pose {} --clip clip0 --time 1"},
                          render,
                          cook,
                          {"import .glb", "import {} -o out/a.glb", false},
                          {"bake sprites", "bake sprites {} --fps 2 --directions 1 --size 64x64 -o out"},
                          {"bake bones", "bake bones {} --fps 2 -o out"},
                          {"bake vat", "bake vat {} --fps 2 -o out"}}};
    };
    const auto write_atlas = [](int frames) {
        write_frames(frames, "frames");
        run_kineo("pack frames -o atlas.json");
    };
    const auto write_machine = [](int states) {
        write_controller(states, "controller.json");
        write_model({.clips = states}, "model.glb");
        run_kineo("import model.glb -o model.kineo");
    };
    const Command pack{"pack", "pack {} -o out/a.json"};
    return {
        make_model_input("joints", &CentipedeSize::joints, 1000),
        make_model_input("vertices", &CentipedeSize::vertices, 1'000'000),
        make_model_input("seconds", &CentipedeSize::clip_seconds, 600),
        make_model_input("clips", &CentipedeSize::clips, 500),
        {"clip files",
         500,
         [](int clips) { write_clip_files(clips, "clips"); },
         "clips",
         {{cook.name, cook.arguments, false}}},
        {"frames", 20'000, write_atlas, "atlas.json", {info, render, cook, {"frames", "frames {} -o out"}, pack}},
        {"frame files",
         20'000,
         [](int frames) { write_frames(frames, "frames"); },
         "frames",
         {{pack.name, pack.arguments, false}}},
        {"states",
         500,
         write_machine,
         "controller.json",
         {info, cook, {"trace", "trace {} --model model.kineo --dt 0.1 --steps 1000"}}},
        {"nodes",
         5000,
         [](int nodes) { write_effect(nodes, "effect.json"); },
         "effect.json",
         {info, cook, {"effect", "effect {} --emit glsl"}}},
    };
}

/// Goes to the directory of the input's files at this size, and makes them unless an earlier run has.
void enter_inputs(const InputKind& input_kind, int size, const fs::path& root) {
    const fs::path directory = root / fmt::format("{} {}", size, input_kind.name);
    fs::create_directories(directory);
    fs::current_path(directory);
    if (fs::exists("cooked.kineo")) return;
    run_in_child([&] { input_kind.write(size); }, "making the input");
    run_kineo(fmt::format("import {} -o cooked.kineo", input_kind.source));
}

std::string format_row(const InputKind& input_kind, const Command& command, const fs::path& root) {
    std::string cells;
    for (const bool cooked : {false, true}) {
        for (const int size : {input_kind.size / 100, input_kind.size / 10, input_kind.size}) {
            if (cooked && !command.takes_cooked) {
                cells += " |";
                continue;
            }
            enter_inputs(input_kind, size, root);
            const Cost cost = measure_min_cost(
                fmt::format(fmt::runtime(command.arguments), cooked ? "cooked.kineo" : input_kind.source));
            fs::remove_all("out");
            cells += fmt::format(" {:.0f}; {:.0f} |", 1000 * cost.cpu_seconds, cost.peak_megabytes);
        }
    }
    return cells;
}

void print_table(const fs::path& root, std::string_view filter) {
    fmt::print("| Large input | Command | Small | Usual | Large | Small .kineo | Usual .kineo | Large .kineo |\n");
    fmt::print("|---|---|---|---|---|---|---|---|\n");
    for (const InputKind& input_kind : list_input_kinds()) {
        for (const Command& command : input_kind.commands) {
            const std::string title = fmt::format("| {} {} | `{}` |", input_kind.size, input_kind.name, command.name);
            if (title.contains(filter)) fmt::print("{}{}\n", title, format_row(input_kind, command, root));
        }
    }
}

}  // namespace
}  // namespace kineo::bench

int main(int count, char** arguments) try {
    if (count != 3 && count != 4) {
        fmt::print(stderr,
                   "usage: kineo-bench-commands KINEO DIRECTORY [TEXT]\n"
                   "Keeps its inputs in DIRECTORY, and times only the rows that hold TEXT.\n");
        return 2;
    }
    setenv("KINEO", std::filesystem::absolute(arguments[1]).c_str(), 1);
    kineo::bench::print_table(std::filesystem::absolute(arguments[2]), count == 4 ? arguments[3] : "");
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
