#include "formats/gltf/exported_glb.h"
#include "kineo/formats/image.h"
#include "support/near.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The triangle with this material. Texture 0 shows image 0, which is embedded as the bytes "one".
GltfFile make_material_file(std::string_view material) {
    GltfFile file;
    file.set("/materials/0", material).set("/meshes/0/primitives/0/material", "0");
    file.set("/textures/0/source", "0").set("/images/0/bufferView", file.add_view(to_bytes("one")));
    return file;
}

constexpr std::string_view textured = R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})";

TEST(GltfMaterials, UseSpecificationDefaults) {
    const Material material = make_material_file("{}").read().materials.at(0);
    EXPECT_EQ(material.colour, Vec4(1));
    EXPECT_EQ(material.metallic, 1);
    EXPECT_EQ(material.roughness, 1);
    EXPECT_EQ(material.alpha_mode, AlphaMode::opaque);
}

TEST(GltfMaterials, KeepFactorsMapsAndSamplers) {
    GltfFile file = make_material_file(R"({
        "name": "skin", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true, "emissiveFactor": [1, 0.5, 0],
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 0, 1], "metallicFactor": 0.125, "baseColorTexture": {"index": 0}},
        "normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 0, "strength": 0.5},
        "extensions": {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 4}}})");
    file.set("/textures/0/sampler", "0").set("/samplers/0", R"({"wrapS": 33071, "wrapT": 33648, "magFilter": 9728})");
    const source::Model model = file.read();
    const Material& material = model.materials.at(0);
    EXPECT_EQ(material.name, "skin");
    EXPECT_EQ(material.colour, Vec4(0.5, 1, 0, 1));
    EXPECT_EQ(material.emissive, Vec3(4, 2, 0));
    EXPECT_THAT(
        (std::array{material.metallic, material.alpha_cutoff, material.normal_scale, material.occlusion_strength}),
        ElementsAre(0.125, 0.25, 2, 0.5));
    EXPECT_EQ(material.alpha_mode, AlphaMode::test);
    EXPECT_TRUE(material.two_sided && material.unlit && material.normal_map && material.occlusion_map);
    EXPECT_EQ(material.colour_map.value().sampler, (Sampler{AddressMode::clamp, AddressMode::mirror, Filter::point}));
    EXPECT_THAT(model.textures, ElementsAre(testing::Field(&source::Texture::file, to_bytes("one"))));
}

TEST(GltfMaterials, ReadUvSetPerMap) {
    GltfFile file = make_material_file(textured);
    file.add_attribute("TEXCOORD_0", 2, std::vector<float>(6, 0.25));
    file.add_attribute("TEXCOORD_1", 2, std::vector<float>(6, 0.75));
    file.set("/materials/0/occlusionTexture/index", "0");
    file.set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
             R"({"texCoord": 1, "offset": [10, 20], "rotation": 1.5707963267949, "scale": [2, 3]})");
    const source::Model model = file.read();
    EXPECT_EQ(model.meshes.at(0).uvs.at(0), Vec2(0.25));
    EXPECT_EQ(model.meshes.at(0).extra_uv_sets.at(0).at(0), Vec2(0.75));
    EXPECT_EQ(model.materials.at(0).colour_map.value().uv_set, 1);
    // Counterclockwise in the image, where v runs down.
    EXPECT_EQ(model.materials.at(0).colour_map.value().uv_transform * Vec3(1, 1, 1), Vec2(13, 18));
    EXPECT_EQ(model.materials[0].occlusion_map.value().uv_set, 0);
    EXPECT_THAT(model.warnings, testing::IsEmpty());
}

TEST(GltfMaterials, ConvertSpecularGlossinessFactors) {
    const auto convert = [](std::string_view extension_json) {
        return make_material_file("{}")
            .set("/materials/0/extensions/KHR_materials_pbrSpecularGlossiness", extension_json)
            .read()
            .materials.at(0);
    };
    const Material dielectric = convert(R"({"diffuseFactor": [1, 0, 0, 1], "specularFactor": [0.04, 0.04, 0.04],
                                         "glossinessFactor": 0.75, "diffuseTexture": {"index": 0}})");
    EXPECT_NEAR(dielectric.metallic, 0, 1e-6);
    EXPECT_EQ(dielectric.roughness, 0.25);
    EXPECT_TRUE(is_near(dielectric.colour, {1, 0, 0}));
    EXPECT_TRUE(dielectric.colour_map);
    const Material metal = convert(R"({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.9, 0.7, 0.3]})");
    EXPECT_NEAR(metal.metallic, 1, 1e-6);
    EXPECT_TRUE(is_near(metal.colour, {0.9, 0.7, 0.3}));
}

TEST(GltfMaterials, SpecularGlossinessMapsAreConvertedTexelByTexel) {
    // Left: red plastic of glossiness 0.2. Right: yellow metal of glossiness 1.
    Image diffuse(2, 1, {255, 0, 0, 128});
    diffuse.at(1, 0) = {0, 0, 0, 255};
    Image specular(2, 2, {0, 0, 0, 51});
    specular.at(1, 0) = {255, 255, 0, 255};
    GltfFile file = make_material_file(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness": {
        "diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}}}})");
    file.set("/textures/1/source", 1).set("/images/1/bufferView", file.add_view(formats::write_png(specular).value()));
    EXPECT_THAT(file.read().warnings, ElementsAre(HasSubstr("cannot be converted"))) << "image 0 does not decode";

    source::Model model = file.set("/images/0/bufferView", file.add_view(formats::write_png(diffuse).value())).read();
    const Image& colour = model.textures.at(model.materials.at(0).colour_map.value().texture).image;
    const Image& surface = model.textures.at(model.materials[0].metallic_roughness_map.value().texture).image;
    EXPECT_EQ(colour.at(0, 1), (Rgba8{255, 0, 0, 128}));
    EXPECT_EQ(surface.at(0, 1), (Rgba8{255, 204, 0, 255}));
    EXPECT_EQ(colour.at(1, 0), (Rgba8{255, 255, 0, 255}));
    EXPECT_EQ(surface.at(1, 0), (Rgba8{255, 0, 255, 255}));

    const ExportedGlb unchanged(model);
    EXPECT_EQ(unchanged.get("/materials"), nlohmann::json::parse(file.to_text())["materials"]);
    EXPECT_EQ(unchanged.get("/images").size(), 2);
    model.materials[0].roughness = 0.5f;
    EXPECT_EQ(formats::read_image(ExportedGlb(model).read().textures.at(1).file).value(), surface);
}

TEST(GltfTextures, PreferDecodableImageSource) {
    const auto read_selected_image = [](std::string_view texture) {
        GltfFile file = make_material_file(textured);
        return file.set("/images/1/uri", R"("data:,two")").set("/textures/0", texture).read().textures.at(0).file;
    };
    EXPECT_EQ(read_selected_image(R"({"source": 0, "extensions": {"EXT_texture_webp": {"source": 1}}})"),
              to_bytes("two"));
    EXPECT_EQ(read_selected_image(R"({"source": 0, "extensions": {"KHR_texture_basisu": {"source": 1}}})"),
              to_bytes("one"));
    EXPECT_EQ(read_selected_image(R"({"extensions": {"KHR_texture_basisu": {"source": 1}}})"), to_bytes("two"));
}

TEST(GltfTextures, AMissingImageIsAWarning) {
    GltfFile file = make_material_file(textured);
    file.set("/images/0", R"({"uri": "maps/red%20hair.png"})");
    EXPECT_EQ(file.read(make_single_file_resolver("maps/red hair.png", to_bytes("png"))).textures.at(0).file,
              to_bytes("png"));
    const source::Model model = file.read(make_single_file_resolver("other.png", {}));
    EXPECT_EQ(model.textures.at(0).name, "red hair.png");
    EXPECT_THAT(model.warnings, ElementsAre("images[0] is missing: no file maps/red hair.png"));
}

}  // namespace
}  // namespace kineo::test
