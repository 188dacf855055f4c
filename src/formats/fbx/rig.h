#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "formats/fbx/animation/stack.h"
#include "formats/fbx/coordinate_conversion.h"
#include "kineo/source/model.h"

namespace kineo::formats::fbx {

/// Some node's own scale, or its inverse.
struct ScaleFactor {
    uint32_t node = 0;
    bool inverse = false;
};

/// A Model object. The file defines its transform as
/// `translation * offset * pivot * pre * rotation * post⁻¹ * pivot⁻¹ * offset' * pivot' * scale * pivot'⁻¹`.
struct RigNode {
    const Object* object = nullptr;
    /// In `Rig::nodes`.
    std::optional<uint32_t> parent;
    /// Its position among the file's Model objects.
    uint32_t source_index = 0;

    glm::dvec3 translation{0};
    glm::dvec3 angles{0};
    glm::dvec3 scale{1};
    EulerOrder order;
    glm::dquat pre_rotation{1, 0, 0, 0};
    glm::dquat inverse_post_rotation{1, 0, 0, 0};
    /// The pivots and offsets, summed by where they apply.
    glm::dvec3 offset_before_rotation{0};
    glm::dvec3 offset_after_rotation{0};
    glm::dvec3 scaling_pivot{0};

    /// What its inherit mode multiplies its translation and scale by.
    std::vector<ScaleFactor> translation_factors;
    std::vector<ScaleFactor> scale_factors;

    /// The model's node with its name, translation and rotation.
    uint32_t transform_node = 0;
    /// The model's node with its whole transform: `transform_node`, or a helper below that which holds the scale.
    uint32_t scale_node = 0;
};

/// The file's hierarchy, parents first.
struct Rig {
    CoordinateConversion space;
    std::vector<RigNode> nodes;
    std::unordered_map<const Object*, uint32_t> node_indices;
};

Rig read_rig(Scene& scene);

/// Adds each of the rig's nodes to the model. Whether a node needs a scale helper depends on all the clips.
void add_nodes(Scene& scene, std::span<const AnimationStack> stacks, Rig& rig, source::Model& model);

/// The transform that applies to a node's mesh but not to its children, in Kineo's units and axes.
glm::dmat4 read_geometric_transform(const Object& node, const CoordinateConversion& space);

}  // namespace kineo::formats::fbx
