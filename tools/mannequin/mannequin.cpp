#include "mannequin.h"

#include <numeric>

#include "mesh/parts.h"
#include "mesh/subdivide.h"
#include "mesh/texture.h"
#include "motion/clips.h"
#include "rig.h"

namespace kineo::mannequin {
namespace {

/// Only the left half is modelled. The body is a coarse cage that subdivision rounds; the rest is made as it shows.
Surface make_full_surface() {
    Surface cage;
    add_body(cage);
    Surface accessories;
    add_head(accessories);
    add_face(accessories);
    add_shoe(accessories);

    Surface surface = subdivide_surface(mirror_surface(cage));
    surface.append(mirror_surface(accessories));
    return surface;
}

}  // namespace

source::Model make_model() {
    source::Model model;
    add_skeleton(model);
    std::vector<uint32_t> joints(joint::count);
    std::iota(joints.begin(), joints.end(), 0);

    const Surface surface = make_full_surface();
    model.meshes.push_back(to_mesh(surface));
    add_material(surface, model);
    model.instances.push_back({.name = "Mannequin", .bindings = model.bind_at_rest(joints), .materials = {0}});
    model.clips = {make_idle_clip(), make_walk_clip(), make_run_clip(), make_wave_clip(), make_dance_clip()};
    return model;
}

}  // namespace kineo::mannequin
