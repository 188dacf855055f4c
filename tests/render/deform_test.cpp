#include <random>

#include "kineo/cook/character.h"
#include "kineo/load/character.h"
#include "kineo/skeletal/dual_quaternion.h"
#include "kineo/skeletal/quality.h"
#include "render/render_fixture.h"
#include "support/corpus.h"

namespace kineo::render {
namespace {

template <class Vector>
float compute_max_distance(const std::vector<Vector>& a, const std::vector<Vector>& b) {
    EXPECT_EQ(a.size(), b.size());
    float max_distance = 0;
    for (size_t index = 0; index < std::min(a.size(), b.size()); ++index) {
        const float distance = glm::distance(a[index], b[index]);
        if (std::isnan(distance)) return distance;
        max_distance = std::max(max_distance, distance);
    }
    return max_distance;
}

void expect_matches_cpu(Renderer& renderer, const Character& character, const Pose& pose,
                        const MeshProperties& properties = {}) {
    const auto matrices = compute_skinning_matrices(character, pose);
    std::vector<DualQuaternion> joints(matrices.size());
    to_dual_quaternions(matrices, joints);
    const Object object{unwrap(renderer.add(character)), matrices, pose.morph_weights(), {}, properties};
    const Bounds bounds = unwrap(renderer.bounds(object));
    const auto gpu = unwrap(renderer.deform(object));
    ASSERT_EQ(gpu.size(), character.instances.size());

    Bounds extent;
    extent.add(Vec3(0));
    for (const Vec3 position : compute_deformed_positions(character, pose)) extent.add(position);
    for (size_t index = 0; index < gpu.size(); ++index) {
        const MeshInstance& instance = character.instances[index];
        const Mesh mesh = with_quality(character.meshes[instance.mesh], properties.quality);
        DeformedMesh cpu{std::vector<Vec3>(mesh.vertex_count), std::vector<Vec3>(mesh.vertex_count),
                         std::vector<Vec4>(mesh.blocks.has_tangents ? mesh.vertex_count : 0)};
        const DeformedVertices out{cpu.positions, cpu.normals, cpu.tangents};
        if (properties.skinning == Blending::linear) {
            deform(mesh, instance, matrices, pose.morph_weights(), out);
        } else {
            deform(mesh, instance, joints, pose.morph_weights(), out);
        }
        const auto is_inside = [&](Vec3 point) { return point == glm::clamp(point, bounds.min, bounds.max); };
        EXPECT_TRUE(std::ranges::all_of(gpu[index].positions, is_inside)) << instance.name;
        EXPECT_LE(compute_max_distance(gpu[index].positions, cpu.positions), 2e-6f * extent.size()) << instance.name;
        EXPECT_LE(compute_max_distance(gpu[index].normals, cpu.normals), 1e-4f) << instance.name;
        EXPECT_LE(compute_max_distance(gpu[index].tangents, cpu.tangents), 1e-4f) << instance.name;
    }
}

class FloatRng {
public:
    float next_float(float low, float high) { return std::uniform_real_distribution(low, high)(engine_); }
    Vec3 next_vector(float low = -1, float high = 1) {
        return {next_float(low, high), next_float(low, high), next_float(low, high)};
    }
    Vec3 next_direction() { return glm::normalize(next_vector()); }
    uint32_t next_index(uint32_t end) { return engine_() % end; }

private:
    std::mt19937 engine_;
};

/// Scattered vertices with 1 to `max_influence_count` influences, tangents and three sparse morphs, on 12 joints that
/// are stretched unevenly, under a root with the given scale.
source::Model make_random_model(uint32_t vertices, uint32_t max_influence_count, glm::dvec3 root_scale) {
    FloatRng rng;
    source::Model model;
    source::MeshInstance instance{.morph_weights = {0.7, 0, -0.4}};
    const uint32_t root = model.add_joint("root", {}, {.scale = root_scale});
    for (int joint = 0; joint < 12; ++joint) {
        const source::Transform rest{rng.next_vector(), make_rotation(rng.next_float(0, 50), rng.next_direction()),
                                     rng.next_vector(0.5f, 2)};
        instance.bindings.push_back({.node = model.add_joint("joint", root, rest)});
    }
    source::Mesh mesh{.morphs = {{"a"}, {"b"}, {"c"}}};
    for (uint32_t vertex = 0; vertex < vertices; ++vertex) {
        mesh.positions.push_back(rng.next_vector());
        mesh.normals.push_back(rng.next_direction());
        mesh.tangents.emplace_back(rng.next_direction(), vertex % 2 == 0 ? 1 : -1);
        for (uint32_t step = 0, first = rng.next_index(12); step <= vertex % max_influence_count; ++step) {
            mesh.influences.push_back({(first + step) % 12, rng.next_float(0.1f, 1)});
        }
        mesh.influence_ends.push_back(mesh.influences.size());
        if (vertex % 5 >= mesh.morphs.size()) continue;
        source::Morph& morph = mesh.morphs[vertex % 5];
        morph.vertices.push_back(vertex);
        for (auto* offsets : {&morph.positions, &morph.normals, &morph.tangents})
            offsets->push_back(rng.next_vector() / 2.0f);
    }
    for (uint32_t index = 0; index < (vertices + 2) / 3 * 3; ++index) mesh.indices.push_back(index % vertices);
    model.meshes.push_back(std::move(mesh));
    model.instances.push_back(std::move(instance));
    return model;
}

class DeformTest : public RendererTest {
protected:
    void expect_matches_cpu_at_rest(const source::Model& model, const MeshProperties& properties = {}) {
        const Character character = unwrap(cook(model));
        expect_matches_cpu(renderer, character, character.skeleton.get_rest_pose(), properties);
    }
};

TEST_F(DeformTest, MatchesCpuWithManyInfluencesAndMorphs) {
    for (const uint32_t vertices : {3, 16, 17, 1001})
        expect_matches_cpu_at_rest(make_random_model(vertices, 12, {1, 1, 1}));
}

TEST_F(DeformTest, MatchesCpuAtMirroredAndExtremeScales) {
    for (const glm::dvec3 scale : {glm::dvec3(1, -2, 1), glm::dvec3(-1), glm::dvec3(1e-4), glm::dvec3(1e4)}) {
        expect_matches_cpu_at_rest(make_random_model(200, 4, scale));
        expect_matches_cpu_at_rest(make_random_model(200, 4, scale), {.skinning = Blending::dual_quaternion});
    }
}

TEST_F(DeformTest, MatchesTheCpuAtEveryQuality) {
    for (const Quality quality : {Quality::one, Quality::two, Quality::four, Quality::all}) {
        for (const Blending blending : {Blending::linear, Blending::dual_quaternion}) {
            expect_matches_cpu_at_rest(make_random_model(201, 12, {1, 1, 1}),
                                       {.quality = quality, .skinning = blending});
        }
    }
}

TEST_F(DeformTest, MatchesTheCpuWithHundredsOfInstances) {
    source::Model model = make_random_model(40, 3, {1, 1, 1});
    for (int copy = 1; copy < 500; ++copy) {
        source::MeshInstance instance = model.instances.back();
        std::ranges::rotate(instance.bindings, instance.bindings.begin() + 1);
        instance.morph_weights[1] = copy / 500.0;
        model.instances.push_back(instance);
    }
    expect_matches_cpu_at_rest(model);
}

TEST_F(DeformTest, ReadsArraysLargerThanStorageBufferLimit) {
    constexpr uint32_t vertices = 1'000'002;
    source::Model model = make_random_model(vertices, 1, {1, 1, 1});
    source::Morph dense_morph{.positions = std::vector(vertices, Vec3(1, 2, 3))};
    for (uint32_t vertex = 0; vertex < vertices; ++vertex) dense_morph.vertices.push_back(vertex);
    model.meshes[0].morphs.assign(4, dense_morph);
    const Character character = unwrap(cook(model));
    ASSERT_GT(character.meshes[0].blocks.offsets.size() * sizeof(SimdBlock), size_t{128} << 20);
    expect_matches_cpu(renderer, character, character.skeleton.get_rest_pose());
}

TEST_F(DeformTest, NormalStaysPerpendicularUnderNonUniformMirroredScale) {
    source::Mesh slope{.positions = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                       .normals = std::vector(3, glm::normalize(Vec3(1))),
                       .indices = {0, 1, 2}};
    const Character character = unwrap(cook(make_single_mesh_model(slope, {}, {.scale = {-2, 1, 4}})));
    const auto matrices = compute_skinning_matrices(character, character.skeleton.get_rest_pose());
    const auto meshes = unwrap(renderer.deform({unwrap(renderer.add(character)), matrices}));
    // The plane is now -x / 2 + y + z / 4 = 1.
    EXPECT_LT(glm::distance(meshes[0].normals[0], glm::normalize(Vec3(-0.5f, 1, 0.25f))), 1e-6f);
}

TEST_F(DeformTest, PlanarMeshStaysInBoundsWithDualQuaternions) {
    const source::Mesh flat{.positions = {{1, 1, 0}, {-1, 1, 0}, {1, -1, 0}}, .indices = {0, 1, 2}};
    const auto horizontal = glm::angleAxis(glm::radians(-90.0), glm::dvec3(1, 0, 0));
    const Character character = unwrap(cook(make_single_mesh_model(flat, {}, {.rotation = horizontal})));
    expect_matches_cpu(renderer, character, character.skeleton.get_rest_pose(),
                       {.skinning = Blending::dual_quaternion});
}

TEST_F(DeformTest, ZeroScaleGivesZeroNormals) {
    const Character character = unwrap(cook(make_single_mesh_model(make_cube(), {}, {.scale = {0, 0, 0}})));
    const auto matrices = compute_skinning_matrices(character, character.skeleton.get_rest_pose());
    const auto meshes = unwrap(renderer.deform({unwrap(renderer.add(character)), matrices}));
    EXPECT_THAT(meshes[0].normals, testing::Each(Vec3(0)));
}

class DeformCorpus : public testing::TestWithParam<std::filesystem::path> {};

TEST_P(DeformCorpus, MatchesTheCpu) {
    KINEO_SKIP_WITHOUT(GetParam());
    const Character character = unwrap(load_character(GetParam()));
    Pose pose(character.skeleton);
    if (const auto clip = find_first_moving_clip(character)) sample(*clip, clip->get_duration() * 0.37, pose);
    Renderer renderer = make_validated_renderer();
    expect_matches_cpu(renderer, character, pose);
    expect_matches_cpu(renderer, character, pose, {.quality = Quality::two, .skinning = Blending::dual_quaternion});
}

INSTANTIATE_TEST_SUITE_P(Models, DeformCorpus, testing::ValuesIn(test::list_corpus_models()),
                         test::make_test_name_from_path);

}  // namespace
}  // namespace kineo::render
