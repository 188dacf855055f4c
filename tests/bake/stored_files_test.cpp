// Frozen bakes, at 4 fps, of the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0) sliding 2 m along +X in 0.5 s.
#include <gtest/gtest.h>

#include "bake/textures/bake_decoder.h"
#include "kineo/load/files.h"
#include "kineo/load/flipbook.h"
#include "support/near.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

std::filesystem::path get_frozen_path(std::string_view name) {
    return std::filesystem::path(KINEO_FROZEN_FILES) / "version1" / name;
}

TEST(StoredBakes, Version1AtlasLoads) {
    const Flipbook flipbook = unwrap(load_flipbook(get_frozen_path("slide.json"), {}));
    const SpriteSequence sequence = unwrap(flipbook.clip("slide")).get_sequence();
    EXPECT_EQ(sequence.keys, (std::vector<SpriteKey>{{0, 0.25}, {1, 0.25}, {2, 0.25}}));
    EXPECT_EQ(sequence.playback.wrap, Wrap::once);
    EXPECT_TRUE(sequence.root_path.empty());
}

TEST(StoredBakes, Version1TexturesPlay) {
    const auto read_frozen_file = [](std::string_view name) { return read_file(get_frozen_path(name)); };
    for (const char* sidecar : {"slide.bones.json", "slide.vat.json"}) {
        const bake::BakeDecoder decoder(sidecar, read_frozen_file);
        ASSERT_EQ(decoder.get_vertex_count(), 3);
        Vec3 sum(0);
        for (size_t vertex = 0; vertex < 3; ++vertex) sum += decoder.decode_vertex(0, 0.75f, vertex).position;
        EXPECT_TRUE(is_near(sum, {1 + 3 * 1.5, 1, 0}, 1e-3)) << sidecar;
    }
}

}  // namespace
}  // namespace kineo::test
