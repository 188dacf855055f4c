#pragma once

// How blended surfaces are drawn, on the GPU and by the rasteriser of sprite bakes.
namespace kineo::render {

/// A blended fragment with at least this alpha is drawn as opaque. Many files blend meshes that are almost entirely
/// opaque, and without depth writes the far side would show through the near side.
inline constexpr float opaque_alpha_threshold = 0.998f;
/// The alpha test threshold of a blended surface in a pass that cannot blend, such as the shadow pass.
inline constexpr float shadow_alpha_threshold = 0.5f;

}  // namespace kineo::render
