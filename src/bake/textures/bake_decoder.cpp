#include "bake/textures/bake_decoder.h"

#include "bake/textures/decoders.h"
#include "formats/gltf/accessor.h"
#include "kineo/support/text.h"

namespace kineo::bake {

BakeDecoder::BakeDecoder(std::string_view sidecar_name, const formats::Neighbours& read) {
    const auto process_file = [&](std::string_view name, const auto& process) {
        const std::vector<std::byte> bytes = value_or_throw(read(name));
        with_context([&] { process(bytes); }, "{}", name);
    };
    const auto read_texture = [&](const formats::Json& name, formats::FloatImage& image) {
        process_file(name.as_string(), [&](const auto& bytes) { image = value_or_throw(formats::read_exr(bytes)); });
    };
    process_file(sidecar_name, [&](const auto& text) {
        const auto document = formats::parse_json(as_text(text));
        const formats::Json sidecar(*document);
        for (const formats::Json& clip : sidecar["clips"].get_elements()) {
            clip_ranges_.emplace_back(clip["first_frame"].as_uint32(), clip["frame_count"].as_uint32(),
                                      clip["steps"].as_uint32());
        }
        process_file(sidecar["mesh"].as_string(), [&](const auto& bytes) { read_mesh(bytes, sidecar); });
        const formats::Json textures = sidecar["textures"];
        if (sidecar["kind"].as_string() == "bones") {
            read_texture(textures["bones"], bones_);
            if (textures["morphs"]) read_texture(textures["morphs"], morphs_);
        } else {
            read_texture(textures["offsets"], offsets_);
            read_texture(textures["normals"], normals_);
        }
    });
}

void BakeDecoder::read_mesh(std::span<const std::byte> glb, const formats::Json& sidecar) {
    const formats::Neighbours no_neighbours;
    formats::gltf::Document document(formats::gltf::parse_container(glb), no_neighbours);
    for (const formats::Json& mesh : document["meshes"].get_elements()) {
        const formats::Json attributes = mesh["primitives"].at(0)["attributes"];
        const size_t vertex_count = formats::gltf::Accessor(document, attributes["POSITION"]).get_count();
        const auto read_attribute = [&]<class Value>(const std::string& name, Value fallback) {
            std::vector<Value> values;
            if (attributes[name]) values = formats::gltf::Accessor(document, attributes[name]).read<Value>();
            values.resize(vertex_count, fallback);
            return values;
        };
        const auto read_uv_set = [&](uint64_t set) { return read_attribute(fmt::format("TEXCOORD_{}", set), Vec2(0)); };
        const std::vector<Vec3> positions = read_attribute("POSITION", Vec3(0));
        const std::vector<Vec3> normals = read_attribute("NORMAL", Vec3(0));
        const std::array sets{read_uv_set(1), read_uv_set(2), read_uv_set(3), read_uv_set(4),
                              read_uv_set(sidecar["morph_uv_set"].as_uint32(0))};
        const bool has_extra_influences = sidecar["influences"].as_uint32(0) > 4;
        for (size_t vertex = 0; vertex < vertex_count; ++vertex) {
            vertices_.push_back({positions[vertex], normals[vertex], Vec4(sets[0][vertex], sets[1][vertex]),
                                 has_extra_influences ? Vec4(sets[2][vertex], sets[3][vertex]) : Vec4(0),
                                 sets[4][vertex]});
        }
    }
}

[[gnu::flatten]] BakeDecoder::DecodedVertex BakeDecoder::decode_vertex(size_t clip, float phase, size_t vertex) const {
    const auto& [position, normal, influences, extra_influences, morph_range] = vertices_[vertex];
    const Vec4 playhead(clip_ranges_[clip], phase);
    glsl::KineoBakedVertex decoded{position, normal, Vec3(0)};
    if (!morphs_.channels.empty()) decoded = glsl::kineo_play_morphs(bones_, morphs_, playhead, morph_range, decoded);
    decoded = bones_.channels.empty() ? glsl::kineo_play_vat(offsets_, normals_, playhead, Vec2(influences), decoded)
                                      : glsl::kineo_play_bones(bones_, playhead, influences, extra_influences, decoded);
    return {decoded.position, decoded.normal};
}

}  // namespace kineo::bake
