#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "kineo/render/scene.h"

namespace kineo::render {

glm::mat4 Camera::get_view_matrix() const {
    return glm::translate(glm::mat4_cast(glm::conjugate(rotation)), -position);
}

glm::mat4 Camera::get_view_projection_matrix(float aspect_ratio) const {
    const Vec2 half_extent = Vec2(aspect_ratio, 1) * view_height.value_or(0) / 2.0f;
    glm::mat4 projection =
        view_height ? glm::orthoRH_ZO(-half_extent.x, half_extent.x, -half_extent.y, half_extent.y, nearest, farthest)
                    : glm::perspectiveRH_ZO(vertical_fov, aspect_ratio, nearest, farthest);
    projection[1][1] *= -1;
    return projection * get_view_matrix();
}

}  // namespace kineo::render
