#include "describe.h"
#include "kineo/core/wrap_names.h"

namespace kineo::cli {
namespace {

size_t count_bones(const Character& character) {
    return std::ranges::count(character.skeleton.get_joints(), JointKind::bone, &Joint::kind);
}

Vec3 compute_rest_size(const Character& character) {
    const Bounds box = compute_rest_bounds(character);
    return box.empty() ? Vec3(0) : box.max - box.min;
}

Json describe_clip_as_json(const Clip& clip) {
    const ClipTiming& timing = clip.get_timing();
    const RootMotion motion = timing.root.empty() ? RootMotion() : timing.root.sample_delta(0, 1);
    const glm::dvec3& translation = motion.translation;
    return {{"name", clip.get_name()},
            {"source_index", to_json_or_null(clip.get_source_index())},
            {"duration", clip.get_duration()},
            {"bytes", clip.size_bytes()},
            {"wrap", get_wrap_name(timing.wrap)},
            {"root_motion", timing.root.empty() ? Json() : Json{translation.x, translation.y, translation.z}},
            {"root_yaw", motion.yaw}};
}

std::string describe_root_motion(const RootMotionTrack& path) {
    if (path.empty()) return "no root motion";
    const RootMotion motion = path.sample_delta(0, 1);
    // Adding 0 turns -0 into 0.
    const glm::dvec3 meters = glm::round(motion.translation * 100.0) / 100.0 + 0.0;
    const long degrees = std::lround(glm::degrees(motion.yaw));
    return fmt::format("root motion ({:.2f}, {:.2f}, {:.2f}) m{}", meters.x, meters.y, meters.z,
                       degrees == 0 ? "" : fmt::format(", {} degrees", degrees));
}

}  // namespace

std::string to_text(const ClipTiming& timing) {
    return fmt::format("{:7.3f} s  {:4}  {}", timing.duration, get_wrap_name(timing.wrap),
                       describe_root_motion(timing.root));
}

Json to_json(const Character& character) {
    const Vec3 size = compute_rest_size(character);
    Json json{{"size", {size.x, size.y, size.z}}, {"joint_count", count_bones(character)}};
    for (const char* list : {"clips", "meshes", "materials", "textures"}) json[list] = Json::array();
    for (const Clip& clip : character.clips) json["clips"].push_back(describe_clip_as_json(clip));
    for (const MeshInstance& instance : character.instances) {
        const Mesh& mesh = character.meshes[instance.mesh];
        json["meshes"].push_back({{"name", instance.name},
                                  {"vertices", mesh.vertex_count},
                                  {"triangles", mesh.indices.size() / 3},
                                  {"morphs", mesh.morph_names},
                                  {"hidden", instance.hidden}});
    }
    for (const Material& material : character.materials) json["materials"].push_back({{"name", material.name}});
    for (const Texture& texture : character.textures) {
        json["textures"].push_back(
            {{"name", texture.get_name()}, {"width", texture.get_width()}, {"height", texture.get_height()}});
    }
    json["warnings"] = character.warnings;
    return json;
}

std::string to_text(const Character& character) {
    const auto describe_clip = [](const Clip& clip) {
        return fmt::format("{:8.1f} KB  {}", static_cast<double>(clip.size_bytes()) / 1000, to_text(clip.get_timing()));
    };
    const auto describe_mesh = [&](const MeshInstance& instance) {
        const Mesh& mesh = character.meshes[instance.mesh];
        if (instance.hidden) return std::string("hidden");
        return fmt::format("{} vertices, {} triangles{}{}", mesh.vertex_count, mesh.indices.size() / 3,
                           mesh.morph_names.empty() ? "" : "; morphs: ", fmt::join(mesh.morph_names, ", "));
    };
    const auto describe_material = [&](const Material& material) { return material.colour_map ? "textured" : "plain"; };
    const auto describe_texture = [](const Texture& texture) {
        return texture.empty() ? "not loaded" : fmt::format("{}x{}", texture.get_width(), texture.get_height());
    };
    const Vec3 size = compute_rest_size(character);
    return fmt::format("{}, {:.3g} x {:.3g} x {:.3g} m at rest\n", format_count(count_bones(character), "joint"),
                       size.x, size.y, size.z) +
           format_section("Clips", character.clips, &Clip::get_name, describe_clip) +
           format_section("Meshes", character.instances, &MeshInstance::name, describe_mesh) +
           format_section("Materials", character.materials, &Material::name, describe_material) +
           format_section("Textures", character.textures, &Texture::get_name, describe_texture);
}

}  // namespace kineo::cli
