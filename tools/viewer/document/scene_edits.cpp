#include "scene_edits.h"

#include <algorithm>

#include "kineo/core/math.h"
#include "kineo/support/exception.h"
#include "kineo/support/text.h"

namespace kineo::viewer {
namespace {

/// Returns the elements of an array, or a bare element as an array of one.
std::span<const Value> get_list_elements(const Value& list) {
    return list.is_null() || list.get_type() == document::ValueType::array ? list.get_elements() : std::span(&list, 1);
}

}  // namespace

MeshVisibility get_mesh_visibility(const JsonDocument& json, size_t object_index, const scene::SceneObject& object) {
    const auto* model = std::get_if<scene::ModelObject>(&object.content);
    if (model == nullptr) return {};
    MeshVisibility visibility;
    for (const MeshInstance& instance : model->character->instances) {
        if (instance.hidden) continue;
        visibility[instance.name.empty() ? model->character->meshes[instance.mesh].name : instance.name] = true;
    }
    const Value hidden_names = json.get(make_object_pointer(object_index) + "/hide");
    for (const Value& name : get_list_elements(hidden_names)) visibility[name.as_string()] = false;
    return visibility;
}

Edit make_visibility_edit(const JsonDocument& json, size_t object_index, const std::string& mesh_name,
                          bool is_visible) {
    const std::string pointer = make_object_pointer(object_index) + "/hide";
    const Value old_names = json.get(pointer);
    std::vector<Value> names;
    std::ranges::remove_copy(get_list_elements(old_names), std::back_inserter(names), Value(mesh_name));
    if (!is_visible) names.emplace_back(mesh_name);
    return {pointer, names.empty() ? Value() : Value::make_array(std::move(names))};
}

Edit make_timeline_edit(const JsonDocument& json, size_t object_index, const Controller& controller,
                        const scene::ParameterKey& key) {
    const spec::Parameter& parameter = controller.get_parameters()[static_cast<size_t>(key.parameter)];
    scene::TimelineEntryDesc entry{.seconds = key.seconds, .values = {{parameter.name, key.value}}};
    if (parameter.type != spec::Type::number && parameter.type != spec::Type::integer)
        entry.values[0].value = key.value != 0;

    // Entries with equal times apply in file order, and the file need not be sorted.
    const std::string pointer = make_object_pointer(object_index) + "/timeline";
    const Value timeline = json.get(pointer);
    const std::span<const Value> entries = get_list_elements(timeline);
    size_t entry_index = entries.size();
    while (entry_index > 0 && entries[entry_index - 1]["time"].as_number() > key.seconds) --entry_index;
    return {append_to_pointer(pointer, entry_index), scene::to_value(entry), true};
}

void store_clip(size_t object_index, const std::string& clip_name, JsonDocument& json) {
    const std::string pointer = make_object_pointer(object_index);
    for (const document::Field& field : json.find_schema(pointer)->select_alternative(json.get(pointer))->fields) {
        if (field.key == "controller" || field.required_key == "controller")
            json.remove(append_to_pointer(pointer, field.key));
    }
    value_or_throw(json.set(pointer + "/clip", clip_name));
}

void store_view(const render::Camera& camera, render::Size size, JsonDocument& json) {
    const Vec3 target_offset = camera.rotation * Vec3(0, 0, -std::max(glm::length(camera.position), 1.0f));
    scene::CameraDesc description{
        .position = camera.position, .target = camera.position + target_offset, .view_height = camera.view_height};
    // Value drops the digits that a float does not have.
    if (!camera.view_height) description.fov_degrees = Value(glm::degrees(camera.vertical_fov)).as_number();
    value_or_throw(json.set("/camera", scene::to_value(description)));
    value_or_throw(json.set("/size", Value::make_array({size.width, size.height})));
}

void rebase_paths(const Document& document, const std::filesystem::path& destination, JsonDocument& json) {
    namespace fs = std::filesystem;
    std::error_code ignored_error;
    const fs::path new_directory = fs::absolute(destination, ignored_error).parent_path();
    const fs::path old_directory = fs::absolute(document.directory / ".", ignored_error);
    if (document.is_scene_file && fs::equivalent(old_directory, new_directory, ignored_error)) return;
    json.transform_paths([&](const std::string& path) {
        // An absolute path that the user wrote is valid in any directory.
        if (document.is_scene_file && fs::path(path).is_absolute()) return path;
        const fs::path file = find_path_case_insensitive(document.directory, to_forward_slashes(path));
        return fs::proximate(fs::absolute(file, ignored_error), new_directory, ignored_error).generic_string();
    });
}

}  // namespace kineo::viewer
