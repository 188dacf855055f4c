#include <algorithm>
#include <atomic>
#include <cmath>

#include "archive/checks.h"
#include "archive/clip_record.h"
#include "archive/layout.h"
#include "archive/mesh_checks.h"
#include "archive/sections.h"
#include "kineo/archive/open.h"
#include "kineo/core/limits.h"

namespace kineo {
namespace archive {
namespace {

struct JointRecord : Joint {
    Vec3 translation{0};
    /// Not a Quat, whose order in memory depends on how glm is configured.
    Vec4 rotation{0, 0, 0, 1};
    Vec3 scale{1};
    Mat3x4 inverse_bind;
};

struct TextureRecord {
    std::string name;
    uint32_t width = 0;
    uint32_t height = 0;
};

struct CharacterRecord {
    std::vector<JointRecord> joints;
    std::vector<float> morph_weights;
    std::vector<SkinEntry> extra_matrices;
    std::vector<Mesh> meshes;
    std::vector<MeshInstance> instances;
    std::vector<Material> materials;
    std::vector<TextureRecord> textures;
    std::vector<ClipRecord> clips;
};

Result<void> check_joint(const JointRecord& joint, size_t index) {
    if (joint.parent) KINEO_RETURN_IF_ERROR(check_index("parent", *joint.parent, index));
    const float length = glm::length(joint.rotation);
    if (std::abs(length - 1) < 0.01f) return {};
    return format_error("rotation has the length {}; expected 1", length);
}

Result<void> check_rig(const CharacterRecord& record) {
    KINEO_RETURN_IF_ERROR(check_count_limit("joint", record.joints.size(), limits::max_node_count));
    KINEO_RETURN_IF_ERROR(check_count_limit("morph", record.morph_weights.size(), limits::max_morph_count));
    KINEO_RETURN_IF_ERROR(check_count_limit("clip", record.clips.size(), limits::max_clip_count));
    KINEO_RETURN_IF_ERROR(check_unique_names("clip", list_names(record.clips)));
    for (const SkinEntry& entry : record.extra_matrices) {
        KINEO_RETURN_IF_ERROR(check_index("a joint in extra_matrices", entry.joint, record.joints.size()));
    }
    return check_each(record.joints, "joint", [&](const JointRecord& joint) {
        return check_joint(joint, static_cast<size_t>(&joint - record.joints.data()));
    });
}

/// Moves all but the textures and clips out of `record`.
Character make_character(CharacterRecord& record) {
    Pose rest(record.joints.size(), record.morph_weights.size());
    std::ranges::copy(record.morph_weights, rest.morph_weights().begin());
    std::vector<Joint> joints;
    std::vector<Mat3x4> inverse_binds;
    for (JointRecord& joint : record.joints) {
        const Vec4 rotation = joint.rotation;
        rest.set_joint(joints.size(),
                       {joint.translation, Quat(rotation.w, rotation.x, rotation.y, rotation.z), joint.scale});
        inverse_binds.push_back(joint.inverse_bind);
        joints.push_back(std::move(joint));
    }
    return {.skeleton = Skeleton(std::move(joints), std::move(rest)),
            .skin = Skin(inverse_binds, record.extra_matrices),
            .meshes = std::move(record.meshes),
            .instances = std::move(record.instances),
            .materials = std::move(record.materials)};
}

/// Returns a texture whose checksum is verified on first use.
Texture make_lazy_texture(const TextureRecord& record, const Section& section) {
    const std::span pixels(reinterpret_cast<const Rgba8*>(section.bytes.data()), section.bytes.size() / sizeof(Rgba8));
    // Concurrent first calls each compute the checksum, with the same result.
    const auto verify = [section, is_verified = std::make_shared<std::atomic<bool>>(false)] {
        if (!*is_verified && section.has_valid_checksum()) *is_verified = true;
        return is_verified->load();
    };
    return {record.name, record.width, record.height, {pixels, section.bytes.get_owner()}, verify};
}

Result<void> add_textures(std::span<const TextureRecord> records, const ArchiveBytes& file, Character& character) {
    const Result<std::vector<Section>> all_sections = split_sections(file);
    if (!all_sections) return make_error(all_sections.error());
    // The section table is sorted by kind, and pixels come last.
    const std::span sections(std::ranges::find(*all_sections, SectionKind::pixels, &Section::kind),
                             all_sections->end());
    if (sections.size() != records.size()) {
        return format_error("the file has {} pixel sections; expected {}, one for each texture", sections.size(),
                            records.size());
    }
    return check_each(records, "texture", [&](const TextureRecord& record) {
        const Section& section = sections[character.textures.size()];
        Result<void> result = check_image_size(record.width, record.height, section.bytes.size());
        if (result) character.textures.push_back(make_lazy_texture(record, section));
        return result;
    });
}

Result<void> add_clips(std::span<const ClipRecord> records, Character& character) {
    for (const ClipRecord& record : records) {
        Result<Clip> clip = to_clip(record, character.skeleton.get_shared_rest_pose());
        if (!clip) return add_item_context(clip.error(), "clip", record.name);
        character.clips.push_back(std::move(*clip));
    }
    return {};
}

}  // namespace

KINEO_MAX_ENUMERATOR(JointKind::helper);

KINEO_TABLE(JointRecord, Joint, name, parent, kind, source_index, translation, rotation, scale, inverse_bind);
KINEO_TABLE(SkinEntry, SkinEntry, joint, inverse_bind);
KINEO_TABLE(SkinBlocks, SkinBlocks, starts, has_tangents, bind, bindings, weights, morphs, offsets);
KINEO_TABLE(Mesh, Mesh, name, vertex_count, blocks, uvs, colours, source_vertices, indices, sub_meshes, morph_names,
            second_uvs);
KINEO_TABLE(MeshInstance, MeshInstance, name, mesh, matrices, materials, first_morph, hidden, hiding_morph);
KINEO_TABLE(TextureBinding, TextureBinding, texture, sampler, uv_transform, uv_set);
KINEO_TABLE(Material, Material, name, colour, metallic, roughness, emissive, normal_scale, occlusion_strength,
            colour_map, metallic_roughness_map, normal_map, occlusion_map, emissive_map, alpha_mode, alpha_cutoff,
            two_sided, unlit);
KINEO_TABLE(TextureRecord, Texture, name, width, height);
KINEO_TABLE(ClipRecord, Clip, name, source_index, duration, wrap, events, root_path, last_sample_time, sample_count,
            sample_times, segment_shift, groups, constants, steps, segments, data, keyed_at_rest);
KINEO_TABLE(CharacterRecord, Character, joints, morph_weights, extra_matrices, meshes, instances, materials, textures,
            clips);

Result<SectionData> write_section(const Character& character) {
    const Pose& rest = character.skeleton.get_rest_pose();
    if (character.skin.get_joint_count() != rest.get_joint_count()) {
        return format_error(ErrorCode::invalid_argument,
                            "character.skin has {} joints; expected {}, as in the skeleton",
                            character.skin.get_joint_count(), rest.get_joint_count());
    }

    CharacterRecord record{.morph_weights = {rest.morph_weights().begin(), rest.morph_weights().end()},
                           .meshes = character.meshes,
                           .instances = character.instances,
                           .materials = character.materials};
    for (const Joint& joint : character.skeleton.get_joints()) {
        const size_t index = record.joints.size();
        const auto [translation, rotation, scale] = rest.get_joint(index);
        record.joints.push_back({joint,
                                 translation,
                                 {rotation.x, rotation.y, rotation.z, rotation.w},
                                 scale,
                                 character.skin.entry(index).inverse_bind});
    }
    for (size_t index = rest.get_joint_count(); index < character.skin.size(); ++index) {
        record.extra_matrices.push_back(character.skin.entry(index));
    }
    for (const Texture& texture : character.textures) {
        record.textures.push_back({texture.get_name(), texture.get_width(), texture.get_height()});
    }
    for (const Clip& clip : character.clips) record.clips.push_back(to_record(clip));
    return TableWriter::write_section(SectionKind::character, record);
}

}  // namespace archive

Result<Character> open_character(const ArchiveBytes& bytes) {
    using namespace archive;
    Result<CharacterRecord> record = TableReader::read_section<CharacterRecord>(bytes, SectionKind::character);
    if (!record) return make_error(record.error());
    KINEO_RETURN_IF_ERROR(check_rig(*record));

    Character character = make_character(*record);
    KINEO_RETURN_IF_ERROR(add_textures(record->textures, bytes, character));
    KINEO_RETURN_IF_ERROR(add_clips(record->clips, character));
    KINEO_RETURN_IF_ERROR(check_meshes(character));
    return character;
}

}  // namespace kineo
