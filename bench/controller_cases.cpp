#include <fmt/format.h>

#include <random>

#include "cases.h"
#include "mannequin.h"

namespace kineo::bench {
namespace {

/// Idle, a walk-to-run tree with footfalls and root motion, and a dance from Any State, under a masked wave.
spec::Controller make_locomotion_spec() {
    using enum spec::Test;
    const spec::Motion stride{
        .blend = spec::Blend::linear, .x = "speed", .children = {{"walk", {1.3, 0}}, {"run", {3.3, 0}}}};
    const spec::Machine body{.states = {{"idle", {"idle"}, {{"move", {{"speed", greater, 0.1}}, 0.2}}},
                                        {"move", stride, {{"idle", {{"speed", less, 0.1}}, 0.2}}},
                                        {"dance", {"dance"}, {{.to = "idle", .duration = 0.3, .exit_time = 0.2}}}},
                             .any_state = {{"dance", {{"dance"}}, 0.2}}};
    const spec::Machine arm{.states = {{"rest", {}, {{"wave", {{"wave"}}, 0.2}}},
                                       {"wave", {"wave"}, {{.to = "rest", .duration = 0.2, .exit_time = 0.9}}}}};
    return {{{"speed"}, {"wave", spec::Type::trigger}, {"dance", spec::Type::trigger}},
            {{"body", body}, {.name = "arm", .machine = arm, .mask = {"RightShoulder"}}},
            {{.name = "walk", .events = {{"left", 0}, {"right", 0.5}}},
             {.name = "run", .events = {{"left", 0}, {"right", 0.35}}}}};
}

std::shared_ptr<const Character> make_root_motion_mannequin() {
    source::Model model = mannequin::make_model();
    for (source::Clip& clip : model.clips) {
        if (clip.name != "walk" && clip.name != "run") continue;
        const double speed = clip.name == "walk" ? mannequin::walk_speed : mannequin::run_speed;
        clip.root_path = {Vec4(0), Vec4(0, 0, speed * clip.duration, 0)};
    }
    return std::make_shared<const Character>(cook(model).value());
}

/// In each frame every character is given its speed, and about one in a hundred is given new orders.
/// With `jitter` the speed is a new one in every frame, as from a stick.
Step make_locomotion_step(size_t count, bool with_matrices, float jitter) {
    const std::shared_ptr<const Character> character = make_root_motion_mannequin();
    const Controller controller = Controller::create(make_locomotion_spec(), *character).value();
    const ParameterId speed = *controller.parameter("speed");
    const std::array triggers{*controller.parameter("wave"), *controller.parameter("dance")};
    const auto crowd = std::make_shared<Crowd>();
    const GroupId group = crowd->add_group(*character, controller, {.has_palettes = with_matrices});
    std::vector<MemberId> members(count);
    for (MemberId& member : members) member = crowd->add(group);

    auto step = [=, character_owner = character, speeds = std::vector(count, 2.0f), rng = std::minstd_rand(),
                 event_count = size_t{0}, countdown = size_t{0}]() mutable {
        for (; countdown < count; countdown += 100) {
            const size_t member_index = rng() % count;
            speeds[member_index] = rng() % 4 == 0 ? 0 : 1 + static_cast<float>(rng() % 256) / 100;
            if (const size_t action = rng() % 10; action < 4) crowd->set(members[member_index], triggers[action / 3]);
        }
        countdown -= count;
        jitter = -jitter;
        for (size_t index = 0; index < count; ++index) crowd->set(members[index], speed, speeds[index] + jitter);
        crowd->advance(1.0 / 60, {.on_event = [&](MemberId, const PassedEvent&) { ++event_count; }});
    };
    for (int frame = 0; frame < 600 && !with_matrices; ++frame) step();
    return step;
}

}  // namespace

std::vector<Case> make_controller_cases() {
    std::vector<Case> cases;
    for (const size_t count : {1, 1000}) {
        const auto add_case = [&](std::string_view name, bool with_matrices, float jitter) {
            cases.push_back({fmt::format("controller/{}, x{}", name, count),
                             count,
                             {{"Kineo", [=] { return make_locomotion_step(count, with_matrices, jitter); }}}});
        };
        add_case("logic, steady speed", false, 0);
        add_case("logic, changing speed", false, 0.01f);
        add_case("to palette, changing speed", true, 0.01f);
    }
    return cases;
}

}  // namespace kineo::bench
