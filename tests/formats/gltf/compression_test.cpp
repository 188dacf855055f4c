#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "formats/gltf/exported_glb.h"
#include "support/near.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A square whose UVs are 255 times its x and y.
std::vector<std::byte> encode_draco_square(int method) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(2);
    const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const int uvs = builder.AddAttribute(draco::GeometryAttribute::GENERIC, 2, draco::DT_UINT8);
    for (uint32_t face = 0; face < 2; ++face) {
        const auto corners = face == 0 ? std::array<Vec3, 3>{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}
                                       : std::array<Vec3, 3>{{{0, 1, 0}, {1, 0, 0}, {1, 1, 0}}};
        const std::array<glm::vec<2, uint8_t>, 3> bytes{corners[0] * 255.0f, corners[1] * 255.0f, corners[2] * 255.0f};
        builder.SetAttributeValuesForFace(positions, draco::FaceIndex(face), &corners[0].x, &corners[1].x,
                                          &corners[2].x);
        builder.SetAttributeValuesForFace(uvs, draco::FaceIndex(face), &bytes[0].x, &bytes[1].x, &bytes[2].x);
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(method);
    draco::EncoderBuffer buffer;
    EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
    return to_bytes({buffer.data(), buffer.size()});
}

GltfFile make_draco_file(const std::vector<std::byte>& data) {
    GltfFile file;
    file.set("/accessors", R"([{"componentType": 5126, "type": "VEC3", "count": 4},
                               {"componentType": 5121, "type": "VEC2", "count": 4, "normalized": true},
                               {"componentType": 5123, "type": "SCALAR", "count": 6}])");
    file.set("/meshes/0/primitives/0", R"({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "extensions": {
        "KHR_draco_mesh_compression": {"bufferView": 1, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}}})");
    file.add_view(data);
    return file;
}

class GltfDraco : public testing::TestWithParam<draco::MeshEncoderMethod> {};

TEST_P(GltfDraco, DecodesTrianglesAndAttributes) {
    const source::Mesh mesh = make_draco_file(encode_draco_square(GetParam())).read().meshes.at(0);
    EXPECT_THAT(mesh.positions, testing::UnorderedElementsAre(Vec3(0), Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(1, 1, 0)));
    ASSERT_EQ(mesh.indices.size(), 6);
    const auto get_corner = [&](size_t index) { return mesh.positions.at(mesh.indices[index]); };
    for (const size_t first : {0, 3}) {
        EXPECT_EQ(glm::cross(get_corner(first + 1) - get_corner(first), get_corner(first + 2) - get_corner(first)),
                  Vec3(0, 0, 1));
    }
    for (const uint32_t vertex : mesh.indices) EXPECT_EQ(mesh.uvs.at(vertex), Vec2(mesh.positions[vertex]));
}

TEST_P(GltfDraco, IsExportedCompressedUntilTheMeshChanges) {
    const std::vector<std::byte> data = encode_draco_square(GetParam());
    source::Model model = make_draco_file(data).set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])").read();
    EXPECT_EQ(ExportedGlb(model).get_view("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/bufferView"),
              data);
    model.meshes[0].positions[0].z = 5;
    const ExportedGlb output(model);
    EXPECT_EQ(output.read().meshes.at(0).positions, model.meshes[0].positions);
    EXPECT_EQ(output.get("/extensionsRequired"), nullptr);
}

TEST_P(GltfDraco, RejectsEveryTruncation) {
    const std::vector<std::byte> complete_file = encode_draco_square(GetParam());
    for (auto end = complete_file.begin(); end != complete_file.end(); ++end) {
        EXPECT_THAT(make_draco_file({complete_file.begin(), end}).read_error_message(),
                    HasSubstr("KHR_draco_mesh_compression"))
            << end - complete_file.begin();
    }
}

TEST_P(GltfDraco, RejectsCountsAboveAccessorCounts) {
    std::vector<std::byte> data = encode_draco_square(GetParam());
    // In both methods, a count starts at byte 12.
    data.insert(data.begin() + 12, 4, std::byte{0x80});
    EXPECT_THAT(make_draco_file(data).read_error_message(), HasSubstr("the accessors allow at most"));
}

INSTANTIATE_TEST_SUITE_P(Methods, GltfDraco,
                         testing::Values(draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING));

/// Replaces the contents of an accessor's view, which has the same index, with what `encode` writes.
template <class Encode>
void compress(GltfFile& file, size_t view, std::string_view description, const Encode& encode) {
    std::vector<unsigned char> data(1024);
    data.resize(encode(data.data(), data.size()));
    const std::string position = fmt::format("/bufferViews/{}", view);
    const std::string extension = position + "/extensions/EXT_meshopt_compression";
    file.set("/buffers/1", R"({"byteLength": 1024})").set(position + "/buffer", 1).set(extension, description);
    file.set(extension + "/buffer", "0").set(extension + "/byteOffset", file.get_buffer().size());
    file.set(extension + "/byteLength", data.size()).add_view(data);
}

/// Positions are (1, 2, 3), (4, 5, 6) and (7, 8, 9), normals are the axes, and indices are 2, 0, 1.
GltfFile make_meshopt_file(bool as_triangles) {
    GltfFile file;
    file.add_attribute("NORMAL", 3, std::vector<int8_t>(9), true);
    file.set("/bufferViews/1/byteStride", 4).set("/meshes/0/primitives/0/indices", file.add<uint16_t>(1, {0, 0, 0}));
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
    compress(file, 0, R"({"mode": "ATTRIBUTES", "count": 3, "byteStride": 12, "filter": "EXPONENTIAL"})",
             [](auto* out, size_t size) {
                 // A 24-bit mantissa below an exponent, here -1.
                 std::array<uint32_t, 9> encoded_positions{};
                 for (uint32_t index = 0; index < 9; ++index) encoded_positions[index] = 0xFF000000 + 2 * (index + 1);
                 return meshopt_encodeVertexBuffer(out, size, encoded_positions.data(), 3, 12);
             });
    compress(file, 1, R"({"mode": "ATTRIBUTES", "count": 3, "byteStride": 4, "filter": "OCTAHEDRAL"})",
             [](auto* out, size_t size) {
                 const glm::mat3x4 axes(1);
                 std::array<int8_t, 12> encoded_normals{};
                 meshopt_encodeFilterOct(encoded_normals.data(), 3, 4, 8, &axes[0].x);
                 return meshopt_encodeVertexBuffer(out, size, encoded_normals.data(), 3, 4);
             });
    const std::string indices =
        fmt::format(R"({{"mode": "{}", "count": 3, "byteStride": 2}})", as_triangles ? "TRIANGLES" : "INDICES");
    compress(file, 2, indices, [&](auto* out, size_t size) {
        const std::array<unsigned, 3> corners{2, 0, 1};
        return as_triangles ? meshopt_encodeIndexBuffer(out, size, corners.data(), 3)
                            : meshopt_encodeIndexSequence(out, size, corners.data(), 3);
    });
    return file;
}

TEST(GltfMeshopt, DecodesEachModeAndFilter) {
    const source::Mesh mesh = make_meshopt_file(false).read().meshes.at(0);
    EXPECT_THAT(mesh.positions, ElementsAre(Vec3(1, 2, 3), Vec3(4, 5, 6), Vec3(7, 8, 9)));
    EXPECT_THAT(mesh.normals, ElementsAre(Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)));
    EXPECT_THAT(mesh.indices, ElementsAre(2, 0, 1));
    // The triangle codec may start from another corner.
    EXPECT_THAT(make_meshopt_file(true).read().meshes.at(0).indices,
                testing::AnyOf(ElementsAre(2, 0, 1), ElementsAre(0, 1, 2)));
}

TEST(GltfMeshopt, RejectsInvalidDecoderParameters) {
    const auto read_error = [](const std::string& key, std::string_view value) {
        return make_meshopt_file(true)
            .set("/bufferViews/0/extensions/EXT_meshopt_compression/" + key, value)
            .read_error_message();
    };
    EXPECT_THAT(read_error("count", "4000000000"), HasSubstr("decoded bytes"));
    EXPECT_THAT(read_error("count", "40000000"), HasSubstr("too few for 40000000 elements"));
    EXPECT_THAT(read_error("byteStride", "6"), HasSubstr("is not a valid mode"));
    EXPECT_THAT(read_error("filter", R"("QUATERNION")"), HasSubstr("is not a valid filter"));
    EXPECT_THAT(read_error("byteLength", "20"), HasSubstr("corrupt"));
    EXPECT_THAT(read_error("filter", R"("COLOR")"), HasSubstr("is not a valid filter"));
}

TEST(GltfMeshopt, DecodesVersion1AndColorFilter) {
    // One block without deltas, 19 bytes of padding, the baseline element and its channel mode.
    std::vector<uint8_t> stream{0xA1, 0b10'10'10'10};
    stream.resize(stream.size() + 19);
    stream.insert(stream.end(), {51, 0, 51, 255, 0});
    GltfFile file;
    file.add_attribute("COLOR_0", 4, std::vector<uint8_t>(12), true);
    file.set("/bufferViews/1/extensions/KHR_meshopt_compression",
             fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}, "mode": "ATTRIBUTES", "count": 3,
                              "byteStride": 4, "filter": "COLOR"}})",
                         file.get_buffer().size(), stream.size()));
    file.add_view(stream);
    EXPECT_THAT(file.read().meshes.at(0).colours,
                testing::AllOf(testing::SizeIs(3), testing::Each(Vec4(0, 0.4f, 0, 1))));
}

TEST(GltfMeshopt, IsExportedDecompressed) {
    const ExportedGlb output(
        make_meshopt_file(false).set("/extensionsRequired", R"(["EXT_meshopt_compression"])").read());
    EXPECT_THAT(output.get_floats("/meshes/0/primitives/0/attributes/POSITION"),
                ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9));
    EXPECT_EQ(output.get("/extensionsRequired"), nullptr);
    EXPECT_EQ(output.get("/buffers").size(), 1);
}

}  // namespace
}  // namespace kineo::test
