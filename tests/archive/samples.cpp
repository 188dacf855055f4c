#include "archive/samples.h"

namespace kineo::test {

Character make_sample_character() {
    source::Model model;
    const uint32_t shoulder = model.add_joint("shoulder");
    const uint32_t elbow = model.add_joint("elbow", shoulder, {.translation = {2, 0, 0}});

    source::Mesh& mesh = model.meshes.emplace_back();
    for (const Vec3 corner : {Vec3(3, 0, 0), Vec3(3, 1, 0), Vec3(2, 1, 0)}) {
        mesh.indices.push_back(mesh.add_vertex(corner, {{1, 1.0f}}));
    }
    mesh.morphs.push_back({.name = "lift", .vertices = {0}, .positions = {{0, 0, 1}}});
    model.textures.push_back({.name = "skin", .image = Image(2, 1, {10, 20, 30, 255})});
    model.materials.push_back({.name = "skin", .roughness = 0.25f, .colour_map = TextureBinding{}});
    model.instances.push_back(
        {.mesh = 0, .bindings = model.bind_at_rest({shoulder, elbow}), .materials = {0}, .morph_weights = {0}});

    source::NodeTrack bend{.node = elbow};
    bend.rotation.add(0, glm::angleAxis(0.0, glm::dvec3(0, 0, 1)));
    bend.rotation.add(1, glm::angleAxis(glm::radians(-90.0), glm::dvec3(0, 0, 1)));
    source::MorphTrack lift;
    lift.weight.add(0, 0);
    lift.weight.add(1, 1);
    source::NodeTrack jump{.node = shoulder, .translation = {.interpolation = source::Interpolation::step}};
    jump.translation.add(0, {0, 0, 0});
    jump.translation.add(0.3, {0, 5, 0});
    jump.scale.add(0, {2, 2, 2});
    model.clips = {{.name = "bend",
                    .duration = 1,
                    .node_tracks = {bend},
                    .morph_tracks = {lift},
                    .wrap = Wrap::once,
                    .events = {{"click", 0.25}},
                    .root_path = {{0, 0, 0, 0}, {0, 0, 4, 0}}},
                   {.name = "jump", .duration = 1, .node_tracks = {jump}}};
    return cook(model).value();
}

Flipbook make_sample_flipbook() {
    Image page(4, 2, {255, 0, 0, 255});
    for (uint32_t pixel = 0; pixel < 4; ++pixel) page.at(2 + pixel % 2, pixel / 2) = {0, 0, 255, 255};
    return cook(source::Sprites{.name = "blinker",
                                .pages = {{.image = page}},
                                .is_prepacked = true,
                                .frames = {{.name = "red", .rect = {0, 0, 2, 2}, .size = {2, 2}},
                                           {.name = "blue", .rect = {2, 0, 2, 2}, .size = {2, 2}}},
                                .clips = {{.name = "bend", .keys = {{0, 0.1}, {1, 0.3}}, .events = {{"flash", 0.1}}}},
                                .slices = {{"box", {{.rect = {0, 0, 1, 2}, .pivot = glm::ivec2(1, 1)}}}}})
        .value();
}

spec::Controller make_sample_controller() {
    const spec::State rest{
        .name = "Rest",
        .transitions = {{.to = "Bend", .conditions = {{"speed", spec::Test::greater, 0.5}}, .duration = 0.25}}};
    spec::State bend{.name = "Bend", .motion = {.blend = spec::Blend::linear, .x = "speed"}, .wrap = Wrap::ping_pong};
    bend.motion.children = {{.clip = "bend"}, {.clip = "bend", .position = {1, 0}, .speed = 2}};
    return {.parameters = {{"speed"}},
            .layers = {{.name = "Base", .machine = {.states = {rest, bend}}}},
            .clips = {{.name = "bend", .events = {{"halfway", 0.2}}, .curves = {{"effort", {{0, 1}, {0.4, 3}}}}}}};
}

EffectGraph make_sample_effect() {
    return {.parameters = {{"tint", {1, 0.5f, 0.25f}}},
            .textures = {{.name = "main", .image = Image(1, 1, {255, 255, 255, 255})}},
            .nodes = {{"texel", "sample", {{"texture", "main"}, {"uv", "uv"}}},
                      {"half", "multiply", {{"", "tint"}, {"", 0.5}}},
                      {"shaded", "multiply", {{"", "half"}, {"", "texel.rgb"}}}},
            .colour = "shaded"};
}

}  // namespace kineo::test
