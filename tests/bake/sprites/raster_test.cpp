// Sprites are drawn on the CPU, and must look as the renderer would draw them.
#include "bake/sprites/baked_sheet.h"
#include "kineo/load/character.h"
#include "support/corpus.h"
#include "support/near.h"
#include "support/quads.h"

namespace kineo::test {
namespace {

class SpriteRaster : public render::RendererTest {
protected:
    /// Shadows have other texels, and edges are shaded at other points.
    static constexpr double max_difference = 1.5;

    /// The mean difference of premultiplied channels, out of 255, over the pixels that either picture covers.
    double measure_difference(const Character& character, const bake::SpriteOptions& options) {
        bake::Plan rest{.clips = {{.fps = 1}}};
        const bake::SpriteBake sheet = unwrap(bake::bake_sprites(character, rest, options));
        const Pose& pose = character.skeleton.get_rest_pose();
        const std::vector<Mat3x4> matrices = render::compute_skinning_matrices(character, pose);
        const render::ModelId model = unwrap(renderer.add(character));
        double sum = 0, pixel_count = 0;
        for (size_t direction = 0; direction < options.directions; ++direction) {
            const render::Scene scene{
                .camera = sheet.view.camera,
                .lighting = {.shadow_resolution = 512},
                .transparent = true,
                .objects = {{model, matrices, pose.morph_weights(), sheet.view.get_model_matrix(direction)}}};
            const Image expected = unwrap(renderer.draw(scene, options.size));
            const Image actual = sheet.atlas.get_frame_image(direction);
            for (size_t index = 0; index < actual.pixels.size(); ++index) {
                const Vec4 pixel_difference = premultiply(actual.pixels[index]) - premultiply(expected.pixels[index]);
                sum += glm::dot(glm::abs(pixel_difference), Vec4(0.25f));
                pixel_count += actual.pixels[index].a + expected.pixels[index].a > 0 ? 1 : 0;
            }
        }
        return sum / pixel_count;
    }

    void expect_matches_renderer(const source::Model& model, std::optional<float> field_of_view = {}) {
        EXPECT_LT(measure_difference(unwrap(cook(model)),
                                     {.directions = 3, .yaw_offset = 0.3f, .field_of_view = field_of_view}),
                  max_difference);
    }

    static Vec4 premultiply(Rgba8 pixel) {
        return Vec4(pixel.r, pixel.g, pixel.b, 255) * (static_cast<float>(pixel.a) / 255);
    }
};

/// Smooth waves in each channel, and alpha from clear to opaque.
Image make_wave_image() {
    Image image(48, 32);
    const auto evaluate_wave = [](double cycles, double min_value) {
        return static_cast<uint8_t>(std::lerp(min_value, 255, (1 + std::sin(cycles * glm::two_pi<double>())) / 2));
    };
    for (uint32_t y = 0; y < image.height; ++y) {
        for (uint32_t x = 0; x < image.width; ++x) {
            image.at(x, y) = {evaluate_wave(x / 48.0, 40), evaluate_wave(y / 32.0, 40),
                              evaluate_wave(x / 48.0 + y / 32.0, 200), evaluate_wave(y / 32.0 + 0.2, 0)};
        }
    }
    return image;
}

TEST_F(SpriteRaster, MatchesRendererLightingAndShadows) {
    source::Model model =
        render::make_single_mesh_model(render::make_cube(), {.colour = {0.9f, 0.5f, 0.2f, 1}}, {.scale = {2, 0.2, 2}});
    render::add_mesh(
        model, render::make_cube(), {.metallic = 1, .roughness = 0.3f},
        {.translation = {0, 1.5, 0}, .rotation = render::make_rotation(25, {1, 0, 1}), .scale = {-0.7, 0.7, 0.7}});
    expect_matches_renderer(model, 0.8f);
}

TEST_F(SpriteRaster, ReadsEveryMapWithItsTransformAndAddressing) {
    source::Model model =
        render::make_single_mesh_model(render::make_square(), {.emissive = Vec3(0.1f), .two_sided = true});
    Material& material = model.materials[0];
    material.colour_map =
        render::add_texture(model, make_wave_image(), {.u = AddressMode::mirror, .v = AddressMode::clamp});
    material.colour_map->uv_transform = {{2.3f, 0.4f}, {0, 1.5f}, {-0.8f, -0.4f}};
    material.normal_map = render::add_texture(model, make_wave_image());
    material.normal_map->uv_transform = {{0, 2}, {1, 0}, {-0.5f, 0}};
    material.metallic = 0.5f;
    material.metallic_roughness_map = material.occlusion_map = material.emissive_map = TextureBinding();
    expect_matches_renderer(model, 0.8f);
}

TEST(SpriteNormalMaps, FollowTheTangentsOfTheMesh) {
    // The map tilts the normal by 0.6 along the tangent and by 0.48 along the bitangent. The UVs run along +X and -Y.
    const auto bake_normal = [](std::vector<Vec4> tangents, const source::Transform& placement) {
        source::Mesh mesh = render::make_square();
        mesh.tangents = std::move(tangents);
        source::Model model = render::make_single_mesh_model(mesh, {}, placement);
        model.materials[0].normal_map = render::add_texture(model, Image(1, 1, {204, 189, 209, 255}));
        bake::SpriteOptions options = make_side_view_options();
        options.normal_maps = true;
        return BakedSheet(model, options).sample_normal(0, {0, 0});
    };
    EXPECT_TRUE(is_near(bake_normal({}, {}), {0.6, 0.48, 0.64}, 0.015));
    EXPECT_TRUE(is_near(bake_normal(std::vector(4, Vec4(0, 1, 0, 1)), {}), {-0.48, 0.6, 0.64}, 0.015));
    EXPECT_TRUE(is_near(bake_normal(std::vector(4, Vec4(0, 1, 0, -1)), {}), {0.48, 0.6, 0.64}, 0.015));
    EXPECT_TRUE(
        is_near(bake_normal(std::vector(4, Vec4(0, 1, 0, 1)), {.scale = {-1, 1, 1}}), {0.48, 0.6, 0.64}, 0.015));
}

TEST_F(SpriteRaster, TestsAndBlendsAlpha) {
    source::Model model =
        render::make_single_mesh_model(render::make_square(), {.alpha_mode = AlphaMode::test, .two_sided = true});
    const TextureBinding map = render::add_texture(model, make_wave_image());
    model.materials[0].colour_map = map;
    for (const double z : {0.6, -0.6}) {
        render::add_mesh(model, render::make_square(),
                         {.colour = {1, 0.5 + z / 2, 0.2, 1},
                          .colour_map = map,
                          .alpha_mode = AlphaMode::blend,
                          .two_sided = true,
                          .unlit = true},
                         {.translation = {z, 0, z}, .rotation = render::make_rotation(90, render::blue)});
    }
    expect_matches_renderer(model);
}

TEST_F(SpriteRaster, MatchesRendererOnCorpusCharacters) {
    for (const char* name : {"gltf/CesiumMan.glb", "gltf/KayKit_Knight.glb", "fbx/game/Quaternius_Robot.fbx"}) {
        const auto file = get_corpus_path("models") / name;
        KINEO_SKIP_WITHOUT(file);
        // Sprites filter detailed textures more sharply than lavapipe does, on purpose.
        const Character character = unwrap(load_character(file, {.textures = false}));
        EXPECT_LT(measure_difference(character, {.directions = 2, .size = {256, 256}}), max_difference) << name;
    }
}

TEST(SpriteTextures, EachMapReadsItsOwnUvSet) {
    source::Model model;
    add_quad(model, "panel", {0, 0, 0}, {{0.25f, 0.5f}, {0.75f, 0.5f}});
    Image two_texel_image(2, 1, {255, 0, 0, 255});
    two_texel_image.at(1, 0) = {204, 128, 230, 255};
    Material& material = model.materials[0];
    material.colour_map = material.normal_map = render::add_texture(model, two_texel_image, {.filter = Filter::point});
    material.normal_map->uv_set = 1;
    model.meshes[0].tangents.assign(4, {1, 0, 0, 1});
    bake::SpriteOptions options = make_side_view_options();
    options.normal_maps = true;
    const BakedSheet baked(model, options);
    EXPECT_THAT(baked.get_colors(0).at(32, 32), render::has_color(render::red));
    EXPECT_TRUE(is_near(baked.sample_normal(0, {0, 0}), {0.6, 0, 0.8}, 0.015));
}

TEST(SpriteTextures, MissingEmissiveMapEmitsNothing) {
    source::Model model = render::make_single_mesh_model(render::make_square(), {.colour = {0.2f, 0, 0, 1}});
    const bake::SpriteOptions options{.directions = 1, .size = {8, 8}};
    const Image expected = BakedSheet(model, options).get_colors(0);
    model.materials[0].emissive = Vec3(1);
    model.materials[0].emissive_map = render::add_texture(model, Image());
    EXPECT_EQ(BakedSheet(model, options).get_colors(0), expected);
}

TEST(SpriteVisibility, HiddenMeshesAreNeitherDrawnNorFramed) {
    source::Model model = make_visibility_model();
    add_quad(model, "spare", {0, -100, 0});
    add_hiding_morph(model, 1);
    bake::SpriteOptions options = make_side_view_options();
    options.foot.reset();
    const BakedSheet baked(model, options);
    EXPECT_EQ(baked.get_frame_rect(9), (PixelRect{-2, -4, 12, 4}));
    EXPECT_EQ(baked.get_frame_rect(11), (PixelRect{-2, -4, 4, 4}));
}

TEST(SpriteTextures, MinificationAveragesInLinearSpace) {
    Image checkerboard(256, 256, {0, 0, 0, 255});
    for (uint32_t index = 0; index < 256 * 256; ++index) {
        if ((index + index / 256) % 2 == 0) checkerboard.pixels[index] = {255, 255, 255, 255};
    }
    source::Model model = render::make_single_mesh_model(render::make_square());
    model.materials[0].colour_map = render::add_texture(model, checkerboard, {.filter = Filter::point});
    const Image image = BakedSheet(model, make_side_view_options()).get_colors(0);
    EXPECT_THAT(image.at(32, 32), render::has_color(Vec3(0.5f)));
}

TEST(SpriteCoverage, SharedEdgesAreCoveredExactlyOnce) {
    // The diagonal passes through the centres of pixels, and the outline between them.
    source::Model model = render::make_single_mesh_model(render::make_square(),
                                                         {.colour = {1, 1, 1, 0.6f}, .alpha_mode = AlphaMode::blend});
    const Image image = BakedSheet(model, make_side_view_options()).get_colors(0);
    EXPECT_EQ(std::ranges::count(image.pixels, 153, &Rgba8::a), 64);

    bake::SpriteOptions aliased_options = make_side_view_options();
    aliased_options.pixel_art = {.outline = {}};
    EXPECT_EQ(std::ranges::count(BakedSheet(model, aliased_options).get_colors(0).pixels, 255, &Rgba8::a), 64);
    // Twice 0.4 would be solid.
    model.materials[0].colour.a = 0.4f;
    EXPECT_EQ(std::ranges::count(BakedSheet(model, aliased_options).get_colors(0).pixels, 255, &Rgba8::a), 0);
}

}  // namespace
}  // namespace kineo::test
