#include "kineo/bake/meshes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>

#include "bake/mesh_deformer.h"
#include "core/error.h"
#include "kineo/skeletal/mesh_attachment.h"

namespace kineo::bake {
namespace {

/// The indices of the instances that `pattern` selects. Exact names win, because a name may contain `[` or `*`.
std::vector<size_t> match_instances(const Character& character, const std::string& pattern) {
    std::vector<size_t> exact_matches;
    std::vector<size_t> wildcard_matches;
    const auto is_wildcard_match = [&](const std::string& name) {
        return fnmatch(pattern.c_str(), name.c_str(), FNM_NOESCAPE) == 0;
    };
    for (size_t index = 0; index < character.instances.size(); ++index) {
        const MeshInstance& instance = character.instances[index];
        const std::string& mesh_name = character.meshes[instance.mesh].name;
        if (instance.name == pattern || mesh_name == pattern) exact_matches.push_back(index);
        if (is_wildcard_match(instance.name) || is_wildcard_match(mesh_name)) wildcard_matches.push_back(index);
    }
    return exact_matches.empty() ? wildcard_matches : exact_matches;
}

/// The joints and rest transforms of `skeleton`, with `morph_weights` in place of its own.
Skeleton replace_morph_weights(const Skeleton& skeleton, std::span<const float> morph_weights) {
    Pose rest(skeleton.get_joint_count(), morph_weights.size());
    std::ranges::copy(skeleton.get_rest_pose().get_blocks(), rest.get_blocks().begin());
    std::ranges::copy(morph_weights, rest.morph_weights().begin());
    return {{skeleton.get_joints().begin(), skeleton.get_joints().end()}, std::move(rest)};
}

/// Returns `prop` skinned to the skeleton of `character`, with all of its weight on the joint of `socket`.
Character bind_to_socket(const Character& character, const Socket& socket, const Character& prop) {
    MeshDeformer rest(prop, {});
    rest.deform_pose(prop.skeleton.get_rest_pose(), 0);
    const glm::mat4 prop_to_joint = socket.matrix(Mat3x4()).to_mat4();
    std::vector<SkinEntry> entries;
    for (const Mat3x4& matrix : rest.get_matrices()) {
        entries.push_back({socket.get_joint_index(), Mat3x4::from(prop_to_joint * matrix.to_mat4())});
    }

    const size_t joint_count = character.skeleton.get_joint_count();
    Character rebound_prop = prop;
    rebound_prop.clips.clear();
    rebound_prop.skeleton = replace_morph_weights(character.skeleton, prop.skeleton.get_rest_pose().morph_weights());
    rebound_prop.skin = Skin(std::vector<Mat3x4>(joint_count), entries);
    for (MeshInstance& instance : rebound_prop.instances) {
        for (uint32_t& matrix : instance.matrices) matrix += static_cast<uint32_t>(joint_count);
    }
    // `wear` links morphs of equal names, and those of a prop must keep their rest weights.
    const std::string prefix = fmt::format("prop {}/", character.instances.size());
    for (Mesh& mesh : rebound_prop.meshes) {
        for (std::string& name : mesh.morph_names) name.insert(0, prefix);
    }
    return rebound_prop;
}

}  // namespace

std::vector<std::string> list_mesh_names(const Character& character) {
    std::vector<std::string> names;
    for (const BakedMesh& baked_mesh : list_baked_meshes(character)) names.push_back(baked_mesh.get_name());
    return names;
}

Result<Character> hide_meshes(const Character& character, std::span<const std::string> patterns) {
    std::vector<bool> is_hidden(character.instances.size());
    for (const std::string& pattern : patterns) {
        const std::vector<size_t> matches = match_instances(character, pattern);
        if (matches.empty()) {
            return format_error(ErrorCode::not_found, R"(no mesh name matches "{}"; the meshes are "{}")", pattern,
                                fmt::join(list_mesh_names(character), R"(", ")"));
        }
        for (const size_t index : matches) is_hidden[index] = true;
    }
    Character result = character;
    result.instances.clear();
    for (size_t index = 0; index < is_hidden.size(); ++index) {
        if (!is_hidden[index]) result.instances.push_back(character.instances[index]);
    }
    return result;
}

Result<Character> attach_prop(const Character& character, std::string_view joint, const Character& prop,
                              const Transform& offset) {
    if (prop.instances.empty()) return make_error(ErrorCode::invalid_argument, "the prop has no mesh");
    return Socket::create(character.skeleton, joint, offset).and_then([&](const Socket& socket) {
        return wear(character, bind_to_socket(character, socket, prop));
    });
}

}  // namespace kineo::bake
