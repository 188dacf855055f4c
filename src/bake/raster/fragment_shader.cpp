#include "bake/raster/fragment_shader.h"

#include <cmath>

namespace kineo::bake::raster {
namespace {

Vec3 normalize_or_default(Vec3 vector, Vec3 default_value) {
    const float length_squared = glm::dot(vector, vector);
    return length_squared > 1e-30f ? vector * (1 / std::sqrt(length_squared)) : default_value;
}

}  // namespace

FragmentShader::FragmentShader(const RasterMesh& mesh, const MeshDeformer& deformer, const RasterView& view)
    : mesh_(mesh), deformer_(deformer), view_(view), camera_back_(view.camera.rotation * Vec3(0, 0, 1)) {
    if (!view.lighting) return;
    const render::Lighting& lighting = *view.lighting;
    const render::Scene scene{.camera = view.camera,
                              .lighting = {lighting.to_key, lighting.key, lighting.sky, lighting.bounce}};
    lighting_.emplace(glsl::LightingModel{render::make_frame_uniforms(scene, view.size.get_aspect_ratio(), {})});
    shadows_.emplace(mesh, deformer, lighting_->frame.to_key, view.shadow_texel_size);
}

Vec3 FragmentShader::sample_normal_map(const Fragment& fragment, Vec3 normal) const {
    const TextureMap& map = fragment.material->normal;
    const auto [a, b, c] = std::array{fragment.corners.x, fragment.corners.y, fragment.corners.z};
    const std::vector<Vec3>& positions = deformer_.get_positions();
    const std::vector<Vec2>& uvs = mesh_.uv_sets[map.binding.uv_set];
    const std::vector<Vec4>& tangents = deformer_.get_tangents();
    return glsl::apply_normal_map(normal, tangents.empty() ? Vec4(0) : fragment.interpolate_attribute(tangents),
                                  glm::mat2x3(positions[b] - positions[a], positions[c] - positions[a]),
                                  glm::mat2(map.binding.uv_transform) * glm::mat2(uvs[b] - uvs[a], uvs[c] - uvs[a]),
                                  map.sample_texture(fragment.uv_samples), fragment.material->source->normal_scale);
}

ShadedFragment FragmentShader::shade_fragment(const Fragment& fragment) {
    const RasterMaterial& maps = *fragment.material;
    const Material& material = *maps.source;
    const Vec3 position = fragment.interpolate_attribute(deformer_.get_positions());
    const Vec3 to_eye =
        view_.camera.view_height ? camera_back_ : normalize_or_default(view_.camera.position - position, camera_back_);
    const Vec3 front_normal = normalize_or_default(fragment.interpolate_attribute(deformer_.get_normals()),
                                                   fragment.face_sign < 0 ? -to_eye : to_eye);
    const float face_sign =
        fragment.face_sign != 0 ? fragment.face_sign : std::copysign(1.0f, glm::dot(front_normal, to_eye));
    const Vec3 normal =
        (maps.normal.mipmaps != nullptr ? sample_normal_map(fragment, front_normal) : front_normal) * face_sign;
    const Vec4 base_color = glm::clamp(fragment.compute_base_color(mesh_), 0.0f, 1.0f);
    if (!lighting_ || material.unlit) return {base_color, normal};

    const glsl::SurfaceSample outputs = glsl::evaluate_material(
        {material.emissive, material.metallic, material.roughness, material.occlusion_strength}, Vec3(base_color),
        normal, maps.metallic_roughness.sample_texture(fragment.uv_samples),
        maps.occlusion.sample_texture(fragment.uv_samples), maps.emissive.sample_texture(fragment.uv_samples));
    const bool faces_light = glm::dot(normal, lighting_->frame.to_key) > 0;
    const float shadow_factor = faces_light ? shadows_->compute_visibility(position, front_normal * face_sign) : 0;
    const Vec3 ambient = lighting_->compute_analytic_ambient(outputs.surface, to_eye);
    return {{lighting_->shade_surface(outputs, to_eye, shadow_factor, ambient), base_color.a}, normal};
}

}  // namespace kineo::bake::raster
