#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <numbers>

#include "kineo/runtime.h"
#include "support/allocations.h"
#include "support/flipbooks.h"
#include "support/models.h"
#include "support/near.h"

namespace kineo::test {
namespace {

std::vector<SpriteInstance> write_instances(SpriteBatch& batch) {
    std::vector<SpriteInstance> instances(batch.size());
    batch.write(instances);
    return instances;
}

std::vector<SpriteVertex> write_vertices(SpriteBatch& batch) {
    std::vector<SpriteVertex> vertices(4 * batch.size());
    batch.write(vertices);
    return vertices;
}

/// The events of one sprite, with a `|` after each step.
std::string record_events_per_step(const Flipbook& flipbook, SpritePlayOptions play,
                                   std::initializer_list<double> steps) {
    SpriteBatch batch(flipbook);
    batch.advance(month_seconds);
    batch.add(flipbook.clips[0], {}, play);
    std::string names;
    for (const double step : steps) {
        batch.advance(step, [&](SpriteId /*sprite*/, const Event& event) { names += event.name; });
        names += "|";
    }
    return names;
}

TEST(SpriteBatch, WritesLargeBatchWithStreamingStores) {
    const Flipbook flipbook = make_four_frame_flipbook();
    SpriteBatch batch(flipbook);
    // Enough for the writes to go past the cache.
    for (int index = 0; index < 200'000; ++index) {
        const SpritePlacement placement{Vec3(index, 2, 3), 4, {5, 6}, {7, 8, 9, 10}};
        batch.add(flipbook.clips[0], placement, {.offset = index % 7 * 1.0});
    }
    uint32_t index = 0;
    for (const SpriteInstance& instance : write_instances(batch)) {
        const auto& [position, rotation, scale, tint] = instance.placement;
        ASSERT_TRUE(position == Vec3(index, 2, 3) && rotation == 4 && scale == Vec2(5, 6) &&
                    tint == Rgba8({7, 8, 9, 10}));
        ASSERT_EQ(instance.frame, index++ % 7 % 4);
    }
    EXPECT_EQ(index, 200'000U);
}

TEST(SpriteBatch, OutputsFirstFrameAtAnySpeed) {
    const Flipbook flipbook = make_four_frame_flipbook();
    SpriteBatch batch(flipbook);
    for (const double speed : {2.0, -1.0, 0.0}) batch.add(flipbook.clips[0], {}, {speed});
    for (const auto& expected : {std::array{0U, 3U, 0U}, {2U, 2U, 0U}, {0U, 1U, 0U}}) {
        const std::vector<SpriteInstance> instances = write_instances(batch);
        EXPECT_EQ((std::array{instances[0].frame, instances[1].frame, instances[2].frame}), expected);
        batch.advance(1);
    }
}

TEST(SpriteBatch, ReportsOnlyChangedRanges) {
    const Flipbook flipbook = make_four_frame_flipbook();
    SpriteBatch batch(flipbook);
    std::vector<SpriteId> sprites(300);
    for (SpriteId& sprite : sprites) sprite = batch.add(flipbook.clips[0], {}, {.speed = 0});
    std::vector<SpriteInstance> out(300);
    const auto write_changed_ranges = [&] {
        const std::span<const SpriteRange> ranges = batch.write(out);
        return std::vector(ranges.begin(), ranges.end());
    };
    EXPECT_EQ(write_changed_ranges(), (std::vector<SpriteRange>{{0, 300}}));
    batch.set_placement(sprites[299], {.position = {1, 0, 0}});
    batch.set_speed(sprites[70], 1);
    batch.advance(0.5);
    EXPECT_EQ(write_changed_ranges(), (std::vector<SpriteRange>{{256, 44}}));
    batch.advance(0.5);
    EXPECT_EQ(write_changed_ranges(), (std::vector<SpriteRange>{{64, 64}}));
    EXPECT_TRUE(write_changed_ranges().empty());
}

TEST(SpriteBatch, WritesQuadsInPlacementSpace) {
    const Flipbook flipbook = make_grid_flipbook(4, 2, 8, 1);
    SpriteBatch batch(flipbook);
    batch.add(flipbook.clips[0], {{10, 0, 1}, std::numbers::pi_v<float> / 2, {0.5f, 0.25f}}, {.offset = 5});
    const std::vector<SpriteVertex> mesh = write_vertices(batch);
    const std::array<Vec3, 4> corners{{{11, -2, 1}, {11, 2, 1}, {9, 2, 1}, {9, -2, 1}}};
    const std::array<Vec2, 4> uvs{{{0.25, 1}, {0.5, 1}, {0.5, 0.5}, {0.25, 0.5}}};
    for (size_t corner = 0; corner < 4; ++corner) {
        EXPECT_TRUE(is_near(mesh[corner].position, corners[corner]));
        EXPECT_EQ(mesh[corner].uv, uvs[corner]);
    }
    std::vector<uint32_t> indices(12);
    SpriteBatch::write_indices(indices);
    EXPECT_EQ(indices, (std::vector<uint32_t>{0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7}));
}

TEST(SpriteBatch, KeepsFrameRateAfterThirtyDays) {
    const Flipbook flipbook = make_grid_flipbook(5, 3, 13, 12);
    SpriteBatch batch(flipbook);
    batch.add(flipbook.clips[0]);
    batch.advance(month_seconds);
    for (int step = 0; step < 1440; ++step) {
        ASSERT_EQ(write_instances(batch)[0].frame, (30 * 24 * 3600 * 12 + step / 12) % 13);
        batch.advance(1.0 / 144);
    }
}

TEST(SpriteBatch, FlipsTrimmedFrameAboutPivot) {
    const AtlasRegion cell{.rect = {0, 0, 2, 8}, .size = {10, 8}, .offset = {7, 0}, .pivot = {0.3f, 0.5f}};
    const Flipbook flipbook = cook({.pages = {{.image = Image(2, 8)}}, .is_prepacked = true, .frames = {cell}}).value();
    SpriteBatch batch(flipbook);
    batch.add(flipbook.clips[0], {.scale = {-1, 1}});
    const std::vector<SpriteVertex> mesh = write_vertices(batch);
    EXPECT_TRUE(is_near(mesh[0].position, {-4, -4, 0}) && mesh[0].uv.x == 0);
    EXPECT_TRUE(is_near(mesh[1].position, {-6, -4, 0}) && mesh[1].uv.x == 1);
}

TEST(SpriteBatch, ReportsEachEventOncePerCrossing) {
    const std::vector<Event> events{{"a", 0}, {"b", 1.5}, {"c", 4}};
    EXPECT_EQ(record_events_per_step(make_four_frame_flipbook({}, events), {}, {0, 0, 1.5, 2.5, 9.5}),
              "a||b|ca|bcabcab|");
    EXPECT_EQ(record_events_per_step(make_four_frame_flipbook({Wrap::once}, events), {}, {1, 99, 1}), "a|bc||");
    EXPECT_EQ(record_events_per_step(make_four_frame_flipbook({Wrap::once}, events), {.speed = -1}, {1, 99, 1}),
              "c|ba||");
    EXPECT_EQ(record_events_per_step(make_four_frame_flipbook({}, events), {.offset = 1.5}, {1, 1}), "b||");
    EXPECT_EQ(record_events_per_step(make_four_frame_flipbook({Wrap::ping_pong}, events), {}, {5.9, 0.1}), "abcb|a|");
}

TEST(SpriteBatch, DoesNotReportTheEndOfALoopAtItsStart) {
    const Flipbook flipbook = make_four_frame_flipbook({}, {{"start", 0}, {"end", 4}});
    EXPECT_EQ(record_events_per_step(flipbook, {}, {1}), "start|");
    EXPECT_EQ(record_events_per_step(flipbook, {.speed = -1}, {1}), "end|");
    EXPECT_EQ(record_events_per_step(flipbook, {.speed = 0}, {1, 1}), "start||");
}

TEST(SpriteBatch, ReversesFromEndOfFinishedClip) {
    const Flipbook flipbook = make_four_frame_flipbook({Wrap::once});
    SpriteBatch batch(flipbook);
    const SpriteId sprite = batch.add(flipbook.clips[0]);
    batch.advance(3.9);
    EXPECT_FALSE(batch.is_finished(sprite));
    batch.advance(100);
    EXPECT_TRUE(batch.is_finished(sprite));
    batch.set_speed(sprite, -1);
    batch.advance(1.5);
    EXPECT_EQ(write_instances(batch)[0].frame, 2);
}

TEST(SpriteBatch, IgnoresStaleIds) {
    const Flipbook flipbook = make_four_frame_flipbook();
    SpriteBatch batch(flipbook);
    const SpriteId removed_sprite = batch.add(flipbook.clips[0]);
    batch.remove(removed_sprite);
    const SpriteId new_sprite = batch.add(flipbook.clips[0]);
    batch.remove(removed_sprite);
    batch.remove({});
    EXPECT_FALSE(batch.contains(removed_sprite));
    EXPECT_TRUE(batch.contains(new_sprite));
    EXPECT_EQ(batch.size(), 1);
}

TEST(SpriteBatch, MatchesReferenceListUnderRandomEdits) {
    struct Entry {
        SpriteId id;
        float order;
        float sequence_number;
    };
    const Flipbook flipbook = make_four_frame_flipbook();
    SpriteBatch batch(flipbook);
    std::vector<Entry> entries;
    std::vector<SpriteInstance> uploaded;
    Rng rng(1);
    for (int edit = 0; edit < 20'000; ++edit) {
        const uint32_t kind = entries.empty() ? 0 : rng.next_index(20);
        const auto order = static_cast<float>(rng.next_index(5));
        const auto sequence_number = static_cast<float>(edit);
        const auto selected_entry = entries.begin() + rng.next_index(std::max<size_t>(entries.size(), 1));
        if (kind < 8) {
            entries.push_back(
                {batch.add(flipbook.clips[0], {Vec3(sequence_number)}, {rng.next_uniform(0, 0.01)}, order), order,
                 sequence_number});
        } else if (kind < 15) {
            batch.remove(selected_entry->id);
            entries.erase(selected_entry);
        } else if (kind < 19) {
            batch.set_order(selected_entry->id, selected_entry->order = order);
        } else {
            batch.advance(0.1);
            std::vector<SpriteInstance> written(batch.size());
            uploaded.resize(written.size());
            for (const auto [first, count] : batch.write(written))
                std::copy_n(&written[first], count, &uploaded[first]);
            std::ranges::sort(entries, {},
                              [](const Entry& entry) { return std::pair(entry.order, entry.sequence_number); });
            ASSERT_EQ(written.size(), entries.size());
            for (size_t index = 0; index < entries.size(); ++index) {
                ASSERT_EQ(uploaded[index].placement.position.x, entries[index].sequence_number);
                ASSERT_EQ(uploaded[index].frame, written[index].frame);
            }
        }
    }
}

TEST(SpriteBatch, UpdateDoesNotAllocate) {
    const Flipbook flipbook = make_four_frame_flipbook({}, {{"an event with a name too long to be kept in place", 1}});
    SpriteBatch batch(flipbook);
    batch.reserve(2000);
    std::vector<SpriteInstance> instances(1000);
    std::vector<SpriteVertex> vertices(4000);
    int events = 0;

    const size_t allocations_before = get_allocation_count();
    for (int frame = 0; frame < 1000; ++frame) {
        const SpriteId sprite = batch.add(flipbook.clips[0], {}, {}, static_cast<float>(-frame));
        batch.play(sprite, flipbook.clips[0]);
        if (frame % 3 == 0) batch.remove(sprite);
        batch.advance(0.1, [&](SpriteId /*sprite*/, const Event& /*event*/) { ++events; });
        batch.write(instances);
        batch.write(vertices);
    }
    EXPECT_EQ(get_allocation_count(), allocations_before);
    EXPECT_GT(events, 0);
}

}  // namespace
}  // namespace kineo::test
