#include "kineo/render/framing.h"

#include <algorithm>
#include <cmath>

namespace kineo::render {
namespace {

/// Along the longer side of the image. A narrow field of view limits perspective distortion.
constexpr float field_of_view = glm::radians(28.0f);
/// The fraction of the image's width or height that the subject fills.
constexpr float fill_fraction = 0.88f;
/// A model is planar if this fraction of its area faces along one axis.
constexpr double flatness_threshold = 0.95;

/// The area-weighted distribution of a surface's normals.
struct NormalDistribution {
    glm::dvec3 normal_sum{0};
    /// The sum of each normal's outer product with itself, to which opposite sides add alike.
    glm::dmat3 axes{0};
    double area = 0;

    void add(glm::dvec3 area_vector) {
        const double size = glm::length(area_vector);
        if (!std::isnormal(size)) return;
        normal_sum += area_vector;
        axes += glm::outerProduct(area_vector, area_vector) / size;
        area += size;
    }
};

NormalDistribution compute_normal_distribution(const Character& character, std::span<const Mat3x4> matrices,
                                               std::span<const float> morph_weights, std::span<const Vec3> positions) {
    NormalDistribution distribution;
    for (const MeshInstance& instance : character.instances) {
        if (!is_visible(instance, morph_weights)) continue;
        const Mesh& mesh = character.meshes[instance.mesh];
        const double orientation = glm::determinant(glm::dmat3(matrices[instance.matrices[0]].to_mat4())) < 0 ? -1 : 1;
        for (size_t index = 0; index < mesh.indices.size(); index += 3) {
            const auto get_corner = [&](size_t offset) { return glm::dvec3(positions[mesh.indices[index + offset]]); };
            distribution.add(orientation * glm::cross(get_corner(1) - get_corner(0), get_corner(2) - get_corner(0)));
        }
        positions = positions.subspan(mesh.vertex_count);
    }
    return distribution;
}

}  // namespace

Quat get_three_quarter_rotation() {
    return glm::angleAxis(glm::radians(32.0f), Vec3(0, 1, 0)) * glm::angleAxis(glm::radians(-16.0f), Vec3(1, 0, 0));
}

Quat choose_view_rotation(const Character& character, std::span<const Mat3x4> matrices,
                          std::span<const float> morph_weights, std::span<const Vec3> positions) {
    const NormalDistribution distribution = compute_normal_distribution(character, matrices, morph_weights, positions);
    if (distribution.area == 0) return get_three_quarter_rotation();

    // Power iteration, which settles at once when one axis dominates.
    const glm::dmat3 axes = distribution.axes / distribution.area;
    glm::dvec3 axis = std::ranges::max({axes[0], axes[1], axes[2]}, {}, [](glm::dvec3 v) { return glm::length(v); });
    for (int step = 0; step < 4; ++step) axis = glm::normalize(axes * axis);
    if (glm::dot(axis, axes * axis) < flatness_threshold) return get_three_quarter_rotation();

    // A one-sided surface is viewed from its front, and a closed one from the side of the default view.
    const bool is_one_sided = glm::length(distribution.normal_sum) > 0.1 * distribution.area;
    const glm::dvec3 front =
        is_one_sided ? distribution.normal_sum : glm::dvec3(get_three_quarter_rotation() * Vec3(0, 0, 1));
    const Vec3 to_camera(glm::dot(axis, front) < 0 ? -axis : axis);
    return glm::quatLookAtRH(-to_camera, std::abs(to_camera.y) < 0.99f ? Vec3(0, 1, 0) : Vec3(0, 0, -to_camera.y));
}

bool is_grounded_at_origin(float min_height, float size) {
    constexpr float max_depth_fraction = 0.03f, max_height_fraction = 0.1f;
    return min_height > -max_depth_fraction * size && min_height < max_height_fraction * size;
}

std::vector<Vec3> get_box_corners(std::span<const Bounds> boxes) {
    std::vector<Vec3> corners;
    for (const Bounds& box : boxes) {
        for (int corner = 0; corner < 8 && !box.empty(); ++corner) corners.push_back(box.get_corner(corner));
    }
    return corners;
}

CameraFramer::CameraFramer(Quat rotation, float aspect_ratio)
    : rotation_(rotation),
      half_fov_tangents_(Vec2(aspect_ratio, 1) / std::max(aspect_ratio, 1.0f) * std::tan(field_of_view / 2)) {}

void CameraFramer::add_pose(std::span<const Vec3> pose) {
    const glm::mat3 to_camera = glm::mat3_cast(glm::conjugate(rotation_));
    const Vec2 slopes = half_fov_tangents_ * fill_fraction;
    Bounds bounds;
    for (const Vec3 point : pose) {
        const Vec3 view_point = to_camera * point;
        bounds.add(point);
        view_bounds_.add(view_point);
        min_intercepts_ = glm::min(min_intercepts_, Vec2(view_point) - slopes * view_point.z);
        max_intercepts_ = glm::max(max_intercepts_, Vec2(view_point) + slopes * view_point.z);
    }
    bounds_.add(bounds);
    max_pose_size_ = std::max(max_pose_size_, bounds.size());
}

Camera CameraFramer::fit_camera(float size) const {
    // Each pair of opposite frustum planes intersects at some depth. The camera is at the greater depth.
    const Vec2 slopes = half_fov_tangents_ * fill_fraction;
    const Vec2 apex_depths = (max_intercepts_ - min_intercepts_) / (2.0f * slopes);
    const float front = view_bounds_.max.z;
    const float camera_depth = std::max({apex_depths.x, apex_depths.y, front + size / 10});

    // On the other axis the subject covers only a fraction of the view. That fraction interpolates its projected centre
    // from the centre of its box to the midpoint of the frustum planes.
    const Vec2 extent(view_bounds_.max - view_bounds_.min);
    const Vec2 coverage = extent / glm::max(extent + 2.0f * slopes * (camera_depth - apex_depths), size * 1e-6f);
    const Vec2 view_center =
        glm::mix(Vec2(view_bounds_.centre()), (min_intercepts_ + max_intercepts_) / 2.0f, coverage);
    return {.position = rotation_ * Vec3(view_center, camera_depth),
            .rotation = rotation_,
            .vertical_fov = 2 * std::atan(half_fov_tangents_.y),
            .nearest = (camera_depth - front) / 2,
            .farthest = camera_depth - front + 2 * size};
}

Scene CameraFramer::make_scene() const {
    if (bounds_.size() == 0) return {};
    const float ground_height = is_grounded_at_origin(bounds_.min.y, max_pose_size_) ? 0 : bounds_.min.y;
    const Vec3 center = bounds_.centre();
    return {.camera = fit_camera(bounds_.size()),
            .lighting = {.to_key = rotation_ * Vec3(-0.55f, 0.65f, 0.55f)},
            .ground = Ground{.center = {center.x, ground_height, center.z}, .radius = 0.75f * bounds_.size()}};
}

}  // namespace kineo::render
