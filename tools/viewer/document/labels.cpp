#include "labels.h"

#include <fmt/format.h>

#include <algorithm>

#include "kineo/scene/morphs.h"
#include "scene_edits.h"

namespace kineo::viewer {
namespace {

template <class Items>
void add_item_names(const Items& items, FontSelector& fonts) {
    for (const auto& item : items) fonts.add_text(item.name);
}

void add_asset_names(const scene::ModelObject& model, FontSelector& fonts) {
    const Character& character = *model.character;
    add_item_names(character.skeleton.get_joints(), fonts);
    add_item_names(character.materials, fonts);
    for (const scene::MaterialLayer& layer : model.materials) {
        if (layer.effect) add_item_names(layer.effect->effect.get_parameters(), fonts);
    }
    for (const std::string& morph : scene::make_unique_morph_names(character)) fonts.add_text(morph);
    for (const Clip& clip : character.clips) {
        fonts.add_text(clip.get_name());
        add_item_names(clip.get_timing().events, fonts);
    }
}

void add_asset_names(const scene::SpriteObject& sprite, FontSelector& fonts) {
    add_item_names(sprite.flipbook->cells, fonts);
    for (const SpriteClip& clip : sprite.flipbook->clips) {
        fonts.add_text(clip.get_name());
        add_item_names(clip.get_sequence().events, fonts);
    }
}

void add_asset_names(const scene::PlaneObject& plane, FontSelector& fonts) {
    add_item_names(plane.effect.get_parameters(), fonts);
}

void add_asset_names(const scene::CrowdObject& crowd, FontSelector& fonts) {
    for (const Clip& clip : crowd.model.character->clips) fonts.add_text(clip.get_name());
}

void add_asset_names(const Controller& controller, FontSelector& fonts) {
    add_item_names(controller.get_parameters(), fonts);
    for (size_t clip_index = 0; clip_index < controller.get_clip_count(); ++clip_index) {
        fonts.add_text(controller.get_clip_name(clip_index));
        add_item_names(controller.get_clip_timing(clip_index)->events, fonts);
    }
    for (uint32_t layer_index = 0; layer_index < controller.get_layer_count(); ++layer_index) {
        fonts.add_text(controller.get_layer_name(layer_index));
        for (uint32_t state_index = 0; state_index < controller.get_state_count(layer_index); ++state_index)
            fonts.add_text(controller.get_state_path({layer_index, state_index}));
    }
}

}  // namespace

void add_displayed_names(const Document& document, const scene::SceneFile& scene, FontSelector& fonts) {
    for (const std::filesystem::path& file : document.files) fonts.add_text(file.string());
    for (const std::string& warning : scene.warnings) fonts.add_text(warning);
    for (size_t index = 0; const scene::SceneObject& object : scene.objects) {
        fonts.add_text(object.name);
        if (document.source) {
            for (const auto& [mesh_name, is_visible] :
                 get_mesh_visibility(document.source->get_json(), index++, object))
                fonts.add_text(mesh_name);
        }
        std::visit([&](const auto& content) { add_asset_names(content, fonts); }, object.content);
        if (object.controller_track) add_asset_names(object.controller_track->controller, fonts);
    }
}

std::string format_joint_label(const Skeleton& skeleton, uint32_t joint) {
    const std::string_view name = strip_joint_prefix(skeleton.get_joints()[joint].name);
    return name.empty() ? fmt::format("joint {}", joint) : std::string(name);
}

std::string format_key_label(std::string_view key) {
    std::string label(key);
    std::ranges::replace(label, '_', ' ');
    label[0] = static_cast<char>(std::toupper(label[0]));
    return label;
}

std::string format_document_label(const Document& document) {
    const std::filesystem::path& first = document.files[0];
    const std::string name = (first.has_filename() ? first : first.parent_path()).filename().string();
    const char* suffix = document.source && document.source->has_unsaved_edits() ? "*" : "";
    return (document.files.size() > 1 ? fmt::format("{} + {}", name, document.files.size() - 1) : name) + suffix;
}

}  // namespace kineo::viewer
