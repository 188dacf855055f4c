#include "render/render_fixture.h"

namespace kineo::render {
namespace {

using MaterialTest = RendererTest;

/// Red and green above, blue and a grey below.
Image make_four_color_image() {
    Image image(2, 2);
    image.pixels = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {100, 100, 100, 255}};
    return image;
}
const Vec3 gray = to_linear_color({100, 100, 100, 255});

source::Model make_textured_square(Image image, const Sampler& sampler, const Material& material = unlit_white) {
    source::Model model = make_single_mesh_model(make_square(), material);
    model.materials[0].colour_map = add_texture(model, std::move(image), sampler);
    return model;
}

Scene make_lit_scene(Vec3 to_key) {
    Scene scene = make_test_scene();
    scene.lighting.to_key = to_key;
    scene.lighting.key = white;
    return scene;
}

TEST_F(MaterialTest, UnlitTextureHasExactColorsAndOrientation) {
    const Image image = draw_model(renderer, make_textured_square(make_four_color_image(), {.filter = Filter::point}));
    EXPECT_THAT(image.at(31, 31), has_color(red));
    EXPECT_THAT(image.at(32, 31), has_color(green));
    EXPECT_THAT(image.at(31, 32), has_color(blue));
    EXPECT_THAT(image.at(32, 32), has_color(gray));
}

TEST_F(MaterialTest, LinearFilterInterpolatesInLinearSpace) {
    const Image image =
        draw_model(renderer, make_textured_square(make_four_color_image(), {AddressMode::clamp, AddressMode::clamp}));
    // Texel centres are at pixels 24 and 40, and this pixel's is at 28.5.
    EXPECT_THAT(image.at(28, 18), has_color(glm::mix(red, green, 4.5f / 16), 2));
}

TEST_F(MaterialTest, UvTransformAppliesWithEachAddressMode) {
    const auto sample_outside_unit_square = [&](AddressMode address_mode) {
        source::Model model =
            make_textured_square(make_four_color_image(), {.u = address_mode, .filter = Filter::point});
        model.materials[0].colour_map->uv_transform[2] = {1, 0};
        const Image image = draw_model(renderer, model);
        return std::array{image.at(20, 20), image.at(44, 20)};
    };
    EXPECT_THAT(sample_outside_unit_square(AddressMode::repeat),
                testing::ElementsAre(has_color(red), has_color(green)));
    EXPECT_THAT(sample_outside_unit_square(AddressMode::clamp),
                testing::ElementsAre(has_color(green), has_color(green)));
    EXPECT_THAT(sample_outside_unit_square(AddressMode::mirror),
                testing::ElementsAre(has_color(green), has_color(red)));

    source::Model swapped_model = make_textured_square(make_four_color_image(), {.filter = Filter::point});
    swapped_model.materials[0].colour_map->uv_transform = {{0, 1}, {1, 0}, {0, 0}};
    EXPECT_THAT(draw_model(renderer, swapped_model).at(44, 20), has_color(blue));
}

TEST_F(MaterialTest, MipmapsAverageFineStripes) {
    Image stripes(512, 512, {0, 0, 0, 255});
    for (size_t index = 0; index < stripes.pixels.size(); index += 4) stripes.pixels[index] = {255, 255, 255, 255};
    EXPECT_THAT(draw_model(renderer, make_textured_square(stripes, {})).at(30, 30), has_color(white / 4.0f, 2));
}

TEST_F(MaterialTest, FactorTextureAndVertexColorMultiply) {
    source::Model model =
        make_textured_square(Image(1, 1, {255, 255, 100, 255}), {}, {.colour = {0.5f, 1, 1, 1}, .unlit = true});
    model.meshes[0].colours.assign(4, {1, 0.25f, 1, 1});
    EXPECT_THAT(draw_model(renderer, model).at(32, 32), has_color({0.5f, 0.25f, gray.b}));
}

TEST_F(MaterialTest, EmptyTextureIsIgnored) {
    EXPECT_THAT(draw_model(renderer, make_textured_square({}, {}, {.colour = {green, 1}, .unlit = true})).at(32, 32),
                has_color(green));
}

TEST_F(MaterialTest, AlphaIsIgnoredTestedOrBlended) {
    Image alpha_ramp(2, 1);
    alpha_ramp.pixels = {{255, 255, 255, 51}, {255, 255, 255, 102}};
    const auto sample_halves = [&](AlphaMode mode) {
        const Material material{.alpha_mode = mode, .alpha_cutoff = 0.3f, .unlit = true};
        const Image image = draw_model(renderer, make_textured_square(alpha_ramp, {.filter = Filter::point}, material));
        return std::array{image.at(20, 32), image.at(44, 32)};
    };
    EXPECT_THAT(sample_halves(AlphaMode::opaque), testing::ElementsAre(has_color(white), has_color(white)));
    EXPECT_THAT(sample_halves(AlphaMode::test), testing::ElementsAre(has_color(black), has_color(white)));
    EXPECT_THAT(sample_halves(AlphaMode::blend),
                testing::ElementsAre(has_color(white * 0.2f), has_color(white * 0.4f)));
}

TEST_F(MaterialTest, BlendedSurfacesAreSortedBackToFront) {
    for (const double z : {-1, 1}) {
        source::Model model = make_single_mesh_model(
            make_square(), {.colour = {red, 0.5f}, .alpha_mode = AlphaMode::blend, .unlit = true});
        add_mesh(model, make_square(), {.colour = {green, 0.5f}, .alpha_mode = AlphaMode::blend, .unlit = true},
                 {.translation = {0, 0, z}});
        EXPECT_THAT(draw_model(renderer, model).at(32, 32),
                    has_color(z > 0 ? Vec3(0.25f, 0.5f, 0) : Vec3(0.5f, 0.25f, 0)));
    }
}

TEST_F(MaterialTest, OpaqueFragmentsOfBlendedMeshWriteDepth) {
    source::Mesh layers = make_square();
    layers.colours.assign(4, {red, 1});
    for (uint32_t corner = 0; corner < 4; ++corner) {
        layers.positions.push_back(layers.positions[corner] - blue);
        layers.colours.emplace_back(green, 1);
    }
    layers.normals = {};
    layers.uvs = {};
    layers.indices.insert(layers.indices.end(), {4, 5, 6, 4, 6, 7});
    const Material material{.alpha_mode = AlphaMode::blend, .unlit = true};
    EXPECT_THAT(draw_model(renderer, make_single_mesh_model(layers, material)).at(32, 32), has_color(red));
}

// Tone mapping takes away a sheen of 0.04, of which a fully rough surface under one light gives back 0.01.
constexpr float net_tone_mapping_offset = 0.03f;
const Material matte{.colour = {0.6f, 0.4f, 0.3f, 1}, .roughness = 1};

TEST_F(MaterialTest, MatteSurfaceFollowsLambertsLaw) {
    for (const float cosine : {1.0f, 0.8f, 0.6f}) {
        const Scene scene = make_lit_scene({std::sqrt(1 - cosine * cosine), 0, cosine});
        EXPECT_THAT(draw_model(renderer, make_single_mesh_model(make_square(), matte), scene).at(32, 32),
                    has_color(Vec3(matte.colour) * cosine - net_tone_mapping_offset, 2));
    }
    EXPECT_THAT(draw_model(renderer, make_single_mesh_model(make_square(), matte), make_lit_scene(-blue)).at(32, 32),
                has_color(black));
}

TEST_F(MaterialTest, BackFaceOfTwoSidedSurfaceUsesFlippedNormal) {
    Material material = matte;
    material.two_sided = true;
    const Image image =
        draw_model(renderer, make_single_mesh_model(make_square(), material, {.rotation = make_rotation(180, green)}),
                   make_lit_scene(blue));
    EXPECT_THAT(image.at(32, 32), has_color(Vec3(matte.colour) - net_tone_mapping_offset, 2));
}

TEST_F(MaterialTest, NormalMapAxesMatchWithAndWithoutTangents) {
    // The map's normal is (0.6, 0.48, 0.64); a mirror turns its x round.
    const auto measure_red = [&](bool tangents, double mirror, Vec3 to_key) {
        source::Model model = make_single_mesh_model(make_square(), matte, {.scale = {mirror, 1, 1}});
        model.materials[0].normal_map = add_texture(model, Image(1, 1, {204, 189, 209, 255}));
        if (tangents) model.meshes[0].tangents.assign(4, {1, 0, 0, 1});
        return to_linear_color(draw_model(renderer, model, make_lit_scene(to_key)).at(32, 32)).r;
    };
    for (const bool tangents : {false, true}) {
        for (const float mirror : {1.0f, -1.0f}) {
            for (const Vec3 to_key : {Vec3(0.6f, 0, 0.8f), Vec3(0, 0.6f, 0.8f)}) {
                const float cosine = glm::dot(to_key, Vec3(0.6f * mirror, 0.48f, 0.64f));
                EXPECT_NEAR(measure_red(tangents, mirror, to_key), matte.colour.r * cosine - net_tone_mapping_offset,
                            0.015f)
                    << tangents << ' ' << mirror << ' ' << to_key.x;
            }
        }
    }
}

TEST_F(MaterialTest, MetallicMapRemovesDiffuseTerm) {
    source::Model model =
        make_single_mesh_model(make_square(), {.colour = matte.colour, .metallic = 1, .roughness = 1});
    Image map(2, 1);
    map.pixels = {{0, 255, 0, 255}, {0, 20, 255, 255}};
    model.materials[0].metallic_roughness_map = add_texture(model, map, {.filter = Filter::point});
    const Image image = draw_model(renderer, model, make_lit_scene({0, 0.6f, 0.8f}));
    EXPECT_THAT(image.at(20, 32), has_color(Vec3(matte.colour) * 0.8f - net_tone_mapping_offset, 2));
    EXPECT_THAT(image.at(44, 32), has_color(black));
}

TEST_F(MaterialTest, ToneMappingCompressesAndDesaturatesHighlights) {
    // By Khronos's formulas, a peak of 2 becomes 1 - 0.24^2 / 1.48, and takes 1 - 1 / (0.15 (2 - peak) + 1) of white.
    const float peak = 0.96108f;
    const float desaturated = 0.13483f * peak;
    EXPECT_THAT(draw_model(renderer, make_single_mesh_model(make_square(), {.emissive = {2, 0, 0}})).at(32, 32),
                has_color({peak, desaturated, desaturated}));
}

TEST_F(MaterialTest, AnisotropicFilterPreservesStripes) {
    if (renderer.get_device_name().starts_with("llvmpipe")) GTEST_SKIP() << "a CPU filters without anisotropy";
    // Stripes 4 pixels wide, on a square that is squeezed to an eighth of its height. Mipmaps alone leave them grey.
    Image stripes(64, 64, {0, 0, 0, 255});
    for (size_t index = 0; index < stripes.pixels.size(); ++index) {
        if (index % 16 < 8) stripes.pixels[index] = {255, 255, 255, 255};
    }
    source::Model model = make_textured_square(stripes, {});
    model.nodes.back().rest.scale.y = 0.125;
    const Image image = draw_model(renderer, model);
    EXPECT_GT(to_linear_color(image.at(25, 32)).r, 0.8f);
    EXPECT_LT(to_linear_color(image.at(29, 32)).r, 0.2f);
}

TEST_F(MaterialTest, OcclusionScalesAmbientAndEmissionAdds) {
    Scene scene = make_test_scene();
    scene.lighting.sky = scene.lighting.bounce = white / 2.0f;
    source::Model model = make_single_mesh_model(make_square(), matte);
    ASSERT_GT(to_linear_color(draw_model(renderer, model, scene).at(32, 32)).r, matte.colour.r / 2);

    model.materials[0].occlusion_map = add_texture(model, Image(1, 1, {0, 255, 255, 255}));
    model.materials[0].emissive = {0.5f, 1, 1};
    model.materials[0].emissive_map = add_texture(model, Image(1, 1, {255, 100, 0, 255}));
    EXPECT_THAT(draw_model(renderer, model, scene).at(32, 32), has_color({0.5f, gray.g, 0}));
}

}  // namespace
}  // namespace kineo::render
