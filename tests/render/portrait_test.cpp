#include "kineo/cook/character.h"
#include "render/render_fixture.h"

namespace kineo::render {
namespace {

/// A clip that slides node 0 from the origin to `end` in a second.
source::Clip make_slide_clip(std::string name, glm::dvec3 end) {
    source::NodeTrack track;
    track.translation.times = {0, 1};
    track.translation.values = {glm::dvec3(0), end};
    return {.name = std::move(name), .duration = 1, .node_tracks = {track}};
}

class PortraitTest : public RendererTest {
protected:
    /// The model stays alive until the next call.
    Portrait make_portrait(const source::Model& model, Size size = {96, 96}) {
        character_ = unwrap(cook(model));
        return unwrap(
            Portrait::create(renderer, *character_, {.clip = find_first_moving_clip(*character_), .size = size}));
    }

    static Portrait set_black_background(Portrait portrait) {
        portrait.get_scene().background = black;
        portrait.get_scene().ground = {};
        return portrait;
    }

private:
    std::optional<Character> character_;
};

/// The box round what isn't black, in fractions of the image.
Bounds measure_extent(const Image& image) {
    Bounds extent;
    const Vec3 size(image.width, image.height, 1);
    for (uint32_t y = 0; y < image.height; ++y) {
        for (uint32_t x = 0; x < image.width; ++x) {
            if (image.at(x, y).r > 0) extent.add({Vec3(x, y, 0) / size, Vec3(x + 1, y + 1, 0) / size});
        }
    }
    return extent;
}

void expect_tightly_framed(const Bounds& extent) {
    EXPECT_GT(std::min(extent.min.x, extent.min.y), 0.03f);
    EXPECT_LT(std::max(extent.max.x, extent.max.y), 0.97f);
    EXPECT_GT(std::max(extent.max.x - extent.min.x, extent.max.y - extent.min.y), 0.85f);
    EXPECT_LT(glm::distance(Vec2(extent.centre()), Vec2(0.5f)), 0.04f);
}

TEST_F(PortraitTest, FramesTightlyAtAnyAspectRatio) {
    for (const Size size : {Size{96, 96}, Size{400, 80}, Size{80, 400}}) {
        for (const glm::dvec3 shape : {glm::dvec3(1), glm::dvec3(1, 6, 1), glm::dvec3(1, 1, 6)}) {
            const source::Model model =
                make_single_mesh_model(make_cube(), unlit_white, {.translation = {30, -20, 10}, .scale = shape});
            expect_tightly_framed(measure_extent(unwrap(set_black_background(make_portrait(model, size)).draw(0))));
        }
    }
}

TEST_F(PortraitTest, ImageIsScaleInvariant) {
    const auto render_image = [&](double scale) {
        return unwrap(make_portrait(make_single_mesh_model(make_cube(), {}, {.scale = glm::dvec3(scale)})).draw(0));
    };
    const Image reference = render_image(1);
    for (const double scale : {1.0 / 4096, 4096.0}) {
        const Image scaled_image = render_image(scale);
        for (size_t index = 0; index < reference.pixels.size(); ++index) {
            ASSERT_THAT(scaled_image.pixels[index], has_color(to_linear_color(reference.pixels[index]), 2))
                << scale << " at " << index;
        }
    }
}

TEST_F(PortraitTest, FramesEntireClip) {
    source::Model model = make_single_mesh_model(make_cube(), unlit_white);
    model.clips = {make_slide_clip("away", {12, 0, 0})};
    Portrait portrait = set_black_background(make_portrait(model));
    Bounds combined_extent = measure_extent(unwrap(portrait.draw(0)));
    const Bounds end_extent = measure_extent(unwrap(portrait.draw(1)));
    EXPECT_GT(end_extent.min.x, combined_extent.max.x);
    combined_extent.add(end_extent);
    expect_tightly_framed(combined_extent);
}

TEST_F(PortraitTest, ViewsPlanarModelAlongItsNormal) {
    for (const glm::dquat rotation : {make_rotation(0, red), make_rotation(180, green), make_rotation(-70, green),
                                      make_rotation(-90, red), make_rotation(90, red)}) {
        for (const double mirror : {1, -1}) {
            const source::Model model =
                make_single_mesh_model(make_square(), unlit_white, {.rotation = rotation, .scale = {mirror, 1, 1}});
            // Only from in front does a square fill its box.
            EXPECT_NEAR(measure_red_area(unwrap(set_black_background(make_portrait(model)).draw(0))) / (96 * 96),
                        0.88 * 0.88, 0.01);
        }
    }
}

TEST_F(PortraitTest, PlacesGroundAtZeroOrLowestPoint) {
    const auto get_ground_height = [&](double min_height) {
        return make_portrait(make_single_mesh_model(make_cube(), {}, {.translation = {0, min_height + 1, 0}}))
            .get_scene()
            .ground->center.y;
    };
    EXPECT_EQ(get_ground_height(0.1), 0);
    EXPECT_EQ(get_ground_height(-0.02), 0);
    EXPECT_NEAR(get_ground_height(-1), -1, 1e-5);
    EXPECT_NEAR(get_ground_height(50), 50, 1e-5);
}

TEST_F(PortraitTest, PreservesTextureColors) {
    for (const Rgba8 color : {Rgba8{200, 60, 50, 255}, Rgba8{70, 130, 180, 255}, Rgba8{128, 128, 128, 255}}) {
        source::Model model = make_single_mesh_model(make_square());
        model.materials[0].colour_map = add_texture(model, Image(1, 1, color));
        EXPECT_THAT(unwrap(make_portrait(model).draw(0)).at(48, 48), has_color(to_linear_color(color), 10));
    }
}

TEST_F(PortraitTest, LightsEveryFaceOfMetallicCube) {
    for (const float roughness : {0.0f, 0.5f, 1.0f}) {
        Portrait portrait = make_portrait(make_single_mesh_model(make_cube(), {.metallic = 1, .roughness = roughness}));
        const Image image = unwrap(portrait.draw(0));
        for (const Vec3 face : {red, green, blue})
            EXPECT_GT(get_pixel_at_point(image, face, portrait.get_scene()).r, 100);
    }
}

TEST_F(PortraitTest, DrawsSkeletonWithoutHelperJoints) {
    source::Model model;
    const uint32_t hip = model.add_joint("hip");
    const uint32_t helper = model.add_joint("helper", hip, {.translation = {-5, 0, 0}});
    model.nodes[helper].kind = source::NodeKind::helper;
    const uint32_t knee = model.add_joint("knee", helper, {.translation = {5, 1, 0}});
    model.add_joint("foot", knee, {.translation = {1, 0, 0}});
    EXPECT_NEAR(make_portrait(model).get_scene().ground->center.x, 0.5f, 0.1f);
    Portrait portrait = set_black_background(make_portrait(model));
    const Image image = unwrap(portrait.draw(0));
    expect_tightly_framed(measure_extent(image));
    for (const Vec3 point : {Vec3(0), Vec3(0, 0.4f, 0), Vec3(0, 1, 0), Vec3(0.4f, 1, 0), Vec3(1, 1, 0)}) {
        EXPECT_GT(get_pixel_at_point(image, point, portrait.get_scene()).r, 80);
    }
    EXPECT_THAT(get_pixel_at_point(image, {0.5f, 0.5f, 0}, portrait.get_scene()), has_color(black));
}

TEST_F(PortraitTest, EmptyModelRendersBackground) {
    for (const source::Model& model :
         {source::Model{}, make_single_mesh_model(make_cube(), {}, {.scale = glm::dvec3(0)})}) {
        EXPECT_THAT(unwrap(make_portrait(model).draw(0)).pixels, testing::Each(has_color(Scene{}.background)));
    }
}

TEST(FirstMovingClip, SkipsConstantClips) {
    source::Model model = make_single_mesh_model(make_cube());
    EXPECT_FALSE(find_first_moving_clip(unwrap(cook(model))));
    model.clips = {{.name = "empty"}, make_slide_clip("still", {0, 0, 0})};
    EXPECT_EQ(find_first_moving_clip(unwrap(cook(model)))->get_name(), "empty");
    model.clips.push_back(make_slide_clip("moving", {1, 0, 0}));
    model.clips.push_back(make_slide_clip("later", {2, 0, 0}));
    EXPECT_EQ(find_first_moving_clip(unwrap(cook(model)))->get_name(), "moving");
}

}  // namespace
}  // namespace kineo::render
