#include "kineo/cook/character.h"
#include "render/render_fixture.h"
#include "support/effects.h"
#include "support/quads.h"

namespace kineo::render {
namespace {

using UvSetTest = RendererTest;

TEST_F(UvSetTest, EachMapReadsItsUvSet) {
    source::Model model = test::make_red_green_quad();
    model.materials[0] = {.colour_map = TextureBinding{.uv_set = 1}, .unlit = true};
    EXPECT_THAT(get_pixel_at_point(draw_model(renderer, model), Vec3(0)), has_color(green));

    // In the dark only the emission shows. Tone mapping keeps a colour with a channel of 0 as it is.
    for (const uint32_t emissive_set : {0, 1}) {
        model.materials[0] = {.emissive = Vec3(0.5f),
                              .colour_map = TextureBinding{.uv_set = 1 - emissive_set},
                              .emissive_map = TextureBinding{.uv_set = emissive_set}};
        EXPECT_THAT(get_pixel_at_point(draw_model(renderer, model), Vec3(0)),
                    has_color((emissive_set == 0 ? red : green) / 2.0f));
    }
}

TEST_F(UvSetTest, OverrideFallsBackToFirstUvSet) {
    const Effect identity = test::compile_test_effect("{}");
    for (const uint32_t occlusion_set : {0, 1}) {
        source::Model model = test::make_red_green_quad();
        model.materials[0] = {.colour_map = TextureBinding{}, .occlusion_map = TextureBinding{.uv_set = occlusion_set}};
        const Character character = unwrap(cook(model));
        const Material material{
            .colour_map = TextureBinding{.uv_set = 1}, .alpha_mode = AlphaMode::test, .unlit = true};
        const MaterialOverride material_override{
            .material = unwrap(renderer.add(material, {.textures = character.textures})),
            .effect = EffectInstance{unwrap(renderer.add(identity))}};
        const std::array<Mat3x4, 1> matrices{};
        Scene scene = make_test_scene();
        scene.lighting.shadow_resolution = 64;
        scene.objects = {
            {.model = unwrap(renderer.add(character)), .matrices = matrices, .materials = {&material_override, 1}}};
        EXPECT_THAT(get_pixel_at_point(unwrap(renderer.draw(scene, {image_size, image_size})), Vec3(0)),
                    has_color(occlusion_set == 0 ? red : green));
    }
}

TEST_F(UvSetTest, EmptyEmissiveMapDisablesEmission) {
    source::Model model = test::make_red_green_quad();
    model.textures[0].image = {};
    model.materials[0] = {.emissive = white, .emissive_map = TextureBinding{}};
    EXPECT_THAT(get_pixel_at_point(draw_model(renderer, model), Vec3(0)), has_color(black));
}

}  // namespace
}  // namespace kineo::render
