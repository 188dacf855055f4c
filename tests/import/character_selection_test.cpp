#include <gmock/gmock.h>

#include "import/rigs.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/load/import.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

/// The mannequin as a download with one stock-named clip, and other files to import with it.
class CharacterSelection : public testing::Test {
protected:
    CharacterSelection() {
        source::Model animated_model = get_mannequin();
        animated_model.clips = {find_clip_by_name(get_mannequin(), "walk")};
        animated_model.clips[0].name = "mixamo.com";
        character_file = write_model("hero.glb", animated_model);
    }

    std::filesystem::path write_model(const std::string& name, const source::Model& model) const {
        return directory.write(name, unwrap(formats::write_glb(model)));
    }

    static void add_triangle(const std::string& name, uint32_t node, source::Model& model) {
        model.meshes.push_back(
            {.name = name, .positions = {{0, 0, 0}, {0.1, 0, 0}, {0, 0.1, 0}}, .indices = {0, 1, 2}});
        model.instances.push_back({.name = name, .bindings = {{node}}});
    }

    TemporaryDirectory directory;
    std::filesystem::path character_file;
};

TEST_F(CharacterSelection, PrefersBodyToAttachmentOrPropInAnyOrder) {
    source::Model hat{.nodes = get_mannequin().nodes};
    add_triangle("hat", static_cast<uint32_t>(find_joint("Head")), hat);
    source::Model axe{.nodes = {{.name = "axe", .kind = source::NodeKind::object}}};
    add_triangle("axe", 0, axe);

    const source::Model merged = unwrap(
        import_model({write_model("axe.glb", axe), write_model("hat.glb", hat), character_file}, {.textures = false}));
    ASSERT_EQ(merged.instances.size(), 3U);
    EXPECT_EQ(merged.meshes[merged.instances[0].mesh].indices.size(), get_mannequin().meshes[0].indices.size());
}

TEST_F(CharacterSelection, OmitsSecondBodyInTPose) {
    source::Model other_body = get_mannequin();
    other_body.instances[0].name = other_body.meshes[0].name = other_body.nodes.back().name = "other";
    other_body.meshes[0].indices.resize(other_body.meshes[0].indices.size() - 3);
    other_body.meshes[0].sub_meshes.clear();
    source::NodeTrack hips{.node = 0};
    hips.translation.add(0, other_body.nodes[0].rest.translation);
    other_body.clips = {{.name = "mixamo.com", .duration = 0.03, .node_tracks = {hips}}};

    const source::Model merged =
        unwrap(import_model(character_file, {write_model("other.glb", other_body)}, {.textures = false}));
    EXPECT_EQ(merged.instances.size(), 1U);
    EXPECT_THAT(merged.warnings, testing::Contains(testing::HasSubstr("the body of another character")));
}

}  // namespace
}  // namespace kineo::test
