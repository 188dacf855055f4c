#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "kineo/source/evaluate.h"

// Skeletons with the names and hierarchies of common tools, built on one set of anatomical landmarks.
namespace kineo::test {

inline constexpr glm::dvec3 x_axis{1, 0, 0};
inline constexpr glm::dvec3 y_axis{0, 1, 0};
inline constexpr glm::dvec3 z_axis{0, 0, 1};

struct RigFamily {
    std::string name;
    /// These replace `%` in a joint's name, for the left side and the right.
    std::array<std::string, 2> side_names;
    /// Each is a parent's name, or `-` for none, followed by a chain of `joint@landmark` entries. A chain that
    /// contains `%` is built on both sides. A landmark in parentheses gives a position, but no anatomical role.
    std::vector<std::string> chains;
};

const std::vector<RigFamily>& get_rig_families();
/// Returns the family with `extra_chains` appended. Throws if `name` is unknown.
RigFamily get_rig_family(const std::string& name, const std::vector<std::string>& extra_chains = {});

struct GeneratedRigOptions {
    double size = 1;
    /// Multiplies the length of the arms.
    double arm_length = 1;
    /// In radians below the T-pose.
    double arm_angle = 0;
    /// In radians about +Y, from a front of +Z.
    double yaw = 0;
    /// Unless it is 0, it seeds a random orientation for each joint.
    uint32_t axes_seed = 0;
    bool has_skin = true;
};

struct GeneratedRig {
    source::Model model;
    /// By landmark, with `.L` or `.R` for a side.
    std::map<std::string, uint32_t> joints;

    /// Returns the node at a landmark, or else the node of that name. Throws if there is neither.
    uint32_t find_node(const std::string& name) const;
    /// Returns the model-space matrix of `find_node(name)` in the last clip.
    glm::dmat4 get_matrix(const std::string& name, double seconds = 1) const;
    glm::dvec3 get_position(const std::string& name, double seconds = 1) const { return get_matrix(name, seconds)[3]; }
    /// Returns the model-space rotation of that node in the last clip, relative to the rest pose.
    glm::dquat get_rotation(const std::string& name, double seconds = 1) const;

    /// These animate a node in the last clip, linearly from its rest pose over 1 s. Arguments are in its parent's axes.
    void rotate(const std::string& name, double radians, const glm::dvec3& axis);
    void translate(const std::string& name, const glm::dvec3& offset);
    void scale(const std::string& name, const glm::dvec3& factor);

    /// Appends a skinned instance with one triangle at each of the nodes, offset by `offset`, bound at rest.
    void add_mesh(const std::string& name, const std::vector<uint32_t>& nodes, const glm::dvec3& offset = {});
};

GeneratedRig generate_rig(const RigFamily& family, const GeneratedRigOptions& options = {});

/// Returns `character` with the clips of `source_rig`. Throws the error on failure.
GeneratedRig merge_rig_clips(GeneratedRig character, const GeneratedRig& source_rig);

/// Overwrites the rest pose with the last clip's pose at `seconds`, as an exporter does that saves the current frame.
void store_frame_as_rest(double seconds, source::Model& model);

}  // namespace kineo::test
