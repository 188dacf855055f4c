#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "kineo/render/portrait.h"
#include "kineo/source/model.h"
#include "support/unwrap.h"

/// Small models and scenes whose images can be computed analytically.
namespace kineo::render {

/// A renderer under the validation layers, which fails the test on any message.
Renderer make_validated_renderer();

using test::unwrap;

/// A square of side 2 about the origin that faces +Z, with UV (0, 0) at its top left.
source::Mesh make_square();
/// A cube of side 2 about the origin.
source::Mesh make_cube();
/// Adds the mesh, rigid on a joint of its own.
void add_mesh(source::Model& model, source::Mesh mesh, const Material& material = {},
              const source::Transform& transform = {});
source::Model make_single_mesh_model(source::Mesh mesh, const Material& material = {},
                                     const source::Transform& transform = {});
TextureBinding add_texture(source::Model& model, Image image, const Sampler& sampler = {});
glm::dquat make_rotation(double degrees, glm::dvec3 axis);

/// The skinning matrices of a pose.
std::vector<Mat3x4> compute_skinning_matrices(const Character& character, const Pose& pose);

/// The width and height of test images, in pixels.
inline constexpr uint32_t image_size = 64;
/// Looks along -Z from 10 m away at -2..2 of the plane z = 0, in the dark, against black.
Scene make_test_scene();
/// Draws the model, at rest, in the scene.
Image draw_model(Renderer& renderer, const source::Model& model, Scene scene = make_test_scene());
/// The pixel of an image of the scene that shows a point of the world.
Rgba8 get_pixel_at_point(const Image& image, Vec3 point, const Scene& scene = make_test_scene());

Vec3 to_linear_color(Rgba8 pixel);
/// The sum over the image of its red light, in pixels.
float measure_red_area(const Image& image);

/// Matches an opaque pixel whose linear colour is `color`, within `tolerance` steps of 255 in sRGB.
testing::Matcher<Rgba8> has_color(Vec3 color, int tolerance = 1);

inline const Material unlit_white{.unlit = true};
inline constexpr Vec3 black{0}, white{1}, red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1};

class RendererTest : public testing::Test {
protected:
    Renderer renderer = make_validated_renderer();
};

}  // namespace kineo::render
