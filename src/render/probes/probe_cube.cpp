#include "render/probes/probe_cube.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kineo::render {
namespace {

/// Each face's right, up and backwards. They look along +X, -X, +Y, -Y, +Z and -Z.
const std::array<glm::mat3, ProbeCube::face_count> face_axes{{{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
                                                              {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}},
                                                              {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                                              {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
                                                              {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}},
                                                              {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};

/// shaders/environment.glsl has the same.
std::array<float, 9> evaluate_harmonic_basis(Vec3 n) {
    return {1, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, n.x * n.x - n.y * n.y, 3 * n.z * n.z - 1};
}

/// For each basis function, times pi: the square of its normalisation factor, multiplied by the cosine lobe's factor
/// for its order (1, 2/3 and 1/4). Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment
/// Maps", 2001.
constexpr std::array<float, 9> irradiance_factors{1 / 4.0f,   1 / 2.0f,   1 / 2.0f,   1 / 2.0f, 15 / 16.0f,
                                                  15 / 16.0f, 15 / 16.0f, 15 / 64.0f, 5 / 64.0f};

/// Returns the direction and solid angle of each texel of the face that looks along -Z.
std::vector<ProbeCube::Patch> make_face_patches(uint32_t resolution) {
    // The solid angle of the rectangle from the centre of the face to a point.
    const auto compute_solid_angle = [](double x, double y) { return std::atan(x * y / std::sqrt(x * x + y * y + 1)); };
    const double width = 2.0 / resolution;
    std::vector<ProbeCube::Patch> patches;
    for (uint32_t row = 0; row < resolution; ++row) {
        for (uint32_t column = 0; column < resolution; ++column) {
            const double x = column * width - 1;
            const double y = row * width - 1;
            const double angle = compute_solid_angle(x + width, y + width) - compute_solid_angle(x, y + width) -
                                 compute_solid_angle(x + width, y) + compute_solid_angle(x, y);
            patches.push_back({glm::normalize(Vec3(x + width / 2, -y - width / 2, -1)), static_cast<float>(angle)});
        }
    }
    return patches;
}

}  // namespace

Vec4 SphericalHarmonics::evaluate(Vec3 normal) const {
    const auto basis = evaluate_harmonic_basis(normal);
    Vec4 sum(0);
    for (size_t index = 0; index < basis.size(); ++index) sum += coefficients[index] * basis[index];
    return {glm::max(Vec3(sum), 0.0f), std::clamp(sum.a, 0.0f, 1.0f)};
}

Quat ProbeCube::get_face_rotation(uint32_t face) {
    return glm::quat_cast(face_axes[face]);
}

Vec4 ProbeCube::sample_direction(Vec3 direction) const {
    const Vec3 magnitudes = glm::abs(direction);
    int axis = magnitudes.x > magnitudes.y ? 0 : 1;
    if (magnitudes.z > magnitudes[axis]) axis = 2;
    const size_t face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
    const Vec3 face_direction = direction * face_axes[face];

    const auto width = static_cast<float>(resolution);
    const Vec2 coordinates = glm::clamp(
        (Vec2(face_direction.x, -face_direction.y) / -face_direction.z + 1.0f) * (width / 2) - 0.5f, 0.0f, width - 1);
    const glm::uvec2 min_texel(coordinates);
    const glm::uvec2 max_texel = glm::min(min_texel + 1u, resolution - 1);
    const auto sample_row = [&](uint32_t row) {
        const size_t first = (face * resolution + row) * resolution;
        return glm::mix(texels[first + min_texel.x], texels[first + max_texel.x], glm::fract(coordinates.x));
    };
    return glm::mix(sample_row(min_texel.y), sample_row(max_texel.y), glm::fract(coordinates.y));
}

std::vector<ProbeCube::Patch> ProbeCube::compute_patches(uint32_t max_resolution) const {
    const size_t merged_resolution = std::min(resolution, max_resolution);
    const std::vector<Patch> texel_patches = make_face_patches(resolution);
    std::vector<Patch> merged(face_count * merged_resolution * merged_resolution);
    for (size_t index = 0; index < texels.size(); ++index) {
        const size_t face = index / texel_patches.size();
        const Patch& texel = texel_patches[index % texel_patches.size()];
        const size_t row = index / resolution % resolution * merged_resolution / resolution;
        Patch& patch = merged[(face * merged_resolution + row) * merged_resolution +
                              index % resolution * merged_resolution / resolution];
        patch.direction += face_axes[face] * texel.direction * texel.solid_angle;
        patch.solid_angle += texel.solid_angle;
        patch.light += texels[index] * texel.solid_angle;
    }
    for (Patch& patch : merged) {
        patch.direction = glm::normalize(patch.direction);
        patch.light /= patch.solid_angle;
    }
    return merged;
}

SphericalHarmonics ProbeCube::project_to_harmonics() const {
    SphericalHarmonics sum;
    for (const Patch& patch : compute_patches(16)) {
        const auto basis = evaluate_harmonic_basis(patch.direction);
        const Vec4 light = patch.light * (patch.solid_angle / std::numbers::pi_v<float>);
        for (size_t index = 0; index < basis.size(); ++index) {
            sum.coefficients[index] += light * (basis[index] * irradiance_factors[index]);
        }
    }
    return sum;
}

}  // namespace kineo::render
