#include <gmock/gmock.h>

#include "kineo/formats/glb_writer.h"
#include "kineo/scene/scene_file.h"
#include "support/arm.h"
#include "support/temporary_directory.h"
#include "support/unwrap.h"

namespace kineo::scene {
namespace {

class SceneAttachmentTest : public testing::Test {
protected:
    SceneAttachmentTest() {
        write_model("body", test::make_arm_model());
        write_model("coat", test::make_arm_model({.prefix = "coat:", .bend = 1}));
        write_model("armour", test::make_arm_model());
        source::Model leg = test::make_arm_model();
        leg.nodes[1].name = "knee";
        write_model("boot", leg);
    }

    void write_model(const std::string& name, source::Model model) const {
        test::add_point_mesh(model, name, {3, 0, 0}, {{1, 1}});
        model.meshes[0].name = name;
        model.meshes[0].indices = {0, 0, 0};
        directory.write(name + ".glb", test::unwrap(formats::write_glb(model)));
    }

    Result<SceneFile> load_test_scene(const std::string& keys) const {
        return load_scene(directory.write("scene.json", R"({"objects": [{"model": "body.glb", )" + keys + "}]}"));
    }

    /// The material of each mesh that is shown.
    std::vector<std::string> list_visible_materials(const std::string& keys) const {
        const SceneFile file = test::unwrap(load_test_scene(keys));
        const Character& character = *std::get<ModelObject>(file.objects[0].content).character;
        std::vector<std::string> names;
        for (const MeshInstance& instance : character.instances) {
            names.push_back(character.materials[instance.materials[0]].name);
        }
        return names;
    }

    test::TemporaryDirectory directory;
};

TEST_F(SceneAttachmentTest, AttachesReplacesAndHidesMeshes) {
    using testing::ElementsAre;
    EXPECT_THAT(list_visible_materials(R"("wear": ["coat.glb", "armour.glb"])"), ElementsAre("body", "coat", "armour"));
    EXPECT_THAT(list_visible_materials(R"("mesh": "coat.glb", "wear": "armour.glb")"), ElementsAre("coat", "armour"));
    EXPECT_THAT(list_visible_materials(R"("wear": ["coat.glb", "armour.glb"], "hide": ["body", "armour"])"),
                ElementsAre("coat"));
}

TEST_F(SceneAttachmentTest, ErrorsIncludePathAndCause) {
    using testing::AllOf;
    using testing::HasSubstr;
    EXPECT_THAT(load_test_scene(R"("wear": ["coat.glb", "boot.glb"])").error().message,
                AllOf(HasSubstr("wear[1]"), HasSubstr("boot.glb"), HasSubstr(R"(joint "knee")")));
    EXPECT_THAT(load_test_scene(R"("hide": ["coat"])").error().message, HasSubstr(R"(there is no mesh "coat")"));
    EXPECT_THAT(load_test_scene(R"("hide": ["body"])").error().message, HasSubstr("every mesh is hidden"));
}

}  // namespace
}  // namespace kineo::scene
