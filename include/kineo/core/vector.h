#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

// The vector types alone, for headers that only store them. kineo/core/math.h adds quaternions, matrices and glm's
// functions, and is six times as long after preprocessing.
namespace kineo {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;

}  // namespace kineo
