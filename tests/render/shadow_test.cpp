#include <deque>
#include <glm/ext/matrix_transform.hpp>

#include "kineo/cook/character.h"
#include "kineo/cook/flipbook.h"
#include "render/render_fixture.h"
#include "support/effects.h"

namespace kineo::render {
namespace {

/// Seen from above: a tile 1 m wide at (-1, 1, 0), with the light 45 degrees up, so that its shadow lies about the
/// origin, and clear of the tile in the image.
class ShadowTest : public RendererTest {
protected:
    ShadowTest() {
        scene.camera.position = {0, 10, 0};
        scene.camera.rotation = face_up;
        scene.lighting.to_key = {-1, 1, 0};
        scene.lighting.key = white;
        scene.ground = Ground{.radius = 1000, .colour = white};
    }

    source::Model make_tile(const Material& material = {}) const {
        return make_single_mesh_model(make_square(), material,
                                      {.translation = {-1, 1, 0}, .rotation = face_up, .scale = glm::dvec3(0.5)});
    }
    float get_ground_intensity(const Image& image, float x, float z) const {
        return to_linear_color(get_pixel_at_point(image, {x, 0, z}, scene)).r;
    }

    /// Adds the model to the scene, at rest. The result lasts until the next.
    Object& add_object(const source::Model& model, const MeshProperties& properties = {}) {
        const Character character = unwrap(cook(model));
        matrices.push_back(compute_skinning_matrices(character, character.skeleton.get_rest_pose()));
        return scene.objects.emplace_back(
            Object{.model = unwrap(renderer.add(character)), .matrices = matrices.back(), .properties = properties});
    }
    /// A diffuse, level square about the origin, in place of the ground.
    Object& add_floor(double half_size = 2) {
        scene.ground.reset();
        return add_object(
            make_single_mesh_model(make_square(), {.colour = {white / 2.0f, 1}, .roughness = 1},
                                   {.rotation = make_rotation(-90, red), .scale = glm::dvec3(half_size)}));
    }
    Image render_image(uint32_t pixels = image_size) { return unwrap(renderer.draw(scene, {pixels, pixels})); }
    bool is_shadowed(float x, float z) {
        const Image image = render_image();
        return get_ground_intensity(image, x, z) < 0.65f * get_ground_intensity(image, 1.7f, 1.7f);
    }
    void aim_camera(Vec3 from, Vec3 target) {
        scene.camera.position = from;
        scene.camera.rotation = glm::quatLookAtRH(glm::normalize(target - from), green);
    }

    std::deque<std::vector<Mat3x4>> matrices;
    glm::dquat face_up = make_rotation(-90, red);
    Scene scene = make_test_scene();
};

TEST_F(ShadowTest, GroundShadowFollowsLightWithPenumbra) {
    const Image image = draw_model(renderer, make_tile(), scene);
    const float umbra = get_ground_intensity(image, 0, 0);
    EXPECT_LT(umbra, 0.6f);
    for (const Vec2 unshadowed : {Vec2(1, 0), Vec2(0, 1), Vec2(0, -1), Vec2(-1, 1.5f)}) {
        EXPECT_GT(get_ground_intensity(image, unshadowed.x, unshadowed.y), 0.99f);
    }
    // Two pixels meet at each edge of the sharp shadow. Between them they have half of it.
    for (const auto& [inside, outside] :
         {std::pair(image.at(39, 32), image.at(40, 32)), std::pair(image.at(32, 24), image.at(32, 23))}) {
        EXPECT_NEAR(to_linear_color(inside).r + to_linear_color(outside).r, 1 + umbra, 0.1f);
        EXPECT_GT(to_linear_color(inside).r, umbra + 0.05f);
        EXPECT_LT(to_linear_color(outside).r, 0.95f);
    }
}

TEST_F(ShadowTest, CastShadowsControlsCastingAndVisibility) {
    using enum CastShadows;
    Object& object = add_object(make_tile({.colour = {green, 1}, .unlit = true}));
    for (const CastShadows mode : {off, on, two_sided, shadows_only}) {
        object.properties.cast_shadows = mode;
        EXPECT_EQ(is_shadowed(0, 0), mode != off);
        EXPECT_THAT(get_pixel_at_point(render_image(), {-1, 1, 0}, scene),
                    has_color(mode == shadows_only ? white : green));
    }
}

TEST_F(ShadowTest, BackFaceCastsOnlyIfTwoSided) {
    face_up = make_rotation(90, red);
    Object& object = add_object(make_tile());
    EXPECT_FALSE(is_shadowed(0, 0));
    object.properties.cast_shadows = CastShadows::two_sided;
    EXPECT_TRUE(is_shadowed(0, 0));
    scene.objects.clear();
    add_object(make_tile({.two_sided = true}));
    EXPECT_TRUE(is_shadowed(0, 0));
}

TEST_F(ShadowTest, MirroredQuadCastsShadow) {
    add_object(make_tile()).placement.rows[2].z = -1;
    EXPECT_TRUE(is_shadowed(0, 0));
}

TEST_F(ShadowTest, OnlyReceiversAreShadowed) {
    add_object(make_tile());
    add_floor(0.2).placement.rows[1].w = 0.01f;
    Object& floor = add_floor();
    EXPECT_TRUE(is_shadowed(0.35f, 0));
    floor.properties.receive_shadows = false;
    EXPECT_FALSE(is_shadowed(0.35f, 0));
    EXPECT_TRUE(is_shadowed(0, 0));
}

TEST_F(ShadowTest, DistantOffscreenCasterCastsShadow) {
    Object& object = add_object(make_tile());
    object.placement.rows[0].w = -500;
    object.placement.rows[1].w = 500;
    EXPECT_TRUE(is_shadowed(0, 0));
    add_floor();
    EXPECT_TRUE(is_shadowed(0, 0));
    EXPECT_FALSE(is_shadowed(0.7f, 0));
}

TEST_F(ShadowTest, FollowsJointsAndMorphs) {
    source::Model model = make_tile();
    model.meshes[0].morphs.push_back({.vertices = {0, 1, 2, 3}, .positions = std::vector(4, Vec3(0, 2, 0))});
    model.instances[0].morph_weights = {0};
    const std::array weights{1.0f};
    add_object(model).morph_weights = weights;
    EXPECT_TRUE(is_shadowed(0, -1));
    EXPECT_FALSE(is_shadowed(0, 0));
    matrices.back()[0].rows[0].w += 1;
    EXPECT_TRUE(is_shadowed(1, -1));
    EXPECT_FALSE(is_shadowed(0, -1));
}

TEST_F(ShadowTest, FollowsWaveDisplacement) {
    // So long a wave lifts the whole tile, by half a metre each way, once in 4 s.
    const Effect effect = test::compile_test_effect(R"({"position": "moved", "nodes": {
        "lift": {"wave": {"amplitude": 0.5, "wavelength": 400, "direction": [0, 1], "speed": 100}},
        "moved": {"add": ["position", "lift"]}}})");
    EffectPlane& plane = scene.planes.emplace_back(
        EffectPlane{.effect = unwrap(renderer.add(effect)), .size = Vec2(0.5f), .facing = Facing::up});
    plane.placement = Mat3x4::from(glm::translate(glm::mat4(1), {-1.5f, 1.5f, 0}));
    plane.properties.cast_shadows = CastShadows::on;
    add_floor();
    float displacement = 0;
    for (const double seconds : {1.0, 3.0}) {
        plane.time.seconds = seconds;
        // With the light 45 degrees up, the shadow moves as far as the tile rises.
        const float displacement_y =
            test::make_effect_state(effect, seconds).vertex(plane.get_rest_point(Vec2(0.5f))).position.y;
        EXPECT_TRUE(is_shadowed(displacement_y, 0));
        EXPECT_FALSE(is_shadowed(0, 0));
        EXPECT_FALSE(is_shadowed(-displacement_y, 0));
        displacement = displacement_y - displacement;
    }
    EXPECT_NEAR(std::abs(displacement), 1, 1e-3f);
}

TEST_F(ShadowTest, FadesOutAtTheShadowDistance) {
    add_object(make_tile());
    add_floor();
    const auto measure_intensity = [&](float distance) {
        scene.lighting.shadow_distance = distance;
        return get_ground_intensity(render_image(), 0, 0);
    };
    const float lit = measure_intensity(9.9f);
    EXPECT_GT(lit, 0.3f);
    EXPECT_EQ(measure_intensity(12.6f), 0);
    // The floor, 10 m away, is halfway through the last fifth. Tone mapping takes up to 0.04 from both.
    EXPECT_NEAR(measure_intensity(10 / 0.9f), lit / 2, 0.03f);
}

TEST_F(ShadowTest, SoftnessWidensPenumbra) {
    add_object(make_tile(), {.cast_shadows = CastShadows::shadows_only});
    const auto count_penumbra_pixels = [&](float softness) {
        scene.lighting.softness = softness;
        const Image image = render_image(256);
        const int umbra = image.at(128, 128).r;
        int count = 0;
        for (uint32_t y = 128; y < 200; ++y) {
            count += image.at(128, y).r > umbra + 3 && image.at(128, y).r < image.at(128, 200).r - 3 ? 1 : 0;
        }
        return count;
    };
    EXPECT_NEAR(count_penumbra_pixels(1), 2 * count_penumbra_pixels(0.5f), 4);
    EXPECT_GT(count_penumbra_pixels(1), 8);
    add_floor();
    EXPECT_GE(count_penumbra_pixels(4), count_penumbra_pixels(0) + 2);
    scene.lighting.softness = 5;
    EXPECT_THAT(renderer.draw(scene, {image_size, image_size}).error().message,
                testing::HasSubstr("softness is 5; expected 0 to 4"));
}

TEST_F(ShadowTest, NoAcneOrPeterPanningAtAnyScale) {
    scene.lighting.to_key = {-3, 1, 0};
    // A thin wall half a metre high along x = -1, whose shadow ends at x = 0.5.
    add_object(make_single_mesh_model(make_cube(), {}, {.translation = {-1, 0.25, 0}, .scale = {0.01, 0.25, 3}}),
               {.cast_shadows = CastShadows::shadows_only});
    add_floor();
    for (const bool orthographic : {false, true}) {
        for (const float scale : {0.002f, 1.0f, 3000.0f}) {
            scene.camera.position.y = 10 * scale;
            scene.camera.nearest = scale;
            scene.camera.farthest = 20 * scale;
            scene.camera.view_height = orthographic ? std::optional(4 * scale) : std::nullopt;
            for (Object& object : scene.objects) object.placement = Mat3x4::from(glm::mat3(scale));
            scene.objects[1].properties.receive_shadows = false;
            const Image unshadowed = render_image();
            scene.objects[1].properties.receive_shadows = true;
            const Image image = render_image();
            for (uint32_t index = 0; index < image_size * image_size; ++index) {
                const uint32_t x = index % image_size;
                if (x == 15 || x == 16 || x == 39 || x == 40) continue;
                ASSERT_THAT(image.pixels[index],
                            has_color(x > 16 && x < 39 ? black : to_linear_color(unshadowed.pixels[index])))
                    << x << " at a scale of " << scale << (orthographic ? ", orthographic" : "");
            }
        }
    }
}

TEST_F(ShadowTest, IsContinuousAcrossAllCascades) {
    scene.lighting.to_key = {0.1f, 1, 0};
    scene.camera.vertical_fov = 1;
    scene.camera.farthest = 1500;
    scene.ground->radius = 1e6f;
    aim_camera({0, 1, 0}, {0, 0, -2});
    // A roof over all of x < 0, which is the left half of the image.
    add_object(
        make_single_mesh_model(make_cube(), {}, {.translation = {-1000 + 0.2, 2, 0}, .scale = {1000, 0.001, 2000}}),
        {.cast_shadows = CastShadows::shadows_only});
    const auto expect_continuous = [&](float max_intensity, float step) {
        const Image image = render_image(256);
        // The horizon is at row 11.
        for (uint32_t y = 13; y < 256; ++y) {
            const float lit = to_linear_color(image.at(220, y)).r;
            ASSERT_GT(lit, 0.3f) << y;
            ASSERT_LE(to_linear_color(image.at(36, y)).r, max_intensity) << y;
            ASSERT_NEAR(to_linear_color(image.at(36, y)).r, to_linear_color(image.at(36, std::max(y - 1, 13u))).r, step)
                << y;
        }
    };
    expect_continuous(0.55f, 0.02f);
    add_floor(2000);
    expect_continuous(0, 0);
}

TEST_F(ShadowTest, IsStableUnderCameraAndCasterMotion) {
    // A narrow, deep view, in which a texel of the map is wider than a pixel.
    scene.camera.view_height = 0.5f;
    scene.camera.position = {0.5f, 10, 0.3f};
    scene.lighting.to_key = {-1, 1, 0.1f};
    scene.camera.farthest = 150;
    add_object(make_tile());
    add_floor();
    Object& second_caster = add_object(make_tile());
    second_caster.placement.rows[0].w = -0.3f;
    const Image first = render_image();
    ASSERT_GT(std::ranges::count_if(first.pixels, [](Rgba8 pixel) { return pixel.r > 20 && pixel.r < 130; }), 100);

    constexpr uint32_t shift = 5;
    scene.camera.position += Vec3(0.5f * shift / image_size, 0.37f, 0);
    second_caster.placement.rows[0].w = -0.5123f;
    const Image second = render_image();
    for (uint32_t y = 0; y < image_size; ++y) {
        for (uint32_t x = 0; x < image_size - shift; ++x) {
            ASSERT_NEAR(to_linear_color(second.at(x, y)).r, to_linear_color(first.at(x + shift, y)).r, 0.01f)
                << x << ", " << y;
        }
    }
}

TEST_F(ShadowTest, AppliesCasterAlpha) {
    for (const AlphaMode mode : {AlphaMode::test, AlphaMode::blend}) {
        source::Model model = make_tile({.alpha_mode = mode});
        Image half_opaque(2, 1);
        half_opaque.at(0, 0) = {255, 255, 255, 255};
        model.materials[0].colour_map = add_texture(model, half_opaque, {.filter = Filter::point});
        const Image image = draw_model(renderer, model, scene);
        EXPECT_LT(get_ground_intensity(image, -0.25f, 0), 0.65f);
        EXPECT_GT(get_ground_intensity(image, 0.35f, 0), 0.95f);
    }
}

TEST_F(ShadowTest, MeshReceivesShadowWithoutSelfShadowing) {
    source::Model model = make_tile();
    add_mesh(model, make_square(), {.colour = {white / 2.0f, 1}, .roughness = 1},
             {.rotation = face_up, .scale = glm::dvec3(2)});
    const Image shadowed_result = draw_model(renderer, model, scene);
    add_object(model, {.cast_shadows = CastShadows::off});
    const Image unshadowed = render_image();
    ASSERT_GT(get_ground_intensity(unshadowed, 0, 0), 0.3f);
    for (uint32_t y = 0; y < image_size; ++y) {
        for (uint32_t x = 24; x < image_size; ++x) {
            const uint32_t center_distance = std::max({x, y, image_size - 1 - x, image_size - 1 - y}) - image_size / 2;
            if (center_distance == 7 || center_distance == 8) continue;
            ASSERT_THAT(shadowed_result.at(x, y),
                        has_color(center_distance < 8 ? black : to_linear_color(unshadowed.at(x, y))))
                << x << ", " << y;
        }
    }
}

/// Two frames of 2x2 pixels: the first is white on its left and clear on its right, and the second the other way round.
Image make_two_frame_sheet() {
    Image sheet(4, 2);
    for (const uint32_t y : {0, 1}) sheet.at(0, y) = sheet.at(3, y) = {255, 255, 255, 255};
    return sheet;
}

/// An upright sprite 2 m a side that stands on the origin, with the light 45 degrees up in front of it.
class SpriteShadowTest : public ShadowTest {
protected:
    SpriteShadowTest() {
        scene.lighting.to_key = {0, 1, 1};
        const std::array<GridSprite, 1> single_sprite{};
        const SpriteBufferOptions options{.grid = {.columns = 2, .rate = 1}, .pivot = {0.5f, 1}};
        scene.sprites.emplace_back(ShaderSprites{
            .buffer = unwrap(renderer.add(unwrap(renderer.add(make_two_frame_sheet())), single_sprite, options)),
            .style = {.sampler = {.filter = Filter::point}, .alpha_mode = AlphaMode::test}});
    }
    ShaderSprites& get_sprites() { return std::get<ShaderSprites>(scene.sprites.front()); }
};

TEST_F(SpriteShadowTest, UsesAlphaOfCurrentFrame) {
    EXPECT_FALSE(is_shadowed(-0.5f, -1));
    get_sprites().style.cast_shadows = CastShadows::on;
    for (const bool per_fragment : {false, true}) {
        for (const int frame : {0, 1}) {
            get_sprites().per_fragment = per_fragment;
            get_sprites().seconds = frame + 0.5;
            EXPECT_EQ(is_shadowed(-0.5f, -1), frame == 0);
            EXPECT_EQ(is_shadowed(0.5f, -1), frame == 1);
        }
    }
}

TEST_F(SpriteShadowTest, BatchCastsShadow) {
    source::Sprites source_sprites{.pages = {{"", make_two_frame_sheet()}}, .is_prepacked = true};
    source_sprites.frames = {{.rect = {0, 0, 2, 2}, .size = {2, 2}}, {.rect = {2, 0, 2, 2}, .size = {2, 2}}};
    const Flipbook flipbook = unwrap(cook(source_sprites));
    const std::array instances{SpriteInstance{.placement = {.position = {0, 1, 0}}, .frame = 1}};
    SpriteStyle style = get_sprites().style;
    style.cast_shadows = CastShadows::on;
    scene.sprites = {BatchSprites{unwrap(renderer.add(flipbook)), instances, style}};
    EXPECT_TRUE(is_shadowed(0.5f, -1));
    EXPECT_FALSE(is_shadowed(-0.5f, -1));
}

TEST_F(SpriteShadowTest, BillboardFacesCameraAndCasterFacesLight) {
    get_sprites().style.billboard = true;
    get_sprites().style.cast_shadows = CastShadows::on;
    scene.lighting.to_key = {1, 1, 0};
    EXPECT_TRUE(is_shadowed(-1, 0.5f));

    scene.ground.reset();
    aim_camera({-10, 1, 0}, {0, 1, 0});
    const Image image = render_image();
    EXPECT_NEAR(measure_red_area(image), 16 * 32, 4);
    EXPECT_THAT(get_pixel_at_point(image, {0, 1, -0.5f}, scene), has_color(white));
    get_sprites().style.receive_shadows = true;
    EXPECT_TRUE(render_image() == image);
    get_sprites().style.cast_shadows = CastShadows::shadows_only;
    EXPECT_EQ(measure_red_area(render_image()), 0);
}

TEST_F(SpriteShadowTest, ShadowedSpriteIsScaledBySkyFraction) {
    scene.lighting.sky = white / 3.0f;
    aim_camera({0, 1, 10}, {0, 1, 0});
    add_object(make_single_mesh_model(make_square(), {}, {.translation = {-0.5, 1.5, 1}, .scale = glm::dvec3(0.3)}),
               {.cast_shadows = CastShadows::shadows_only});
    EXPECT_THAT(get_pixel_at_point(render_image(), {-0.5f, 0.5f, 0}, scene), has_color(white));
    get_sprites().style.receive_shadows = true;
    EXPECT_THAT(get_pixel_at_point(render_image(), {-0.5f, 0.5f, 0}, scene), has_color(white / 4.0f));
    EXPECT_THAT(get_pixel_at_point(render_image(), {-0.5f, 1.5f, 0}, scene), has_color(white));
}

TEST_F(SpriteShadowTest, AdditiveSpriteAddsToBackground) {
    scene.ground.reset();
    scene.background = blue / 2.0f;
    aim_camera({0, 1, 10}, {0, 1, 0});
    const std::array<GridSprite, 2> sprite_pair{};
    get_sprites().buffer = unwrap(renderer.add(unwrap(renderer.add(Image(2, 2, {255, 0, 0, 51}))), sprite_pair, {}));
    get_sprites().style.additive = true;
    EXPECT_THAT(get_pixel_at_point(render_image(), Vec3(0), scene), has_color({0.4f, 0, 0.5f}, 2));
}

TEST_F(ShadowTest, GroundFadesIntoBackground) {
    scene.ground->radius = 1;
    scene.background = blue;
    const Image image = draw_model(renderer, {}, scene);
    EXPECT_GT(get_ground_intensity(image, 0, 0), 0.98f);
    EXPECT_NEAR(get_ground_intensity(image, 1, 0), 0.5f, 0.04f);
    EXPECT_LT(glm::distance(to_linear_color(image.at(0, 0)), blue), 0.01f);
}

}  // namespace
}  // namespace kineo::render
