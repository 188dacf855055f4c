#include "formats/gltf/gltf_file.h"

namespace kineo::test {
namespace {

using formats::is_gltf;
using formats::read_gltf;
using testing::HasSubstr;
using testing::StartsWith;

const std::vector<Vec3> triangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
constexpr std::string_view triangle_in_base64 = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";

std::string make_text_with_uri(std::string_view uri) {
    return GltfFile().set("/buffers/0/uri", fmt::format("\"{}\"", uri)).to_text();
}

std::string make_embedded_text() {
    return make_text_with_uri(fmt::format("data:application/octet-stream;base64,{}", triangle_in_base64));
}

void expect_triangle(std::string_view text, const formats::Neighbours& file_resolver = {}) {
    const auto model = read_gltf(to_bytes(text), file_resolver);
    ASSERT_TRUE(model) << model.error().message;
    EXPECT_EQ(model->meshes.at(0).positions, triangle);
}

TEST(GltfContainer, IsDetectedByContents) {
    EXPECT_TRUE(is_gltf(GltfFile().to_glb()));
    EXPECT_TRUE(is_gltf(to_bytes("\xEF\xBB\xBF\r\n{ \"x\": \"\\\\\", \"asset\" : {}}")));
    EXPECT_FALSE(is_gltf(to_bytes(R"({"frames": {"asset": 1}, "meta": "asset", "x": "\"asset\":"})")));
    EXPECT_FALSE(is_gltf(to_bytes("Kaydara FBX Binary")));
    EXPECT_FALSE(is_gltf({}));
}

TEST(GltfContainer, ReadsDataUris) {
    expect_triangle(make_embedded_text());
    expect_triangle("\xEF\xBB\xBF" + make_embedded_text() + "\r\n");
    std::string escaped = "DATA:,";
    const GltfFile file;
    for (const std::byte byte : file.get_buffer()) escaped += fmt::format("%{:02x}", std::to_integer<int>(byte));
    expect_triangle(make_text_with_uri(escaped));
    EXPECT_EQ(get_error_message(read_gltf(to_bytes(make_text_with_uri("data:;base64,AA*A")))),
              "buffers[0]: the embedded data is not base64");
}

TEST(GltfContainer, ResolvesEscapedAndAbsoluteUris) {
    const auto expect_found = [](std::string_view uri, const std::string& path) {
        expect_triangle(make_text_with_uri(uri), make_single_file_resolver(path, GltfFile().get_buffer()));
    };
    expect_found("my%20%E6%A8%A1%E5%9E%8B.bin", "my 模型.bin");
    expect_found("my 模型.bin", "my 模型.bin");
    expect_found("100%.bin", "100%.bin");
    expect_found("a%20b.bin", "a%20b.bin");
    expect_found(R"(data\\a.bin)", "data/a.bin");
    expect_found(R"(C:\\art\\a.bin)", "a.bin");
    EXPECT_EQ(
        get_error_message(read_gltf(to_bytes(make_text_with_uri("b.bin")), make_single_file_resolver("a.bin", {}))),
        "buffers[0]: no file b.bin");
    EXPECT_THAT(get_error_message(read_gltf(to_bytes(make_text_with_uri("b.bin")))),
                HasSubstr("\"b.bin\" is a separate file"));
}

TEST(GltfContainer, RejectsInvalidUtf8) {
    const auto model = read_gltf(to_bytes("{\"asset\": {},\n\"nodes\": [{\"name\": \"t\xEAte\"}]}"));
    EXPECT_THAT(get_error_message(model), testing::AllOf(HasSubstr("line 2"), HasSubstr("UTF-8")));
}

TEST(GltfContainer, RejectsEveryTruncation) {
    for (const std::vector<std::byte>& complete_file : {GltfFile().to_glb(), to_bytes(make_embedded_text())}) {
        ASSERT_TRUE(read_gltf(complete_file));
        for (auto end = complete_file.begin(); end != complete_file.end(); ++end) {
            EXPECT_FALSE(read_gltf(std::vector(complete_file.begin(), end))) << end - complete_file.begin();
        }
    }
}

TEST(GltfContainer, ReportsUnsupportedVersion1) {
    std::vector<std::byte> binary = GltfFile().to_glb();
    binary[4] = std::byte{1};
    for (const auto& file :
         {binary, to_bytes(R"({"asset": {"version": "1.0"}})"), to_bytes(R"({"accessors": {"a": {}}})")}) {
        EXPECT_TRUE(is_gltf(file));
        EXPECT_THAT(get_error_message(read_gltf(file)), StartsWith("the glTF version is 1.0"));
        EXPECT_EQ(read_gltf(file).error().code, ErrorCode::unsupported);
    }
}

TEST(GltfContainer, RejectsOnlyRequiredGeometryOrAnimationExtensions) {
    EXPECT_EQ(GltfFile().set("/extensionsRequired", R"(["KHR_mesh_quantization", "ACME_nurbs"])").read_error_message(),
              "extensionsRequired[1]: the extension ACME_nurbs is not supported");
    EXPECT_THAT(GltfFile().set("/extensionsRequired", R"(["KHR_materials_sheen"])").read().warnings,
                testing::ElementsAre(HasSubstr("KHR_materials_sheen")));
    EXPECT_THAT(GltfFile().set("/extensionsUsed", R"(["ACME_nurbs"])").read().warnings, testing::IsEmpty());
}

TEST(GltfContainer, ErrorsIncludeJsonPath) {
    const auto read_error = [](const std::string& pointer, std::string_view value) {
        return GltfFile().set(pointer, value).read_error_message();
    };
    EXPECT_EQ(read_error("/nodes/0/mesh", "7"),
              "nodes[0].mesh is 7; expected an index into meshes, which has 1 elements");
    EXPECT_EQ(read_error("/nodes/0/scale", R"([1, "2", 3])"), R"(nodes[0].scale[1] is "2"; expected a number)");
    EXPECT_EQ(read_error("/accessors/0/count", "null"), "accessors[0].count is null; expected a number");
    EXPECT_EQ(read_error("/bufferViews/0", "{}"), "bufferViews[0].buffer is missing; expected a number");
    EXPECT_THAT(read_error("/accessors/0/count", "2.5"), StartsWith("accessors[0].count is 2.5; expected an integer"));
    EXPECT_THAT(read_error("/accessors/0/byteOffset", "4"),
                StartsWith("accessors[0]: 3 elements with stride 12 at offset 4"));
    EXPECT_THAT(read_error("/bufferViews/0/byteStride", "8"),
                StartsWith("bufferViews[0].byteStride: the stride is 8; expected at least"));
    EXPECT_THAT(read_error("/bufferViews/0/byteLength", "40"), StartsWith("bufferViews[0]: the range ends at byte 40"));
}

TEST(GltfLimits, RejectsDeeplyNestedJson) {
    const std::string nested_json =
        R"({"asset": {}, "extras": )" + std::string(100'000, '[') + std::string(100'000, ']') + "}";
    EXPECT_THAT(get_error_message(read_gltf(to_bytes(nested_json))), HasSubstr("nesting depth exceeds"));
}

TEST(GltfLimits, ChecksNodeAndClipCountsWhileParsing) {
    // The text is truncated, so only a check during parsing can report the limit.
    const auto read_array = [](std::string_view key) {
        std::string text = fmt::format(R"({{"asset": {{}}, "{}": [)", key);
        for (int index = 0; index < 70000; ++index) text += R"({"a": [1, 2]},)";
        return get_error_message(formats::read_gltf(to_bytes(text)));
    };
    EXPECT_EQ(read_array("nodes"), "nodes: the file exceeds the limit of 65536 nodes");
    EXPECT_EQ(read_array("animations"), "animations: the file exceeds the limit of 16384 clips");
    EXPECT_THAT(read_array("materials"), HasSubstr("invalid JSON"));
}

TEST(GltfLimits, RejectsHugeCountWithoutBufferView) {
    GltfFile file;
    file.set("/accessors/0/bufferView", "null").set("/accessors/0/count", 4'000'000'000);
    EXPECT_THAT(file.read_error_message(), HasSubstr("limit of 16777216 vertices"));
    // A mesh of which no copy is shown counts towards no limit, so it must not be read.
    file.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", file.add(3, {}));
    EXPECT_TRUE(file.read().meshes.empty());
}

TEST(GltfLimits, CountsEveryReferenceToAccessor) {
    GltfFile meshes;
    meshes.add_attribute("POSITION", 3, std::vector<float>(90'000));
    for (int copy = 0; copy < 600; ++copy) meshes.set("/nodes/-", R"({"mesh": 0})");
    EXPECT_THAT(meshes.read_error_message(), HasSubstr("limit of 16777216 vertices"));

    GltfFile clips;
    clips.add_channel(R"({"node": 0, "path": "scale"})", std::vector<float>(40'000),
                      clips.add(3, std::vector<float>(120'000)));
    for (int copy = 0; copy < 900; ++copy) {
        clips.set("/animations/0/channels/-", R"({"sampler": 0, "target": {"node": 0, "path": "scale"}})");
    }
    EXPECT_THAT(clips.read_error_message(), HasSubstr("limit of 33554432 keys"));
}

}  // namespace
}  // namespace kineo::test
