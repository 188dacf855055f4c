#include <gmock/gmock.h>

#include "kineo/formats/glb_writer.h"
#include "kineo/scene/scene_file.h"
#include "support/arm.h"
#include "support/temporary_directory.h"
#include "support/unwrap.h"

namespace kineo::scene {
namespace {

class SceneMeshPropertiesTest : public testing::Test {
protected:
    SceneMeshPropertiesTest() { directory.write("arm.glb", test::unwrap(formats::write_glb(test::make_arm_model()))); }

    Result<SceneFile> load_test_scene(const std::string& keys) const {
        return load_scene(directory.write("scene.json", R"({"objects": [{"model": "arm.glb", )" + keys + "}]}"));
    }
    ModelObject load_model_object(const std::string& keys) const {
        return std::get<ModelObject>(test::unwrap(load_test_scene(keys)).objects[0].content);
    }

    test::TemporaryDirectory directory;
};

TEST_F(SceneMeshPropertiesTest, ReadsEveryKey) {
    const ModelObject arm =
        load_model_object(R"("cast_shadows": "two-sided", "receive_shadows": false, "light_probes": "off",
        "reflection_probes": "blend-and-sky", "anchor": [1, 2, 3], "contributes": true, "quality": "2",
        "skinning": "dual-quaternion", "bounds": {"min": [-1, -2, -3], "max": [4, 5, 6]}, "root_bone": "elbow",
        "update_when_offscreen": true)");
    const render::MeshProperties& properties = arm.properties;
    EXPECT_EQ(properties.cast_shadows, render::CastShadows::two_sided);
    EXPECT_FALSE(properties.receive_shadows);
    EXPECT_EQ(properties.light_probes, render::LightProbes::off);
    EXPECT_EQ(properties.reflection_probes, render::ReflectionProbes::blend_and_sky);
    EXPECT_EQ(properties.anchor, Vec3(1, 2, 3));
    EXPECT_EQ(properties.contributes, true);
    EXPECT_EQ(properties.quality, Quality::two);
    EXPECT_EQ(properties.skinning, Blending::dual_quaternion);
    EXPECT_EQ(properties.bounds.value_or(Bounds()).min, Vec3(-1, -2, -3));
    EXPECT_EQ(properties.bounds.value_or(Bounds()).max, Vec3(4, 5, 6));
    EXPECT_EQ(properties.root_bone, test::unwrap(arm.character->skeleton.joint("elbow")));
    EXPECT_TRUE(properties.update_when_offscreen);
}

TEST_F(SceneMeshPropertiesTest, ChoicesAcceptBooleansAndNumbers) {
    EXPECT_EQ(load_model_object(R"("cast_shadows": false)").properties.cast_shadows, render::CastShadows::off);
    EXPECT_EQ(load_model_object(R"("reflection_probes": true)").properties.reflection_probes,
              render::ReflectionProbes::blend);
    EXPECT_EQ(load_model_object(R"("quality": 4)").properties.quality, Quality::four);
}

TEST_F(SceneMeshPropertiesTest, ErrorsIncludePathAndCause) {
    using testing::AllOf, testing::HasSubstr;
    EXPECT_THAT(load_test_scene(R"("root_bone": "knee")").error().message,
                AllOf(HasSubstr("root_bone"), HasSubstr("knee")));
    EXPECT_THAT(load_test_scene(R"("quality": 3)").error().message,
                HasSubstr(R"(quality is 3; expected one of "all")"));
    EXPECT_THAT(load_test_scene(R"("receive_shadows": "off")").error().message, HasSubstr("expected true or false"));
    EXPECT_THAT(load_test_scene(R"("cast_shadow": "on")").error().message, HasSubstr("cast_shadows"));
}

}  // namespace
}  // namespace kineo::scene
