#include <gmock/gmock.h>

#include <array>
#include <map>

#include "kineo/core/bounds.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/formats/gltf.h"
#include "kineo/source/evaluate.h"
#include "mannequin_model.h"
#include "support/pose_comparison.h"

namespace kineo::test {
namespace {

const source::Mesh& get_mesh() {
    return get_mannequin().meshes.at(0);
}

void expect_chain(const std::string& root, const std::string& prefix, const std::vector<std::string>& names) {
    size_t parent = find_joint(root);
    for (const std::string& name : names) {
        const size_t joint = find_joint(prefix + name);
        EXPECT_EQ(get_mannequin().nodes[joint].parent, parent) << prefix << name;
        parent = joint;
    }
}

TEST(Mannequin, HasMixamoSkeleton) {
    EXPECT_EQ(get_mannequin().nodes.size(), 65);
    EXPECT_FALSE(get_mannequin().nodes[find_joint("Hips")].parent);
    expect_chain("Hips", "", {"Spine", "Spine1", "Spine2", "Neck", "Head", "HeadTop_End"});
    for (const std::string side : {"Left", "Right"}) {
        expect_chain("Hips", side, {"UpLeg", "Leg", "Foot", "ToeBase", "Toe_End"});
        expect_chain("Spine2", side, {"Shoulder", "Arm", "ForeArm", "Hand"});
        const std::string hand = side + "Hand";
        for (const char* finger : {"Thumb", "Index", "Middle", "Ring", "Pinky"}) {
            expect_chain(hand, hand + finger, {"1", "2", "3", "4"});
        }
    }
}

TEST(Mannequin, StandsOnTheGroundInATPoseFacingZ) {
    Bounds bounds;
    for (const Vec3 position : get_mesh().positions) bounds.add(position);
    EXPECT_NEAR(bounds.min.y, 0, 1e-6);
    EXPECT_NEAR(bounds.max.y, 1.8, 1e-6);
    EXPECT_NEAR(bounds.min.x, -bounds.max.x, 1e-6);

    const auto world = source::compute_world_matrices(get_mannequin(), source::make_rest_pose(get_mannequin()));
    const auto get_position = [&](const char* name) { return glm::dvec3(world[find_joint(name)][3]); };
    EXPECT_NEAR(glm::normalize(get_position("LeftHand") - get_position("LeftArm")).x, 1, 1e-9);
    EXPECT_NEAR(glm::normalize(get_position("RightHand") - get_position("RightArm")).x, -1, 1e-9);
    EXPECT_GT(get_position("LeftToe_End").z, get_position("LeftFoot").z);
}

TEST(Mannequin, HasAboutSixThousandTrianglesAndAtMostFourInfluences) {
    EXPECT_THAT(get_mesh().indices.size() / 3, testing::AllOf(testing::Gt(5500), testing::Lt(6500)));
    for (size_t vertex = 0; vertex < get_mesh().positions.size(); ++vertex) {
        EXPECT_LE(get_mesh().get_influences(vertex).size(), 4);
        float total = 0;
        for (const Influence& influence : get_mesh().get_influences(vertex)) total += influence.weight;
        EXPECT_NEAR(total, 1, 1e-6);
    }
}

TEST(Mannequin, WindingMatchesNormals) {
    ASSERT_FALSE(get_mesh().indices.empty());
    for (size_t first = 0; first < get_mesh().indices.size(); first += 3) {
        const auto get_corner = [&](size_t index) { return get_mesh().positions[get_mesh().indices[first + index]]; };
        const auto get_normal = [&](size_t index) { return get_mesh().normals[get_mesh().indices[first + index]]; };
        const Vec3 face_normal = glm::cross(get_corner(1) - get_corner(0), get_corner(2) - get_corner(0));
        EXPECT_GT(glm::dot(face_normal, get_normal(0) + get_normal(1) + get_normal(2)), 0) << "triangle " << first / 3;
    }
}

TEST(Mannequin, PosedBodyIsWatertight) {
    const source::Pose pose = source::evaluate_pose(get_mannequin(), get_mannequin().clips.at(4), 4.3);
    const auto posed_vertices = source::compute_deformed_positions(
        get_mannequin(), 0, pose, source::compute_world_matrices(get_mannequin(), pose));
    // In a closed surface, each edge is crossed once in each direction.
    std::map<std::array<double, 6>, int> edge_balance;
    for (size_t index = 0; index < get_mesh().indices.size(); ++index) {
        const uint32_t from = get_mesh().indices[index];
        const uint32_t to = get_mesh().indices[index - index % 3 + (index + 1) % 3];
        // The shoes' collars, the ears and the face are open pieces, set on the surface.
        const float height = (get_mesh().positions[from].y + get_mesh().positions[to].y) / 2;
        if (height < 0.17f || height > 1.6f) continue;
        const glm::dvec3 a = posed_vertices[from];
        const glm::dvec3 b = posed_vertices[to];
        ++edge_balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
        --edge_balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
    }
    EXPECT_GT(edge_balance.size(), 10000);
    EXPECT_EQ(std::ranges::count_if(edge_balance, [](const auto& edge) { return edge.second != 0; }), 0);
}

TEST(Mannequin, MorphsMoveOnlyTheFace) {
    ASSERT_EQ(get_mesh().morphs.size(), 2);
    EXPECT_EQ(get_mesh().morphs[0].name, "smile");
    EXPECT_EQ(get_mesh().morphs[1].name, "blink");
    for (const source::Morph& morph : get_mesh().morphs) {
        EXPECT_FALSE(morph.vertices.empty());
        for (const uint32_t vertex : morph.vertices) {
            EXPECT_GT(get_mesh().positions[vertex].y, 1.6f);
            EXPECT_GT(get_mesh().positions[vertex].z, 0.08f);
        }
    }
}

TEST(Mannequin, TextureIsFullyOpaque) {
    const Image& image = get_mannequin().textures.at(get_mannequin().materials.at(0).colour_map->texture).image;
    EXPECT_EQ(image.width, 1024);
    EXPECT_EQ(std::ranges::count(image.pixels, 255, &Rgba8::a), image.pixels.size());
}

TEST(Mannequin, GlbRoundTripsAndIsDeterministic) {
    const auto bytes = formats::write_glb(get_mannequin());
    ASSERT_TRUE(bytes) << bytes.error().message;
    EXPECT_TRUE(*bytes == formats::write_glb(mannequin::make_model()).value());
    const auto imported = formats::read_gltf(*bytes);
    ASSERT_TRUE(imported) << imported.error().message;
    EXPECT_THAT(imported->warnings, testing::IsEmpty());
    expect_same_poses(get_mannequin(), *imported, 1e-5);
}

}  // namespace
}  // namespace kineo::test
