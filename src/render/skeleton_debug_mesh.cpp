#include "kineo/render/skeleton_debug_mesh.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <numbers>
#include <numeric>

namespace kineo::render {
namespace {

struct PrimitiveMesh {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<uint32_t> indices;
};

Vec3 compute_circle_point(uint32_t step, uint32_t step_count) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(step) / static_cast<float>(step_count);
    return {std::sin(angle), 0, std::cos(angle)};
}

PrimitiveMesh make_unit_sphere() {
    constexpr uint32_t segment_count = 12;
    constexpr uint32_t ring_count = 8;
    PrimitiveMesh primitive;
    for (uint32_t vertex = 0; vertex < ring_count * segment_count; ++vertex) {
        const Vec3 meridian = compute_circle_point(vertex / segment_count, 2 * (ring_count - 1));
        primitive.positions.push_back(compute_circle_point(vertex % segment_count, segment_count) * meridian.x +
                                      Vec3(0, meridian.z, 0));
        if (vertex < segment_count) continue;
        const uint32_t output = vertex / segment_count * segment_count + (vertex + 1) % segment_count;
        primitive.indices.insert(primitive.indices.end(), {vertex - segment_count, vertex, output,
                                                           vertex - segment_count, output, output - segment_count});
    }
    primitive.normals = primitive.positions;
    return primitive;
}

/// An octahedron from the origin to y = 1, widest near its root.
PrimitiveMesh make_unit_octahedron() {
    PrimitiveMesh primitive;
    const auto add_face = [&](Vec3 a, Vec3 b, Vec3 c) {
        primitive.positions.insert(primitive.positions.end(), {a, b, c});
        primitive.normals.insert(primitive.normals.end(), 3, glm::normalize(glm::cross(b - a, c - a)));
    };
    const Vec3 waist_center(0, 0.2f, 0);
    for (uint32_t side = 0; side < 4; ++side) {
        const Vec3 left = waist_center + compute_circle_point(side, 4);
        const Vec3 right = waist_center + compute_circle_point(side + 1, 4);
        add_face(left, right, {0, 1, 0});
        add_face(right, left, {0, 0, 0});
    }
    primitive.indices.resize(primitive.positions.size());
    std::iota(primitive.indices.begin(), primitive.indices.end(), 0);
    return primitive;
}

/// Merges instances of primitives into one mesh. Each instance starts a new vertex block and has its own binding.
class RigidMeshBuilder {
public:
    void add_sub_mesh(const PrimitiveMesh& primitive, size_t instance_count) {
        const size_t first_index = indices_.size();
        for (size_t instance_index = 0; instance_index < instance_count; ++instance_index) add(primitive);
        sub_meshes_.push_back(
            {static_cast<uint32_t>(first_index), static_cast<uint32_t>(indices_.size() - first_index)});
    }

    Mesh build_mesh() && {
        const size_t block_count = bindings_.size();
        std::vector<SkinBlocks::Start> starts(block_count + 1);
        for (uint32_t block = 0; block <= block_count; ++block) starts[block].influence = block;
        SimdBlock ones{};
        ones.fill(1);
        return {.name = "bones",
                .vertex_count = static_cast<uint32_t>(block_count * block_size),
                .blocks = {.starts = std::move(starts),
                           .bind = std::move(bind_),
                           .bindings = std::move(bindings_),
                           .weights = std::vector(block_count, ones)},
                .indices = std::move(indices_),
                .sub_meshes = std::move(sub_meshes_)};
    }

private:
    void add(const PrimitiveMesh& primitive) {
        const auto first_vertex = static_cast<uint32_t>(bindings_.size() * block_size);
        for (const uint32_t index : primitive.indices) indices_.push_back(first_vertex + index);
        for (size_t first = 0; first < primitive.positions.size(); first += block_size) {
            add_rows(primitive.positions, first);
            add_rows(primitive.normals, first);
            bindings_.push_back(instance_count_);
        }
        ++instance_count_;
    }

    void add_rows(const std::vector<Vec3>& vectors, size_t first) {
        for (int axis = 0; axis < 3; ++axis) {
            SimdBlock& row = bind_.emplace_back();
            for (size_t lane = 0; lane < block_size; ++lane) {
                row[lane] = vectors[std::min(first + lane, vectors.size() - 1)][axis];
            }
        }
    }

    std::vector<SimdBlock> bind_;
    std::vector<uint32_t> bindings_;
    std::vector<uint32_t> indices_;
    std::vector<SubMesh> sub_meshes_;
    uint32_t instance_count_ = 0;
};

Vec3 find_most_perpendicular_axis(const Mat3x4& joint, Vec3 bone_vector) {
    return std::ranges::max({Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}, {}, [&](Vec3 axis) {
        return glm::length(glm::cross(joint.transform_direction(axis), bone_vector));
    });
}

/// A unit vector at right angles to `bone_vector`, which is not zero: the nearest to `hint`, if that gives one.
Vec3 compute_perpendicular(Vec3 bone_vector, Vec3 hint) {
    const glm::dvec3 axis(bone_vector);
    glm::dvec3 side = glm::cross(axis, glm::dvec3(hint));
    if (glm::length(side) == 0) side = glm::cross(axis, glm::dvec3(find_most_perpendicular_axis({}, bone_vector)));
    return glm::normalize(glm::cross(side, axis));
}

}  // namespace

JointKind get_displayed_joint_kind(const Skeleton& skeleton) {
    const bool has_bones = std::ranges::contains(skeleton.get_joints(), JointKind::bone, &Joint::kind);
    return has_bones ? JointKind::bone : JointKind::object;
}

SkeletonDebugMesh::SkeletonDebugMesh(const Skeleton& skeleton) : character_{.skeleton = skeleton, .skin = Skin({})} {
    collect_joints(skeleton);
    if (markers_.empty()) return;
    RigidMeshBuilder mesh;
    mesh.add_sub_mesh(make_unit_sphere(), markers_.size());
    mesh.add_sub_mesh(make_unit_octahedron(), segments_.size());
    character_.meshes.push_back(std::move(mesh).build_mesh());
    character_.materials = {{.name = "joint", .colour = {0.95f, 0.3f, 0.06f, 1}, .roughness = 0.35f},
                            {.name = "bone", .colour = {0.85f, 0.8f, 0.68f, 1}, .roughness = 0.45f}};
    std::vector<uint32_t> matrices(get_matrix_count());
    std::iota(matrices.begin(), matrices.end(), 0);
    character_.instances.push_back({.name = "bones", .matrices = std::move(matrices), .materials = {0, 1}});
}

void SkeletonDebugMesh::collect_joints(const Skeleton& skeleton) {
    ModelPose rest(skeleton);
    to_model_space(skeleton, skeleton.get_rest_pose(), rest);
    const auto joints = skeleton.get_joints();
    const JointKind displayed_kind = get_displayed_joint_kind(skeleton);

    // For each joint, the marker index of the nearest displayed joint at or above it.
    std::vector<std::optional<size_t>> nearest_marker(joints.size());
    std::vector<float> max_segment_length;
    Bounds bounds;
    for (uint32_t joint = 0; joint < joints.size(); ++joint) {
        const std::optional<size_t> parent_marker =
            joints[joint].parent ? nearest_marker[*joints[joint].parent] : std::nullopt;
        nearest_marker[joint] = parent_marker;
        if (joints[joint].kind != displayed_kind) continue;
        nearest_marker[joint] = markers_.size();
        markers_.push_back({.joint = joint});
        max_segment_length.push_back(0);
        bounds.add(rest.get_position(joint));
        if (!parent_marker) continue;
        const uint32_t parent = markers_[*parent_marker].joint;
        const Vec3 bone_vector = rest.get_position(joint) - rest.get_position(parent);
        segments_.push_back({parent, joint, find_most_perpendicular_axis(rest.matrix(parent), bone_vector)});
        max_segment_length.back() = glm::length(bone_vector);
        max_segment_length[*parent_marker] = std::max(max_segment_length[*parent_marker], glm::length(bone_vector));
    }
    if (bounds.size() > 0) rest_size_ = bounds.size();
    for (size_t marker = 0; marker < markers_.size(); ++marker) {
        markers_[marker].radius =
            0.7f * compute_half_width(max_segment_length[marker] > 0 ? max_segment_length[marker] : rest_size_ / 8);
    }
}

/// The width grows more slowly than the length, so that both thighs and fingers are legible.
float SkeletonDebugMesh::compute_half_width(float length) const {
    return std::min(0.25f * length, 0.042f * std::sqrt(length) * std::sqrt(rest_size_));
}

void SkeletonDebugMesh::compute_matrices(const ModelPose& pose, std::span<Mat3x4> out) const {
    auto output = out.begin();
    for (const JointMarker& marker : markers_) {
        *output++ = Mat3x4::from(
            glm::scale(glm::translate(glm::mat4(1), pose.get_position(marker.joint)), Vec3(marker.radius)));
    }
    for (const BoneSegment& segment : segments_) {
        const Mat3x4 root = pose.matrix(segment.parent_joint);
        const Vec3 bone_vector = pose.get_position(segment.child_joint) - root.get_translation();
        const float length = glm::length(bone_vector);
        glm::mat4 matrix(0);
        if (length > 0) {
            const Vec3 x = compute_perpendicular(bone_vector, root.transform_direction(segment.reference_axis)) *
                           compute_half_width(length);
            matrix = glm::mat3(x, bone_vector, glm::cross(x, bone_vector / length));
        }
        matrix[3] = Vec4(root.get_translation(), 1);
        *output++ = Mat3x4::from(matrix);
    }
}

}  // namespace kineo::render
