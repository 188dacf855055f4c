#pragma once

#include <memory>
#include <optional>

#include "kineo/animator/animator.h"
#include "kineo/render/renderer.h"
#include "kineo/scene/scene_file.h"

namespace kineo::scene {

/// The state of one scene object in one frame.
struct ObjectFrameState {
    /// From object space to world space, including the object's `travel` and root motion.
    Mat3x4 placement;
    /// The animator that poses the object. Null unless the object is a model or has a controller.
    Animator* animator = nullptr;
    /// A model's index in `render::Scene::objects`, or a plane's in `render::Scene::planes`. Empty for other objects.
    std::optional<size_t> draw_index;
};

/// A `SceneFile` whose assets are on a renderer. It can be drawn at any time, in any order. The mesh properties, morph
/// weights, effect parameters and transforms in the `SceneFile` may change between frames.
class Stage {
public:
    /// Uploads the assets of `file` and bakes its probes. `size` is the image size in pixels. `renderer` and `file`
    /// must outlive the stage and must not move. Fails if the renderer rejects an asset or an object's bounds are
    /// infinite.
    static Result<Stage> create(render::Renderer& renderer, const SceneFile& file, render::Size size);

    Stage(Stage&& other) noexcept;
    Stage& operator=(Stage&& other) noexcept;
    ~Stage();

    /// Returns the camera, lighting and ground, which the caller may change. Each frame adds the objects to a copy.
    render::Scene& get_scene();

    /// Draws the scene at `seconds`, which may exceed the scene's duration, and reads the image back.
    Result<Image> draw(double seconds);
    /// Returns the render scene at `seconds`, without drawing it. It refers to the stage's memory until the next frame.
    render::Scene make_frame(double seconds);
    /// Returns the state of `SceneFile::objects[object_index]` in the last frame. It is valid until the next frame.
    const ObjectFrameState& get_object_state(size_t object_index) const;
    /// Returns, for each object, a box in world space that contains the object at all times.
    std::span<const Bounds> get_object_bounds() const;

    /// Rebuilds the result of `get_scene` for an image of `size` pixels. Call it after a change to the image size, or
    /// to the camera, lighting, background or ground of the `SceneFile`.
    void fit_environment(render::Size size);
    /// Rebuilds the playback state and bounds of `SceneFile::objects[object_index]`. Call it after any other change to
    /// the object, such as its clip, controller or materials. The object must keep its character or flipbook. After a
    /// failure, the stage is unusable.
    Result<void> reload_object(size_t object_index);
    /// Bakes the probes of the `SceneFile` again, from the current objects at time 0. After a failure, the stage has no
    /// probes.
    Result<void> bake_probes();

private:
    struct State;
    explicit Stage(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

/// Inserts into the timeline of `track` a key that sets `parameter` to `value`, and returns the key. Its time is
/// `object_seconds`, rounded down to a controller step of 1/600 s. If the last frame of a `Stage` was at that time, the
/// key takes effect in the next frame, without `Stage::reload_object`.
ParameterKey insert_parameter_key(double object_seconds, ParameterId parameter, double value, ControllerTrack& track);

}  // namespace kineo::scene
