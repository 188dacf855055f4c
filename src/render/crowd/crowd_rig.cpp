#include "render/crowd/crowd_rig.h"

#include <algorithm>
#include <map>

#include "kineo/skeletal/batch.h"
#include "support/error.h"

namespace kineo::render {
namespace {

/// A vertex has 16 bits for each of its matrices.
constexpr size_t max_crowd_matrix_count = 65536;

bool matches_source_meshes(const Simplified& level, const Character& character) {
    const auto get_topology = [](const Mesh& mesh) { return std::pair(mesh.vertex_count, mesh.sub_meshes.size()); };
    return level.error >= 0 && std::ranges::equal(level.meshes, character.meshes, {}, get_topology, get_topology);
}

const Character& get_validated_character(const CrowdModel& model, std::string_view name) {
    const auto has_triangles = [&](const MeshInstance& instance) {
        return !model.character->meshes[instance.mesh].indices.empty();
    };
    if (model.character == nullptr || std::ranges::none_of(model.character->instances, has_triangles)) {
        throw_error(ErrorCode::invalid_argument, "crowd {} has no mesh", name);
    }
    if (model.simplified.size() > CrowdModel::max_simplified_count) {
        throw_error(ErrorCode::limit_exceeded, "crowd {} has {} simplified levels; expected at most {}", name,
                    model.simplified.size(), CrowdModel::max_simplified_count);
    }
    if (!std::ranges::all_of(model.simplified,
                             [&](const auto& level) { return matches_source_meshes(level, *model.character); })) {
        throw_error(ErrorCode::invalid_argument,
                    "crowd {} has a simplified level with a negative error, or with different vertex or sub-mesh "
                    "counts than the source meshes",
                    name);
    }
    return *model.character;
}

CrowdLayer make_layer(const CrowdModel& model) {
    const std::span<const float> morphs = model.character->skeleton.get_rest_pose().morph_weights();
    CrowdLayer layer{*model.character, {morphs.begin(), morphs.end()}, {{model.character->meshes}}};
    layer.levels.insert(layer.levels.end(), model.simplified.begin(), model.simplified.end());
    return layer;
}

ModelPose compute_rest_model_pose(const Character& character) {
    ModelPose model(character.skeleton);
    to_model_space(character.skeleton, character.skeleton.get_rest_pose(), model);
    return model;
}

std::vector<Mat3x4> compute_rest_matrices(const Character& character) {
    std::vector<Mat3x4> matrices(character.skin.size());
    to_skinning(character.skin, compute_rest_model_pose(character), matrices);
    return matrices;
}

/// Appends to `entries` a matrix on the socket's joint for each that the prop uses.
CrowdLayer make_prop_layer(const CrowdProp& prop, const Character& base_character, std::vector<SkinEntry>& entries) {
    const std::vector<Mat3x4> prop_matrices = compute_rest_matrices(get_validated_character(prop.model, "prop"));
    if (prop.socket.get_joint_index() >= base_character.skin.get_joint_count()) {
        throw_error(ErrorCode::invalid_argument,
                    "crowd prop: socket joint is {}; expected less than {}, the character's joint count",
                    prop.socket.get_joint_index(), base_character.skin.get_joint_count());
    }
    CrowdLayer layer = make_layer(prop.model);
    // A prop stays in its rest pose.
    std::erase_if(layer.model.instances,
                  [&](const MeshInstance& instance) { return !is_visible(instance, layer.morph_weights); });
    if (layer.model.instances.empty())
        throw_error(ErrorCode::invalid_argument, "crowd prop has no mesh that is visible in the rest pose");
    std::map<uint32_t, uint32_t> matrix_remap;
    for (MeshInstance& instance : layer.model.instances) {
        for (uint32_t& matrix : instance.matrices) {
            if (matrix_remap.emplace(matrix, entries.size()).second) {
                const glm::mat4 joint_space_matrix =
                    prop.socket.matrix(Mat3x4()).to_mat4() * prop_matrices[matrix].to_mat4();
                entries.push_back({prop.socket.get_joint_index(), Mat3x4::from(joint_space_matrix)});
            }
            matrix = matrix_remap.at(matrix);
        }
    }
    const float scale = glm::length(
        prop.socket.matrix(compute_rest_model_pose(base_character)).transform_direction(glm::normalize(Vec3(1))));
    for (Simplified& level : layer.levels) level.error *= scale;
    return layer;
}

Skin make_skin(std::span<const SkinEntry> entries, size_t joint_count) {
    if (entries.size() > max_crowd_matrix_count) {
        throw_error(ErrorCode::limit_exceeded,
                    "crowd character and props have {} skinning matrices; expected at most {}", entries.size(),
                    max_crowd_matrix_count);
    }
    std::vector<Mat3x4> inverse_binds(joint_count);
    std::ranges::transform(entries.first(joint_count), inverse_binds.begin(), &SkinEntry::inverse_bind);
    return Skin(inverse_binds, entries.subspan(joint_count));
}

}  // namespace

CrowdRig::CrowdRig(const CrowdDesc& desc)
    : character(get_validated_character(desc.model, "character")), layers{make_layer(desc.model)} {
    if (character.clips.empty()) throw_error(ErrorCode::invalid_argument, "crowd character has no clip");
    if (desc.props.size() > CrowdDesc::max_prop_count) {
        throw_error(ErrorCode::limit_exceeded, "crowd has {} props; expected at most {}", desc.props.size(),
                    CrowdDesc::max_prop_count);
    }
    const Bounds rest_box = compute_rest_bounds(character);
    const Vec3 extent = rest_box.max - rest_box.min;
    size = std::max({extent.x, extent.y, extent.z});
    if (!std::isnormal(size))
        throw_error(ErrorCode::invalid_argument, "crowd character's rest size is {}; expected a finite value above 0",
                    size);

    std::vector<SkinEntry> entries(character.skin.size());
    for (size_t index = 0; index < entries.size(); ++index) entries[index] = character.skin.entry(index);
    visibility_tracks = extract_visibility_tracks(layers.front().model, entries);
    for (const CrowdProp& prop : desc.props) layers.push_back(make_prop_layer(prop, character, entries));
    character.skin = make_skin(entries, character.skin.get_joint_count());
    rest_matrices = compute_rest_matrices(character);
}

std::vector<Mat3x4> CrowdRig::compute_matrices(size_t clip, double seconds) const {
    PoseWorkspace workspace(character.skeleton);
    std::vector<Mat3x4> matrices(character.skin.size());
    sample(character.clips[clip], seconds, workspace.pose);
    to_skinning(character.skeleton, character.skin, workspace, matrices);
    const Mat3x4 zero_matrix{{Vec4(0), Vec4(0), Vec4(0)}};
    for (const VisibilityTrack& track : visibility_tracks) {
        if (track.is_hidden(clip, seconds))
            std::fill_n(matrices.begin() + track.first_matrix, track.matrix_count, zero_matrix);
    }
    return matrices;
}

}  // namespace kineo::render
