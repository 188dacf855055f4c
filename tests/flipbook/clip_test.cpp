#include <gtest/gtest.h>

#include <cmath>

#include "flipbook/timeline.h"
#include "kineo/runtime.h"
#include "support/flipbooks.h"

namespace kineo::test {
namespace {

/// The frame at each whole second from `first`, as digits.
std::string format_played_frames(const SpritePlayback& playback, int first = 0) {
    const SpriteClip clip = make_four_frame_flipbook().clips[0].with(playback);
    std::string frames;
    for (int second = first; second < first + 14; ++second) frames += std::to_string(clip.sample(second).index);
    return frames;
}

TEST(SpriteClip, ClampsEventTimeToClipEnd) {
    const Flipbook flipbook = make_grid_flipbook(1, 1, 1, 1, {{"blink", {{0, 1e-5}}, {}, {{"late", 24 * 3600}}}});
    EXPECT_EQ(flipbook.clips[0].get_timeline()->get_markers()[0].phase, UINT32_MAX);
}

TEST(SpriteClip, PlaysEveryWrapModeAndDirection) {
    EXPECT_EQ(format_played_frames({Wrap::loop}), "01230123012301");
    EXPECT_EQ(format_played_frames({Wrap::once}, -2), "00012333333333");
    EXPECT_EQ(format_played_frames({Wrap::ping_pong}), "01232101232101");
    EXPECT_EQ(format_played_frames({Wrap::loop, true}), "32103210321032");
    EXPECT_EQ(format_played_frames({Wrap::ping_pong, true}), "32101232101232");
}

TEST(SpriteClip, StopsAfterItsRepeats) {
    EXPECT_EQ(format_played_frames({Wrap::loop, false, 2}), "01230123333333");
    EXPECT_EQ(format_played_frames({Wrap::ping_pong, false, 1}), "01233333333333");
    EXPECT_EQ(format_played_frames({Wrap::ping_pong, false, 2}), "01232100000000");
    EXPECT_EQ(format_played_frames({Wrap::ping_pong, true, 3}), "32101232100000");
    EXPECT_NEAR(make_four_frame_flipbook({Wrap::ping_pong, false, 3}).clips[0].get_duration(), 10, 1e-8);
    EXPECT_EQ(make_four_frame_flipbook().clips[0].get_duration(), HUGE_VAL);
}

TEST(SpriteClip, KeepsUnevenDurationsAndEmptyKeys) {
    const Flipbook flipbook =
        make_grid_flipbook(4, 1, 4, 1, {{"uneven", {{2, 60}, {0, 0.001}, {1, 0.001}, {3, 0.001}, {{}, 0.497}}}});
    const SpriteClip& clip = flipbook.clips[0];
    for (const double start : {0.0, 60.5 * 42843}) {
        EXPECT_EQ(clip.sample(start + 59.99999).index, 2);
        EXPECT_EQ(clip.sample(start + 60).index, 0);
        EXPECT_EQ(clip.sample(start + 60.001).index, 1);
        EXPECT_EQ(clip.sample(start + 60.00299).index, 3);
        EXPECT_TRUE(clip.sample(start + 60.003).empty());
    }
}

TEST(SpriteClip, ClampsNonFiniteTimes) {
    const SpriteClip once = make_four_frame_flipbook({Wrap::once}).clips[0];
    EXPECT_EQ(once.sample(NAN).index, 0);
    EXPECT_EQ(once.sample(-HUGE_VAL).index, 0);
    EXPECT_EQ(once.sample(HUGE_VAL).index, 3);
    EXPECT_LT(make_four_frame_flipbook().clips[0].sample(1e300).index, 4);
}

TEST(SpriteFrame, OffsetsTrimmedQuadByPivot) {
    const AtlasRegion cell{.rect = {10, 20, 4, 2}, .size = {16, 8}, .offset = {3, 1}, .pivot = {0.25f, 1}};
    const SpriteFrame frame = make_frames({&cell, 1}, std::array{Image(100, 40)}, 2)[0];
    EXPECT_EQ(frame.quad, Vec4(-1, 5, 3, 7) / 2.0f);
    EXPECT_EQ(frame.size, Vec2(8, 4));
    EXPECT_EQ(frame.uvs[0], Vec2(0.1f, 0.55f));
    EXPECT_EQ(frame.uvs[2], Vec2(0.14f, 0.5f));
}

TEST(SpriteFrame, UndoesClockwiseAtlasRotation) {
    // A picture two wide and one high, red then green, lies with red above green.
    Image page(1, 2, {255, 0, 0, 255});
    page.at(0, 1) = {0, 255, 0, 255};
    const AtlasRegion cell{.rect = {0, 0, 1, 2}, .rotated = true, .size = {3, 1}, .offset = {1, 0}};
    EXPECT_EQ(cell.extract_image(page).pixels, (std::vector<Rgba8>{{}, page.at(0, 0), page.at(0, 1)}));
    const SpriteFrame frame = make_frames({&cell, 1}, {&page, 1})[0];
    EXPECT_EQ(frame.uvs, (std::array{Vec2(0, 0), Vec2(0, 1), Vec2(1, 1), Vec2(1, 0)}));
}

/// Expects a clip, a grid and a batch to show frame `n mod count`, in its own cell, on and just before every boundary.
void expect_matching_frames(int columns, int rows, int count, double rate, double start) {
    const Flipbook flipbook = make_grid_flipbook(columns, rows, count, rate);
    const GridFlipbook grid{static_cast<uint32_t>(columns), static_cast<uint32_t>(rows), static_cast<uint32_t>(count),
                            0, rate};
    const auto first = static_cast<int64_t>(start * rate);
    for (int64_t step = first; step < first + 300; ++step) {
        for (const double fraction : {0.0, 0.5, 0.999}) {
            const double time = (static_cast<double>(step) + fraction) / rate;
            const auto expected = static_cast<uint32_t>((step % count + count) % count);
            SpriteBatch batch(flipbook);
            batch.add(flipbook.clips[0]);
            batch.advance(time);
            std::array<SpriteInstance, 1> instance;
            batch.write(instance);
            const SpriteFrame& frame = flipbook.clips[0].sample(time);
            ASSERT_EQ(frame.index, expected) << time;
            ASSERT_EQ(instance[0].frame, expected) << time;
            ASSERT_EQ(grid.get_cell_index(time), expected) << time;
            ASSERT_EQ(grid.get_cell_uvs(expected), Vec4(frame.uvs[3], frame.uvs[1]));
            const glm::ivec2 cell(expected % columns, expected / columns);
            ASSERT_EQ(frame.uvs[3], Vec2(cell) / Vec2(columns, rows));
        }
    }
}

TEST(FlipbookConsistency, MatchesOnNonSquareGrids) {
    expect_matching_frames(4, 2, 8, 12, 0);
    expect_matching_frames(2, 4, 8, 12, 0);
}

TEST(FlipbookConsistency, WrapsNegativeTime) {
    expect_matching_frames(4, 2, 8, 12, -10);
}

TEST(FlipbookConsistency, SkipsUnusedCells) {
    expect_matching_frames(5, 5, 24, 30, 0);
    expect_matching_frames(5, 3, 13, 11, 0);
}

TEST(FlipbookConsistency, IsExactAfterThirtyDays) {
    for (const double rate : {11.0, 12.0, 29.97, 60.0}) expect_matching_frames(20, 15, 300, rate, month_seconds);
}

TEST(FlipbookConsistency, ComputesRowOfExactQuotient) {
    for (const int columns : {41, 47, 55, 61}) expect_matching_frames(columns, 2, 2 * columns, 30, 0);
}

TEST(GridFlipbook, StartsInstanceOnFirstFrame) {
    const GridFlipbook grid{
        .columns = 4, .rows = 4, .frame_count = 5, .first_frame = 3, .rate = 10, .wrap = Wrap::once};
    const double start = month_seconds + 0.037;
    EXPECT_EQ(grid.get_cell_index(start - 1, start), 3);
    EXPECT_EQ(grid.get_cell_index(start, start), 3);
    EXPECT_EQ(grid.get_cell_index(start + 0.2, start), 5);
    EXPECT_EQ(grid.get_cell_index(start + 99, start), 7);
}

TEST(GridFlipbook, PingPongMatchesSpriteClip) {
    const GridFlipbook grid{.columns = 4, .rate = 1, .wrap = Wrap::ping_pong};
    std::string frames;
    for (int second = -7; second < 7; ++second) frames += std::to_string(grid.get_cell_index(second));
    EXPECT_EQ(frames, format_played_frames({Wrap::ping_pong}, -7));
}

TEST(GridFlipbook, RejectsFrameRangeOutsideGrid) {
    EXPECT_TRUE((GridFlipbook{4, 2, 5, 3}.validate()));
    EXPECT_EQ((GridFlipbook{4, 2, 6, 3}.validate().error().message), "6 frames from frame 3 do not fit a grid of 4x2");
    EXPECT_FALSE((GridFlipbook{0, 2}.validate()));
}

}  // namespace
}  // namespace kineo::test
