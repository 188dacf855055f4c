#include "kineo/cook/flipbook.h"
#include "render/render_fixture.h"

namespace kineo::render {
namespace {

using BillboardOrderTest = RendererTest;

TEST_F(BillboardOrderTest, SortsBatchBackToFrontFromEitherSide) {
    const Flipbook flipbook = unwrap(cook(source::Sprites{.pages = {{.image = Image(2, 2, {255, 255, 255, 255})}},
                                                          .is_prepacked = true,
                                                          .frames = {{.rect = {0, 0, 2, 2}, .size = {2, 2}}}}));
    const std::array instances{SpriteInstance{{.position = {0, 0, 1}, .tint = {255, 0, 0, 255}}},
                               SpriteInstance{{.position = {0, 0, -1}, .tint = {0, 255, 0, 255}}}};
    BatchSprites sprites{
        unwrap(renderer.add(flipbook)), instances, {.alpha_mode = AlphaMode::blend, .billboard = true}};
    for (const double degrees : {0, 180}) {
        sprites.placement = Mat3x4::from(source::Transform{.rotation = make_rotation(degrees, green)}.to_matrix());
        Scene scene = make_test_scene();
        scene.sprites = {sprites};
        EXPECT_THAT(get_pixel_at_point(unwrap(renderer.draw(scene, {image_size, image_size})), Vec3(0)),
                    has_color(degrees == 0 ? red : green));
    }
}

}  // namespace
}  // namespace kineo::render
