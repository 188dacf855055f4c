#include <algorithm>
#include <functional>

#include "capi/handles.h"
#include "kineo/archive/controller.h"
#include "kineo/archive/open.h"
#include "kineo/core/name_suggestion.h"

namespace kineo::capi {
namespace {

void list_names(AssetContents& contents) {
    const auto add_names = [&](KineoList list, const auto& items, const auto& get_name) {
        for (const auto& item : items) contents.names[list].emplace_back(std::invoke(get_name, item));
    };
    if (const auto& flipbook = contents.flipbook) {
        if (!contents.character) add_names(kineo_clips, flipbook->clips, &SpriteClip::get_name);
        add_names(kineo_sprite_clips, flipbook->clips, &SpriteClip::get_name);
        add_names(kineo_sprite_frames, flipbook->cells, &AtlasRegion::name);
        contents.names[kineo_sprite_pages].resize(flipbook->pages.size());
    }
    if (const auto& character = contents.character) {
        add_names(kineo_clips, character->clips, &Clip::get_name);
        add_names(kineo_joints, character->skeleton.get_joints(), &Joint::name);
        add_names(kineo_meshes, character->instances, &MeshInstance::name);
        add_names(kineo_textures, character->textures, &Texture::get_name);
        add_names(kineo_morphs, character->list_morph_names(), std::identity());
    }
    if (const auto& controller = contents.controller) {
        add_names(kineo_parameters, controller->get_parameters(), &spec::Parameter::name);
        add_names(kineo_curves, controller->get_curve_names(), std::identity());
        for (size_t layer = 0; layer < controller->get_layer_count(); ++layer) {
            contents.names[kineo_layers].emplace_back(controller->get_layer_name(layer));
        }
    }
    if (const auto& effect = contents.effect) {
        add_names(kineo_effect_parameters, effect->get_parameters(), &EffectParameter::name);
        add_names(kineo_effect_textures, effect->get_textures(), &EffectTexture::name);
    }
}

KineoAsset* open_asset(const ArchiveBytes& bytes, KineoError* error) {
    const Result<ArchiveIndex> index = read_archive_index(bytes);
    if (!report_result(index, error)) return nullptr;

    const auto contents = std::make_shared<AssetContents>();
    const auto store_part = [&](auto result, auto& part) {
        if (result) part = std::move(*result);
        return report_result(result, error);
    };
    const auto create_controller = [&](const spec::Controller& spec) {
        return create_archive_controller(spec, contents->character ? &*contents->character : nullptr,
                                         contents->flipbook ? &*contents->flipbook : nullptr);
    };
    if (index->character && !store_part(open_character(bytes), contents->character)) return nullptr;
    if (index->flipbook && !store_part(open_flipbook(bytes), contents->flipbook)) return nullptr;
    if (index->controller && !store_part(open_controller(bytes).and_then(create_controller), contents->controller))
        return nullptr;
    if (index->effect && !store_part(open_effect(bytes), contents->effect)) return nullptr;
    list_names(*contents);
    return new KineoAsset{contents};
}

std::span<const std::string> get_names(const KineoAsset* asset, KineoList list) {
    if (static_cast<uint32_t>(list) >= kineo_list_count) return {};
    return asset->contents->names[list];
}

Result<size_t> find_item(const KineoAsset* asset, KineoList list, std::string_view name) {
    constexpr std::array<std::string_view, kineo_list_count + 1> kinds{
        "clip", "joint",     "morph", "mesh",  "texture",   "clip",    "frame",
        "page", "parameter", "curve", "layer", "parameter", "texture", "list with"};
    if (list == kineo_joints && asset->contents->character) return asset->contents->character->skeleton.joint(name);
    const std::span<const std::string> names = get_names(asset, list);
    if (const auto match = std::ranges::find(names, name); match != names.end()) return match - names.begin();
    const std::vector<std::string_view> candidates(names.begin(), names.end());
    return make_error(make_name_error(kinds[std::min<uint32_t>(list, kineo_list_count)], name, candidates));
}

Result<KineoImage> find_image(const AssetContents& contents, KineoList list, uint32_t index) {
    const auto make_view = [](uint32_t width, uint32_t height, std::span<const Rgba8> pixels) {
        return KineoImage{width, height, reinterpret_cast<const uint8_t*>(pixels.data())};
    };
    if (list == kineo_textures && contents.has_item(list, index)) {
        const Texture& texture = contents.character->textures[index];
        return texture.pixels().transform(
            [&](auto pixels) { return make_view(texture.get_width(), texture.get_height(), pixels); });
    }
    if ((list != kineo_sprite_pages && list != kineo_effect_textures) || !contents.has_item(list, index)) {
        return make_error(ErrorCode::not_found,
                          "there is no image " + std::to_string(index) + " in list " + std::to_string(list));
    }
    const Image& image =
        list == kineo_sprite_pages ? contents.flipbook->pages[index] : contents.effect->get_textures()[index].image;
    return make_view(image.width, image.height, image.pixels);
}

}  // namespace
}  // namespace kineo::capi

using namespace kineo;
using namespace kineo::capi;

KineoAsset* kineo_asset_open(const void* bytes, size_t size, KineoError* error) {
    const auto* first = static_cast<const std::byte*>(bytes);
    // The header and the size are checked in place, so that an invalid or oversized input is not copied.
    if (!report_result(read_archive_index(std::span(first, size), size), error)) return nullptr;
    return open_asset(AlignedBytes(first, first + size), error);
}

KineoAsset* kineo_asset_open_in_place(const void* bytes, size_t size, KineoError* error) {
    return open_asset(std::span(static_cast<const std::byte*>(bytes), size), error);
}

void kineo_asset_free(KineoAsset* asset) {
    delete asset;
}

uint32_t kineo_asset_count(const KineoAsset* asset, KineoList list) {
    return static_cast<uint32_t>(get_names(asset, list).size());
}

const char* kineo_asset_name(const KineoAsset* asset, KineoList list, uint32_t index) {
    return index < kineo_asset_count(asset, list) ? get_names(asset, list)[index].c_str() : nullptr;
}

bool kineo_asset_find(const KineoAsset* asset, KineoList list, const char* name, uint32_t* index, KineoError* error) {
    return report_result(
        find_item(asset, list, name).transform([&](size_t match) { *index = static_cast<uint32_t>(match); }), error);
}

double kineo_asset_clip_duration(const KineoAsset* asset, uint32_t clip) {
    const AssetContents& contents = *asset->contents;
    if (!contents.has_item(kineo_clips, clip)) return 0;
    return contents.character ? contents.character->clips[clip].get_duration() : contents.flipbook->clips[clip].cycle();
}

bool kineo_asset_image(const KineoAsset* asset, KineoList list, uint32_t index, KineoImage* out, KineoError* error) {
    return report_result(find_image(*asset->contents, list, index).transform([&](KineoImage image) { *out = image; }),
                         error);
}

static_assert(kineo_parameter_number == static_cast<int>(spec::Type::number) &&
              kineo_parameter_integer == static_cast<int>(spec::Type::integer) &&
              kineo_parameter_boolean == static_cast<int>(spec::Type::boolean) &&
              kineo_parameter_trigger == static_cast<int>(spec::Type::trigger));

bool kineo_get_parameter_info(const KineoAsset* asset, uint32_t parameter, KineoParameterInfo* out) {
    if (!asset->contents->has_item(kineo_parameters, parameter)) return false;
    const spec::Parameter& definition = asset->contents->controller->get_parameters()[parameter];
    *out = {static_cast<KineoParameterType>(definition.type), definition.initial};
    return true;
}

uint32_t kineo_get_state_count(const KineoAsset* asset, uint32_t layer) {
    const std::optional<Controller>& controller = asset->contents->controller;
    return controller ? static_cast<uint32_t>(controller->get_state_count(layer)) : 0;
}

const char* kineo_get_state_path(const KineoAsset* asset, uint32_t layer, uint32_t state) {
    if (state >= kineo_get_state_count(asset, layer)) return nullptr;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): get_state_path guarantees the terminator.
    return asset->contents->controller->get_state_path({layer, state}).data();
}
