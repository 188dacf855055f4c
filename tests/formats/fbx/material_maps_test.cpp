#include "formats/fbx/file.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/formats/gltf.h"
#include "kineo/formats/image.h"
#include "support/unwrap.h"

namespace kineo::test::fbx {
namespace {

Rgba8 make_gray(uint8_t value) {
    return {value, value, value, 255};
}

class FbxMaterialMaps : public FbxTest {
protected:
    Record& mesh_node = file.add_object("Model", "holder", "Mesh");
    Record& geometry = file.add_triangle(mesh_node);
    Record& material = file.add_object("Material", "surface", "", &mesh_node);

    /// Embeds an image of one row, and connects it to `input` of `owner`, by default the material.
    Record& add_image(const std::string& input, std::vector<Rgba8> row, const Record* owner = nullptr) {
        Image image(static_cast<uint32_t>(row.size()), 1);
        image.pixels = std::move(row);
        const std::vector<std::byte> png = unwrap(formats::write_png(image));
        Record& texture = file.add_object("Texture", "", "", owner != nullptr ? owner : &material, input);
        texture.add("FileName", {input + ".png"});
        Record& video = file.add_object("Video", "", "Clip", &texture);
        video.add("Content", {Blob{{reinterpret_cast<const char*>(png.data()), png.size()}}});
        return texture;
    }

    static void add_uv_set(Record& mesh, const std::string& name, double u) {
        Record& element = mesh.add("LayerElementUV", {0});
        element.add("Name", {name});
        element.add("MappingInformationType", {"AllSame"});
        element.add("ReferenceInformationType", {"Direct"});
        element.add("UV", {Doubles{u, 0.25}});
    }

    void set_blender_version(const std::string& version) {
        file.root["FBXHeaderExtension"]["Creator"].values = {"Blender (stable FBX IO) - " + version};
    }

    const Material& read_material() { return read().materials.at(0); }

    std::vector<Rgba8> get_pixels(const std::optional<TextureBinding>& map) const {
        const source::Texture& texture = model.textures.at(map.value().texture);
        return texture.file.empty() ? texture.image.pixels : unwrap(formats::read_image(texture.file)).pixels;
    }
};
KINEO_INSTANTIATE_FOR_ENCODINGS(FbxMaterialMaps);

TEST_P(FbxMaterialMaps, ReadsBlendersPrincipledValues) {
    material.set("ShininessExponent", {81}).set("ReflectionFactor", {0.75}).set("TransparencyFactor", {0.25});
    set_blender_version("4.2.0 - 5.12.3");
    const Material principled = read_material();
    EXPECT_FLOAT_EQ(principled.metallic, 0.75f);
    EXPECT_FLOAT_EQ(principled.roughness, 0.1f);
    EXPECT_FLOAT_EQ(principled.colour.a, 0.75f);
    set_blender_version("2.79 (sub 0) - 3.7.13");
    EXPECT_EQ(read_material().metallic, 0);
}

TEST_P(FbxMaterialMaps, PacksMetalnessAndRoughnessOfEachTool) {
    set_blender_version("4.2.0 - 5.12.3");
    add_image("ShininessExponent", {make_gray(10), make_gray(20)});
    add_image("ReflectionFactor", {make_gray(200)});
    const std::vector<Rgba8> expected{{255, 10, 200, 255}, {255, 20, 200, 255}};
    EXPECT_EQ(get_pixels(read_material().metallic_roughness_map), expected);
    EXPECT_EQ(model.textures.size(), 1U);

    file.root["FBXHeaderExtension"]["Creator"].values = {"FBX SDK"};
    // In rising order of precedence.
    for (const auto& [roughness, metalness] : {std::pair("3dsMax|main|roughnessMap", "3dsMax|main|metalnessMap"),
                                               {"3dsMax|main|Roughness_Map", "3dsMax|main|metalness_map"},
                                               {"3dsMax|Parameters|roughness_map", "3dsMax|Parameters|metalness_map"},
                                               {"Maya|specularRoughness", "Maya|metalness"},
                                               {"Maya|TEX_roughness_map", "Maya|TEX_metallic_map"}}) {
        const auto value = static_cast<uint8_t>(std::string_view(roughness).size());
        add_image(roughness, {make_gray(value)});
        add_image(metalness, {make_gray(2 * value)});
        const Material& packed = read_material();
        EXPECT_EQ(get_pixels(packed.metallic_roughness_map).at(0), Rgba8(255, value, 2 * value, 255)) << roughness;
        EXPECT_EQ(packed.metallic, 1);
        EXPECT_EQ(packed.roughness, 1);
    }
}

TEST_P(FbxMaterialMaps, InvertsGlossiness) {
    material.set("3dsMax|Parameters|roughness", {0.25}).set("3dsMax|Parameters|roughness_inv", {1});
    material.set("3dsMax|Parameters|metalness", {0.5});
    EXPECT_EQ(read_material().roughness, 0.75f);
    add_image("3dsMax|Parameters|roughness_map", {make_gray(55)});
    EXPECT_EQ(get_pixels(read_material().metallic_roughness_map).at(0), Rgba8(255, 200, 255, 255));
    EXPECT_EQ(model.materials[0].metallic, 0.5f);
}

TEST_P(FbxMaterialMaps, SkipsMapsThatTheMaterialDisables) {
    material.set("Maya|metallic", {0.25})
        .set("Maya|use_metallic_map", {0.0})
        .set("3dsMax|Parameters|cutout_map_on", {0});
    add_image("Maya|TEX_metallic_map", {make_gray(255)});
    add_image("3dsMax|Parameters|cutout_map", {make_gray(0)});
    EXPECT_EQ(read_material().metallic, 0.25f);
    EXPECT_TRUE(model.textures.empty());
}

TEST_P(FbxMaterialMaps, ReadsTheWeightsOfAStandardSurface) {
    material.set("Maya|baseColor", {1.0, 0.5, 0.0}).set("Maya|base", {0.5}).set("Maya|opacity", {0.25, 0.25, 0.25});
    material.set("Maya|emissionColor", {0, 1, 0}).set("Maya|emission", {3});
    EXPECT_EQ(read_material().colour, Vec4(0.5, 0.25, 0, 0.25));
    EXPECT_EQ(model.materials[0].alpha_mode, AlphaMode::blend);
    EXPECT_EQ(model.materials[0].emissive, Vec3(0, 3, 0));
}

TEST_P(FbxMaterialMaps, PacksOpacityIntoColorMapAndExports) {
    add_uv_set(geometry, "map1", 0);
    add_image("DiffuseColor", {{1, 2, 3, 255}});
    add_image("TransparentColor", {make_gray(0), make_gray(255)});
    const std::vector<Rgba8> expected{{1, 2, 3, 0}, {1, 2, 3, 255}};
    EXPECT_EQ(get_pixels(read_material().colour_map), expected);
    EXPECT_EQ(model.materials[0].alpha_mode, AlphaMode::test);

    model = unwrap(formats::read_gltf(unwrap(formats::write_glb(model))));
    EXPECT_EQ(get_pixels(model.materials.at(0).colour_map), expected);
}

TEST_P(FbxMaterialMaps, BlendsATranslucentOpacityMapByItsAlpha) {
    material.set("Maya|opacity", {0, 0, 0});
    add_image("Maya|opacity", {{0, 0, 0, 128}});
    EXPECT_EQ(get_pixels(read_material().colour_map).at(0), Rgba8(255, 255, 255, 128));
    EXPECT_EQ(model.materials[0].alpha_mode, AlphaMode::blend);
    EXPECT_EQ(model.materials[0].colour.a, 1);
}

TEST_P(FbxMaterialMaps, ResamplesMapsWhoseTilingDiffers) {
    add_image("DiffuseColor", {make_gray(10), make_gray(20)}).set("Scaling", {2, 1, 1});
    add_image("TransparentColor", {make_gray(0), make_gray(255)});
    const std::vector<Rgba8> expected{{10, 10, 10, 0}, {20, 20, 20, 0}, {10, 10, 10, 255}, {20, 20, 20, 255}};
    EXPECT_EQ(get_pixels(read_material().colour_map), expected);
    EXPECT_EQ(model.materials[0].colour_map.value().uv_transform, glm::mat3x2(1));
}

TEST_P(FbxMaterialMaps, AcceptsOnlyNormalMapOnBumpInput) {
    add_image("Bump", {make_gray(200)});
    EXPECT_FALSE(read_material().normal_map);
    const Record& normal_bump = file.add_object("Texture", "", "", &material, "3dsMax|Parameters|bump_map");
    add_image("3dsMax|Parameters|normal_map", {{128, 100, 255, 255}}, &normal_bump);
    EXPECT_EQ(get_pixels(read_material().normal_map).at(0), Rgba8(128, 100, 255, 255));
    material.set("3dsMax|settings|normal_flip_green", {1});
    EXPECT_EQ(get_pixels(read_material().normal_map).at(0), Rgba8(128, 155, 255, 255));
}

TEST_P(FbxMaterialMaps, BlendsTheLayersOfALayeredTexture) {
    constexpr int multiply = 2;
    constexpr int over = 4;
    Record& layered = file.add_object("LayeredTexture", "", "", &material, "DiffuseColor");
    layered.add("BlendModes", {over, multiply, over});
    layered.add("Alphas", {1.0, 1.0, 0.5});
    const auto add_layer = [&](const std::string& name, std::vector<Rgba8> row) {
        add_image(name, std::move(row), &layered);
    };
    add_layer("base", {{255, 255, 0, 255}});
    add_layer("tint", {{0, 255, 255, 255}});
    add_layer("decal", {{255, 0, 0, 0}, {255, 0, 0, 255}});
    // Half of full intensity is 188 in sRGB.
    const std::vector<Rgba8> expected{{0, 255, 0, 255}, {188, 188, 0, 255}};
    EXPECT_EQ(get_pixels(read_material().colour_map), expected);
}

TEST_P(FbxMaterialMaps, SelectsAUvSetByItsNameInEachMesh) {
    add_uv_set(geometry, "lightmap", 0.25);
    add_uv_set(geometry, "map2", 0.75);
    const Record& other_mesh_node = file.add_object("Model", "other", "Mesh");
    add_uv_set(file.add_triangle(other_mesh_node), "map2", 0.5);
    file.connect(material, other_mesh_node);
    add_image("DiffuseColor", {make_gray(1)}).set("UVSet", {"map2"});
    EXPECT_EQ(read().meshes.at(0).uvs.at(0), Vec2(0.25, 0.75));
    EXPECT_EQ(model.meshes[0].extra_uv_sets.at(0).at(0), Vec2(0.75, 0.75));
    const auto get_uv_set = [&](size_t instance) {
        return model.materials.at(model.instances.at(instance).materials.at(0).value()).colour_map.value().uv_set;
    };
    EXPECT_EQ(get_uv_set(0), 1U);
    EXPECT_EQ(get_uv_set(1), 0U);
}

}  // namespace
}  // namespace kineo::test::fbx
