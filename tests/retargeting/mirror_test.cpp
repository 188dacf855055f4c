#include <gmock/gmock.h>

#include "kineo/cook/motion.h"
#include "retargeting/rig_families.h"
#include "support/near.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

TEST(Mirroring, SwapsSidesInEventNamesAndKeepsTheirStyle) {
    const std::vector<std::pair<std::string, std::string>> names{{"FootstepLeft", "FootstepRight"},
                                                                 {"step_r", "step_l"},
                                                                 {"LFoot", "RFoot"},
                                                                 {"hit.L.2", "hit.R.2"},
                                                                 {"RIGHT HOOK", "LEFT HOOK"},
                                                                 {"leftfoot", "rightfoot"},
                                                                 {"left_to_right", "right_to_left"},
                                                                 {"Leftover", "Leftover"},
                                                                 {"bright flash", "bright flash"},
                                                                 {"Reload", "Reload"},
                                                                 {"", ""}};
    const source::Model model = generate_rig(get_rig_family("Mixamo")).model;
    for (const auto& [name, expected] : names) {
        const source::Clip clip{.duration = 1, .events = {{name, 0.25}}};
        EXPECT_THAT(unwrap(mirrored(model, clip)).events, testing::ElementsAre(Event{expected, 0.25}));
    }
}

TEST(Mirroring, PairsTheJointsOfAHumanoidWithoutNames) {
    GeneratedRig rig = generate_rig(get_rig_family("CharacterCreator"));
    rig.rotate("upper_arm.L", 1, z_axis);
    rig.rotate("index1.L", 1, z_axis);
    rig.rotate("spine", 0.5, y_axis);
    for (source::Node& node : rig.model.nodes) node.name.clear();
    GeneratedRig mirrored_rig = rig;
    mirrored_rig.model.clips = {unwrap(mirrored(rig.model, rig.model.clips[0]))};
    EXPECT_TRUE(is_near(mirrored_rig.get_position("index2.R"), rig.get_position("index2.L") * glm::dvec3(-1, 1, 1)));
    EXPECT_TRUE(is_near(mirrored_rig.get_position("hand.L"), rig.get_position("hand.R") * glm::dvec3(-1, 1, 1)));
}

TEST(Mirroring, MovesVisibilityToTheOppositeMesh) {
    GeneratedRig rig = generate_rig(get_rig_family("Mixamo"), {.has_skin = false});
    for (const std::string side : {".L", ".R"}) {
        rig.add_mesh("glove" + side, {rig.find_node("hand" + side)});
        rig.model.meshes.back().morphs = {{.name = "hidden"}};
        rig.model.instances.back().hiding_morph = 0;
    }
    const source::Clip clip{.duration = 1, .morph_tracks = {{0, 0, {.times = {0}, .values = {1}}}}};
    EXPECT_EQ(evaluate_pose(rig.model, unwrap(mirrored(rig.model, clip)), 0).morph_weights,
              (std::vector<std::vector<double>>{{0}, {1}}));
}

}  // namespace
}  // namespace kineo::test
