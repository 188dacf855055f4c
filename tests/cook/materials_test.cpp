#include <gmock/gmock.h>

#include "support/models.h"
#include "support/quads.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

using testing::Each;

/// A panel with one texture, and the UV (set, 0) in each of three sets.
source::Model make_three_uv_set_model() {
    source::Model model;
    add_quad(model, "panel", {0, 0, 0}, {{0, 0}, {1, 0}, {2, 0}});
    model.textures.push_back({.name = "map", .image = Image(1, 1)});
    return model;
}

/// The source set that `map` reads at each corner of a sub-mesh.
std::vector<float> find_read_sets(const Character& character, size_t instance_index, size_t sub_mesh_index,
                                  std::optional<TextureBinding> Material::* map) {
    const MeshInstance& instance = character.instances.at(instance_index);
    const Mesh& mesh = character.meshes[instance.mesh];
    const auto [first_index, index_count] = mesh.sub_meshes.at(sub_mesh_index);
    const uint32_t uv_set = (character.materials[instance.materials[sub_mesh_index]].*map).value().uv_set;
    std::vector<float> sets;
    for (const uint32_t vertex : std::span(mesh.indices).subspan(first_index, index_count)) {
        sets.push_back(mesh.get_uvs(uv_set)[vertex].x);
    }
    EXPECT_FALSE(sets.empty());
    return sets;
}

TEST(CookedUvSets, SingleUsedSetBecomesPrimaryUvs) {
    source::Model model = make_three_uv_set_model();
    model.materials[0].colour_map = model.materials[0].normal_map = TextureBinding{.uv_set = 2};
    const Character character = cook_or_throw(model);
    EXPECT_THAT(std::span(character.meshes[0].uvs), testing::ElementsAreArray(std::vector(4, Vec2(2, 0))));
    EXPECT_TRUE(character.meshes[0].second_uvs.empty());
    EXPECT_EQ(character.materials[0].normal_map.value().uv_set, 0);
}

TEST(CookedUvSets, TwoSetsAreKeptAndAThirdIsReported) {
    source::Model model = make_three_uv_set_model();
    model.materials[0].colour_map = TextureBinding{.uv_set = 2};
    model.materials[0].occlusion_map = TextureBinding{.uv_set = 0};
    model.materials[0].emissive_map = TextureBinding{.uv_set = 1};
    model.materials[0].emissive = Vec3(1);
    const Character character = cook_or_throw(model);
    EXPECT_THAT(find_read_sets(character, 0, 0, &Material::colour_map), Each(2));
    EXPECT_THAT(find_read_sets(character, 0, 0, &Material::occlusion_map), Each(0));
    EXPECT_FALSE(character.materials[0].emissive_map);
    EXPECT_EQ(character.materials[0].emissive, Vec3(0));
    EXPECT_THAT(character.warnings, testing::ElementsAre(testing::HasSubstr("a map on UV set 1 is left out")));
}

TEST(CookedUvSets, SharedVerticesUseEachMaterialUvSet) {
    source::Model model = make_three_uv_set_model();
    model.meshes[0].sub_meshes = {{0, 3}, {3, 3}};
    model.materials = {{.colour_map = TextureBinding{.uv_set = 1}}, {.colour_map = TextureBinding{.uv_set = 2}}};
    model.instances.push_back(model.instances[0]);
    model.instances[0].materials = {0, 1};
    model.instances[1].materials = {1, 0};
    const Character character = cook_or_throw(model);
    EXPECT_THAT(find_read_sets(character, 0, 0, &Material::colour_map), Each(1));
    EXPECT_THAT(find_read_sets(character, 0, 1, &Material::colour_map), Each(2));
    EXPECT_THAT(find_read_sets(character, 1, 0, &Material::colour_map), Each(2));
    EXPECT_THAT(find_read_sets(character, 1, 1, &Material::colour_map), Each(1));
}

TEST(CookedUvSets, MissingSetFallsBackToSetZero) {
    source::Model model = make_three_uv_set_model();
    model.materials[0].colour_map = TextureBinding{.uv_set = 1};
    model.materials[0].occlusion_map = TextureBinding{.uv_set = 7};
    EXPECT_THAT(find_read_sets(cook_or_throw(model), 0, 0, &Material::occlusion_map), Each(0));
}

TEST(CookedEmission, EmptyTextureBecomesBlackOnlyForEmissiveMap) {
    for (const bool is_also_color_map : {false, true}) {
        source::Model model = make_three_uv_set_model();
        model.textures[0].image = {};
        model.materials[0] = {.emissive = Vec3(1), .emissive_map = TextureBinding{}};
        if (is_also_color_map) model.materials[0].colour_map = TextureBinding{};
        const Character character = cook_or_throw(model);
        const Texture& emission = character.textures.at(character.materials[0].emissive_map.value().texture);
        EXPECT_EQ(unwrap(emission.image()), Image(1, 1, {0, 0, 0, 255}));
        EXPECT_EQ(emission.get_name(), "map");
        EXPECT_EQ(character.materials[0].emissive, Vec3(1));
        EXPECT_EQ(character.textures[0].empty(), is_also_color_map);
    }
}

}  // namespace
}  // namespace kineo::test
