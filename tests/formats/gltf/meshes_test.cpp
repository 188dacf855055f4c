#include <cmath>

#include "formats/gltf/gltf_file.h"
#include "support/near.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string primitive = "/meshes/0/primitives/0";

/// Makes the accessor sparse, with 16-bit indices.
void make_sparse(GltfFile& file, size_t accessor, const std::vector<uint16_t>& indices,
                 const std::vector<float>& values) {
    const std::string sparse = fmt::format("/accessors/{}/sparse", accessor);
    file.set(sparse + "/count", indices.size()).set(sparse + "/indices/componentType", component_type<uint16_t>);
    file.set(sparse + "/indices/bufferView", file.add_view(indices));
    file.set(sparse + "/values/bufferView", file.add_view(values));
}

TEST(GltfAccessors, NormalizeEachIntegerType) {
    GltfFile file;
    file.add_attribute<int16_t>("POSITION", 3, {-300, 0, 0, 1, 0, 0, 0, 1, 0});
    file.add_attribute<int8_t>("NORMAL", 3, {-128, 0, 0, 0, 127, 0, 0, 0, -127}, true);
    file.add_attribute<uint16_t>("TEXCOORD_0", 2, {0, 65535, 13107, 0, 0, 0}, true);
    file.add_attribute<uint8_t>("COLOR_0", 3, {255, 51, 0, 0, 0, 0, 0, 0, 0}, true);
    const source::Mesh mesh = file.read().meshes.at(0);
    EXPECT_EQ(mesh.positions[0], Vec3(-300, 0, 0));
    EXPECT_THAT(mesh.normals, ElementsAre(Vec3(-1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, -1)));
    EXPECT_THAT(mesh.uvs, ElementsAre(Vec2(0, 1), Vec2(0.2f, 0), Vec2(0)));
    EXPECT_EQ(mesh.colours[0], Vec4(1, 0.2f, 0, 1));
}

TEST(GltfAccessors, FollowStrideAndOffset) {
    GltfFile file;
    file.set("/accessors/0/bufferView", file.add_view<float>({9, 1, 2, 3, 9, 4, 5, 6, 9, 7, 8, 9}));
    file.set("/accessors/0/byteOffset", 4).set("/bufferViews/1/byteStride", 16);
    EXPECT_THAT(file.read().meshes.at(0).positions, ElementsAre(Vec3(1, 2, 3), Vec3(4, 5, 6), Vec3(7, 8, 9)));
}

TEST(GltfAccessors, SparseValuesReplaceDataOrZeros) {
    GltfFile file;
    make_sparse(file, 0, {2}, {7, 8, 9});
    EXPECT_THAT(file.read().meshes.at(0).positions, ElementsAre(Vec3(0), Vec3(1, 0, 0), Vec3(7, 8, 9)));
    file.set("/accessors/0/bufferView", "null");
    EXPECT_THAT(file.read().meshes.at(0).positions, ElementsAre(Vec3(0), Vec3(0), Vec3(7, 8, 9)));
    make_sparse(file, 0, {3}, {7, 8, 9});
    EXPECT_EQ(file.read_error_message(), "accessors[0].sparse.indices: element index is 3; expected less than 3");
}

TEST(GltfMeshes, StripsAndFansBecomeTriangles) {
    GltfFile file;
    file.add_attribute("POSITION", 3, std::vector<float>(15));
    EXPECT_THAT(file.set(primitive + "/mode", 5).read().meshes.at(0).indices, ElementsAre(0, 1, 2, 1, 3, 2, 2, 3, 4));
    EXPECT_THAT(file.set(primitive + "/mode", 6).read().meshes.at(0).indices, ElementsAre(1, 2, 0, 2, 3, 0, 3, 4, 0));
    const source::Model lines = file.set(primitive + "/mode", 1).read();
    EXPECT_TRUE(lines.instances.empty());
    EXPECT_THAT(lines.warnings, ElementsAre("meshes[0]: points and lines are not rendered"));
}

TEST(GltfMeshes, PrimitivesShareVerticesWhereTheyShareAccessors) {
    GltfFile file;
    file.set("/materials", "[{}, {}]").set(primitive + "/material", 1);
    file.set("/meshes/0/primitives/1/attributes/POSITION", file.add(3, std::vector<float>(9, 5)));
    file.set("/meshes/0/primitives/2", R"({"attributes": {"POSITION": 0}, "material": 0})");
    const source::Model model = file.set("/meshes/0/primitives/2/indices", file.add<uint8_t>(1, {2, 1, 0})).read();
    const source::Mesh& mesh = model.meshes.at(0);
    const auto get_corners = [&](size_t index) {
        const auto first = mesh.indices.begin() + mesh.sub_meshes.at(index).first_index;
        return std::vector(first, first + mesh.sub_meshes.at(index).index_count);
    };
    EXPECT_EQ(mesh.positions.size(), 6);
    EXPECT_THAT(get_corners(0), ElementsAre(0, 1, 2));
    EXPECT_THAT(get_corners(1), ElementsAre(3, 4, 5));
    EXPECT_THAT(get_corners(2), ElementsAre(2, 1, 0));
    EXPECT_THAT(model.instances.at(0).materials, ElementsAre(1, std::nullopt, 0));
}

TEST(GltfMeshes, ReadOnlyIndexedVerticesOfLargeAccessor) {
    GltfFile file;
    file.set("/accessors/0/bufferView", "null").set("/accessors/0/count", 4'000'000'000);
    make_sparse(file, 0, {5, 6, 900}, {1, 1, 1, 2, 2, 2, 3, 3, 3});
    file.set(primitive + "/targets/0/POSITION", "0");
    const source::Mesh mesh =
        file.set(primitive + "/indices", file.add<uint32_t>(1, {900, 70'000, 5})).read().meshes.at(0);
    EXPECT_THAT(mesh.positions, ElementsAre(Vec3(1), Vec3(3), Vec3(0)));
    EXPECT_THAT(mesh.indices, ElementsAre(1, 2, 0));
    EXPECT_THAT(mesh.morphs.at(0).vertices, ElementsAre(0, 1));
}

TEST(GltfMeshes, GenerateFlatNormalsForMixedPrimitives) {
    GltfFile file;
    file.add_attribute("NORMAL", 3, {1, 0, 0, 1, 0, 0, 1, 0, 0});
    file.add_attribute("TANGENT", 4, {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1});
    file.set("/meshes/0/primitives/1/attributes/POSITION", "0");
    file.set("/meshes/0/primitives/1/indices", file.add<uint8_t>(1, {0, 1, 2, 2, 1, 0}));
    file.set("/meshes/0/primitives/1/targets/0/POSITION", file.add(3, {0, 0, 0, 0, 0, 0, 0, -1, 1}));
    const source::Mesh mesh = file.read().meshes.at(0);
    ASSERT_EQ(mesh.normals.size(), 9);
    EXPECT_EQ(mesh.normals[0], Vec3(1, 0, 0));
    EXPECT_EQ(mesh.normals[3], Vec3(0, 0, 1));
    EXPECT_EQ(mesh.normals[8], Vec3(0, 0, -1));
    EXPECT_EQ(mesh.tangents.at(0), Vec4(0, 1, 0, 1));
    EXPECT_EQ(mesh.morphs.at(0).vertices.at(0), 3);
    EXPECT_TRUE(is_near(mesh.normals[3] + mesh.morphs[0].normals.at(0), {0, -1, 0}));
}

TEST(GltfMeshes, GenerateMissingTangentsFromUvs) {
    const auto compute_tangent = [](const std::vector<float>& uvs) {
        GltfFile file;
        file.set("/meshes/0/primitives/1/attributes/POSITION", "0");
        file.set("/meshes/0/primitives/1/attributes/TEXCOORD_0", file.add(2, uvs));
        file.add_attribute("NORMAL", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1});
        file.add_attribute("TANGENT", 4, {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1});
        return file.read().meshes.at(0).tangents.at(3);
    };
    // V runs down the image, so an upright image has V decreasing along y.
    EXPECT_EQ(compute_tangent({0, 1, 1, 1, 0, 0}), Vec4(1, 0, 0, 1));
    EXPECT_EQ(compute_tangent({1, 1, 0, 1, 1, 0}), Vec4(-1, 0, 0, -1));
}

TEST(GltfMeshes, PrimitivesMayDifferInTheirExtraAttributes) {
    GltfFile file;
    file.add_attribute("TEXCOORD_0", 2, std::vector<float>(6, 0.25));
    file.add_attribute("_B", 1, {1, 2, 3});
    const std::string second = "/meshes/0/primitives/1/attributes/";
    file.set(second + "POSITION", "0").set(second + "_A", "0");
    file.set(second + "TEXCOORD_1", file.add(2, std::vector<float>(6, 0.75)));
    file.set(second + "COLOR_1", file.add(3, std::vector<float>(9, 0.5)));
    file.set(second + "TEXCOORD_2", file.add(2, {0, 0}));
    const source::Mesh mesh = file.read().meshes.at(0);
    ASSERT_EQ(mesh.extra_uv_sets.size(), 1) << "TEXCOORD_2 has the wrong length";
    EXPECT_EQ(mesh.extra_uv_sets[0].at(2), Vec2(0.25)) << "a missing set is set 0";
    EXPECT_EQ(mesh.extra_uv_sets[0].at(3), Vec2(0.75));
    EXPECT_EQ(mesh.extra_color_sets.at(0).at(2), Vec4(1));
    EXPECT_EQ(mesh.extra_color_sets.at(0).at(3), Vec4(0.5, 0.5, 0.5, 1));
    EXPECT_EQ(mesh.custom_attributes.at(0).values.at(4), Vec4(1, 0, 0, 0));
    EXPECT_EQ(mesh.custom_attributes.at(1).values.at(2), Vec4(3, 0, 0, 0));
    EXPECT_EQ(mesh.custom_attributes.at(1).values.at(5), Vec4(0));
}

TEST(GltfMeshes, SanitizeShadingDataAndRejectNanPositions) {
    GltfFile file;
    file.add_attribute("NORMAL", 3, {NAN, 0, 0, 0, 0, 0, 0, 0, 4});
    file.add_attribute("TEXCOORD_0", 2, {INFINITY, 1, 0, 0, 0, 0});
    const source::Mesh mesh = file.set(primitive + "/material", "-1").read().meshes.at(0);
    EXPECT_THAT(mesh.normals, ElementsAre(Vec3(0, 1, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)));
    EXPECT_EQ(mesh.uvs[0], Vec2(0, 1));
    file.add_attribute("POSITION", 3, std::vector<float>(9, NAN));
    EXPECT_THAT(file.read_error_message(), HasSubstr("position 0 has the value"));
}

TEST(GltfMeshes, RejectOutOfRangeIndicesAndCountMismatch) {
    GltfFile file;
    file.add_attribute("NORMAL", 3, {0, 0, 1});
    EXPECT_EQ(file.read_error_message(),
              "meshes[0].primitives[0].attributes.NORMAL: accessors[1].count is 1; expected the vertex count of 3");
    file.set(primitive + "/indices", file.add<uint8_t>(1, {0, 1, 3}));
    EXPECT_EQ(file.read_error_message(), "meshes[0].primitives[0].indices: vertex index is 3; expected less than 3");
}

TEST(GltfMorphs, ReadNamesWeightsAndNonZeroOffsets) {
    GltfFile file;
    file.add_attribute("NORMAL", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1});
    file.set(primitive + "/targets/0/POSITION", file.add(3, {0, 0, 0, 0, 0, 0, 0, 0, 4}));
    file.set(primitive + "/targets/0/NORMAL", file.add(3, {1, 0, 0, 0, 0, 0, 0, 0, 0}));
    const size_t unsorted_accessor = file.add(3, std::vector<float>(9));
    make_sparse(file, unsorted_accessor, {2, 1}, {8, 0, 0, 0, 8, 0});
    file.set(fmt::format("/accessors/{}/bufferView", unsorted_accessor), "null")
        .set(primitive + "/targets/1/POSITION", unsorted_accessor);
    file.set("/meshes/0/extras/targetNames", R"(["smile", "blink"])").set("/meshes/0/weights", "[0.5, 0.25]");
    const source::Model model = file.set("/nodes/-", R"({"mesh": 0, "weights": [1]})").read();

    const source::Morph& morph = model.meshes.at(0).morphs.at(0);
    EXPECT_EQ(morph.name, "smile");
    EXPECT_THAT(morph.vertices, ElementsAre(0, 2));
    EXPECT_THAT(morph.normals, ElementsAre(Vec3(1, 0, 0), Vec3(0)));
    EXPECT_THAT(compute_posed_vertices(model), ElementsAre(glm::dvec3(0), glm::dvec3(1, 2, 0), glm::dvec3(2, 1, 2)));
    EXPECT_TRUE(is_near(compute_posed_vertices(model, {}, 1)[2], {0, 1, 4}));
}

}  // namespace
}  // namespace kineo::test
