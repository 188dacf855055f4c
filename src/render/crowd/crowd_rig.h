#pragma once

#include "kineo/render/crowd.h"
#include "render/crowd/visibility.h"

namespace kineo::render {

/// A set of meshes that is skinned to the crowd's skeleton: the character's, or one prop's.
struct CrowdLayer {
    /// Only the meshes, instances, materials and textures are used. The instances index the crowd's skinning matrices.
    Character model;
    std::vector<float> morph_weights;
    /// The full-detail meshes, followed by successively coarser levels.
    std::vector<Simplified> levels;
};

/// A crowd's character and props, with the props converted to skinned meshes.
struct CrowdRig {
    /// Throws if `desc` is invalid.
    explicit CrowdRig(const CrowdDesc& desc);

    /// The skinning matrices at a time of one of the clips. Those of invisible instances are zero.
    std::vector<Mat3x4> compute_matrices(size_t clip, double seconds) const;

    /// The crowd's character, with extra skinning matrices for the props and the visibility tracks.
    Character character;
    /// The character first, and then the props.
    std::vector<CrowdLayer> layers;
    std::vector<VisibilityTrack> visibility_tracks;
    std::vector<Mat3x4> rest_matrices;
    /// The character's longest side at rest, in metres.
    float size = 0;
};

}  // namespace kineo::render
