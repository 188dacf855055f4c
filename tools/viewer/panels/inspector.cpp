#include "inspector.h"

#include <fmt/format.h>

#include <algorithm>

#include "kineo/scene/morphs.h"
#include "schema_editor.h"
#include "viewer/document/scene_edits.h"
#include "viewer/platform/widgets.h"

namespace kineo::viewer {
namespace {

/// A section with more rows starts collapsed.
constexpr size_t max_expanded_row_count = 8;
const ImVec2 full_width_button_size{-FLT_MIN, 0};

bool is_controller_field(const document::Field& field) {
    return field.required_key == "controller";
}

/// Draws the sections for the selected object and for the scene. Its controls queue edits in the session.
class Inspector {
public:
    explicit Inspector(Session& session)
        : session_(&session),
          editor_(session),
          object_pointer_(make_object_pointer(session.get_selected_index())),
          effective_values_(scene::get_effective_values(session.get_object())) {}

    void draw_sections() const {
        const std::vector<std::string>& warnings = session_->get_scene().warnings;
        if (!warnings.empty() &&
            begin_section(fmt::format("Warnings ({})###warnings", warnings.size()).c_str(), false)) {
            for (const std::string& warning : warnings) add_wrapped_text(warning, palette::highlight);
        }
        if (session_->get_object().controller_track && begin_section("Controller")) draw_controller();
        if (!session_->get_document().source) return;
        std::visit([&](const auto& content) { draw_object(content); }, session_->get_object().content);
        draw_scene_settings();
    }

private:
    void draw_parameter(ParameterId id, const spec::Parameter& parameter) const {
        constexpr double max_magnitude = 1e6;
        const std::string control_id = add_label(parameter.name);
        const double value = session_->get_object_state().animator->get(id);
        if (parameter.type == spec::Type::number) {
            auto number = static_cast<float>(value);
            if (ImGui::DragFloat(control_id.c_str(), &number, 0.02f, -max_magnitude, max_magnitude, "%.2f",
                                 ImGuiSliderFlags_AlwaysClamp))
                session_->set_parameter(id, Value(number).as_number());
            add_tooltip("Drag, or double-click to type");
        } else if (parameter.type == spec::Type::integer) {
            auto integer = static_cast<int>(std::clamp(value, -max_magnitude, max_magnitude));
            if (ImGui::InputInt(control_id.c_str(), &integer))
                session_->set_parameter(id, std::clamp<double>(integer, -max_magnitude, max_magnitude));
        } else {
            bool is_set = value != 0;
            const bool has_changed = parameter.type == spec::Type::boolean
                                         ? ImGui::Checkbox(control_id.c_str(), &is_set)
                                         : add_toggle_button(("Fire" + control_id).c_str(), is_set);
            if (has_changed) session_->set_parameter(id, is_set ? 1 : 0);
        }
    }

    void draw_controller() const {
        const scene::ControllerTrack& track = *session_->get_object().controller_track;
        for (uint32_t index = 0; const spec::Parameter& parameter : track.controller.get_parameters())
            draw_parameter(ParameterId{index++}, parameter);
        if (session_->get_model() != nullptr)
            editor_.edit_fields(object_pointer_, effective_values_, is_controller_field);
        if (!track.timeline.empty() && ImGui::Button("Clear the timeline", full_width_button_size))
            session_->clear_timeline();
    }

    void draw_properties() const {
        if (!begin_section("Properties")) return;
        editor_.edit_fields(object_pointer_, effective_values_, [](const document::Field& field) {
            return !is_controller_field(field) && field.key != "crowd";
        });
    }

    void draw_joint(const Skeleton& skeleton, uint32_t joint) const {
        const scene::ObjectFrameState& state = session_->get_object_state();
        const Vec3 position = state.placement.transform_point(state.animator->model_pose().get_position(joint));
        add_wrapped_text(skeleton.get_joints()[joint].name, palette::text);
        add_labeled_text("Index", std::to_string(joint));
        for (int axis = 0; axis < 3; ++axis)
            add_labeled_text(fmt::format("World {}", "xyz"[axis]), fmt::format("{:.3f} m", position[axis]));
    }

    /// The sliders follow the clip's weights, except for those that the scene overrides.
    void draw_morphs(const scene::ModelObject& model, std::span<const float> weights) const {
        const std::vector<std::string> names = scene::make_unique_morph_names(*model.character);
        for_each_visible_row(names.size(), [&](size_t morph_index) {
            const std::string pointer = append_to_pointer(object_pointer_ + "/morphs", names[morph_index]);
            const bool is_overridden = model.morphs.contains(morph_index);
            float weight = weights[morph_index];
            if (ImGui::SliderFloat(add_label(names[morph_index]).c_str(), &weight, 0, 1,
                                   is_overridden ? "%.2f, fixed" : "%.2f"))
                session_->queue_edit({pointer, weight});
            if (!is_overridden) return;
            add_tooltip("Right-click to use the clip's weight");
            if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) session_->queue_edit({pointer});
        });
    }

    std::string get_first_layer_pointer(std::string_view material_name) const {
        const std::string pointer = append_to_pointer(object_pointer_ + "/materials", material_name);
        return session_->get_json().get(pointer).get_elements().empty() ? pointer : pointer + "/0";
    }

    void draw_material(const std::string& name) const {
        const Value& layers = effective_values_["materials"][name];
        const Value& values = layers.get_elements().empty() ? layers : layers.get_elements()[0];
        const std::string pointer = get_first_layer_pointer(name);
        editor_.edit_fields(pointer, values);
        // An effect's parameters belong to the entry that names the effect.
        const bool has_own_effect = !session_->get_json().get(pointer + "/effect").is_null();
        const std::string effect_pointer =
            has_own_effect ? pointer : get_first_layer_pointer(scene::ModelDesc::all_materials);
        editor_.edit_entries(effect_pointer + "/parameters", values["parameters"]);
    }

    void draw_materials(const std::vector<Material>& materials) const {
        for (int index = 0; const Material& material : materials) {
            ImGui::PushID(index++);
            const char* title = material.name.empty() ? "Unnamed" : material.name.c_str();
            if (ImGui::TreeNodeEx("material", ImGuiTreeNodeFlags_NoTreePushOnOpen, "%s", title)) {
                if (std::ranges::count(materials, material.name, &Material::name) == 1) {
                    draw_material(material.name);
                } else {
                    add_wrapped_text("Another material has this name, so a scene cannot change this one alone.");
                }
            }
            ImGui::PopID();
        }
    }

    void draw_meshes() const {
        const size_t object_index = session_->get_selected_index();
        const MeshVisibility meshes = get_mesh_visibility(session_->get_json(), object_index, session_->get_object());
        if (meshes.size() <= 1 || !begin_section("Meshes", meshes.size() <= max_expanded_row_count)) return;
        for (const auto& [name, was_visible] : meshes) {
            if (bool is_visible = was_visible; add_checkbox(name, is_visible))
                session_->queue_edit(make_visibility_edit(session_->get_json(), object_index, name, is_visible));
        }
    }

    void draw_model_statistics(const Character& character) const {
        size_t vertex_count = 0;
        size_t triangle_count = 0;
        for (const MeshInstance& instance : character.instances) {
            vertex_count += character.meshes[instance.mesh].vertex_count;
            triangle_count += character.meshes[instance.mesh].indices.size() / 3;
        }
        add_labeled_text("Vertices", std::to_string(vertex_count));
        add_labeled_text("Triangles", std::to_string(triangle_count));
        add_labeled_text("Joints", std::to_string(character.skeleton.get_joint_count()));
        const Bounds& box = session_->get_object_bounds();
        if (!box.empty()) add_labeled_text("Height", fmt::format("{:.3g} m", box.max.y - box.min.y));
    }

    void draw_object(const scene::ModelObject& model) const {
        const Character& character = *model.character;
        if (session_->selected_joint && begin_section("Joint"))
            draw_joint(character.skeleton, *session_->selected_joint);
        const std::span<const float> weights = session_->get_object_state().animator->pose().morph_weights();
        if (!weights.empty() && begin_section("Morphs", weights.size() <= max_expanded_row_count))
            draw_morphs(model, weights);
        if (!character.instances.empty() && begin_section("Materials")) draw_materials(character.materials);
        draw_meshes();
        draw_properties();
        if (begin_section("Model", false)) draw_model_statistics(character);
    }

    void draw_object(const scene::SpriteObject& sprite) const {
        if (begin_section("Sprite")) {
            add_labeled_text("Frames", std::to_string(sprite.flipbook->cells.size()));
            add_labeled_text("Copies", std::to_string(sprite.copies.size()));
        }
        draw_properties();
    }

    void draw_object(const scene::PlaneObject& plane) const {
        if (!plane.parameters.empty() && begin_section("Effect")) {
            const std::string pointer = object_pointer_ + "/parameters";
            editor_.edit_entries(pointer, effective_values_["parameters"]);
            if (ImGui::Button("Use the defaults", full_width_button_size)) session_->queue_edit({pointer});
        }
        draw_properties();
    }

    void draw_object(const scene::CrowdObject& crowd) const {
        if (begin_section("Crowd")) {
            editor_.edit_fields(object_pointer_ + "/crowd", effective_values_["crowd"]);
            for (const Clip& clip : crowd.model.character->clips) add_labeled_text("Clip", clip.get_name());
        }
        if (begin_section("All crowds")) {
            const render::CrowdStatistics statistics = session_->get_statistics().crowds;
            add_labeled_text("In view", std::to_string(statistics.visible_count));
            add_labeled_text("Impostors", std::to_string(statistics.impostor_count));
            add_labeled_text("Triangles", std::to_string(statistics.triangle_count));
        }
        draw_properties();
    }

    void draw_scene_settings() const {
        const scene::SceneFile& scene = session_->get_scene();
        if (begin_section("Scene", false)) {
            const Vec3 light_direction = -session_->get_frame().lighting.to_key;
            const Value effective_values = Value::make_object(
                {{"duration", scene.duration},
                 {"ground", scene.ground.has_value()},
                 {"light", Value::make_object({{"direction", Value::make_number_array({&light_direction.x, 3})}})}});
            editor_.edit_fields("", effective_values, [](const document::Field& field) {
                return field.key != "probes" && field.key != "camera";
            });
        }
        if (scene.probes && begin_section("Probes", false)) {
            const render::ProbeLayout& layout = scene.probes->layout;
            add_labeled_text("Light probes", std::to_string(layout.compute_light_positions().size()));
            add_labeled_text("Reflection probes", std::to_string(layout.reflection.size()));
            editor_.edit_fields("/probes", {});
            if (ImGui::Button("Bake again", full_width_button_size)) session_->bake_probes();
        }
        if (begin_section("Camera", false)) {
            add_checkbox("Follows the object", session_->follows_object);
            if (scene.camera) editor_.edit_fields("/camera", {});
        }
    }

    Session* session_;
    SchemaEditor editor_;
    std::string object_pointer_;
    /// The values of the selected object that come from its assets.
    Value effective_values_;
};

}  // namespace

void draw_inspector(Session& session) {
    Inspector(session).draw_sections();
}

}  // namespace kineo::viewer
