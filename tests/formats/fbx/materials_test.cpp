#include "formats/fbx/file.h"

namespace kineo::test::fbx {
namespace {

using testing::ElementsAre;

std::vector<std::byte> to_bytes(std::string_view text) {
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

class FbxMaterials : public FbxTest {
protected:
    Record& mesh_node = file.add_object("Model", "holder", "Mesh");
    Record& geometry = file.add_triangle(mesh_node);
    Record& material = file.add_object("Material", "skin", "", &mesh_node);

    Record& add_texture(const std::string& input) {
        Record& texture = file.add_object("Texture", "", "", &material, input);
        texture.add("FileName", {R"(C:\Users\Ann\hero.fbm\皮 肤.png)"});
        texture.add("RelativeFilename", {R"(..\art\皮 肤.png)"});
        return texture;
    }
};
KINEO_INSTANTIATE_FOR_ENCODINGS(FbxMaterials);

TEST_P(FbxMaterials, MapsPhong) {
    material.set("DiffuseColor", {1.0, 0.5, 0.0}).set("DiffuseFactor", {0.5}).set("ShininessExponent", {30});
    material.set("EmissiveColor", {0, 1, 0}).set("EmissiveFactor", {0.25}).set("Opacity", {0.75});
    const Material& loaded = read().materials.at(0);
    EXPECT_EQ(loaded.colour, Vec4(0.5, 0.25, 0, 0.75));
    EXPECT_EQ(loaded.alpha_mode, AlphaMode::blend);
    EXPECT_EQ(loaded.emissive, Vec3(0, 0.25, 0));
    EXPECT_FLOAT_EQ(loaded.roughness, 0.5f);
}

TEST_P(FbxMaterials, PrefersPhysicalInputs) {
    material.set("DiffuseColor", {0, 0, 0})
        .set("Maya|base_color", {1, 1, 0})
        .set("Maya|metallic", {1})
        .set("Maya|roughness", {0.25});
    const Material& loaded = read().materials.at(0);
    EXPECT_EQ(loaded.colour, Vec4(1, 1, 0, 1));
    EXPECT_EQ(loaded.metallic, 1);
    EXPECT_EQ(loaded.roughness, 0.25f);
}

TEST_P(FbxMaterials, IgnoresExtremeColorAndOpacityFactors) {
    material.set("DiffuseColor", {1, 0, 0}).set("DiffuseFactor", {0});
    material.set("TransparentColor", {1, 1, 1}).set("TransparencyFactor", {1});
    EXPECT_EQ(read().materials.at(0).colour, Vec4(1, 0, 0, 1));
    EXPECT_EQ(model.materials[0].alpha_mode, AlphaMode::opaque);
}

TEST_P(FbxMaterials, SharesEmbeddedImageAndReplacesColor) {
    material.set("DiffuseColor", {0, 0, 0});
    const std::string image("\x89PNG\0\xff\n", 7);
    for (const char* input : {"DiffuseColor", "NormalMap", "TransparentColor"}) {
        Record& video = file.add_object("Video", "", "Clip", &add_texture(input));
        video.add("Filename", {"skin.png"});
        if (input == std::string("NormalMap")) video.add("Content", {Blob{image}});
    }
    ASSERT_EQ(read().textures.size(), 1U);
    EXPECT_EQ(model.textures[0].file, to_bytes(image));
    EXPECT_EQ(model.materials[0].colour, Vec4(1));
    EXPECT_EQ(model.materials[0].normal_map.value().texture, 0U);
    EXPECT_EQ(model.materials[0].alpha_mode, AlphaMode::test);
    EXPECT_TRUE(model.warnings.empty());
}

TEST_P(FbxMaterials, FindsImageInSearchDirectories) {
    add_texture("DiffuseColor");
    for (const std::string directory : {"../art/", "", "art/", "hero.fbm/", "textures/", "../textures/"}) {
        read([&](std::string_view path) -> Result<std::vector<std::byte>> {
            if (path == directory + "皮 肤.png") return to_bytes("image");
            return make_error("no such file");
        });
        EXPECT_EQ(model.textures.at(0).file, to_bytes("image")) << directory;
    }
}

TEST_P(FbxMaterials, AMissingImageIsAWarning) {
    material.set("DiffuseColor", {1, 0, 0});
    add_texture("DiffuseColor");
    EXPECT_THAT(read().warnings, ElementsAre("texture \"皮 肤.png\" was not found"));
    EXPECT_EQ(model.materials[0].colour, Vec4(1, 0, 0, 1));
}

TEST_P(FbxMaterials, ReportsUnsupportedImageFileByErrorCode) {
    add_texture("DiffuseColor");
    read([](std::string_view) -> Result<std::vector<std::byte>> {
        return make_error(ErrorCode::unsupported, "placeholder file");
    });
    EXPECT_THAT(model.warnings, ElementsAre("texture \"皮 肤.png\" is left out: placeholder file"));
}

TEST_P(FbxMaterials, FlipsVInUvTransform) {
    add_texture("DiffuseColor").set("Scaling", {2, 3, 1}).set("Translation", {0.5, 0.25, 0.0}).set("WrapModeV", {1});
    const TextureBinding binding = read().materials.at(0).colour_map.value();
    // The file's (1, 1) goes to (2.5, 3.25).
    EXPECT_EQ(binding.uv_transform * Vec3(1, 0, 1), Vec2(2.5, 1 - 3.25));
    EXPECT_EQ(binding.sampler, (Sampler{AddressMode::repeat, AddressMode::clamp}));
}

}  // namespace
}  // namespace kineo::test::fbx
