#include "formats/gltf/geometry/meshopt_codec.h"

#include <gmock/gmock.h>

#include <vector>

namespace kineo::test {
namespace {

using testing::ElementsAre;
using testing::Optional;

/// A version 1 stream of 4-byte elements, whose baseline element is the bytes 0xFF, 1, 2, 3.
std::vector<uint8_t> make_v1_stream(std::vector<uint8_t> blocks, uint8_t channel_mode) {
    blocks.insert(blocks.begin(), formats::gltf::meshopt_v1_header);
    blocks.resize(blocks.size() + 19);
    blocks.insert(blocks.end(), {0xFF, 1, 2, 3, channel_mode});
    return blocks;
}

std::optional<std::vector<uint32_t>> decode_v1_stream(const std::vector<uint8_t>& stream, size_t count) {
    std::vector<uint32_t> elements(count);
    if (!formats::gltf::decode_meshopt_v1(stream, 4, {reinterpret_cast<uint8_t*>(elements.data()), 4 * count}))
        return std::nullopt;
    return elements;
}

TEST(MeshoptV1, AppliesEachChannelMode) {
    // Byte 0 has the literal deltas 2 and 3, which are +1 and -2 in zigzag form. The other bytes have none.
    const std::vector<uint8_t> block{0b10'10'10'11, 2, 3};
    EXPECT_THAT(decode_v1_stream(make_v1_stream(block, 0), 2), Optional(ElementsAre(0x03020100, 0x030201FE)));
    EXPECT_THAT(decode_v1_stream(make_v1_stream(block, 1), 2), Optional(ElementsAre(0x03020200, 0x030201FE)));
    // XOR with the deltas rotated right by 4 bits.
    EXPECT_THAT(decode_v1_stream(make_v1_stream(block, 0x42), 2), Optional(ElementsAre(0x230201FF, 0x130201FF)));
}

TEST(MeshoptV1, UnpacksEachBitWidthAndItsSentinel) {
    // One group for each byte, after its header. With XOR and no rotation, a delta is the change of its byte.
    std::vector<uint8_t> block{0b01'01'00'00};
    block.insert(block.end(), {1, 0b10, 0, 0x80});                    // 1 bit: 0, sentinel.
    block.insert(block.end(), {2, 0b10'11'0000, 0, 0, 0, 0x40});      // 2 bits: 2, sentinel.
    block.insert(block.end(), {2, 0xF5, 0, 0, 0, 0, 0, 0, 0, 0x20});  // 4 bits: sentinel, 5.
    block.insert(block.end(), {3, 0xFF, 0x10});                       // 8 bits, with no sentinel.
    block.resize(block.size() + 14);
    constexpr uint32_t first = 0x030201FF ^ 0xFF200200;
    EXPECT_THAT(decode_v1_stream(make_v1_stream(block, 2), 2), Optional(ElementsAre(first, first ^ 0x10054080)));
}

TEST(MeshoptV1, ABlockContinuesFromThePreviousOne) {
    // 256 elements that each add 1 to the last byte, then one that does not change.
    std::vector<uint8_t> blocks(1 + 256, 2);
    blocks[0] = 0b11'10'10'10;
    blocks[1] = 4;
    blocks.push_back(0b10'10'10'10);
    EXPECT_EQ(decode_v1_stream(make_v1_stream(blocks, 0), 257).value().back(), 0x040201FF);
}

TEST(MeshoptV1, RejectsMalformedStreams) {
    const std::vector<uint8_t> stream = make_v1_stream({0b10'10'10'11, 2, 3}, 0);
    for (auto end = stream.begin(); end != stream.end(); ++end)
        EXPECT_FALSE(decode_v1_stream({stream.begin(), end}, 2));
    EXPECT_FALSE(decode_v1_stream(stream, 1)) << "a byte is left over";
    EXPECT_FALSE(decode_v1_stream(stream, 1000));
    for (const uint8_t mode : {0x03, 0x10, 0x11})
        EXPECT_FALSE(decode_v1_stream(make_v1_stream({0b10'10'10'10}, mode), 2));
}

TEST(MeshoptColorFilter, ConvertsYCoCgAtEncodedPrecision) {
    // Y 100, Co 20, Cg -10 at 8 bits; then Y 5, Co 0, Cg 5 at 4 bits, where a step is 17.
    std::vector<uint8_t> bytes{100, 20, 0xF6, 0xFF, 5, 0, 5, 0b1010};
    formats::gltf::decode_meshopt_colors(bytes.data(), 2, 4);
    EXPECT_THAT(bytes, ElementsAre(130, 90, 90, 255, 0, 170, 0, 68));
    std::vector<uint16_t> words{1000, 0xFFFF, 2, 0x8000};
    formats::gltf::decode_meshopt_colors(words.data(), 1, 8);
    EXPECT_THAT(words, ElementsAre(997, 1002, 999, 0));
}

}  // namespace
}  // namespace kineo::test
