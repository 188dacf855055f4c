#include "formats/gltf/write/meshes.h"

#include <algorithm>

#include "formats/gltf/geometry/draco.h"
#include "formats/gltf/geometry/mesh_part.h"
#include "formats/gltf/write/model_data/size_limit.h"
#include "formats/gltf/write/primitives.h"

namespace kineo::formats::glb {
namespace {

/// The extras and extensions of a primitive whose geometry is replaced.
Json copy_primitive_metadata(const JsonView& original) {
    Json primitive = copy_sanitized(original);
    for (const char* key : {"attributes", "indices", "mode", "targets"}) primitive.erase(key);
    erase_extension(primitive, gltf::draco_extension);
    return primitive;
}

std::vector<std::string> get_morph_names(const source::Mesh& mesh, std::span<const uint32_t> morphs) {
    std::vector<std::string> names;
    names.reserve(morphs.size());
    for (const uint32_t morph : morphs) names.push_back(mesh.morphs[morph].name);
    return names;
}

}  // namespace

bool MeshWriter::has_original_geometry(const source::MeshInstance& instance) {
    const SourceFile* base = output_.source_files.find_base(instance.origin);
    if (base == nullptr) return false;
    const uint32_t baseline = base->get_instances(instance.origin)[0].mesh;
    const auto [entry, is_new] = is_same_geometry_.try_emplace({instance.mesh, baseline});
    if (is_new) {
        entry->second = is_same_geometry(output_.model.meshes[instance.mesh], output_.target_morphs[instance.mesh],
                                         base->get_model().meshes[baseline], output_.base_target_morphs[baseline]);
    }
    return entry->second;
}

std::optional<uint32_t> MeshWriter::add(const source::MeshInstance& instance, bool preserves_primitives) {
    if (!preserves_primitives && get_encoded_primitives(instance.mesh).empty()) return std::nullopt;
    const SourceFile* original = output_.source_files.open(instance.origin);
    const JsonView reference =
        original != nullptr ? original->get_entry("nodes", instance.origin.index)["mesh"] : JsonView();
    const JsonView baseline = reference ? reference.resolve_index("meshes") : JsonView();
    const auto [entry, is_new] =
        meshes_.try_emplace({instance.mesh, instance.materials, baseline.get_node(), preserves_primitives});
    if (!is_new) return entry->second;

    const bool is_from_base = output_.source_files.find_base(instance.origin) != nullptr;
    Json json = preserves_primitives ? make_preserved_mesh(instance, baseline)
                                     : make_encoded_mesh(instance, is_from_base ? baseline : JsonView());
    if (!is_from_base && baseline["extras"]) json["extras"] = to_nlohmann_json(baseline["extras"]);
    write_names(instance, json);

    // A mesh of the base file keeps its index, which VRM 0.x expressions reference.
    if (is_from_base) {
        entry->second = reference.as_index("meshes");
        Json& slot = document_.at("meshes", entry->second);
        if (claimed_meshes_.insert(entry->second).second) slot = json;
        if (slot == json) return entry->second;
    }
    return entry->second = document_.add("meshes", std::move(json));
}

const std::vector<Json>& MeshWriter::get_encoded_primitives(uint32_t mesh) {
    const auto [entry, is_new] = encoded_primitives_.try_emplace(mesh);
    if (is_new) entry->second = add_primitives(output_.model.meshes[mesh], output_.target_morphs[mesh], document_);
    return entry->second;
}

Json MeshWriter::make_preserved_mesh(const source::MeshInstance& instance, const JsonView& original) {
    Json json = copy_sanitized(original);
    const gltf::MeshPlan plan = gltf::plan_mesh(original);
    for (size_t sub_mesh = 0; sub_mesh < plan.primitive_indices.size(); ++sub_mesh) {
        const size_t index = plan.primitive_indices[sub_mesh];
        repair_.repair(original["primitives"].at(index), json["primitives"][index]);
        set_material(instance, sub_mesh, json["primitives"][index]);
    }
    return json;
}

Json MeshWriter::make_encoded_mesh(const source::MeshInstance& instance, const JsonView& original) {
    const std::vector<Json>& encoded = get_encoded_primitives(instance.mesh);
    const std::vector<size_t> original_indices = gltf::plan_mesh(original).primitive_indices;
    Json json = copy_sanitized(original);
    Json& primitives = json["primitives"] = Json::array();
    for (size_t sub_mesh = 0; sub_mesh < encoded.size(); ++sub_mesh) {
        if (encoded[sub_mesh].is_null()) continue;
        const bool has_original = encoded.size() == original_indices.size();
        Json primitive =
            copy_primitive_metadata(has_original ? original["primitives"].at(original_indices[sub_mesh]) : JsonView());
        primitive.update(encoded[sub_mesh]);
        set_material(instance, sub_mesh, primitive);
        // glTF needs normals under a normal map.
        if (primitive.contains("material") && !primitive["attributes"].contains("NORMAL")) {
            Json material_copy = document_.at("materials", primitive["material"].get<uint32_t>());
            if (material_copy.erase("normalTexture") > 0)
                primitive["material"] = document_.add("materials", std::move(material_copy));
        }
        primitives.push_back(std::move(primitive));
    }
    const size_t target_count = output_.target_morphs[instance.mesh].size();
    append_unrendered_primitives(original, original_indices, target_count, primitives);
    if (json.contains("weights") && json["weights"].size() != target_count) json.erase("weights");
    return json;
}

void MeshWriter::append_unrendered_primitives(const JsonView& original, std::span<const size_t> triangle_primitives,
                                              size_t target_count, Json& primitives) {
    for (size_t index = 0; index < original["primitives"].size(); ++index) {
        const JsonView baseline = original["primitives"].at(index);
        if (std::ranges::binary_search(triangle_primitives, index) ||
            !baseline["attributes"]["POSITION"].is_reference())
            continue;
        Json primitive = copy_sanitized(baseline);
        // All primitives of a mesh have the same number of targets.
        auto targets = primitive.value("targets", Json::array_t());
        if (targets.size() < target_count) {
            const size_t vertex_count =
                baseline["attributes"]["POSITION"].resolve_index("accessors")["count"].as_uint32();
            targets.resize(target_count, add_empty_target(vertex_count, document_));
        }
        targets.resize(target_count);
        primitive.erase("targets");
        if (!targets.empty()) primitive["targets"] = std::move(targets);
        primitives.push_back(std::move(primitive));
    }
}

void MeshWriter::write_names(const source::MeshInstance& instance, Json& json) {
    const source::Mesh& mesh = output_.model.meshes[instance.mesh];
    const std::vector<std::string> morph_names = get_morph_names(mesh, output_.target_morphs[instance.mesh]);
    bool has_same_name = false;
    bool has_same_morph_names = morph_names.empty() && get_member(get_member(json, "extras"), "targetNames").is_null();
    if (const SourceFile* base = output_.source_files.find_base(instance.origin)) {
        const uint32_t index = base->get_instances(instance.origin)[0].mesh;
        const source::Mesh& baseline = base->get_model().meshes[index];
        has_same_name = mesh.name == baseline.name;
        has_same_morph_names = morph_names == get_morph_names(baseline, output_.base_target_morphs[index]);
    }
    if (!has_same_name) json["name"] = mesh.name;
    if (!has_same_morph_names) get_extras_object(json)["targetNames"] = morph_names;
}

void MeshWriter::set_material(const source::MeshInstance& instance, size_t sub_mesh, Json& primitive) {
    primitive.erase("material");
    if (sub_mesh >= instance.materials.size() || !instance.materials[sub_mesh]) return;
    primitive["material"] = output_.material_indices[*instance.materials[sub_mesh]];
    add_missing_uv_sets(output_.model.materials[*instance.materials[sub_mesh]], primitive);
}

/// glTF needs the UV set that a map names, and each before it. A missing set is set 0, as when it is rendered.
void MeshWriter::add_missing_uv_sets(const Material& material, Json& primitive) {
    size_t set_count = 0;
    for (const auto member : material_maps) {
        if (material.*member) set_count = std::max(set_count, size_t{(material.*member)->uv_set} + 1);
    }
    Json& attributes = primitive["attributes"];
    if (set_count > 0 && !attributes.contains("TEXCOORD_0")) {
        const auto [uvs, is_new] = zero_uv_accessors_.try_emplace(get_vertex_count(primitive));
        check_file_size(uvs->first * sizeof(Vec2));
        if (is_new) uvs->second = add_attribute(std::vector<Vec2>(uvs->first, Vec2(0)), document_);
        attributes["TEXCOORD_0"] = uvs->second;
    }
    for (size_t set = 1; set < std::min(set_count, gltf::max_attribute_set_count); ++set) {
        const std::string name = fmt::format("TEXCOORD_{}", set);
        if (!attributes.emplace(name, attributes["TEXCOORD_0"]).second) continue;

        if (!has_extension(primitive, gltf::draco_extension)) continue;
        Json& compression = get_or_add_extension(primitive, gltf::draco_extension);
        if (const Json& id = get_member(get_member(compression, "attributes"), "TEXCOORD_0"); !id.is_null()) {
            compression["attributes"][name] = to_index(id);
        }
    }
}

size_t MeshWriter::get_vertex_count(Json& primitive) {
    return document_.at("accessors", primitive["attributes"]["POSITION"].get<uint32_t>())["count"].get<size_t>();
}

}  // namespace kineo::formats::glb
