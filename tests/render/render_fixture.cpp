#include "render/render_fixture.h"

#include <glm/gtc/color_space.hpp>

#include "kineo/cook/character.h"

namespace kineo::render {

Renderer make_validated_renderer() {
    return unwrap(Renderer::create({.on_validation_message = [](std::string_view text) { ADD_FAILURE() << text; }}));
}

source::Mesh make_square() {
    return {.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
            .normals = std::vector(4, Vec3(0, 0, 1)),
            .uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
            .indices = {0, 1, 2, 0, 2, 3}};
}

source::Mesh make_cube() {
    const source::Mesh face = make_square();
    source::Mesh mesh;
    for (const Quat rotation : {make_rotation(0, green), make_rotation(90, green), make_rotation(180, green),
                                make_rotation(270, green), make_rotation(90, red), make_rotation(270, red)}) {
        for (const uint32_t index : face.indices) mesh.indices.push_back(index + mesh.positions.size());
        for (const Vec3 corner : face.positions) {
            mesh.positions.push_back(rotation * (corner + Vec3(0, 0, 1)));
            mesh.normals.push_back(rotation * Vec3(0, 0, 1));
        }
    }
    return mesh;
}

void add_mesh(source::Model& model, source::Mesh mesh, const Material& material, const source::Transform& transform) {
    model.instances.push_back({.mesh = static_cast<uint32_t>(model.meshes.size()),
                               .bindings = {{.node = model.add_joint("holder", {}, transform)}},
                               .materials = {model.materials.size()}});
    model.meshes.push_back(std::move(mesh));
    model.materials.push_back(material);
}

source::Model make_single_mesh_model(source::Mesh mesh, const Material& material, const source::Transform& transform) {
    source::Model model;
    add_mesh(model, std::move(mesh), material, transform);
    return model;
}

TextureBinding add_texture(source::Model& model, Image image, const Sampler& sampler) {
    model.textures.push_back({.image = std::move(image)});
    return {.texture = static_cast<uint32_t>(model.textures.size() - 1), .sampler = sampler};
}

glm::dquat make_rotation(double degrees, glm::dvec3 axis) {
    return glm::angleAxis(glm::radians(degrees), glm::normalize(axis));
}

std::vector<Mat3x4> compute_skinning_matrices(const Character& character, const Pose& pose) {
    ModelPose model(character.skeleton);
    to_model_space(character.skeleton, pose, model);
    std::vector<Mat3x4> matrices(character.skin.size());
    to_skinning(character.skin, model, matrices);
    return matrices;
}

Scene make_test_scene() {
    return {.camera = {.position = {0, 0, 10}, .vertical_fov = 2 * std::atan(0.2f)},
            .lighting = {.to_key = {0, 0, 1}, .key = black, .sky = black, .bounce = black},
            .background = black};
}

Image draw_model(Renderer& renderer, const source::Model& model, Scene scene) {
    const Character character = unwrap(cook(model));
    const Pose& pose = character.skeleton.get_rest_pose();
    const auto matrices = compute_skinning_matrices(character, pose);
    scene.objects.push_back({unwrap(renderer.add(character)), matrices, pose.morph_weights()});
    return unwrap(renderer.draw(scene, {image_size, image_size}));
}

Rgba8 get_pixel_at_point(const Image& image, Vec3 point, const Scene& scene) {
    const Vec3 view_point = glm::conjugate(scene.camera.rotation) * (point - scene.camera.position);
    const Vec2 size(image.width, image.height);
    const Vec2 offset =
        Vec2(view_point.x, -view_point.y) / -view_point.z / std::tan(scene.camera.vertical_fov / 2) * size.y;
    const glm::uvec2 pixel((size + offset) / 2.0f);
    return image.pixels.at(size_t{pixel.y} * image.width + pixel.x);
}

Vec3 to_linear_color(Rgba8 pixel) {
    return glm::convertSRGBToLinear(glm::dvec3(pixel.r, pixel.g, pixel.b) / 255.0);
}

float measure_red_area(const Image& image) {
    float area = 0;
    for (const Rgba8 pixel : image.pixels) area += to_linear_color(pixel).r;
    return area;
}

testing::Matcher<Rgba8> has_color(Vec3 color, int tolerance) {
    const auto match_channel = [&](float channel) {
        const int expected = static_cast<int>(std::lround(glm::convertLinearToSRGB(Vec3(channel)).x * 255));
        return testing::AllOf(testing::Ge(expected - tolerance), testing::Le(expected + tolerance));
    };
    return testing::FieldsAre(match_channel(color.r), match_channel(color.g), match_channel(color.b), 255);
}

}  // namespace kineo::render
