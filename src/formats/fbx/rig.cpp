#include "formats/fbx/rig.h"

#include <algorithm>

#include "support/checks.h"

namespace kineo::formats::fbx {
namespace {

glm::dvec3 read_finite_vector(const Object& node, std::string_view name, double default_value = 0) {
    const glm::dvec3 vector = node.properties.vector(name, default_value);
    if (!is_finite_and_bounded(vector)) {
        throw_error("node \"{}\": {} is ({}, {}, {}); expected numbers from {:g} to {:g}", node.name, name, vector.x,
                    vector.y, vector.z, -max_magnitude, max_magnitude);
    }
    return vector;
}

RigNode read_node(const Object& object, std::optional<uint32_t> parent, uint32_t source_index) {
    const auto read_vector = [&](std::string_view name) { return read_finite_vector(object, name); };
    const glm::dvec3 rotation_pivot = read_vector("RotationPivot");
    const glm::dvec3 scaling_pivot = read_vector("ScalingPivot");
    RigNode node{.object = &object,
                 .parent = parent,
                 .source_index = source_index,
                 .translation = read_vector("Lcl Translation"),
                 .angles = read_vector("Lcl Rotation"),
                 .scale = read_finite_vector(object, "Lcl Scaling", 1),
                 .order = EulerOrder(),
                 .offset_before_rotation = read_vector("RotationOffset") + rotation_pivot,
                 .offset_after_rotation = read_vector("ScalingOffset") + scaling_pivot - rotation_pivot,
                 .scaling_pivot = scaling_pivot};

    const Properties& properties = object.properties;
    if (properties.get_integer("RotationActive", 1) != 0 && properties.get_integer("RotationSpaceForLimitOnly") == 0) {
        node.order = EulerOrder(properties.get_integer("RotationOrder"));
        node.pre_rotation = EulerOrder().to_quaternion(read_vector("PreRotation"));
        node.inverse_post_rotation = glm::conjugate(EulerOrder().to_quaternion(read_vector("PostRotation")));
    }
    return node;
}

/// Of several parents, the first counts.
const Object* find_parent(const Object& node) {
    const auto found = std::ranges::find_if(
        node.outputs, [](const Connection& link) { return link.object->type == "Model" && link.property.empty(); });
    return found != node.outputs.end() ? found->object : nullptr;
}

}  // namespace

Rig read_rig(Scene& scene) {
    std::unordered_map<const Object*, uint32_t> source_indices;
    std::vector<const Object*> models;
    for (const Object& object : scene.objects) {
        if (object.type != "Model") continue;
        check_limit(models.size() + 1, limits::max_node_count, "nodes");
        source_indices[&object] = static_cast<uint32_t>(models.size());
        models.push_back(&object);
    }

    // File order, except that ancestors are brought forward.
    Rig rig{.space = CoordinateConversion(scene.settings)};
    rig.nodes.reserve(models.size());
    std::vector<const Object*> pending_nodes;
    for (const Object* model : models) {
        const Object* ancestor = model;
        for (; ancestor != nullptr && !rig.node_indices.contains(ancestor); ancestor = find_parent(*ancestor)) {
            if (pending_nodes.size() == models.size()) throw_error("node \"{}\" is its own ancestor", ancestor->name);
            scene.budget.consume_steps(ancestor->outputs.size());
            pending_nodes.push_back(ancestor);
        }
        std::optional<uint32_t> parent;
        if (ancestor != nullptr) parent = rig.node_indices[ancestor];
        for (; !pending_nodes.empty(); pending_nodes.pop_back()) {
            rig.nodes.push_back(read_node(*pending_nodes.back(), parent, source_indices[pending_nodes.back()]));
            parent = rig.node_indices[pending_nodes.back()] = static_cast<uint32_t>(rig.nodes.size() - 1);
        }
    }
    return rig;
}

glm::dmat4 read_geometric_transform(const Object& node, const CoordinateConversion& space) {
    const source::Transform transform{read_finite_vector(node, "GeometricTranslation"),
                                      EulerOrder().to_quaternion(read_finite_vector(node, "GeometricRotation")),
                                      read_finite_vector(node, "GeometricScaling", 1)};
    return space.convert_matrix(transform.to_matrix());
}

}  // namespace kineo::formats::fbx
