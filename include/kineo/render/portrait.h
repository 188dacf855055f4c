#pragma once

#include <memory>
#include <optional>
#include <span>

#include "kineo/render/renderer.h"

namespace kineo::render {

/// The options of `Portrait::create`.
struct PortraitOptions {
    /// The clip to draw, which must belong to the character. If empty, the rest pose is drawn.
    std::optional<Clip> clip;
    Size size;
    /// Times in `clip` whose poses must fit in the image. Other times are sampled, sparsely if the clip is long and the
    /// meshes are large.
    std::span<const double> seconds;
};

/// Draws one lit character on a ground plane, with a fixed camera that frames an entire clip. The view is
/// three-quarter, or along the normal of a planar model. A character without meshes is drawn as its skeleton.
class Portrait {
public:
    /// Uploads `character` and fits the camera. `renderer` and `character` must outlive the portrait and must not move.
    /// Fails if the upload fails, or if the model's size is not finite.
    static Result<Portrait> create(Renderer& renderer, const Character& character, const PortraitOptions& options = {});

    Portrait(Portrait&& other) noexcept;
    Portrait& operator=(Portrait&& other) noexcept;
    ~Portrait();

    /// Returns the fitted camera, lighting and ground, which may be modified. The character is the first object.
    Scene& get_scene();

    /// Draws the character at `seconds` in the clip. The time is clamped to the clip's duration.
    Result<Image> draw(double seconds);

private:
    struct State;
    explicit Portrait(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

/// Returns whether any joint or morph weight changes during `clip`, which must belong to `character`.
bool has_motion(const Character& character, const Clip& clip);
/// Returns the first clip of `character` for which `has_motion` is true, otherwise the first clip, or nothing if there
/// are no clips.
std::optional<Clip> find_first_moving_clip(const Character& character);

}  // namespace kineo::render
