#include <algorithm>

#include "commands.h"
#include "json.h"
#include "kineo/core/wrap.h"
#include "kineo/skeletal/visibility.h"

namespace kineo::cli {
namespace {

Json make_point_json(Vec3 point) {
    return {point.x, point.y, point.z};
}

/// The transform from the clip's in-place pose to world space.
glm::dmat4 sample_root_transform(const Clip& clip, double seconds) {
    const ClipTiming& timing = clip.get_timing();
    if (timing.root.empty()) return glm::dmat4(1);
    const double phase = timing.duration > 0 ? wrap_phase(Wrap::once, seconds / timing.duration) : 0;
    return timing.root.sample(phase).to_matrix().to_mat4();
}

Vec3 transform_point(const glm::dmat4& transform, Vec3 point) {
    return transform * glm::dvec4(point, 1);
}

Json make_joints_json(const Skeleton& skeleton, const Pose& pose, const glm::dmat4& root_transform) {
    ModelPose model(skeleton);
    to_model_space(skeleton, pose, model);
    Json joints = Json::array();
    for (size_t index = 0; index < skeleton.get_joint_count(); ++index) {
        const Joint& joint = skeleton.get_joints()[index];
        if (joint.kind != JointKind::bone) continue;
        joints.push_back({{"name", joint.name},
                          {"source_node", to_json_or_null(joint.source_index)},
                          {"position", make_point_json(transform_point(root_transform, model.get_position(index)))}});
    }
    return joints;
}

}  // namespace

Result<void> run_pose(const PoseOptions& options) {
    const std::vector<std::string> clip_names = options.clip ? std::vector{*options.clip} : std::vector<std::string>();
    // Root motion is applied below, so extracting it from a model's tracks would only cost time.
    const Result<Character> character = open_character(
        options.file, {.textures = false, .clips = clip_names, .root_motion_mode = RootMotionMode::keep});
    if (!character) return make_error(character.error());
    Pose pose(character->skeleton);
    glm::dmat4 root_transform(1);
    if (options.clip) {
        const Result<Clip> clip = character->clip(*options.clip).transform_error(make_file_context(options.file));
        if (!clip) return make_error(clip.error());
        sample(*clip, options.seconds, pose);
        root_transform = sample_root_transform(*clip, options.seconds);
    }

    std::vector<Vec3> vertices = compute_visible_positions(*character, pose);
    for (Vec3& vertex : vertices) vertex = transform_point(root_transform, vertex);
    Bounds box;
    for (const Vec3& vertex : vertices) box.add(vertex);
    Json json{{"joints", make_joints_json(character->skeleton, pose, root_transform)},
              {"aabb", box.empty() ? Json() : Json{make_point_json(box.min), make_point_json(box.max)}}};
    if (options.vertices) {
        Json& list = json["vertices"] = Json::array();
        for (const Vec3& vertex : vertices) list.push_back(make_point_json(vertex));
    }
    return print_json(json);
}

}  // namespace kineo::cli
