#include "kineo/formats/image.h"
#include "round_trip.h"

namespace kineo::test {
namespace {

Image make_test_image() {
    Image image(2, 3, {10, 20, 30, 255});
    image.at(1, 2) = {200, 100, 50, 128};
    return image;
}

source::Model make_textured_model(const source::Texture& texture,
                                  const Material& material = {.colour_map = TextureBinding{}}) {
    source::Model model = make_small_model();
    model.textures = {texture};
    model.materials = {material};
    model.instances[0].materials = {0};
    return model;
}

Image decode_color_image(const source::Model& model) {
    return formats::read_image(model.textures.at(model.materials.at(0).colour_map->texture).file).value();
}

TEST(WriteGlb, EncodesPixelsAsPng) {
    const source::Model read = write_and_read(make_textured_model({.image = make_test_image()}));
    EXPECT_EQ(decode_color_image(read), make_test_image());
    EXPECT_EQ(read.meshes.at(0).uvs.size(), 3) << "glTF requires UVs for a textured material";
}

TEST(WriteGlb, CopiesAPngFile) {
    const std::vector<std::byte> file = formats::write_png(make_test_image()).value();
    EXPECT_EQ(write_and_read(make_textured_model({.file = file, .image = Image(1, 1)})).textures.at(0).file, file);
}

TEST(WriteGlb, ConvertsOtherImageFiles) {
    // A 1x1 TGA, whose pixel is blue first.
    const std::vector<uint8_t> tga{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 30, 20, 10};
    const auto bytes = std::as_bytes(std::span(tga));
    const source::Model read = write_and_read(make_textured_model({.file = {bytes.begin(), bytes.end()}}));
    EXPECT_EQ(read.textures.at(0).file.at(1), std::byte{'P'});
    EXPECT_EQ(decode_color_image(read), Image(1, 1, {10, 20, 30, 255}));
}

TEST(WriteGlb, OmitsMissingAndCorruptTextures) {
    std::vector<std::byte> truncated = formats::write_png(make_test_image()).value();
    truncated.resize(20);
    EXPECT_FALSE(write_and_read(make_textured_model({.name = "lost.png"})).materials.at(0).colour_map);
    EXPECT_FALSE(write_and_read(make_textured_model({.file = truncated})).materials.at(0).colour_map);
}

TEST(WriteGlb, CopiesAKtx2File) {
    const auto bytes = std::as_bytes(std::span("\xABKTX 20\xBB"));
    const std::vector<std::byte> file(bytes.begin(), bytes.end());
    EXPECT_EQ(write_and_read(make_textured_model({.file = file})).textures.at(0).file, file);
}

TEST(WriteGlb, ZeroesEmissionIfEmissiveMapIsOmitted) {
    const Material material{.emissive = Vec3(1), .emissive_map = TextureBinding{}};
    EXPECT_EQ(write_and_read(make_textured_model({.name = "lost.png"}, material)).materials.at(0).emissive, Vec3(0));
}

TEST(WriteGlb, WritesEveryReferencedUvSet) {
    source::Model model =
        make_textured_model({.image = make_test_image()}, {.colour_map = TextureBinding{.uv_set = 3}});
    model.meshes[0].uvs.assign(3, Vec2(0.25));
    model.meshes[0].extra_uv_sets = {{}, std::vector(3, Vec2(0.75))};
    const source::Model read = write_and_read(model);
    EXPECT_EQ(read.materials.at(0).colour_map.value().uv_set, 3);
    EXPECT_THAT(read.meshes.at(0).extra_uv_sets,
                testing::ElementsAre(model.meshes[0].uvs, model.meshes[0].extra_uv_sets[1], model.meshes[0].uvs));
}

TEST(WriteGlb, KeepsEveryMaterialSetting) {
    const TextureBinding binding{.sampler = {AddressMode::clamp, AddressMode::mirror, Filter::point},
                                 .uv_transform = {1.2f, 1.6f, 2.4f, -1.8f, 0.25f, 0.5f}};
    const Material material{
        "paint", {0.5f, 0.25f, 1, 0.75f}, 0.5f,  0.125f, {4, 2, 1}, 2, 0.5f, binding, binding, binding, binding,
        binding, AlphaMode::test,         0.25f, true,   true};
    source::Model model = make_textured_model({.image = make_test_image()}, material);
    model.meshes[0].normals.assign(3, {0, 0, 1});

    const Material read = write_and_read(model).materials.at(0);
    const auto tie_settings = [](const Material& material_value) {
        return std::tie(material_value.name, material_value.colour, material_value.metallic, material_value.roughness,
                        material_value.emissive, material_value.normal_scale, material_value.occlusion_strength,
                        material_value.alpha_mode, material_value.alpha_cutoff, material_value.two_sided,
                        material_value.unlit);
    };
    EXPECT_TRUE(tie_settings(read) == tie_settings(material));
    for (const auto& map :
         {read.colour_map, read.metallic_roughness_map, read.normal_map, read.occlusion_map, read.emissive_map}) {
        ASSERT_TRUE(map);
        EXPECT_EQ(map->sampler, binding.sampler);
        EXPECT_LT(glm::distance(map->uv_transform * Vec3(2, 3, 1), binding.uv_transform * Vec3(2, 3, 1)), 1e-5);
    }
}

TEST(WriteGlb, DropsTheNormalMapOfAFlatMesh) {
    const source::Model read =
        write_and_read(make_textured_model({.image = make_test_image()}, {.normal_map = TextureBinding{}}));
    EXPECT_FALSE(read.materials.at(*read.instances.at(0).materials.at(0)).normal_map);
}

TEST(WriteGlb, PreservesSubMeshMaterials) {
    source::Model model = make_small_model();
    model.meshes[0].indices = {0, 1, 2, 2, 1, 0};
    model.meshes[0].sub_meshes = {{0, 3}, {3, 0}, {3, 3}};
    model.materials = {{.name = "a"}, {.name = "b"}, {.name = "c"}};
    model.instances[0].materials = {2, 1, 0};
    EXPECT_THAT(write_and_read(model).instances.at(0).materials, testing::ElementsAre(2U, 0U));
}

TEST(WriteGlb, RejectsShearedUvTransform) {
    const Material material{.name = "slant", .colour_map = TextureBinding{.uv_transform = {1, 0, 1, 1, 0, 0}}};
    EXPECT_THAT(get_write_error(make_textured_model({.image = make_test_image()}, material)),
                testing::StartsWith("material \"slant\": a UV transform is sheared"));
}

}  // namespace
}  // namespace kineo::test
