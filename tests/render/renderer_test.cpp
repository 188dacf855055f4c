#include <cstdlib>

#include "kineo/cook/character.h"
#include "kineo/core/limits.h"
#include "kineo/support/exception.h"
#include "render/render_fixture.h"

namespace kineo::render {
namespace {

using testing::HasSubstr;

using DrawTest = RendererTest;

/// The area in pixels of one square metre of `make_test_scene`.
constexpr float pixels_per_square_meter = image_size * image_size / 16.0f;

TEST_F(DrawTest, SquareCoversExactPixels) {
    const Image image =
        draw_model(renderer, make_single_mesh_model(make_square(), unlit_white, {.translation = {1, 0.5, 0}}));
    for (uint32_t y = 0; y < image_size; ++y) {
        for (uint32_t x = 0; x < image_size; ++x) {
            ASSERT_THAT(image.at(x, y), has_color(x >= 32 && y >= 8 && y < 40 ? white : black, 0)) << x << ", " << y;
        }
    }
}

TEST_F(DrawTest, HalfCoveredPixelsHaveHalfIntensity) {
    const Image image =
        draw_model(renderer, make_single_mesh_model(make_square(), unlit_white, {.translation = {1.0 / 32, 0, 0}}));
    EXPECT_THAT(image.at(16, 32), has_color(white / 2.0f));
    EXPECT_THAT(image.at(48, 32), has_color(white / 2.0f));
}

TEST_F(DrawTest, RotatedSquareKeepsAreaAndIsAntiAliased) {
    const Image image =
        draw_model(renderer, make_single_mesh_model(make_square(), unlit_white, {.rotation = make_rotation(20, blue)}));
    EXPECT_NEAR(measure_red_area(image), 4 * pixels_per_square_meter, 3);
    // The outline is 128 pixels long.
    EXPECT_GT(std::ranges::count_if(image.pixels, [](Rgba8 pixel) { return pixel.r % 255 != 0; }), 90);
}

TEST_F(DrawTest, DepthTestIsOrderIndependent) {
    for (const double z : {-1, 1}) {
        source::Model model = make_single_mesh_model(make_square(), {.colour = {red, 1}, .unlit = true});
        add_mesh(model, make_square(), {.colour = {green, 1}, .unlit = true}, {.translation = {0, 0, z}});
        EXPECT_THAT(get_pixel_at_point(draw_model(renderer, model), {0, 0, 0}), has_color(z > 0 ? green : red));
    }
}

TEST_F(DrawTest, CullsBackFacesUnlessTwoSided) {
    const source::Transform back_facing{.rotation = make_rotation(180, green)};
    EXPECT_EQ(measure_red_area(draw_model(renderer, make_single_mesh_model(make_square(), unlit_white, back_facing))),
              0);
    EXPECT_EQ(measure_red_area(draw_model(
                  renderer, make_single_mesh_model(make_square(), {.two_sided = true, .unlit = true}, back_facing))),
              4 * pixels_per_square_meter);
}

Scene make_front_lit_scene() {
    Scene scene = make_test_scene();
    scene.lighting.key = white / 2.0f;
    return scene;
}

TEST_F(DrawTest, MirroredCubeMatchesUnmirrored) {
    const auto render_image = [&](glm::dvec3 scale) {
        return draw_model(
            renderer,
            make_single_mesh_model(make_cube(), {}, {.rotation = make_rotation(30, {1, 1, 0}), .scale = scale}),
            make_front_lit_scene());
    };
    const Image reference = render_image({1, 1, 1});
    ASSERT_GT(measure_red_area(reference), pixels_per_square_meter);
    for (const glm::dvec3 scale : {glm::dvec3(-1, 1, 1), glm::dvec3(-1, -1, 1), glm::dvec3(-1)}) {
        const Image mirrored = render_image(scale);
        EXPECT_THAT(mirrored.at(32, 32), has_color(to_linear_color(reference.at(32, 32))));
        EXPECT_NEAR(measure_red_area(mirrored), measure_red_area(reference), 1);
    }
}

TEST_F(DrawTest, PartiallyMirroredMeshIsLitConsistently) {
    source::Model model;
    source::Mesh mesh;
    const source::Mesh quad = make_square();
    for (const uint32_t binding : {0, 1}) {
        for (const uint32_t index : quad.indices) mesh.indices.push_back(index + 4 * binding);
        for (const Vec3 corner : quad.positions) mesh.add_vertex(corner + Vec3(1, 0, 0), {{binding, 1}});
    }
    model.meshes = {mesh};
    model.instances = {
        {.bindings = {{model.add_joint("left")}, {model.add_joint("right", {}, {.scale = {-1, 1, 1}})}}}};
    const Image image = draw_model(renderer, model, make_front_lit_scene());
    EXPECT_GT(image.at(48, 32).r, 100);
    EXPECT_THAT(image.at(15, 32), has_color(to_linear_color(image.at(48, 32))));
}

TEST_F(DrawTest, ObjectsShareModelWithSeparatePlacements) {
    const Character character =
        unwrap(cook(make_single_mesh_model(make_square(), unlit_white, {.scale = glm::dvec3(0.5)})));
    const auto matrices = compute_skinning_matrices(character, character.skeleton.get_rest_pose());
    const ModelId model = unwrap(renderer.add(character));
    Scene scene = make_test_scene();
    scene.objects.assign(2, {model, matrices});
    scene.objects[0].placement.rows[0].w = -1;
    scene.objects[1].placement.rows[1].w = 1;
    for (const Size size : {Size{image_size, image_size}, Size{2 * image_size, image_size}}) {
        const Image image = unwrap(renderer.draw(scene, size));
        EXPECT_THAT(get_pixel_at_point(image, {-1, 0, 0}), has_color(white));
        EXPECT_THAT(get_pixel_at_point(image, {0, 1, 0}), has_color(white));
        EXPECT_EQ(measure_red_area(image), 2 * pixels_per_square_meter);
    }
}

TEST_F(DrawTest, RejectsInvalidObjectsAndSizesAndRecovers) {
    const Character character = unwrap(cook(make_single_mesh_model(make_square(), unlit_white)));
    const auto matrices = compute_skinning_matrices(character, character.skeleton.get_rest_pose());
    const ModelId model = unwrap(renderer.add(character));
    Scene scene = make_test_scene();
    scene.objects = {{model}};
    EXPECT_THAT(renderer.draw(scene, {}).error().message, HasSubstr("has 0 matrices"));

    scene.objects = {{model, matrices}};
    EXPECT_THAT(renderer.draw(scene, {0, 5}).error().message, HasSubstr("0x5"));
    EXPECT_THAT(renderer.draw(scene, {5, Size::max_dimension + 1}).error().message, HasSubstr("8192"));
    EXPECT_EQ(measure_red_area(unwrap(renderer.draw(scene, {image_size, image_size}))), 4 * pixels_per_square_meter);

    renderer.remove(model);
    unwrap(renderer.add(character));
    EXPECT_THAT(renderer.draw(scene, {}).error().message, HasSubstr("does not exist in this renderer"));
}

TEST_F(DrawTest, ErrorsHaveCodes) {
    Scene scene = make_test_scene();
    EXPECT_EQ(renderer.draw(scene, {0, 5}).error().code, ErrorCode::invalid_argument);
    EXPECT_EQ(renderer.add(Image(limits::max_image_dimension + 1, 1)).error().code, ErrorCode::limit_exceeded);
    const ProbeLayout oversized_layout{.light = std::vector(ProbeLayout::max_light_probe_count + 1, Vec3(0))};
    EXPECT_EQ(renderer.bake(scene, oversized_layout).error().code, ErrorCode::limit_exceeded);
    scene.objects = {{ModelId{}}};
    EXPECT_EQ(renderer.draw(scene, {}).error().code, ErrorCode::not_found);
}

TEST(RendererDevices, SelectsEachListedDeviceByIndex) {
    const std::vector<DeviceInfo> devices = value_or_throw(list_devices());
    ASSERT_FALSE(devices.empty());
    for (size_t index = 0; index < devices.size(); ++index) {
        const Result<Renderer> renderer = Renderer::create({.device = std::to_string(index)});
        const std::string expected_name = devices[index].unsupported_reason.empty() ? devices[index].name : "";
        EXPECT_EQ(renderer ? renderer->get_device_name() : "", expected_name);
    }
}

TEST(RendererDevices, UnknownNameErrorListsDevices) {
    const Error error = Renderer::create({.device = "no such device"}).error_or(Error{"no error"});
    EXPECT_EQ(error.code, ErrorCode::not_found);
    EXPECT_THAT(error.message, HasSubstr(format_device_list(value_or_throw(list_devices()))));
}

TEST(RendererDevices, FailedSurfaceCreationIsDeviceFailure) {
    const std::array<const char*, 1> extensions{"VK_KHR_surface"};
    const RendererOptions options{.window_extensions = extensions,
                                  .make_surface = [](void* /*instance*/) { return uint64_t{0}; }};
    const Error error = Renderer::create(options).error_or(Error{"no error"});
    EXPECT_EQ(error.code, ErrorCode::device_failure);
    EXPECT_THAT(error.message, HasSubstr("cannot create a Vulkan surface"));
}

TEST(RendererSheets, RejectsImageWithWrongPixelCount) {
    Image sheet(2, 2);
    sheet.height = 4096;
    const Result<SheetId> sheet_id = make_validated_renderer().add(sheet);
    EXPECT_THAT(sheet_id ? "" : sheet_id.error().message, HasSubstr("pixel count is 4; expected 8192 for 2x4096"));
}

TEST(RendererDeathTest, MissingDriverErrorNamesPackage) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto create_without_drivers = [] {
        setenv("VK_DRIVER_FILES", "no-such-driver.json", 1);
        std::_Exit(report(Renderer::create().error()));
    };
    EXPECT_EXIT(create_without_drivers(), testing::ExitedWithCode(1), "needs a Vulkan 1.3 driver.*lavapipe");
}

}  // namespace
}  // namespace kineo::render
