#include "formats/fbx/file.h"

namespace kineo::test::fbx {
namespace {

/// Two triangles without normals. They face +Z and +Y, and share the edge from the origin to (1, 0, 0).
class FbxSmoothing : public FbxTest {
protected:
    Record& geometry = file.add_mesh(file.add_object("Model", "holder", "Mesh"), {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1},
                                     {0, 1, ~2, 1, 0, ~3});

    /// Returns the normal of the first triangle at the origin.
    glm::dvec3 read_normal(const std::string& mapping, Ints smoothing) {
        Record& element = geometry["LayerElementSmoothing"];
        element["MappingInformationType"].values = {mapping};
        element["Smoothing"].values = {std::move(smoothing)};
        return read().meshes.at(0).normals.at(0);
    }

    const glm::dvec3 smooth_normal = glm::normalize(glm::dvec3(0, 1, 1));
};
KINEO_INSTANTIATE_FOR_ENCODINGS(FbxSmoothing);

TEST_P(FbxSmoothing, PolygonsAreSmoothIfTheyShareAGroup) {
    EXPECT_THAT(read_normal("ByPolygon", {3, 6}), is_near_point(smooth_normal));
    EXPECT_THAT(read_normal("ByPolygon", {1, 6}), is_near_point(0, 0, 1));
}

TEST_P(FbxSmoothing, AHardEdgeSplitsNormals) {
    geometry.add("Edges", {Ints{0, 1, 2, 4, 5}});
    EXPECT_THAT(read_normal("ByEdge", {1, 0, 0, 0, 0}), is_near_point(smooth_normal));
    EXPECT_THAT(read_normal("ByEdge", {0, 1, 1, 1, 1}), is_near_point(0, 0, 1));
}

}  // namespace
}  // namespace kineo::test::fbx
