#include "formats/gltf/materials.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/gltf/write/material_origins.h"
#include "formats/gltf/write/sections.h"
#include "support/error.h"

namespace kineo::formats::glb {
namespace {

float saturate(float factor) {
    return std::clamp(factor, 0.0f, 1.0f);
}

/// KHR_texture_transform scales, rotates counterclockwise with V pointing down, and offsets.
Json make_transform_json(const glm::dmat3x2& matrix) {
    const glm::dvec2 u = matrix[0];
    const glm::dvec2 v = matrix[1];
    if (std::abs(glm::dot(u, v)) > 1e-4 * glm::length(u) * glm::length(v)) {
        throw_error(ErrorCode::unsupported, "a UV transform is sheared, which glTF cannot represent");
    }
    const double angle = u == glm::dvec2(0) ? std::atan2(v.x, v.y) : std::atan2(-u.y, u.x);
    const glm::dvec2 scale(glm::length(u), v.x * std::sin(angle) + v.y * std::cos(angle));
    return {{"offset", to_array(matrix[2])}, {"rotation", angle}, {"scale", to_array(scale)}};
}

/// Copies the textures that `json`, a part of a material of `original`, references, and renumbers the references.
void import_material_textures(SourceFile& original, TextureWriter& textures, Json& json) {
    if (!json.is_object()) return;
    for (auto& [key, value] : json.get_ref<Json::object_t&>()) {
        if (key.ends_with("Texture") && value.contains("index")) {
            value["index"] = textures.import_texture(original, to_index(get_member(value, "index")));
        } else if (key != "extras") {
            import_material_textures(original, textures, value);
        }
    }
}

/// Copies a material of a file other than the base file, without the extensions that index that file's other arrays.
Json import_material(const MaterialOrigin& origin, TextureWriter& textures) {
    Json json = origin.original->copy_entry("materials", origin.index);
    for (const auto& [name, value] :
         origin.original->get_entry("materials", origin.index)["extensions"].get_sorted_members()) {
        if (!name.contains("_materials_") || name == "NV_materials_mdl")
            erase_extension(json, std::string(name).c_str());
    }
    import_material_textures(*origin.original, textures, json);
    return json;
}

/// Writes the properties of one material that differ from its original: all of them if it has none.
class MaterialWriter {
public:
    MaterialWriter(const Material& material, const MaterialOrigin& origin, TextureWriter& textures)
        : material_(material), original_(origin.original), textures_(textures) {
        if (original_ != nullptr) baseline_ = &original_->get_model().materials[origin.index];
    }

    void write(Json& json) {
        write_settings(json);
        write_map("normalTexture", &Material::normal_map, json);
        if (json.contains("normalTexture") &&
            (is_changed(&Material::normal_scale) || is_changed(&Material::normal_map))) {
            json["normalTexture"]["scale"] = material_.normal_scale;
        }
        write_map("occlusionTexture", &Material::occlusion_map, json);
        if (json.contains("occlusionTexture") &&
            (is_changed(&Material::occlusion_strength) || is_changed(&Material::occlusion_map))) {
            json["occlusionTexture"]["strength"] = saturate(material_.occlusion_strength);
        }
        if (is_changed(&Material::emissive) || is_changed(&Material::emissive_map)) write_emission(json);
        if (is_changed(&Material::colour) || is_changed(&Material::metallic) || is_changed(&Material::roughness) ||
            is_changed(&Material::colour_map) || is_changed(&Material::metallic_roughness_map)) {
            write_surface(json);
        }
    }

private:
    using MapMember = std::optional<TextureBinding> Material::*;

    template <class T>
    bool is_changed(T Material::* member) const {
        return baseline_ == nullptr || material_.*member != baseline_->*member;
    }
    bool is_changed(MapMember member) const {
        return baseline_ == nullptr || !is_same_map(material_.*member, *original_, baseline_->*member, textures_);
    }

    void write_settings(Json& json) const {
        constexpr std::array alpha_modes{"OPAQUE", "MASK", "BLEND"};
        if (is_changed(&Material::name)) json["name"] = material_.name;
        if (is_changed(&Material::two_sided)) json["doubleSided"] = material_.two_sided;
        if (is_changed(&Material::alpha_mode) || is_changed(&Material::alpha_cutoff)) {
            json["alphaMode"] = alpha_modes[static_cast<size_t>(material_.alpha_mode)];
            json.erase("alphaCutoff");
            if (material_.alpha_mode == AlphaMode::test) json["alphaCutoff"] = std::max(material_.alpha_cutoff, 0.0f);
        }
        if (is_changed(&Material::unlit)) {
            erase_extension(json, "KHR_materials_unlit");
            if (material_.unlit) json["extensions"]["KHR_materials_unlit"] = Json::object();
        }
    }

    void write_emission(Json& json) const {
        write_map("emissiveTexture", &Material::emissive_map, json);
        // Without its map, the factor would make the whole surface emit.
        const bool is_map_omitted = material_.emissive_map && !json.contains("emissiveTexture");
        const Vec3 emissive = is_map_omitted ? Vec3(0) : glm::max(material_.emissive, 0.0f);
        const float strength = std::max({emissive.r, emissive.g, emissive.b, 1.0f});
        json["emissiveFactor"] = to_array(emissive / strength);
        constexpr const char* extension = "KHR_materials_emissive_strength";
        if (strength > 1 || has_extension(json, extension))
            json["extensions"][extension]["emissiveStrength"] = strength;
    }

    void write_surface(Json& json) {
        if (has_extension(json, gltf::specular_glossiness_extension)) {
            // Readers prefer the extension, and the original's values were converted from it.
            erase_extension(json, gltf::specular_glossiness_extension);
            baseline_ = nullptr;
        }
        Json& pbr = json["pbrMetallicRoughness"];
        if (pbr.is_null()) pbr = Json::object();
        if (is_changed(&Material::colour)) pbr["baseColorFactor"] = to_array(glm::clamp(material_.colour, 0.0f, 1.0f));
        if (is_changed(&Material::metallic)) pbr["metallicFactor"] = saturate(material_.metallic);
        if (is_changed(&Material::roughness)) pbr["roughnessFactor"] = saturate(material_.roughness);
        write_map("baseColorTexture", &Material::colour_map, pbr);
        write_map("metallicRoughnessTexture", &Material::metallic_roughness_map, pbr);
    }

    void write_map(const char* key, MapMember member, Json& owner) const {
        if (!is_changed(member)) return;
        const std::optional<TextureBinding>& binding = material_.*member;
        const bool has_same_source = binding && baseline_ != nullptr && baseline_->*member &&
                                     textures_.has_same_source(*binding, *original_, *(baseline_->*member));
        if (!has_same_source) {
            const std::optional<uint32_t> texture = binding ? textures_.add(*binding) : std::nullopt;
            if (!texture) {
                owner.erase(key);
                return;
            }
            owner[key]["index"] = *texture;
        }
        Json& info = owner[key];
        info.erase("texCoord");
        if (binding->uv_set > 0) info["texCoord"] = binding->uv_set;
        erase_extension(info, "KHR_texture_transform");
        if (binding->uv_transform != glm::mat3x2(1))
            info["extensions"]["KHR_texture_transform"] = make_transform_json(binding->uv_transform);
    }

    const Material& material_;
    const SourceFile* original_;
    const Material* baseline_ = nullptr;
    TextureWriter& textures_;
};

/// Returns the material's index in the document.
uint32_t add_material(const Material& material, const MaterialOrigin& origin, TextureWriter& textures,
                      ExportContext& output) {
    uint32_t index = origin.index;
    if (origin.original == nullptr || origin.original != output.source_files.get_base()) {
        index = output.document.add("materials",
                                    origin.original == nullptr ? Json::object() : import_material(origin, textures));
    }
    MaterialWriter(material, origin, textures).write(output.document.at("materials", index));
    return index;
}

}  // namespace

void add_materials(ExportContext& output) {
    TextureWriter textures(output);
    const std::vector<MaterialOrigin> origins = find_material_origins(textures, output);
    for (size_t index = 0; index < origins.size(); ++index) {
        const Material& material = output.model.materials[index];
        output.material_indices.push_back(
            with_context([&] { return add_material(material, origins[index], textures, output); }, "material \"{}\"",
                         material.name));
    }
    textures.finish();
}

}  // namespace kineo::formats::glb
