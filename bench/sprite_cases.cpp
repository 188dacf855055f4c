#include <fmt/format.h>

#include <cstring>
#include <random>

#include "cases.h"
#include "kineo/cook/flipbook.h"

namespace kineo::bench {
namespace {

/// Sprites on 32 clips of 4 to 24 frames of uneven length, each with its own clip, speed and time.
std::shared_ptr<SpriteBatch> make_batch(size_t count) {
    std::mt19937 rng(1);
    const auto next_uniform = [&](double min, double max) { return std::uniform_real_distribution(min, max)(rng); };
    source::Sprites sprites{.pages = {{.image = Image(8, 8)}}, .is_prepacked = true};
    for (int clip = 0; clip < 32; ++clip) {
        SpriteSequence& sequence = sprites.clips.emplace_back();
        sequence.playback.wrap = static_cast<Wrap>(clip % 3);
        for (size_t key = 4 + rng() % 21; key > 0; --key) {
            sequence.keys.push_back({sprites.frames.size(), next_uniform(0.03, 0.2)});
            sprites.frames.push_back({.rect = {0, 0, 8, 8}, .size = {8, 8}});
        }
    }
    const Flipbook flipbook = cook(std::move(sprites)).value();

    auto batch = std::make_shared<SpriteBatch>(flipbook);
    batch->reserve(count);
    while (batch->size() < count) {
        const SpritePlacement placement{.position = {next_uniform(0, 1920), next_uniform(0, 1080), 0}};
        batch->add(flipbook.clips[rng() % flipbook.clips.size()], placement,
                   {next_uniform(0.5, 2), next_uniform(0, 1)});
    }
    return batch;
}

template <class Item>
Case make_batch_case(std::string_view name, size_t count, size_t items_per_sprite) {
    const auto write = [=]() -> Step {
        return [batch = make_batch(count), out = std::vector<Item>(count * items_per_sprite)]() mutable {
            batch->advance(1.0 / 60);
            batch->write(out);
        };
    };
    const auto copy = [=]() -> Step {
        return [from = std::vector<Item>(count * items_per_sprite),
                to = std::vector<Item>(count * items_per_sprite)]() mutable {
            std::memcpy(to.data(), from.data(), from.size() * sizeof(Item));
        };
    };
    return {fmt::format("sprites/advance and write {}, x{}", name, count), count, {{"Kineo", write}, {"memcpy", copy}}};
}

}  // namespace

std::vector<Case> make_sprite_cases() {
    return {make_batch_case<SpriteInstance>("instances", 1000, 1),
            make_batch_case<SpriteInstance>("instances", 1'000'000, 1),
            make_batch_case<SpriteVertex>("a mesh", 1000, 4), make_batch_case<SpriteVertex>("a mesh", 1'000'000, 4)};
}

}  // namespace kineo::bench
