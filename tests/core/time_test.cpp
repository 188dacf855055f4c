#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "kineo/core/clip_timing.h"
#include "kineo/core/playhead.h"

namespace kineo {
namespace {

constexpr double month_seconds = 30 * 24 * 3600;

std::vector<double> sample_times(Playhead playhead, double step, int count) {
    std::vector<double> times;
    for (int index = 0; index < count; ++index) {
        times.push_back(playhead.get_seconds());
        playhead.advance(step);
    }
    return times;
}

TEST(Clock, CountsFramesExactlyAfterAMonth) {
    for (const int rate : {24, 30, 60, 90, 144, 240}) {
        Clock clock;
        clock.seek(month_seconds);
        for (int frame = 0; frame < rate * 100; ++frame) clock.advance(1.0 / rate);
        EXPECT_EQ(clock.seconds(), month_seconds + 100) << rate;
    }
}

TEST(Clock, ScalesAndPauses) {
    Clock clock;
    clock.time_scale = 0.5;
    EXPECT_EQ(clock.advance(3), 1.5);
    clock.paused = true;
    EXPECT_EQ(clock.advance(3), 0);
    EXPECT_EQ(clock.seconds(), 1.5);
}

TEST(Clock, IgnoresNanAndSaturates) {
    Clock clock;
    EXPECT_EQ(clock.advance(NAN), 0);
    for (int step = 0; step < 3; ++step) clock.advance(INFINITY);
    EXPECT_EQ(clock.get_ticks(), max_ticks);
    for (int step = 0; step < 3; ++step) clock.advance(-1e300);
    EXPECT_EQ(clock.get_ticks(), -max_ticks);
}

TEST(WrapPhase, ClampsRepeatsOrReflects) {
    for (const auto& [cycles, once, loop, ping_pong] : {std::tuple(0.25, 0.25, 0.25, 0.25),
                                                        {1, 1, 0, 1},
                                                        {1.25, 1, 0.25, 0.75},
                                                        {6.25, 1, 0.25, 0.25},
                                                        {-0.25, 0, 0.75, 0.25},
                                                        {1e300, 1, 0, 0},
                                                        {std::nan(""), 0, 0, 0}}) {
        EXPECT_EQ(wrap_phase(Wrap::once, cycles), once) << cycles;
        EXPECT_EQ(wrap_phase(Wrap::loop, cycles), loop) << cycles;
        EXPECT_EQ(wrap_phase(Wrap::ping_pong, cycles), ping_pong) << cycles;
    }
    EXPECT_EQ(compute_period_phase(Wrap::ping_pong, 1.5), 0.75);
    EXPECT_EQ(wrap_directed_phase(Wrap::loop, -2, true), 1);
}

TEST(ClipTiming, DispatchesEventsInPlaybackOrder) {
    const ClipTiming clip{.duration = 2, .events = std::vector<Event>{{"a", 0}, {"b", 1}}};
    const auto record_events = [&](Wrap wrap, double from, double to, bool include_start) {
        std::string names;
        dispatch_events(clip, wrap, from, to, include_start, [&](const Event& event) { names += event.name; });
        return names;
    };
    EXPECT_EQ(record_events(Wrap::loop, 0, 1.5, true), "abab");
    EXPECT_EQ(record_events(Wrap::loop, 0, 1.5, false), "bab");
    EXPECT_EQ(record_events(Wrap::loop, 1.25, 0.25, false), "ab");
    EXPECT_EQ(record_events(Wrap::once, 0, 9, false), "b");
    EXPECT_EQ(record_events(Wrap::ping_pong, 0, 2, false), "bba");
}

TEST(ClipTiming, ComputesRootMotionForEachWrapMode) {
    const RootMotionTrack track(std::vector{Vec4(0), Vec4(0, 0, 4, 0)});
    EXPECT_EQ(compute_root_motion(track, Wrap::loop, 0.25, 1.5).translation.z, 5);
    EXPECT_EQ(compute_root_motion(track, Wrap::once, 0.25, 1.5).translation.z, 3);
    EXPECT_EQ(compute_root_motion(track, Wrap::ping_pong, 0.25, 1.5).translation.z, 1);
}

TEST(Playhead, WrapsForwards) {
    EXPECT_EQ(sample_times(Playhead(2, {Wrap::once}), 0.75, 5), (std::vector{0.0, 0.75, 1.5, 2.0, 2.0}));
    EXPECT_EQ(sample_times(Playhead(2, {Wrap::loop}), 1, 5), (std::vector{0.0, 1.0, 0.0, 1.0, 0.0}));
    EXPECT_EQ(sample_times(Playhead(2, {Wrap::ping_pong}), 1, 6), (std::vector{0.0, 1.0, 2.0, 1.0, 0.0, 1.0}));
}

TEST(Playhead, PlaysInReverseFromTheEnd) {
    EXPECT_EQ(sample_times(Playhead(2, {Wrap::once, -1}), 0.75, 5), (std::vector{2.0, 1.25, 0.5, 0.0, 0.0}));
    EXPECT_EQ(sample_times(Playhead(2, {Wrap::loop, -2}), 0.5, 5), (std::vector{2.0, 1.0, 2.0, 1.0, 2.0}));
    EXPECT_EQ(sample_times(Playhead(2, {Wrap::ping_pong, -1}), 1, 6), (std::vector{2.0, 1.0, 0.0, 1.0, 2.0, 1.0}));
    EXPECT_EQ(Playhead(2, {Wrap::loop, -1, 0.5}).get_seconds(), 1.5);
}

TEST(Playhead, CountsLoopsInStepLongerThanClip) {
    Playhead playhead(1);
    playhead.advance(3.25);
    EXPECT_EQ(playhead.get_phase(), 0.25);
    EXPECT_EQ(playhead.get_loop_count(), 3);
    playhead.advance(-5);
    EXPECT_EQ(playhead.get_phase(), 0.25);
    EXPECT_EQ(playhead.get_loop_count(), -2);
    playhead.seek(7.5);
    EXPECT_EQ(playhead.get_phase(), 0.5);
    EXPECT_EQ(playhead.get_loop_count(), 0);
}

TEST(Playhead, FinishesOnlyAtEndInPlaybackDirection) {
    Playhead playhead(1, {Wrap::once});
    EXPECT_FALSE(playhead.is_finished());
    playhead.advance(9);
    EXPECT_TRUE(playhead.is_finished());
    playhead.set_speed(-1);
    EXPECT_FALSE(playhead.is_finished());
    playhead.advance(0.25);
    EXPECT_EQ(playhead.get_seconds(), 0.75);
}

TEST(Playhead, IsExactAfterAMonth) {
    Playhead playhead(0.8);
    playhead.advance(month_seconds);
    for (int frame = 0; frame < 36; ++frame) playhead.advance(1.0 / 144);
    EXPECT_EQ(playhead.get_seconds(), 0.25);
}

TEST(Playhead, KeepsPhaseInRangeForExtremeInputs) {
    const std::vector<double> extreme_values{0, -1, 1e-12, 1.5, 1e300, HUGE_VAL, -HUGE_VAL, std::nan("")};
    for (const Wrap wrap : {Wrap::once, Wrap::loop, Wrap::ping_pong}) {
        for (const double duration : extreme_values) {
            for (const double speed : extreme_values) {
                Playhead playhead(duration, {wrap, speed, speed});
                for (const double step : extreme_values) {
                    playhead.advance(step);
                    EXPECT_TRUE(playhead.get_phase() >= 0 && playhead.get_phase() <= 1)
                        << duration << " " << speed << " " << step;
                }
            }
        }
    }
}

}  // namespace
}  // namespace kineo
