#include <fmt/format.h>

#include <atomic>
#include <random>
#include <semaphore>
#include <thread>

#include "cases.h"

namespace kineo::bench {
namespace {

/// A looping state for each of the subject's clips, which blends it evenly with the next `clips_each - 1`. Each has a
/// transition on "speed" to test, and Any State has one on a trigger.
spec::Controller make_looping_spec(const Workload& workload, size_t clips_each) {
    const size_t count = workload.clips.size();
    const auto get_clip_name = [&](size_t index) {
        return workload.character.clips[workload.clips[index % count]].get_name();
    };
    spec::Machine machine{.any_state = {{"0", {{"startle"}}, 0.2}}};
    for (size_t state = 0; state < count; ++state) {
        spec::Motion motion{get_clip_name(state)};
        for (size_t extra_index = 1; extra_index < clips_each; ++extra_index) {
            // At a speed of 1, the new clip has its share.
            const spec::Motion extra_motion{get_clip_name(state + extra_index),
                                            {static_cast<float>(extra_index + 1), 0}};
            motion = {.blend = spec::Blend::linear, .x = "speed", .children = {motion, extra_motion}};
        }
        machine.states.push_back(
            {.name = std::to_string(state),
             .motion = motion,
             .transitions = {{std::to_string((state + 1) % count), {{"speed", spec::Test::less, 0.1}}, 0.2}},
             .wrap = Wrap::loop});
    }
    return {{{"speed", spec::Type::number, 1}, {"startle", spec::Type::trigger}}, {{"body", machine}}};
}

/// Runs two tasks at once. The caller spins rather than sleeps, so that its CPU time is the time that passed, as long
/// as two cores are free.
class SecondThread {
public:
    ~SecondThread() {
        task_ = nullptr;
        start_signal_.release();
    }

    void operator()(size_t /*count*/, FunctionRef<void(size_t)> task) {
        task_ = &task;
        start_signal_.release();
        task(0);
        while (task_ != nullptr) continue;
    }

private:
    std::atomic<const FunctionRef<void(size_t)>*> task_ = nullptr;
    std::binary_semaphore start_signal_{0};
    std::jthread thread_{[this] {
        for (start_signal_.acquire(); task_ != nullptr; start_signal_.acquire()) {
            (*task_)(1);
            task_ = nullptr;
        }
    }};
};

struct CrowdSetup {
    size_t count = 1000;
    size_t clips_each = 1;
    bool has_palettes = true;
    bool has_two_threads = false;
    /// If above 0, members stand evenly over a disc of this many sizes round the camera, and all are visible.
    float radius = 0;
};

Step make_crowd_step(const Workload& workload, const CrowdSetup& setup) {
    const Controller controller =
        Controller::create(make_looping_spec(workload, setup.clips_each), workload.character).value();
    const auto crowd = std::make_shared<Crowd>(setup.has_two_threads ? 2 : 1);
    const GroupId group = crowd->add_group(workload.character, controller, {.has_palettes = setup.has_palettes});
    crowd->reserve(group, setup.count);

    std::mt19937 rng(1);
    std::uniform_real_distribution<float> fraction;
    const float max_distance = setup.radius * compute_rest_bounds(workload.character).size();
    std::vector<MemberId> members(setup.count);
    for (MemberId& member : members) {
        member = crowd->add(group);
        crowd->cross_fade(member, StateId{0, static_cast<uint32_t>(rng() % workload.clips.size())}, 0);
        crowd->seek(member, fraction(rng));
        crowd->set_distance(member, max_distance * std::sqrt(fraction(rng)));
    }
    return [crowd, members, speed = *controller.parameter("speed"), jitter = 0.01,
            second_thread = setup.has_two_threads ? std::make_shared<SecondThread>() : nullptr]() mutable {
        jitter = -jitter;
        for (const MemberId member : members) crowd->set(member, speed, 1 + jitter);
        crowd->advance(1.0 / 60, {second_thread ? std::optional<ParallelFor>(*second_thread) : std::nullopt});
    };
}

}  // namespace

Step make_crowd_palette_step(const Workload& workload, size_t count, size_t clips_each) {
    return make_crowd_step(workload, {count, clips_each});
}

std::vector<Case> make_crowd_cases(const Workload& workload) {
    const auto make_step = [&workload](const CrowdSetup& setup) {
        return [&workload, setup] { return make_crowd_step(workload, setup); };
    };
    std::vector<Case> cases;
    const auto add = [&](std::string_view name, const CrowdSetup& setup) -> Case& {
        return cases.emplace_back(Case{fmt::format("{}/crowd, {}, x{}", workload.name, name, setup.count),
                                       setup.count,
                                       {{"Kineo", make_step(setup)}}});
    };
    for (const size_t clips : {1, 2, 3})
        add(fmt::format("logic of {} clip{}", clips, clips == 1 ? "" : "s"), {1000, clips, false});

    for (const size_t count : {1000, 10000}) {
        add("to palette", {count}).step_factories["bare"] = [&workload, count]() -> Step {
            const std::shared_ptr<Engine> engine = make_kineo_engine(workload);
            return [engine, step = engine->make_palette_step(make_players(workload, count), 1)] { step(); };
        };
    }
    Case& large_case = add("to palette", {100'000});
    large_case.summary_row = "100,000 members of a Crowd, against its 1,000";
    large_case.step_factories["x1000"] = [make_small_step = make_step({1000})]() -> Step {
        return [step = make_small_step()] {
            for (int round = 0; round < 100; ++round) step();
        };
    };
    Case& threaded_case = add("to palette on two threads", {.count = 10000, .has_two_threads = true});
    threaded_case.summary_row = "a Crowd on two threads, against one";
    threaded_case.step_factories["one thread"] = make_step({10000});
    add("to palette with levels of detail", {.count = 10000, .radius = 40}).step_factories["in full"] =
        make_step({10000});
    return cases;
}

}  // namespace kineo::bench
