#pragma once

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/trigonometric.hpp>

#include "kineo/core/math.h"

/// Lets the files of shaders/kineo compile as C++: include them inside this namespace.
namespace kineo::glsl {

using namespace glm;
using glm::uint;

#define KINEO_FUNCTION inline

}  // namespace kineo::glsl
