#include "kineo/bake/textures.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>
#include <numbers>
#include <numeric>

#include "bake/sidecar.h"
#include "bake/test_models.h"
#include "bake/textures/bake_decoder.h"
#include "gpu/shader_compiler.h"
#include "kineo/formats/gltf.h"
#include "kineo/source/evaluate.h"
#include "kineo/support/text.h"
#include "render/hlsl_compiler.h"
#include "support/corpus.h"
#include "support/effects.h"
#include "support/near.h"
#include "support/quads.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr double quarter_turn = std::numbers::pi / 2;

enum class BakeKind { bones, vat };

void PrintTo(BakeKind kind, std::ostream* out) {
    *out << (kind == BakeKind::bones ? "bones" : "vat");
}

/// A bake in memory, with what it was made from.
struct BakeFixture {
    BakeFixture(BakeKind kind, Character source_character, const bake::PlanOptions& options = {})
        : character(std::move(source_character)),
          plan(unwrap(bake::make_plan(character, options))),
          result(unwrap(kind == BakeKind::bones ? bake::bake_bones(character, plan, "a")
                                                : bake::bake_vat(character, plan, "a"))) {}

    std::vector<std::byte>& get_file_bytes(std::string_view name) {
        return result.files.at(std::ranges::find(result.files, name, &bake::OutputFile::name) - result.files.begin())
            .bytes;
    }
    formats::Neighbours make_file_reader() {
        return [this](std::string_view name) { return get_file_bytes(name); };
    }
    bake::Sidecar parse_sidecar() const { return bake::Sidecar::parse(result.files.back().bytes); }
    bake::BakeDecoder make_decoder() { return {result.files.back().name, make_file_reader()}; }
    Result<bake::BakeError> measure_error() {
        return bake::measure_bake(character, plan, result.files.back().name, make_file_reader());
    }

    Character character;
    bake::Plan plan;
    bake::TextureBake result;
};

/// A unit cube with flat faces, rigid on `binding`.
void add_flat_cube(source::Model& model, const source::Binding& binding) {
    source::Mesh mesh;
    for (int face = 0; face < 6; ++face) {
        const glm::mat3 axes(face < 3 ? 0.5f : -0.5f);
        const Vec3 face_center = axes[face % 3];
        const Vec3 u = axes[(face + 1) % 3];
        const Vec3 v = 2.0f * glm::cross(face_center, u);
        for (const Vec3& corner :
             {face_center - u - v, face_center + u - v, face_center + u + v, face_center - u + v}) {
            mesh.positions.push_back(corner);
            mesh.normals.push_back(2.0f * face_center);
        }
        for (const uint32_t corner : {0, 1, 2, 0, 2, 3}) mesh.indices.push_back(4 * face + corner);
    }
    model.instances.push_back({.mesh = static_cast<uint32_t>(model.meshes.size()), .bindings = {binding}});
    model.meshes.push_back(std::move(mesh));
}

/// A clip in which the node makes a quarter turn about X, then Y, then Z, in a second each.
void add_rotation_clip(source::Model& model, uint32_t node) {
    source::NodeTrack track{.node = node};
    track.rotation.add(0, model.nodes[node].rest.rotation);
    for (int axis = 0; axis < 3; ++axis) {
        track.rotation.add(axis + 1, glm::angleAxis(quarter_turn, glm::dmat3(1)[axis]) * track.rotation.values.back());
    }
    model.clips.push_back({.name = "tumble", .duration = 3, .node_tracks = {track}});
}

/// Expects the model's first mesh, which is rigid, where the reference evaluator's matrices put it.
void expect_rigid_motion(const source::Model& model, BakeFixture& baked, double seconds, double tolerance) {
    const auto& [node, inverse_bind] = model.instances[0].bindings[0];
    const glm::dmat4 matrix =
        source::compute_world_matrices(model, source::evaluate_pose(model, model.clips[0], seconds))[node] *
        inverse_bind;
    const glm::dmat3 normal_matrix = glm::transpose(glm::inverse(glm::dmat3(matrix)));
    const bake::BakeDecoder decoder = baked.make_decoder();
    const Mesh& mesh = baked.character.meshes[0];
    for (size_t vertex = 0; vertex < mesh.vertex_count; ++vertex) {
        const auto [position, normal] =
            decoder.decode_vertex(0, static_cast<float>(seconds / model.clips[0].duration), vertex);
        EXPECT_TRUE(is_near(position, matrix * glm::dvec4(mesh.position(vertex), 1), tolerance)) << seconds;
        EXPECT_TRUE(is_near(normal, glm::normalize(normal_matrix * mesh.get_normal(vertex)), 2e-3)) << seconds;
    }
}

/// Two meshes of random triangles with up to `influences` joints a vertex, on a rig with uneven and mirrored scales.
source::Model make_random_model(size_t influences, size_t morphs) {
    Rng rng(7);
    source::Model model = make_random_rig({}, rng);
    for (const size_t vertex_count : {300, 90}) {
        add_random_mesh(model, vertex_count, influences, morphs, rng);
        model.meshes.back().indices.resize(vertex_count);
        std::iota(model.meshes.back().indices.begin(), model.meshes.back().indices.end(), 0);
        for (source::Morph& morph : model.meshes.back().morphs) {
            for (const Vec3& offset : morph.positions) morph.normals.push_back(10.0f * offset);
        }
    }
    model.clips = {make_random_clip(model, rng), make_random_clip(model, rng)};
    return model;
}

/// How far the bake is from the reference evaluator, at worst, on any frame.
double measure_max_baked_error(const source::Model& model, BakeFixture& baked) {
    const bake::BakeDecoder decoder = baked.make_decoder();
    double max_error = 0;
    for (size_t clip = 0; clip < model.clips.size(); ++clip) {
        for (const double phase : make_sample_times(1, 31)) {
            const source::Pose pose = source::evaluate_pose(model, model.clips[clip], phase);
            const std::vector<glm::dmat4> world = source::compute_world_matrices(model, pose);
            size_t vertex = 0;
            for (size_t instance = 0; instance < model.instances.size(); ++instance) {
                const std::vector<glm::dvec3> expected =
                    source::compute_deformed_positions(model, instance, pose, world);
                for (const uint32_t source : baked.character.meshes[instance].source_vertices) {
                    const glm::dvec3 decoded =
                        decoder.decode_vertex(clip, static_cast<float>(phase), vertex++).position;
                    max_error = std::max(max_error, glm::distance(decoded, expected[source]));
                }
            }
        }
    }
    return max_error;
}

class TextureBakes : public testing::TestWithParam<BakeKind> {};
INSTANTIATE_TEST_SUITE_P(, TextureBakes, testing::Values(BakeKind::bones, BakeKind::vat),
                         testing::PrintToStringParamName());

TEST_P(TextureBakes, OneShotClampsAndLoopWraps) {
    BakeFixture once_bake(GetParam(), cook_or_throw(make_sliding_triangle({0, 1, 2, 3, 4, 5})), {.fps = 10});
    BakeFixture loop(GetParam(), cook_or_throw(make_sliding_triangle({0, 1, 2, 3, 0})), {.fps = 10});
    EXPECT_EQ(once_bake.result.size.y, 6);
    EXPECT_EQ(loop.result.size.y, 4);
    const Vec3 start = once_bake.character.meshes[0].position(0);
    EXPECT_TRUE(is_near(once_bake.make_decoder().decode_vertex(0, 1, 0).position, start + Vec3(5, 0, 0), 2e-4));
    EXPECT_TRUE(is_near(loop.make_decoder().decode_vertex(0, 0.875f, 0).position, start + Vec3(1.5, 0, 0), 2e-4));
    EXPECT_TRUE(is_near(loop.make_decoder().decode_vertex(0, 1, 0).position, start, 2e-4));
}

TEST_P(TextureBakes, RotatingCubeHasCorrectNormalsOnAndBetweenFrames) {
    source::Model model;
    add_flat_cube(model, {model.add_joint("cube")});
    add_rotation_clip(model, 0);
    BakeFixture baked(GetParam(), cook_or_throw(model));
    // A corner turns 3 degrees a frame, 0.71 m from the axis, so the chord is 0.24 mm inside the arc.
    for (const double seconds : make_sample_times(3, 181)) expect_rigid_motion(model, baked, seconds, 4e-4);
}

TEST_P(TextureBakes, RigidPropFollowsBoneWithRotatedBindPose) {
    source::Model model;
    const uint32_t root = model.add_joint("root", {}, {.scale = glm::dvec3(0.01)});
    const glm::dquat bind_rotation = glm::angleAxis(1.0, glm::normalize(glm::dvec3(1, 2, 3)));
    const uint32_t hand = model.add_joint("hand", root, {{30, 100, 0}, bind_rotation});
    const glm::dmat4 grip = glm::translate(glm::dmat4(1), glm::dvec3(5, 0, 20)) *
                            glm::rotate(glm::dmat4(1), 0.7, glm::dvec3(0, 1, 0)) *
                            glm::scale(glm::dmat4(1), glm::dvec3(10, -40, 20));
    add_flat_cube(model, {hand, grip});
    add_flat_cube(model, model.bind_at_rest({hand})[0]);
    add_rotation_clip(model, hand);
    BakeFixture baked(GetParam(), cook_or_throw(model));
    for (const double seconds : make_sample_times(3, 10)) expect_rigid_motion(model, baked, seconds, 2e-4);

    // The grip mirrors the prop, which the static mesh must make up for.
    const source::Mesh prop =
        unwrap(formats::read_gltf(baked.get_file_bytes(baked.parse_sidecar()["mesh"].get<std::string>()))).meshes[0];
    const auto get_corner = [&](size_t index) { return prop.positions[prop.indices[index]]; };
    EXPECT_TRUE(is_near(glm::normalize(glm::cross(get_corner(1) - get_corner(0), get_corner(2) - get_corner(0))),
                        prop.normals[prop.indices[0]]));
}

TEST_P(TextureBakes, MorphsAndEightInfluencesMatchReferenceEvaluator) {
    const source::Model model = make_random_model(8, 3);
    BakeFixture baked(GetParam(), cook_or_throw(model));
    EXPECT_LT(measure_max_baked_error(model, baked), 2e-4);
    EXPECT_THAT(baked.result.warnings, IsEmpty());
    const bake::MaxError error = unwrap(baked.measure_error()).at_frames;
    EXPECT_LT(error.metres, 1e-4);
    EXPECT_LT(error.normal_radians, 1e-2);
}

TEST_P(TextureBakes, HiddenMeshCollapsesWithoutTheMeshesThatShareItsJoint) {
    source::Model model = make_visibility_model();
    model.instances[2].bindings = model.instances[0].bindings;
    BakeFixture baked(GetParam(), cook_or_throw(model));
    const bake::BakeDecoder decoder = baked.make_decoder();
    ASSERT_EQ(decoder.get_vertex_count(), 8);
    const auto get_rest_position = [&](size_t instance, size_t vertex) {
        return baked.character.meshes[baked.character.instances[instance].mesh].position(vertex);
    };
    for (size_t vertex = 0; vertex < 4; ++vertex) {
        EXPECT_TRUE(is_near(decoder.decode_vertex(0, 0.75f, vertex).position, get_rest_position(0, vertex)));
        EXPECT_TRUE(is_near(decoder.decode_vertex(0, 0.25f, 4 + vertex).position, get_rest_position(2, vertex)));
        EXPECT_TRUE(is_near(decoder.decode_vertex(0, 0.75f, 4 + vertex).position, {2, 0, 0}));
    }
    EXPECT_FALSE(baked.parse_sidecar()["textures"].contains("morphs"));
}

TEST_P(TextureBakes, SecondUvSetOfAMaterialFollowsTheDecoderSets) {
    source::Model model;
    add_quad(model, "panel", {0, 0, 0}, {{0.25f, 0.5f}, {0.75f, 0.125f}});
    model.textures.push_back({.image = Image(1, 1, {255, 255, 255, 255})});
    model.materials[0].colour_map = TextureBinding();
    model.materials[0].occlusion_map = TextureBinding{.uv_set = 1};
    BakeFixture baked(GetParam(), cook_or_throw(model));
    const source::Model exported =
        unwrap(formats::read_gltf(baked.get_file_bytes(baked.parse_sidecar()["mesh"].get<std::string>())));
    const uint32_t expected_set = GetParam() == BakeKind::bones ? 3 : 2;
    EXPECT_EQ(exported.materials[0].occlusion_map.value_or(TextureBinding()).uv_set, expected_set);
    ASSERT_EQ(exported.meshes[0].extra_uv_sets.size(), expected_set);
    EXPECT_EQ(exported.meshes[0].extra_uv_sets.back()[0], Vec2(0.75f, 0.125f));
    EXPECT_LT(unwrap(baked.measure_error()).at_frames.metres, 1e-6);
}

TEST_P(TextureBakes, OutputIsDeterministic) {
    const BakeFixture first(GetParam(), cook_or_throw(make_random_model(4, 2)));
    const BakeFixture second(GetParam(), cook_or_throw(make_random_model(4, 2)));
    EXPECT_TRUE(std::ranges::equal(first.result.files, second.result.files, {}, &bake::OutputFile::bytes,
                                   &bake::OutputFile::bytes));
}

TEST_P(TextureBakes, SidecarBoundsContainEachClip) {
    const BakeFixture baked(GetParam(), cook_or_throw(make_sliding_triangle({0, -2, 3})), {.fps = 10});
    const auto bounds = baked.parse_sidecar()["clips"][0]["bounds"].get<std::array<std::array<double, 3>, 2>>();
    EXPECT_TRUE(is_near(std::bit_cast<glm::dvec3>(bounds[0]), {-2, 0, 0}, 2e-4));
    EXPECT_TRUE(is_near(std::bit_cast<glm::dvec3>(bounds[1]), {4, 1, 0}, 2e-4));
}

TEST_P(TextureBakes, MeasurementReadsTheEncodedFiles) {
    BakeFixture baked(GetParam(), cook_or_throw(make_sliding_triangle({0, 1, 2})), {.fps = 10});
    BakeFixture other_bake(GetParam(), cook_or_throw(make_sliding_triangle({0, 1.25, 2})), {.fps = 10});
    const std::string texture = GetParam() == BakeKind::bones ? "a.bones.exr" : "a.vat.offsets.exr";
    baked.get_file_bytes(texture) = other_bake.get_file_bytes(texture);
    EXPECT_NEAR(unwrap(baked.measure_error()).at_frames.metres, 0.25, 1e-3);
    EXPECT_NEAR(unwrap(baked.measure_error()).between_frames.metres, 0.125, 1e-3);
    baked.get_file_bytes(texture).resize(20);
    EXPECT_THAT(baked.measure_error().error().message, HasSubstr(texture));
}

TEST_P(TextureBakes, RejectsFrameCountAboveTextureHeight) {
    const Character character = cook_or_throw(make_sliding_triangle({0, 1}));
    const bake::Plan plan = unwrap(bake::make_plan(character, {.fps = 200'000}));
    const auto result =
        GetParam() == BakeKind::bones ? bake::bake_bones(character, plan, "a") : bake::bake_vat(character, plan, "a");
    EXPECT_THAT(result.error().message, HasSubstr("20001 frames"));
    EXPECT_EQ(result.error().code, ErrorCode::limit_exceeded);
}

TEST(TextureDecoders, CompileTogetherInBothLanguages) {
    const Character character = cook_or_throw(make_sliding_triangle({0, 1}));
    BakeFixture bones(BakeKind::bones, character);
    BakeFixture vat(BakeKind::vat, character);
    const auto concatenate_decoders = [&](const std::string& language) {
        return fmt::format("{}{}", as_text(bones.get_file_bytes("kineo_bones." + language)),
                           as_text(vat.get_file_bytes("kineo_vat." + language)));
    };
    const std::string shader_function = R"(vec4 play(vec4 attribute_in) {
        KineoBakedVertex rest = kineo_baked_vertex(attribute_in.xyz, attribute_in.yzw, attribute_in.zwx);
        rest = kineo_play_morphs(image, image, attribute_in, attribute_in.xy, rest);
        return vec4(kineo_cross_fade(kineo_play_bones(image, attribute_in, attribute_in, attribute_in, rest),
                                     kineo_play_vat(image, image, attribute_in, attribute_in.xy, rest), 0.5).position, 1);
    })";
    for (const std::string rows : {"", "#define KINEO_ROWS_FROM_BOTTOM\n"}) {
        const std::string glsl = fmt::format(
            "#version 450\n{}{}layout(binding = 0) uniform sampler2D image;\n{}\n"
            "layout(location = 0) in vec4 attribute_in; void main() {{ gl_Position = play(attribute_in); }}",
            rows, concatenate_decoders("glsl"), shader_function);
        const std::string hlsl = fmt::format(
            "{}{}Texture2D<float4> image;\n{}\nfloat4 main(float4 attribute_in : POSITION) : SV_Position {{ return "
            "play(attribute_in); }}",
            rows, concatenate_decoders("hlsl"), shader_function);
        EXPECT_GT(gpu::compile_glsl(glsl, gpu::ShaderStage::vertex).size(), 1000);
        EXPECT_GT(compile_hlsl(hlsl, gpu::ShaderStage::vertex, "main").size(), 1000);
    }
}

TEST(BoneBake, SocketMatricesCancelRigScale) {
    source::Model model;
    model.add_joint("root", {}, {.scale = glm::dvec3(0.01)});
    add_flat_cube(model, {model.add_joint("手", 0, {{0, 100, 0}}), glm::scale(glm::dmat4(1), glm::dvec3(7))});
    add_rotation_clip(model, 1);
    BakeFixture baked(BakeKind::bones, cook_or_throw(model));
    const bake::Sidecar hand = baked.parse_sidecar()["bones"].at(1);
    ASSERT_EQ(hand["name"], "手");

    const formats::FloatImage texture = unwrap(formats::read_exr(baked.get_file_bytes("a.bones.exr")));
    Mat3x4 bone;
    for (int element = 0; element < 12; ++element) {
        bone.rows[element / 4][element % 4] = texture.channels[element % 4][30 * texture.width + 3 + element / 4];
    }
    // In frame 30 the hand, a metre up, has turned +Y to +Z.
    const auto socket = std::bit_cast<Mat3x4>(hand["socket"].get<std::array<float, 12>>());
    EXPECT_TRUE(is_near(bone.transform_point(socket.transform_point({0, 0.1, 0})), {0, 1, 0.1}, 2e-4));
}

TEST(BoneBake, MeshesOfOneSkinShareTheirBones) {
    const source::Model model = make_random_model(4, 0);
    EXPECT_EQ(BakeFixture(BakeKind::bones, cook_or_throw(model)).result.size.x, 3 * model.nodes.size());
}

TEST(BoneBake, WarnsOfDroppedInfluences) {
    BakeFixture baked(BakeKind::bones, cook_or_throw(make_random_model(10, 3)));
    EXPECT_THAT(baked.result.warnings, ElementsAre(HasSubstr("up to 10 joints, and keep 8")));
    EXPECT_GT(unwrap(baked.measure_error()).at_frames.metres, 1e-3);
}

TEST(VatBake, KeepsAnyNumberOfInfluences) {
    const source::Model model = make_random_model(10, 3);
    BakeFixture baked(BakeKind::vat, cook_or_throw(model));
    EXPECT_LT(measure_max_baked_error(model, baked), 2e-4);
}

TEST(VatBake, HalfFloatsAndCompressionAddOnlyRoundingError) {
    BakeFixture baked(BakeKind::vat, cook_or_throw(make_sliding_triangle({0, 1.0004, 1.5})), {.fps = 10});
    baked.result = unwrap(bake::bake_vat(baked.character, baked.plan, "a", {.half = true, .compress = true}));
    // Half floats step by 0.98 mm from 1 m on.
    EXPECT_NEAR(unwrap(baked.measure_error()).at_frames.metres, 4e-4, 1e-4);
}

TEST(VatBake, WaveEffectMatchesAnalyticHeightsAndNormals) {
    const Effect wave = compile_test_effect(R"({"position": "moved", "nodes": {"moved": {"add": ["position", "swell"]},
        "swell": {"wave": {"amplitude": 0.2, "wavelength": 2, "direction": [1, 0], "speed": 1}}}})");
    const Character plane = unwrap(bake::make_horizontal_plane({4, 1}, {20, 2}));
    BakeFixture baked(BakeKind::vat, plane, {.fps = 10, .effect = wave, .effect_seconds = 2});
    EXPECT_EQ(baked.plan.get_frame_count(), 20);
    EXPECT_THAT(baked.result.warnings, IsEmpty());
    const bake::BakeDecoder decoder = baked.make_decoder();
    for (size_t vertex = 0; vertex < plane.meshes[0].vertex_count; ++vertex) {
        const Vec3 rest = plane.meshes[0].position(vertex);
        const double angle = std::numbers::pi * (rest.x - 0.7);
        const auto [position, normal] = decoder.decode_vertex(0, 0.35f, vertex);
        EXPECT_TRUE(is_near(position, {rest.x, 0.2 * std::sin(angle), rest.z}));
        EXPECT_TRUE(is_near(normal, glm::normalize(glm::dvec3(-0.2 * std::numbers::pi * std::cos(angle), 1, 0)), 1e-3));
    }
    EXPECT_THAT(BakeFixture(BakeKind::vat, plane, {.effect = wave, .effect_seconds = 1.5}).result.warnings,
                ElementsAre(HasSubstr("jumps")));
}

TEST(VatBake, EffectAppliesInRestSpaceBeforeSkinning) {
    source::Model model;
    add_flat_cube(
        model, {model.add_joint("cube", {}, {.scale = glm::dvec3(0.01)}), glm::scale(glm::dmat4(1), glm::dvec3(200))});
    add_rotation_clip(model, 0);
    const Effect offset_effect =
        compile_test_effect(R"({"position": "moved", "nodes": {"moved": {"add": ["position", [0, 3, 0]]}}})");
    BakeFixture baked(BakeKind::vat, cook_or_throw(model), {.effect = offset_effect});
    const Vec3 rest = 2.0f * baked.character.meshes[0].position(0);
    EXPECT_TRUE(
        is_near(baked.make_decoder().decode_vertex(0, 1.0f / 3, 0).position, {rest.x, -rest.z, rest.y + 3}, 1e-3));
}

TEST(VatBake, RejectsNonFiniteVertices) {
    source::Model model;
    std::optional<uint32_t> joint;
    for (int level = 0; level < 5; ++level) joint = model.add_joint("", joint, {.scale = glm::dvec3(1e9)});
    add_flat_cube(model, {*joint});
    const Character character = cook_or_throw(model);
    const auto result = bake::bake_vat(character, unwrap(bake::make_plan(character)), "a");
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().message, HasSubstr("position is not finite"));
}

TEST_P(TextureBakes, CorpusCharacterErrorIsBelow100Micrometers) {
    const std::filesystem::path file = get_corpus_path("models/gltf/KayKit_Knight.glb");
    KINEO_SKIP_WITHOUT(file);
    BakeFixture baked(GetParam(), unwrap(load_character(file)), {.clips = {"Running_A", "Death_A"}});
    const bake::MaxError error = unwrap(baked.measure_error()).at_frames;
    EXPECT_LT(error.metres, 1e-4);
    EXPECT_LT(error.normal_radians, 2e-3);
}

}  // namespace
}  // namespace kineo::test
