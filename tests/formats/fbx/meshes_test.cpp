#include <cmath>
#include <numeric>

#include "formats/fbx/file.h"

namespace kineo::test::fbx {
namespace {

using testing::Each;
using testing::ElementsAre;

void add_element(Record& geometry, const std::string& kind, const std::string& mapping, const std::string& values_name,
                 Value values, const Ints& indices = {}) {
    Record& element = geometry.add("LayerElement" + kind, {0});
    element.add("MappingInformationType", {mapping});
    element.add("ReferenceInformationType", {indices.empty() ? "Direct" : "IndexToDirect"});
    element.add(values_name, {std::move(values)});
    if (!indices.empty()) element.add(kind + "Index", {indices});
}

class FbxMeshes : public FbxTest {
protected:
    Record& mesh_node = file.add_object("Model", "holder", "Mesh");

    /// Two triangles that share the edge from (0, 0) to (1, 1).
    Record& add_square() {
        return file.add_mesh(mesh_node, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, {0, 1, ~2, 0, 2, ~3});
    }

    void add_outline(const std::vector<glm::dvec2>& outline) {
        Doubles coordinates;
        for (const glm::dvec2& point : outline) coordinates.insert(coordinates.end(), {point.x, point.y, 0});
        Ints polygon(outline.size());
        std::iota(polygon.begin(), polygon.end(), 0);
        polygon.back() = ~polygon.back();
        file.add_mesh(mesh_node, coordinates, polygon);
    }

    /// Triangles that stray outside the outline make this larger than its area.
    double compute_triangle_area(size_t mesh_index = 0) const {
        const source::Mesh& mesh = model.meshes.at(mesh_index);
        double area = 0;
        for (size_t first = 0; first < mesh.indices.size(); first += 3) {
            const auto get_corner = [&](size_t index) {
                return glm::dvec3(mesh.positions[mesh.indices[first + index]]);
            };
            area += glm::length(glm::cross(get_corner(1) - get_corner(0), get_corner(2) - get_corner(0))) / 2;
        }
        return area;
    }

    void add_cluster(const Record& skin, const Record& joint, const Ints& points, const Doubles& weights, double x) {
        Record& cluster = file.add_object("Deformer", "", "Cluster", &skin);
        file.connect(joint, cluster);
        cluster.add("Indexes", {points});
        cluster.add("Weights", {weights});
        cluster.add("Transform", {Doubles{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, 0, 0, 1}});
    }

    /// Each shape moves the first point along z.
    Record& add_channel(const Record& geometry, const Doubles& percents, const Doubles& heights) {
        const Record& deformer = file.add_object("Deformer", "", "BlendShape", &geometry);
        Record& channel = file.add_object("Deformer", "face.smile", "BlendShapeChannel", &deformer);
        channel.add("FullWeights", {percents});
        for (const double height : heights) {
            Record& shape = file.add_object("Geometry", "smile", "Shape", &channel);
            shape.add("Indexes", {Ints{0}});
            shape.add("Vertices", {Doubles{0, 0, height}});
        }
        return channel;
    }
};
KINEO_INSTANTIATE_FOR_ENCODINGS(FbxMeshes);

TEST_P(FbxMeshes, WeldsEqualCornersAndGeneratesNormals) {
    add_square();
    const source::Mesh& mesh = read().meshes.at(0);
    EXPECT_THAT(mesh.indices, ElementsAre(0, 1, 2, 0, 2, 3));
    EXPECT_THAT(mesh.normals, ElementsAre(Vec3(0, 0, 1), Vec3(0, 0, 1), Vec3(0, 0, 1), Vec3(0, 0, 1)));
    EXPECT_TRUE(mesh.uvs.empty());
}

TEST_P(FbxMeshes, GeneratesSmoothNormals) {
    file.add_mesh(mesh_node, {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, {0, 1, ~2, 0, 2, ~3});
    EXPECT_THAT(glm::dvec3(read().meshes.at(0).normals[0]), is_near_point(std::sqrt(0.5), 0, std::sqrt(0.5)));
}

TEST_P(FbxMeshes, SplitsAVertexAtASeamAndFlipsV) {
    add_element(add_square(), "UV", "ByPolygonVertex", "UV", Doubles{0, 0, 1, 0, 1, 1, 0.5, 0.25, 1, 1},
                {0, 1, 2, 3, 4, -1});
    const source::Mesh& mesh = read().meshes.at(0);
    EXPECT_THAT(mesh.indices, ElementsAre(0, 1, 2, 3, 2, 4));
    EXPECT_THAT(mesh.uvs, ElementsAre(Vec2(0, 1), Vec2(1, 1), Vec2(1, 0), Vec2(0.5, 0.75), Vec2(0, 1)));
}

TEST_P(FbxMeshes, ReadsAttributesInEveryMapping) {
    Record& geometry = add_square();
    add_element(geometry, "Normal", "ByVertice", "Normals", Doubles{0, 0, 2, 0, 0, 1, NAN, NAN, NAN, 0, 0, 1});
    add_element(geometry, "Tangent", "AllSame", "Tangents", Doubles{1, 0, 0});
    add_element(geometry, "Binormal", "AllSame", "Binormals", Doubles{0, -1, 0});
    add_element(geometry, "Color", "ByPolygon", "Colors", Doubles{1, 0, 0, 1, 0, 1, 0, 0.5});
    const source::Mesh& mesh = read().meshes.at(0);
    ASSERT_EQ(mesh.positions.size(), 6U);
    EXPECT_THAT(mesh.normals, Each(Vec3(0, 0, 1)));
    EXPECT_THAT(mesh.tangents, Each(Vec4(1, 0, 0, -1)));
    EXPECT_EQ(mesh.colours[2], Vec4(1, 0, 0, 1));
    EXPECT_EQ(mesh.colours[3], Vec4(0, 1, 0, 0.5));
}

TEST_P(FbxMeshes, GroupsTrianglesByMaterial) {
    add_element(add_square(), "Material", "ByPolygon", "Materials", Ints{2, 0});
    for (const char* name : {"first", "unused", "third"}) file.add_object("Material", name, "", &mesh_node);
    EXPECT_THAT(read().meshes.at(0).indices, ElementsAre(0, 2, 3, 0, 1, 2));
    EXPECT_EQ(model.meshes[0].sub_meshes.at(1).first_index, 3U);
    EXPECT_EQ(model.materials.at(model.instances[0].materials.at(0).value()).name, "first");
    EXPECT_EQ(model.materials.at(model.instances[0].materials.at(1).value()).name, "third");
}

TEST_P(FbxMeshes, TriangulatesConcavePolygonsFromAnyCorner) {
    std::vector<glm::dvec2> concave_quad{{0, 0}, {2, 1}, {4, 0}, {2, 3}};
    std::vector<glm::dvec2> polygon_with_hole{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                                              {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    std::vector<glm::dvec2> u_shape{{0, 0}, {0, 2}, {1, 2}, {1, 1}, {2, 1}, {2, 2}, {3, 2}, {3, 0}, {2, 0}, {1, 0}};
    for (int start = 0; start < 10; ++start) {
        for (auto* outline : {&concave_quad, &polygon_with_hole, &u_shape}) {
            add_outline(*outline);
            std::ranges::rotate(*outline, outline->begin() + 1);
        }
    }
    read();
    for (size_t mesh = 0; mesh < 30; ++mesh)
        EXPECT_EQ(compute_triangle_area(mesh), (std::array{4, 8, 5}[mesh % 3])) << mesh;
}

TEST_P(FbxMeshes, TriangulatesLargeSawtoothPolygon) {
    std::vector<glm::dvec2> sawtooth{{0, -1}, {40'000, -1}};
    for (int x = 40'000; x >= 0; --x) sawtooth.emplace_back(x, x % 2);
    add_outline(sawtooth);
    read();
    EXPECT_EQ(compute_triangle_area(), 60'000);
}

TEST_P(FbxMeshes, AGeometricTransformMovesOnlyItsOwnInstance) {
    mesh_node.set("GeometricTranslation", {0, 0, 5})
        .set("GeometricRotation", {0, 0, 90})
        .set("GeometricScaling", {2, 1, 1});
    const Record& geometry = file.add_triangle(mesh_node);
    file.connect(geometry, file.add_joint("child", &mesh_node));
    EXPECT_EQ(read().meshes.size(), 1U);
    EXPECT_THAT(get_vertices({}, 0)[1], is_near_point(0, 2, 5));
    EXPECT_THAT(get_vertices({}, 1)[1], is_near_point(1, 0, 0));
}

TEST_P(FbxMeshes, SkinsWithAnyNumberOfInfluences) {
    const Record& skin = file.add_object("Deformer", "", "Skin", &file.add_triangle(mesh_node));
    mesh_node.set("Lcl Translation", {0, 0, 9});
    // Joint n is bound at x = n and now stands n higher. Point 2 has no weight.
    for (int n = 0; n < 11; ++n)
        add_cluster(skin, file.add_joint("joint", nullptr, {n, n, 0}), {0, 1}, {0.5, n == 3 ? 1.0 : 0.0}, n);
    EXPECT_EQ(read().meshes.at(0).get_influences(0).size(), 11U);
    EXPECT_THAT(get_vertices(), ElementsAre(is_near_point(0, 5, 0), is_near_point(1, 3, 0), is_near_point(0, 1, 9)));
}

TEST_P(FbxMeshes, MorphsEveryVertexOfAPoint) {
    Record& geometry = add_square();
    add_element(geometry, "Color", "ByPolygon", "Colors", Doubles{1, 0, 0, 1, 0, 1, 0, 1});
    add_channel(geometry, {100}, {4}).set("DeformPercent", {25});
    EXPECT_EQ(read().meshes.at(0).morphs.at(0).name, "smile");
    EXPECT_THAT(get_vertices()[0], is_near_point(0, 0, 1));
    EXPECT_THAT(get_vertices()[3], is_near_point(0, 0, 1));
}

TEST_P(FbxMeshes, InterpolatesInBetweenTargets) {
    const Record& channel = add_channel(file.add_triangle(mesh_node), {10, 20, 100}, {5, -1, 7});
    file.add_stack("smile", 0, 1);
    // There and back, past the last shape: 480 t (1 - t).
    file.add_curve(channel, "DeformPercent", "DeformPercent", {{0, 0, user, {480, -480}}, {1, 0}});
    EXPECT_EQ(read().clips.at(0).morph_tracks.size(), 3U);
    for (int step = 0; step <= 200; ++step) {
        const double percent = 480 * (step / 200.0) * (1 - step / 200.0);
        const double height = std::max(std::min(percent / 2, 11 - 0.6 * percent), percent / 10 - 3);
        EXPECT_NEAR(get_vertices(step / 200.0)[0].z, height, 1e-5) << percent;
    }
}

TEST_P(FbxMeshes, BlendersFullWeightsMaskTheShape) {
    file.root["FBXHeaderExtension"].add("Creator", {"Blender (stable FBX IO) - 4.4.0"});
    add_channel(file.add_triangle(mesh_node), {50}, {4}).add("DeformPercent", {100});
    read();
    EXPECT_THAT(get_vertices()[0], is_near_point(0, 0, 2));
}

TEST_P(FbxMeshes, ReadsShapesInsideTheGeometry) {
    Record& geometry = file.add_triangle(mesh_node).set("smile", {50});
    Record& shape = geometry.add("Shape", {"smile"});
    shape.add("Indexes", {Ints{0}});
    shape.add("Vertices", {Doubles{0, 0, 4}});
    file.add_stack("smile", 0, 1);
    file.add_curve(geometry, "smile", "smile", {{0, 0}, {1, 100}});
    read();
    EXPECT_THAT(get_vertices()[0], is_near_point(0, 0, 2));
    EXPECT_THAT(get_vertices(0.75)[0], is_near_point(0, 0, 3));
}

TEST_P(FbxMeshes, SkipsLinesAndPoints) {
    file.add_mesh(mesh_node, {0, 0, 0, 1, 0, 0}, {0, ~1, ~0});
    EXPECT_TRUE(read().instances.empty());
}

TEST_P(FbxMeshes, RejectsVertexIndexOutOfRange) {
    file.add_mesh(mesh_node, {0, 0, 0, 1, 0, 0}, {0, 1, ~2});
    EXPECT_EQ(get_read_error(), "mesh \"holder\": polygon 0: vertex index is 2; expected less than 2");
}

}  // namespace
}  // namespace kineo::test::fbx
