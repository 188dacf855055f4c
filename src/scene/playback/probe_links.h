#pragma once

#include <map>

#include "kineo/scene/scene_file.h"

namespace kineo::scene {

/// Adds to a frame the probe settings that depend on the scene file: moving objects are excluded from a bake unless
/// they set `contributes`, and an anchor may follow another object.
class ProbeLinks {
public:
    /// Borrows `file` and `scene`. `scene` must not contain any object of `file` yet.
    ProbeLinks(const SceneFile& file, render::Scene& scene) : file_(&file), scene_(&scene) {}

    /// Call it after each object is submitted to the scene.
    void record_object(size_t object_index);
    /// Updates the scene's draws. Call it after the last object.
    void apply();

private:
    const SceneFile* file_;
    render::Scene* scene_;
    /// For each model draw and plane draw, the index of its object in the file.
    std::vector<size_t> object_owners_, plane_owners_;
    size_t sprite_group_count_ = 0;
    size_t crowd_count_ = 0;
    /// World-space origins, by object index.
    std::map<size_t, Vec3> origins_;
};

}  // namespace kineo::scene
