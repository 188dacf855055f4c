#pragma once

#include "frame_timings.h"
#include "viewer/document/session.h"
#include "viewer/platform/debug_draw.h"

namespace kineo::viewer {

struct Overlays {
    bool skeleton = false;
    bool weights = false;
    bool bind_pose = false;
    bool bounds = false;
    bool probes = false;
};

/// Displays the rendered scene with its overlays, and moves the camera with the mouse.
class Viewport {
public:
    /// Borrows the renderer.
    explicit Viewport(render::Renderer& renderer) : renderer_(&renderer) {}

    /// Fills the current window. Unless `needs_render`, it reuses the previous image.
    void draw(Session& session, bool needs_render, FrameTimings& timings);

    Overlays overlays;

private:
    /// Applies the weight and bind pose overlays to `frame`. Returns the displayed pose of the selected model, or null.
    const ModelPose* apply_rig_overlays(Session& session, render::Scene& frame);
    render::ModelId get_weights_model(Session& session);

    render::Renderer* renderer_;
    ModelPose bind_pose_;
    std::vector<Mat3x4> bind_matrices_;
    /// The character and the joint that `weights_model_` was made for.
    std::pair<std::shared_ptr<const Character>, std::optional<uint32_t>> weights_model_key_;
    render::ModelId weights_model_{};
    /// Whether the mouse has moved since its button was pressed.
    bool was_dragged_ = false;
};

}  // namespace kineo::viewer
