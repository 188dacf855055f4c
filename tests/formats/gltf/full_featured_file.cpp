#include "formats/gltf/full_featured_file.h"

#include "kineo/formats/image.h"

namespace kineo::test {

std::vector<std::byte> make_png(uint8_t red) {
    return formats::write_png(Image(1, 1, {red, 0, 0, 255})).value();
}

std::vector<std::byte> make_ktx2() {
    return to_bytes("\xABKTX 20\xBB\r\n\x1A\npayload");
}

GltfFile make_full_featured_file() {
    GltfFile file;
    file.set("/asset", R"({"version": "2.0", "copyright": "CC-BY Example", "extras": {"source": "studio"}})");
    file.set("/extras", R"({"level": [null, "a", {}]})").set("/scene", 0);
    file.set("/scenes",
             R"([{"name": "main", "nodes": [3], "extras": {"fog": true}}, {"name": "other", "nodes": [4]}])");
    file.set("/nodes", R"([{"name": "visor", "mesh": 0, "extras": {"collider": "box"}}, {"name": "eye", "camera": 0},
        {"name": "lamp", "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"name": "rig", "children": [2, 0, 1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]},
        {"name": "spare", "mesh": 0}])");
    file.set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}})");
    file.set("/extensions", R"({"KHR_lights_punctual": {"lights": [{"type": "point"}]},
        "KHR_materials_variants": {"variants": [{"name": "red"}]}, "ACME_rig": {"head": 1}})");
    file.set("/extensionsUsed", R"(["ACME_rig", "KHR_animation_pointer", "KHR_lights_punctual",
        "KHR_materials_clearcoat", "KHR_materials_variants", "KHR_texture_basisu"])");

    file.set("/accessors/0/min", "[0, 0, 0]").set("/accessors/0/max", "[1, 1, 0]");
    file.add_attribute("TEXCOORD_0", 2, std::vector<float>(6, 0.25));
    file.add_attribute("TEXCOORD_1", 2, std::vector<float>(6, 0.75));
    file.add_attribute("COLOR_0", 3, std::vector<float>(9, 1));
    file.add_attribute("COLOR_1", 4, std::vector<uint8_t>(12, 51), true);
    file.add_attribute("_HEAT", 1, {7, 8, 9});
    file.set("/meshes/0/extras", R"({"lod": "near", "targetNames": ["smile"]})");
    file.set("/meshes/0/primitives/0/material", 0).set("/meshes/0/primitives/0/extras", R"({"part": "lens"})");
    file.set("/meshes/0/primitives/0/extensions/KHR_materials_variants",
             R"({"mappings": [{"material": 1, "variants": [0]}]})");
    file.set("/meshes/0/primitives/0/targets/0/POSITION", 0);
    file.set("/meshes/0/primitives/1", R"({"mode": 0, "attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]})");

    file.set("/materials", R"([{"name": "glass", "extras": {"sound": "ping"},
        "pbrMetallicRoughness": {"roughnessFactor": 0.1, "baseColorTexture": {"index": 0, "extras": {"a": "b"}}},
        "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatTexture": {"index": 1}}}},
        {"name": "red"}])");
    file.set("/samplers/0", R"({"minFilter": 9985, "name": "mipmapped"})");
    file.set("/textures", R"([{"source": 0, "sampler": 0}, {"extensions": {"KHR_texture_basisu": {"source": 1}}}])");
    file.set("/images", R"([{"mimeType": "image/png"}, {"mimeType": "image/ktx2"}])");
    file.set("/images/0/bufferView", file.add_view(make_png(10)))
        .set("/images/1/bufferView", file.add_view(make_ktx2()));

    file.add_channel(R"({"node": 0, "path": "translation"})", {0, 2}, file.add(3, {0, 0, 0, 2, 0, 0}));
    file.add_channel(make_pointer_target("/materials/0/pbrMetallicRoughness/roughnessFactor"), {0, 2},
                     file.add(1, {0, 1}));
    file.set("/animations/0/name", R"("move")").set("/animations/0/extras", R"({"author": "A", "wrap": "once"})");
    file.set("/animations/0/channels/0/extras", R"({"muted": false})");
    return file;
}

}  // namespace kineo::test
