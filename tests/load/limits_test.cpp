// Small files that exceed a limit when expanded. Each must be rejected for that limit before it is expanded.
#include "kineo/core/limits.h"

#include "kineo/kineo.h"
#include "support/ascii_image.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

/// The header of a TGA file of 10000x10000 pixels, which is 400 MB. Decoding would find that it is truncated.
std::string make_large_tga_header() {
    return encode_little_endian(1, {0, 0, 2}) + std::string(9, '\0') + encode_little_endian(2, {10000, 10000, 32});
}

TEST(Limits, ChecksTotalImageSizeBeforeDecoding) {
    const TemporaryDirectory directory;
    directory.write("a.tga", make_large_tga_header());
    const auto atlas =
        directory.write("atlas.json", R"({"textures": [{"image": "a.tga"}, {"image": "a.tga"}, {"image": "a.tga"}]})");
    const auto effect =
        directory.write("effect.json", R"({"textures": {"a": "a.tga", "b": "a.tga", "c": {"file": "a.tga"}}})");
    const auto exceeds_limit = testing::HasSubstr("limit of 1073741824 bytes of pixels");
    EXPECT_THAT(load_flipbook(atlas).error().message, exceeds_limit);
    EXPECT_THAT(load_effect(effect).error().message, exceeds_limit);
}

TEST(Limits, RejectsTooManyJsonValues) {
    std::string text = R"({"states": [)";
    for (size_t index = 0; index < limits::max_json_value_count; ++index) text += "0,";
    EXPECT_THAT(load_controller(copy_to_bytes(text)).error().message,
                testing::HasSubstr("value count exceeds the limit of 33554432"));
}

TEST(Limits, RejectsExcessiveYamlNestingBeforeParsing) {
    const std::string text = "%YAML 1.1\n--- !u!74 &1\nAnimationClip: " + std::string(limits::max_yaml_bytes / 2, '[');
    EXPECT_THAT(load_flipbook(copy_to_bytes(text)).error().message,
                testing::HasSubstr("line 2: the object exceeds the limit"));
}

}  // namespace
}  // namespace kineo::test
