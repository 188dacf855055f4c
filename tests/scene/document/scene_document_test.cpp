#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kineo/document/json_document.h"
#include "kineo/load/asset_kind.h"
#include "kineo/scene/scene_file.h"
#include "kineo/support/text.h"
#include "support/ascii_image.h"
#include "support/temporary_directory.h"
#include "support/unwrap.h"

namespace kineo::scene {
namespace {

using document::JsonDocument;
using document::Schema;
using document::Value;
using test::unwrap;
using testing::HasSubstr;

TEST(SceneDocument, RoundTripsEveryKey) {
    const Value expected = unwrap(Value::parse(R"({
      "size": [64, 32], "duration": 3, "fps": 10, "background": "#102030",
      "ground": {"colour": "#ffffff", "height": -1, "radius": 2},
      "light": {"direction": [1, 2, 3], "colour": "#ff0000", "strength": 2, "sky": "#00ff00", "bounce": "#0000ff",
                "shadow_distance": 9, "shadow_resolution": 64, "softness": 0.1},
      "camera": {"position": [1, 2, 3], "target": [0, 0, 0], "fov": 45},
      "probes": {"light": {"box": {"min": [0, 0, 0], "max": [1, 1, 1]}, "counts": [1, 1, 1]}, "resolution": 8,
                 "reflection": [{"box": {"min": [0, 0, 0], "max": [1, 1, 1]}, "position": [1, 2], "blend_distance": 2,
                                 "importance": -1, "box_projection": true}], "reflection_resolution": 4, "bounces": 1},
      "objects": [
        {"model": ["a"], "mesh": "b", "wear": [["c", "d"]], "hide": ["e", "f"], "name": "", "position": [1, 2, 3],
         "rotation": 90, "scale": 2, "travel": [4, 5, 6], "start": 1, "speed": -1, "clip": "", "wrap": "once",
         "morphs": {"smile": 0.3}, "cast_shadows": "on", "receive_shadows": false, "light_probes": "off",
         "reflection_probes": "blend-and-sky", "anchor": "g", "contributes": false, "quality": "2",
         "skinning": "dual-quaternion", "bounds": {"min": [0, 0, 0], "max": [1, 1, 1]}, "root_bone": "hips",
         "update_when_offscreen": true,
         "materials": {"*": {"toon": true}, "skin": [{}, {
           "colour": [1, 0, 0, 0.5], "metallic": 1, "roughness": 0, "emissive": "#01020304", "alpha": "test", "cutoff": 0.5,
           "two_sided": false, "unlit": true, "colour_map": "h", "metallic_roughness_map": "i", "normal_map": false,
           "occlusion_map": "j", "emissive_map": "k", "effect": "l", "parameters": {"p": 1}, "textures": {"t": "m"},
           "toon": {"bands": 2, "shade": 0.5, "rim": 0, "rim_width": 1, "outline": 0, "outline_colour": [0, 0, 0]}}]}},
        {"model": "a", "crowd": {"count": 1, "columns": 1, "spacing": [1, 2], "scatter": 0, "turn": 9, "scales": 2,
         "tints": "#ffffff", "clips": "b", "speeds": [1, 2], "then": {"clips": "c", "time": 0, "over": 1}, "seed": 4294967295,
         "props": [{"model": "d", "hide": "e", "joint": "f", "rotation": [1, 2, 3], "share": 1}], "detail": 2,
         "impostor_pixels": 8, "cast_shadows": "off"}},
        {"sprite": "a", "grid": {"columns": 1, "rows": 2, "count": 1, "first": 1}, "fps": 5, "pivot": [0, 1], "play": "vertex",
         "cross_fade": true, "filter": "point", "alpha": "opaque", "cutoff": 0.1, "tiles": 2, "addressing": "mirror",
         "additive": true, "billboard": true, "cast_shadows": "on", "receive_shadows": true, "flip": "xy", "tint": "#00000000",
         "copies": [{"position": [1, 2, 3], "rotation": 5, "scale": [1, 2], "flip": "x", "tint": "#ffffff", "start": 2}]},
        {"effect": "a", "size": [1, 2], "facing": "up", "divisions": 4, "anchor": [0, 0, 0], "controller": "b",
         "timeline": [{"time": 1, "set": {"x": 2, "go": true}, "over": 3}], "bind": {"c": "d"}, "root_motion": false}]})"));
    const Value actual = to_value(unwrap(read_scene_document(expected.to_text())));
    EXPECT_TRUE(actual == expected) << actual.to_text();
}

TEST(SceneDocument, AcceptsAlternativeSpellings) {
    const SceneDocument scene = unwrap(read_scene_document(R"({"$schema": "scene.schema.json", "about": ["a", "b"],
      "ground": 0, "camera": {"position": [1, 2]}, "duration": null, "objects": [{
        "model": "a", "crowd": null, "scale": [2, 3], "wrap": "PING_PONG", "quality": 4, "cast_shadows": false,
        "reflection_probes": true, "materials": {"skin": [null, {"unlit": 1}]}}]})"));
    EXPECT_EQ(to_value(scene).to_text(),
              unwrap(Value::parse(R"({"ground": false, "camera": {"position": [1, 2, 5]}, "objects": [{
        "model": "a", "scale": [2, 3, 1], "wrap": "ping_pong", "materials": {"skin": [{}, {"unlit": true}]},
        "cast_shadows": "off", "quality": "4"}]})"))
                  .to_text());
}

TEST(SceneDocument, ErrorsIncludePathValueAndRange) {
    for (const auto& [object, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {R"({"model": "a", "materials": {"skin": {"roughness": -0.5}}})",
              "objects[0].materials.skin.roughness is -0.5; expected 0 to 1"},
             {R"({"model": "a", "crwd": {}})", R"(objects[0]: unknown key "crwd"; did you mean "crowd"?)"},
             {R"({"model": "a", "clip": "b", "controller": "c"})",
              R"(objects[0].clip: this key cannot be combined with "controller")"},
             {R"({"model": ""})", R"(objects[0].model is ""; expected a file path)"},
             {R"({"effect": "a", "position": [1]})",
              "objects[0].position is an array of 1 element; expected 2 to 3 elements"},
             {R"({"name": "a"})", R"(an object with "sprite" or an object with "effect")"}}) {
        const Result<SceneDocument> scene = read_scene_document(fmt::format(R"({{"objects": [{}]}})", object));
        ASSERT_FALSE(scene) << object;
        EXPECT_THAT(scene.error().message, HasSubstr(message));
    }
}

TEST(SceneDocument, SchemaDescribesAbsentValues) {
    const JsonDocument json =
        unwrap(JsonDocument::parse(R"({"objects": [{"sprite": "a"}, {"model": "b"}]})", get_scene_schema()));
    const Schema* sprite = json.find_schema("/objects/0")->select_alternative(json.get("/objects/0"));
    EXPECT_EQ(sprite->find_field("fps")->default_value, SpriteLoadOptions().fps);
    EXPECT_EQ(sprite->find_field("sprite")->schema->role, document::Role::path);
    EXPECT_EQ(json.find_schema("/objects/1/materials/skin/toon/bands")->maximum, render::Toon::max_band_count);
    EXPECT_EQ(json.find_schema("/objects/0/materials"), nullptr);
}

/// Expects `value` and each of its descendants to have a schema, and to survive being replaced and set back.
void expect_reversible_edits(const std::string& pointer, const Value& value, JsonDocument& json) {
    EXPECT_NE(json.find_schema(pointer), nullptr) << pointer;
    unwrap(json.set(pointer, "edited"));
    EXPECT_TRUE(json.is_modified());
    unwrap(json.set(pointer, value));
    EXPECT_FALSE(json.is_modified()) << pointer;
    for (const auto& [key, member] : value.get_members())
        expect_reversible_edits(document::append_to_pointer(pointer, key), member, json);
    for (size_t index = 0; const Value& element : value.get_elements()) {
        expect_reversible_edits(document::append_to_pointer(pointer, index++), element, json);
    }
}

TEST(SceneDocument, ExamplesRoundTrip) {
    size_t scene_count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(KINEO_SCENES)) {
        if (detect_asset_kind(entry.path()) != AssetKind::scene) continue;
        SCOPED_TRACE(entry.path().string());
        ++scene_count;
        const std::string text(as_text(unwrap(read_file(entry.path()))));
        JsonDocument json = unwrap(JsonDocument::parse(text, get_scene_schema()));
        EXPECT_EQ(json.to_text(), text);
        expect_reversible_edits("", json.get(""), json);

        const std::string canonical_text = to_value(unwrap(read_scene_document(text))).to_text();
        EXPECT_EQ(to_value(unwrap(read_scene_document(canonical_text))).to_text(), canonical_text);
    }
    EXPECT_GT(scene_count, 0);
}

TEST(SceneDocument, CacheSharesAssetsBetweenResolves) {
    const test::TemporaryDirectory directory;
    const std::filesystem::path image_path = directory.write("a.png", test::encode_ascii_png("rg"));
    SceneDocument scene = unwrap(read_scene_document(R"({"objects": [{"sprite": "a.png"}]})"));
    AssetCache cache(directory.path());
    const auto resolve_flipbook = [&] {
        return std::get<SpriteObject>(unwrap(resolve_scene(scene, cache)).objects[0].content).flipbook;
    };
    const std::shared_ptr<const Flipbook> flipbook = resolve_flipbook();

    std::filesystem::remove(image_path);
    auto& sprite = std::get<SpriteDesc>(scene.objects[0]);
    sprite.speed = 2;
    EXPECT_EQ(resolve_flipbook(), flipbook);

    sprite.pivot = Vec2(0);
    const Error error = resolve_scene(scene, cache).error();
    EXPECT_EQ(error.code, ErrorCode::not_found);
    EXPECT_THAT(error.message, testing::StartsWith("objects[0].sprite: "));
}

TEST(SceneDocument, ResolveValidatesDocumentBuiltInCode) {
    SpriteDesc sprite;
    sprite.path = "a.png";
    sprite.grid = SpriteGrid{.columns = 0};
    AssetCache cache("");
    const Error error = resolve_scene({.objects = {sprite}}, cache).error();
    EXPECT_EQ(error.code, ErrorCode::invalid_argument);
    EXPECT_THAT(error.message, HasSubstr("objects[0].grid.columns is 0; expected an integer from 1"));
}

TEST(SceneDocument, EffectiveValuesIncludeAssetDefaults) {
    const test::TemporaryDirectory directory;
    directory.write("a.json", R"({"parameters": {"gain": 0.1, "tint": [1, 2, 3]}, "colour": "tint"})");
    const SceneFile scene =
        unwrap(parse_scene(R"({"objects": [{"effect": "a.json", "parameters": {"tint": 4}}]})", directory.path()));
    const Value values = get_effective_values(scene.objects[0]);
    EXPECT_EQ(values["parameters"].to_text(), unwrap(Value::parse(R"({"gain": [0.1], "tint": [4, 4, 4]})")).to_text());
    EXPECT_EQ(values["cast_shadows"], "off");
}

}  // namespace
}  // namespace kineo::scene
