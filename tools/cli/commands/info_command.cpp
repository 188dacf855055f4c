#include <fmt/format.h>
#include "cli/io/controller_io.h"
#include "cli/io/sprite_io.h"
#include "commands.h"
#include "describe.h"
#include "kineo/archive/open.h"
#include "kineo/load/asset_kind.h"
#include "kineo/load/effect.h"
#include "kineo/support/exception.h"

namespace kineo::cli {
namespace {

struct Description {
    Json json;
    std::string text;
};

constexpr auto make_description = [](const auto& asset) { return Description{to_json(asset), to_text(asset)}; };

/// The description of a Unity controller includes its sprites.
Description describe_bound_controller(const BoundController& bound_controller) {
    Description controller = make_description(bound_controller.file);
    if (!bound_controller.flipbook) return controller;
    Description combined = make_description(*bound_controller.flipbook);
    controller.json.erase("clips");
    combined.json.update(controller.json);
    return {combined.json, controller.text + "\n" + combined.text};
}

Result<Description> describe_as(AssetKind kind, const InfoOptions& options) {
    if (kind == AssetKind::sprites)
        return open_flipbook_info(options.file, options.sprites).transform(make_description);
    if (kind == AssetKind::controller) return load_bound_controller(options.file).transform(describe_bound_controller);
    if (kind == AssetKind::effect) return load_effect(options.file).transform(make_description);
    if (kind == AssetKind::scene) return print_warnings(scene::load_scene(options.file)).transform(make_description);
    return open_character(options.file).transform(make_description);
}

/// A .kineo file may hold more than its main kind. Each of the others goes under a key of its own.
Result<Description> add_secondary_kinds(Description primary, AssetKind kind, const InfoOptions& options) {
    if (!is_archive_file(options.file)) return primary;
    const Result<ArchiveIndex> index = read_archive_index(options.file);
    if (!index) return make_error(index.error());

    std::vector<std::pair<std::string, Result<Description>>> secondary_descriptions;
    if (index->flipbook && kind != AssetKind::sprites)
        secondary_descriptions.emplace_back("sprites", describe_as(AssetKind::sprites, options));
    if (index->effect && kind != AssetKind::effect)
        secondary_descriptions.emplace_back("effect", describe_as(AssetKind::effect, options));
    if (index->controller && kind != AssetKind::controller) {
        secondary_descriptions.emplace_back("controller", load_controller(options.file).transform(make_description));
    }
    for (const auto& [key, secondary] : secondary_descriptions) {
        if (!secondary) return secondary;
        primary.json[key] = secondary->json;
        primary.text += "\n" + secondary->text;
    }
    return primary;
}

}  // namespace

Result<void> run_info(const InfoOptions& options) {
    return detect_asset_kind(options.file).and_then([&](AssetKind kind) {
        return describe_as(kind, options)
            .and_then([&](Description primary) { return add_secondary_kinds(std::move(primary), kind, options); })
            .and_then([&](const Description& description) {
                return options.json ? print_json(description.json)
                                    : print_text(escape_control_characters(description.text));
            });
    });
}

}  // namespace kineo::cli
