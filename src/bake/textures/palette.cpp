#include "bake/textures/palette.h"

#include <algorithm>
#include <map>
#include <set>

namespace kineo::bake {

Palette::Palette(const Character& character, std::span<const BakedMesh> meshes) {
    // For each skinning matrix, the bones made of it. A bone takes the placement of the first mesh to use it.
    std::map<uint32_t, std::vector<uint32_t>> bones_by_matrix;
    const auto add_bone = [&](uint32_t matrix, size_t placement) {
        bones_.push_back({matrix, placement});
        return bones_by_matrix[matrix].emplace_back(bones_.size() - 1);
    };
    const auto find_bone = [&](uint32_t matrix, size_t placement) {
        for (const uint32_t index : bones_by_matrix[matrix]) {
            if (bones_[index].placement == 0) bones_[index].placement = placement;
            if (bones_[index].placement == placement) return index;
        }
        return add_bone(matrix, placement);
    };
    for (uint32_t joint = 0; joint < character.skeleton.get_joint_count(); ++joint) {
        if (character.skeleton.get_joints()[joint].kind == JointKind::bone) add_bone(joint, 0);
    }

    for (const BakedMesh& baked_mesh : meshes) {
        const std::vector<uint32_t>& matrices = baked_mesh.instance.matrices;
        const std::set<uint32_t> bindings(baked_mesh.mesh.blocks.bindings.begin(),
                                          baked_mesh.mesh.blocks.bindings.end());
        if (baked_mesh.instance.hiding_morph) {
            add_hideable_mesh(baked_mesh, bindings);
            continue;
        }
        // Meshes that share a matrix were bound in one space. With one placement, they share their bones too.
        size_t placement = 0;
        for (const uint32_t binding : bindings) {
            const std::vector<uint32_t>& existing_bones = bones_by_matrix[matrices[binding]];
            if (placement == 0 && !existing_bones.empty()) placement = bones_[existing_bones[0]].placement;
        }
        if (placement == 0) {
            placement = placements_.size();
            placements_.push_back(baked_mesh.placement);
        }
        MeshBones& baked_bones = meshes_.emplace_back(MeshBones{placement, std::vector<uint32_t>(matrices.size())});
        for (const uint32_t binding : bindings) baked_bones.bones[binding] = find_bone(matrices[binding], placement);
    }
    for (const Mat3x4& matrix : placements_) inverse_placements_.push_back(glm::inverse(glm::dmat4(matrix.to_mat4())));
}

void Palette::add_hideable_mesh(const BakedMesh& baked_mesh, const std::set<uint32_t>& bindings) {
    MeshBones baked_bones{placements_.size(), std::vector<uint32_t>(baked_mesh.instance.matrices.size())};
    placements_.push_back(baked_mesh.placement);
    for (const uint32_t binding : bindings) {
        baked_bones.bones[binding] = static_cast<uint32_t>(bones_.size());
        bones_.push_back({baked_mesh.instance.matrices[binding], baked_bones.placement, meshes_.size()});
    }
    meshes_.push_back(std::move(baked_bones));
}

Mat3x4 Palette::compute_matrix(size_t bone, const MeshDeformer& deformer) const {
    const auto& [index, placement, hideable_mesh] = bones_[bone];
    if (hideable_mesh && !deformer.is_mesh_visible(deformer.get_meshes()[*hideable_mesh])) {
        const Vec3 center = deformer.get_positions()[deformer.get_meshes()[*hideable_mesh].first_vertex];
        return {{Vec4(0, 0, 0, center.x), Vec4(0, 0, 0, center.y), Vec4(0, 0, 0, center.z)}};
    }
    return Mat3x4::from(glm::dmat4(deformer.get_matrices()[index].to_mat4()) * inverse_placements_[placement]);
}

Sidecar Palette::describe(const Character& character) const {
    Sidecar array = Sidecar::array();
    for (const auto& [index, placement, hideable_mesh] : bones_) {
        const uint32_t joint = character.skin.entry(index).joint;
        const Mat3x4 bind = Mat3x4::from(placements_[placement].to_mat4() * character.skin.bind_pose(index).to_mat4());
        array.push_back({{"name", character.skeleton.get_joints()[joint].name},
                         {"socket", to_json_array(Socket::from_joint_index(character.skeleton, joint).matrix(bind))}});
    }
    return array;
}

}  // namespace kineo::bake
