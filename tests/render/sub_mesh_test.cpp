// Materials and effects that objects put on their sub-meshes.
#include "kineo/cook/character.h"
#include "render/render_fixture.h"
#include "support/effects.h"

namespace kineo::render {
namespace {

using test::compile_test_effect;
using testing::ElementsAre;
using testing::HasSubstr;

class MaterialOverrideTest : public RendererTest {
protected:
    Result<Image> try_render_image(const source::Model& model, std::vector<MaterialOverride> materials,
                                   Scene scene = make_test_scene()) {
        const Character character = unwrap(cook(model));
        std::vector<Mat3x4> matrices = compute_skinning_matrices(character, character.skeleton.get_rest_pose());
        for (Mat3x4& matrix : matrices) matrix = Mat3x4::from(pose.to_matrix() * glm::dmat4(matrix.to_mat4()));
        scene.objects.push_back(
            {.model = unwrap(renderer.add(character)), .matrices = matrices, .materials = materials});
        return renderer.draw(scene, {image_size, image_size});
    }
    Image render_image(const source::Model& model, std::vector<MaterialOverride> materials,
                       const Scene& scene = make_test_scene()) {
        return unwrap(try_render_image(model, std::move(materials), scene));
    }

    MaterialId add_unlit_material(Vec4 colour) {
        return unwrap(renderer.add(Material{
            .colour = colour, .alpha_mode = colour.a < 1 ? AlphaMode::blend : AlphaMode::opaque, .unlit = true}));
    }
    MaterialOverride make_effect_override(std::string_view graph) {
        return {.effect = EffectInstance{unwrap(renderer.add(compile_test_effect(graph)))}};
    }
    MaterialOverride make_toon_override(const Toon& toon, float albedo = 1) {
        return {.material =
                    unwrap(renderer.add(Material{.colour = {Vec3(albedo), 1}, .roughness = 1}, {.toon = toon}))};
    }

    static Scene make_lit_scene(Vec3 to_key) {
        Scene scene = make_test_scene();
        scene.lighting.to_key = to_key;
        scene.lighting.key = white;
        return scene;
    }

    /// A white square whose lower right half is sub-mesh 0, and whose upper left half is 1.
    static source::Model make_two_sub_mesh_square() {
        source::Model model = make_single_mesh_model(make_square(), unlit_white);
        model.meshes[0].sub_meshes = {{0, 3}, {3, 3}};
        model.instances[0].materials = {0, 0};
        return model;
    }
    static std::array<Rgba8, 2> sample_halves(const Image& image) { return {image.at(42, 42), image.at(22, 22)}; }

    /// A square whose normals turn from -X to +X, as a cylinder's do.
    static source::Model make_cylinder_normal_square() {
        source::Mesh mesh;
        constexpr uint32_t strip_count = 32;
        for (uint32_t edge = 0; edge <= strip_count; ++edge) {
            const float x = 2.0f * static_cast<float>(edge) / strip_count - 1;
            mesh.positions.insert(mesh.positions.end(), {{x, 1, 0}, {x, -1, 0}});
            mesh.normals.insert(mesh.normals.end(), 2, {x, 0, std::sqrt(1 - x * x)});
            for (const uint32_t corner : {0, 1, 2, 2, 1, 3}) {
                if (edge < strip_count) mesh.indices.push_back(2 * edge + corner);
            }
        }
        return make_single_mesh_model(mesh);
    }

    /// Moves every joint from its rest.
    source::Transform pose;
};

TEST_F(MaterialOverrideTest, OverrideAffectsOnlyItsSubMesh) {
    EXPECT_THAT(sample_halves(render_image(make_two_sub_mesh_square(), {})),
                ElementsAre(has_color(white), has_color(white)));
    EXPECT_THAT(sample_halves(render_image(make_two_sub_mesh_square(),
                                           {{.sub_mesh = 1, .material = add_unlit_material({red, 1})}})),
                ElementsAre(has_color(white), has_color(red)));

    const std::array textures{Texture("green", Image(1, 1, {0, 255, 0, 255}))};
    const MaterialId textured_material =
        unwrap(renderer.add(Material{.colour_map = TextureBinding(), .unlit = true}, {.textures = textures}));
    EXPECT_THAT(sample_halves(render_image(make_two_sub_mesh_square(), {{.material = textured_material}})),
                ElementsAre(has_color(green), has_color(white)));
}

TEST_F(MaterialOverrideTest, ExtraOverridesRedrawLastSubMesh) {
    EXPECT_THAT(sample_halves(render_image(make_two_sub_mesh_square(),
                                           {{.sub_mesh = 2, .material = add_unlit_material({red, 0.5f})}})),
                ElementsAre(has_color(white), has_color({1, 0.5f, 0.5f})));
    EXPECT_THAT(sample_halves(render_image(make_two_sub_mesh_square(),
                                           {{.sub_mesh = 2, .material = add_unlit_material({blue, 1})},
                                            {.sub_mesh = 1, .material = add_unlit_material({red, 1})}})),
                ElementsAre(has_color(white), has_color(blue)));
    EXPECT_THAT(
        sample_halves(render_image(make_two_sub_mesh_square(), {{.material = add_unlit_material({blue, 1})},
                                                                {.material = add_unlit_material({red, 0.5f})}})),
        ElementsAre(has_color({0.5f, 0, 0.5f}), has_color(white)));
}

TEST_F(MaterialOverrideTest, RejectsInvalidOverrides) {
    EXPECT_THAT(renderer.add(Material{.name = "skin", .normal_map = TextureBinding{3}}).error().message,
                HasSubstr("\"skin\": texture index is 3; expected less than 0"));
    EXPECT_THAT(renderer.add(Material(), {.toon = Toon{.bands = 1}}).error().message,
                HasSubstr("toon bands is 1; expected 2 to 16"));
    EXPECT_THAT(try_render_image(make_two_sub_mesh_square(), {{.instance = 1}}).error().message,
                HasSubstr("instance is 1; expected less than 1"));
    const MaterialId stale_id = add_unlit_material({red, 1});
    renderer.remove(stale_id);
    EXPECT_THAT(try_render_image(make_two_sub_mesh_square(), {{.material = stale_id}}).error().message,
                HasSubstr("does not exist in this renderer"));
}

TEST_F(MaterialOverrideTest, ToonShadingHasAntiAliasedBands) {
    // The cosine to the light is x. Three bands start at 0.12 and halfway from there to 1: at pixels 33.92 and 40.96.
    const Image image =
        render_image(make_cylinder_normal_square(),
                     {make_toon_override({.bands = 3, .shade = {0.2f, 0, 0.4f}, .rim = black})}, make_lit_scene(red));
    for (const uint32_t x : {18, 26, 32}) EXPECT_THAT(image.at(x, 32), has_color({0.2f, 0, 0.4f})) << x;
    for (const uint32_t x : {35, 39}) EXPECT_THAT(image.at(x, 32), has_color({0.6f, 0.5f, 0.7f})) << x;
    for (const uint32_t x : {42, 46}) EXPECT_THAT(image.at(x, 32), has_color(white)) << x;
    EXPECT_NEAR(to_linear_color(image.at(33, 32)).g, 0.08f * 0.5f, 0.015f);
}

TEST_F(MaterialOverrideTest, ToonRimAppearsOnKeyLightSide) {
    const Toon rim_toon{.shade = black, .rim = red / 2.0f, .rim_width = 0.6f};
    const Image image =
        render_image(make_cylinder_normal_square(), {make_toon_override(rim_toon, 0.5f)}, make_lit_scene(red));
    EXPECT_THAT(image.at(46, 32), has_color({1, 0.5f, 0.5f}));
    EXPECT_THAT(image.at(40, 32), has_color(white / 2.0f));
    EXPECT_THAT(image.at(17, 32), has_color(black));
}

TEST_F(MaterialOverrideTest, OutlineHasRequestedWidth) {
    source::Mesh box = make_cube();
    for (size_t vertex = 0; vertex < box.positions.size(); ++vertex)
        box.normals[vertex] = glm::normalize(box.positions[vertex]);
    Scene scene = make_test_scene();
    scene.camera.view_height = 4;
    // A corner's normal leans along all three axes, so the sides grow by 0.25 m: 4 pixels.
    const Toon outline_toon{.outline = 0.25f * std::sqrt(3.0f), .outline_colour = red};
    EXPECT_NEAR(measure_red_area(render_image(make_single_mesh_model(box), {make_toon_override(outline_toon)}, scene)),
                40 * 40 - 32 * 32, 4);
    EXPECT_EQ(measure_red_area(
                  render_image(make_single_mesh_model(box), {make_toon_override({.outline_colour = red})}, scene)),
              0);
}

TEST_F(MaterialOverrideTest, EffectTintPreservesMapsAndLighting) {
    source::Model model = make_single_mesh_model(make_square(), {.roughness = 1});
    model.materials[0].colour_map = add_texture(model, Image(1, 1, {255, 200, 100, 0}));
    source::Model tinted_model = model;
    tinted_model.materials[0].colour = {0.5f, 0.25f, 1, 1};
    const Scene scene = make_lit_scene({0.6f, 0, 0.8f});
    EXPECT_THAT(render_image(model, {make_effect_override(R"({"colour": [0.5, 0.25, 1], "alpha_cutoff": 0.5})")}, scene)
                    .at(32, 32),
                has_color(to_linear_color(render_image(tinted_model, {}, scene).at(32, 32))));
    EXPECT_THAT(render_image(model, {make_effect_override(R"({"colour": [1.5, 1, 0]})")}).at(32, 32),
                has_color(red / 2.0f));
}

TEST_F(MaterialOverrideTest, EffectInputsAreInRestModelSpace) {
    source::Mesh centimeter_mesh = make_square();
    for (Vec3& position : centimeter_mesh.positions) position *= 100;
    const source::Model model = make_single_mesh_model(centimeter_mesh, unlit_white, {.scale = glm::dvec3(0.01)});
    pose.rotation = make_rotation(90, blue);
    const Image image = render_image(model, {make_effect_override(R"({"alpha": "position.x", "alpha_cutoff": 0.5})")});
    EXPECT_NEAR(measure_red_area(image), 32 * 8, 2);
    EXPECT_THAT(get_pixel_at_point(image, {0, 0.75f, 0}), has_color(white));
}

TEST_F(MaterialOverrideTest, MaterialAndEffectAlphaModesAreIndependent) {
    source::Model model =
        make_single_mesh_model(make_square(), {.alpha_mode = AlphaMode::test, .alpha_cutoff = 0.3f, .unlit = true});
    Image alpha_ramp(2, 1);
    alpha_ramp.pixels = {{255, 255, 255, 51}, {255, 255, 255, 102}};
    model.materials[0].colour_map = add_texture(model, alpha_ramp, {.filter = Filter::point});
    EXPECT_THAT(sample_halves(render_image(model, {make_effect_override(R"({"alpha": 0.25})")})),
                ElementsAre(has_color(white / 4.0f), has_color(black)));
}

TEST_F(MaterialOverrideTest, DisplacementIsSkinnedAndLimitedToSubMesh) {
    pose.rotation = make_rotation(180, blue);
    const Image image = render_image(
        make_two_sub_mesh_square(),
        {make_effect_override(R"({"position": "p", "nodes": {"p": {"add": ["position", [0.8, 0, 0]]}}})")});
    EXPECT_THAT(get_pixel_at_point(image, {-1.6f, 0.5f, 0}), has_color(white));
    EXPECT_THAT(get_pixel_at_point(image, {-0.4f, 0.1f, 0}), has_color(black));
    EXPECT_THAT(get_pixel_at_point(image, {0.6f, -0.6f, 0}), has_color(white));
}

TEST_F(MaterialOverrideTest, DisplacedMeshIsLitLikeEquivalentMesh) {
    const Scene scene = make_lit_scene({1, 0.2f, 1});
    const Vec3 expected = to_linear_color(
        render_image(make_single_mesh_model(make_square(), {}, {.rotation = make_rotation(-45, green)}), {}, scene)
            .at(32, 32));
    // Both raise z as x grows, at a slope of 1.
    for (const char* graph :
         {R"({"position": "p", "nodes": {"p": {"combine": ["position.xy", "position.x"]}}})",
          R"({"position": "p", "nodes": {"z": {"mix": [-1, 1, "uv.x"]}, "p": {"combine": ["position.xy", "z"]}}})"}) {
        EXPECT_THAT(
            render_image(make_single_mesh_model(make_square()), {make_effect_override(graph)}, scene).at(32, 32),
            has_color(expected))
            << graph;
    }
}

TEST_F(MaterialOverrideTest, MeshDisplacedIntoViewIsNotCulled) {
    pose = {.translation = {-40, 0, 0}, .scale = glm::dvec3(2)};
    const Image image =
        render_image(make_single_mesh_model(make_square(), unlit_white),
                     {make_effect_override(R"({"position": "p", "nodes": {"p": {"add": ["position", [20, 0, 0]]}}})")});
    EXPECT_THAT(image.at(32, 32), has_color(white));
}

TEST_F(MaterialOverrideTest, ShadowsFollowEffectAlphaTestAndDisplacement) {
    // A square 2 m before a wall, and lit at 45 degrees, shades it from x = -2 to 0.
    source::Model model = make_single_mesh_model(make_square(), {}, {.translation = {1, 0, 2}});
    add_mesh(model, make_square(), {.roughness = 1}, {.scale = glm::dvec3(3)});
    const auto find_shadowed_points = [&](std::string_view graph) {
        const Image image = render_image(model, {make_effect_override(graph)}, make_lit_scene({1, 0, 1}));
        const auto is_dark = [&](float x, float y) {
            return to_linear_color(get_pixel_at_point(image, {x, y, 0})).r < 0.1f;
        };
        return std::array{is_dark(-1.5f, 0), is_dark(-0.5f, 0), is_dark(-1, 1.5f)};
    };
    EXPECT_THAT(find_shadowed_points("{}"), ElementsAre(true, true, false));
    EXPECT_THAT(find_shadowed_points(R"({"alpha": "position.x", "alpha_cutoff": 1})"), ElementsAre(false, true, false));
    EXPECT_THAT(find_shadowed_points(R"({"position": "p", "nodes": {"p": {"add": ["position", [0, 1.5, 0]]}}})"),
                ElementsAre(false, false, true));
}

}  // namespace
}  // namespace kineo::render
