#include "formats/fbx/coordinate_conversion.h"

#include <glm/ext/matrix_transform.hpp>

namespace kineo::formats::fbx {
namespace {

glm::dvec3 read_axis(const Properties& settings, const std::string& name, int default_axis) {
    const int64_t index = settings.get_integer(name, default_axis);
    glm::dvec3 direction(0);
    if (index >= 0 && index < 3)
        direction[static_cast<int>(index)] = settings.get_integer(name + "Sign", 1) < 0 ? -1 : 1;
    return direction;
}

}  // namespace

CoordinateConversion::CoordinateConversion(const Properties& settings) {
    const double centimeters = settings.get_number("UnitScaleFactor", 1);
    const bool is_valid_unit = centimeters > 1e-12 && centimeters < 1e12;
    if (!is_valid_unit) throw_error("UnitScaleFactor is {:g} cm; expected 1e-12 to 1e12", centimeters);
    position_scale = glm::dvec3(centimeters / 100);

    glm::dmat3 axis_conversion = glm::transpose(glm::dmat3(
        read_axis(settings, "CoordAxis", 0), read_axis(settings, "UpAxis", 1), read_axis(settings, "FrontAxis", 2)));
    const double handedness = glm::determinant(axis_conversion);
    // Axes that are not three different ones declare nothing.
    if (handedness == 0) return;
    position_scale.x *= handedness;
    axis_conversion[0] *= handedness;
    root_rotation = glm::quat_cast(axis_conversion);
}

glm::dmat4 CoordinateConversion::convert_matrix(const glm::dmat4& m) const {
    return glm::scale(glm::scale(glm::dmat4(1), position_scale) * m, 1.0 / position_scale);
}

}  // namespace kineo::formats::fbx
