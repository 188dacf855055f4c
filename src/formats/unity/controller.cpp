#include <algorithm>

#include "formats/unity/avatar_mask.h"
#include "formats/unity/machines.h"
#include "kineo/support/text.h"
#include "support/checks.h"

namespace kineo::formats {
namespace unity {
namespace {

Yaml find_controller(const Document& file) {
    for (const auto& [file_id, object] : file.objects) {
        if (const Yaml controller = Yaml(object)["AnimatorController"]) return controller;
    }
    throw_error("the file has no AnimatorController object");
}

spec::Machine read_layer_machine(const Yaml& layer, std::span<const Yaml> layers, const ImportContext& importer) {
    const int64_t source_layer_index = layer["m_SyncedLayerIndex"].as_int64(-1);
    if (source_layer_index < 0) return read_machine(layer["m_StateMachine"], std::nullopt, importer);
    if (source_layer_index >= std::ssize(layers))
        layer["m_SyncedLayerIndex"].throw_error("is {}; expected less than the layer count, {}", source_layer_index,
                                                layers.size());

    SyncedMotions motions;
    for (const Yaml& pair : layer["m_Motions"].get_children())
        motions.emplace(pair["m_State"].as_reference().file_id, pair["m_Motion"].as_reference());
    return read_machine(layers[static_cast<size_t>(source_layer_index)]["m_StateMachine"], motions, importer);
}

void add_mask(const Yaml& yaml, const ClipBinding& binding, Project& project, spec::Layer& layer) {
    const Reference reference = yaml ? yaml.as_reference() : Reference();
    if (reference.file_id == 0) return;
    const Document* file = project.resolve_file(reference, project.get_controller_file());
    if (file == nullptr || !file->find_object(reference.file_id, "AvatarMask")) {
        project.warn("the masks of these layers were not found, so they move every joint",
                     fmt::format("\"{}\"", layer.name));
        return;
    }
    with_context(
        [&] { apply_mask(file->find_object(reference.file_id, "AvatarMask"), binding.target, project, layer); },
        "the mask in {}", file->name);
}

spec::Layer read_layer(std::span<const Yaml> layers, size_t index, const ClipBinding& binding,
                       const ImportContext& importer) {
    const Yaml& yaml = layers[index];
    spec::Layer layer{.name = std::string(yaml["m_Name"].as_string("")),
                      .machine = read_layer_machine(yaml, layers, importer),
                      .additive = index > 0 && yaml["m_BlendingMode"].as_int64(0) == 1,
                      .animated_only = index > 0};
    if (index > 0) {
        // Scripts set a layer's weight in Unity, and here a parameter does.
        const double weight = std::clamp(yaml["m_DefaultWeight"].as_double(0), 0.0, 1.0);
        layer.weight_parameter = importer.parameters.add_float(layer.name + " weight", weight);
    }
    add_mask(yaml["m_Mask"], binding, importer.project, layer);

    const std::string location = fmt::format("\"{}\"", layer.name);
    if (yaml["m_IKPass"].as_int64(0) != 0) importer.project.warn("the IK pass is left out of these layers", location);
    if (!yaml["m_Behaviours"].get_children().empty())
        importer.project.warn("the scripts on these layers are left out", location);
    if (yaml["m_SyncedLayerIndex"].as_int64(-1) >= 0 && yaml["m_SyncedLayerAffectsTiming"].as_int64(0) != 0) {
        importer.project.warn("these synced layers follow their source's timing, and don't affect that timing",
                              location);
    }
    return layer;
}

ControllerFile read_animator_controller(std::span<const std::byte> bytes, const UnityAssetResolver& find_asset,
                                        const ClipBinding& binding) {
    Project project(bytes, find_asset);
    const Yaml controller = find_controller(project.get_controller_file());
    ParameterTable parameters(controller["m_AnimatorParameters"], project);
    MotionClipResolver clips(project, binding, find_asset);
    const std::vector<Yaml> layers = controller["m_AnimatorLayers"].get_children();
    check_limit(layers.size(), limits::max_layer_count, "layers");

    ControllerFile file;
    for (size_t index = 0; index < layers.size(); ++index) {
        const auto read_current_layer = [&] {
            return read_layer(layers, index, binding, {project, parameters, clips});
        };
        file.spec.layers.push_back(
            with_context(read_current_layer, "layer \"{}\"", layers[index]["m_Name"].as_string("")));
    }
    file.spec.parameters = std::move(parameters).release_parameters();
    file.warnings = project.format_warnings();
    std::move(clips).finish(file);
    return file;
}

}  // namespace
}  // namespace unity

bool is_unity_controller(std::span<const std::byte> bytes) {
    // Objects are in the order of their IDs, so the controller may come anywhere.
    const std::string_view text = as_text(bytes);
    return text.substr(0, 16).contains("%YAML") && text.contains("\n--- !u!91 ");
}

Result<ControllerFile> read_unity_controller(std::span<const std::byte> bytes, const UnityAssetResolver& find_asset,
                                             const ClipBinding& binding) {
    return catch_to_result([&] { return unity::read_animator_controller(bytes, find_asset, binding); });
}

}  // namespace kineo::formats
