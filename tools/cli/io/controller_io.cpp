#include "controller_io.h"

#include "console.h"
#include "kineo/load/asset_kind.h"
#include "sprite_io.h"

namespace kineo::cli {
namespace {

namespace fs = std::filesystem;

struct ControllerAssets {
    std::unique_ptr<Character> character;
    std::unique_ptr<const Flipbook> flipbook;
};

ControllerAssets make_sprite_assets(Flipbook flipbook) {
    return {.flipbook = std::make_unique<Flipbook>(std::move(flipbook))};
}

/// Returns no assets for a file that contains only a controller.
Result<ControllerAssets> load_controller_assets(const fs::path& file, const SpriteLoadOptions& sprites) {
    return detect_asset_kind(file).and_then([&](AssetKind kind) -> Result<ControllerAssets> {
        if (kind == AssetKind::controller) return {};
        if (kind == AssetKind::sprites) return open_flipbook(file, sprites).transform(make_sprite_assets);
        return open_character(file, {.textures = false}).transform([](Character character) {
            return ControllerAssets{std::make_unique<Character>(std::move(character))};
        });
    });
}

Result<BoundController> bind_controller(ControllerFile file, Result<ControllerAssets> assets) {
    if (file.sprites) assets = cook(*std::exchange(file.sprites, std::nullopt)).transform(make_sprite_assets);
    if (!assets) return make_error(assets.error());
    const auto create = [&] {
        if (assets->character) return Controller::create(file.spec, *assets->character);
        return assets->flipbook ? Controller::create(file.spec, *assets->flipbook) : Controller::create(file.spec);
    };
    return create().transform([&](Controller controller) {
        return BoundController{std::move(assets->character), std::move(assets->flipbook), std::move(file),
                               std::move(controller)};
    });
}

}  // namespace

Animator BoundController::make_animator() const {
    if (character) return Animator(*character, controller);
    return flipbook ? Animator(*flipbook, controller) : Animator(controller);
}

Result<BoundController> load_bound_controller(const fs::path& file, const fs::path& model,
                                              const SpriteLoadOptions& sprites, const ClipNames& renamed) {
    // For a file of unknown kind, the controller reader gives the most specific error.
    const AssetKind kind = detect_asset_kind(file).value_or(AssetKind::controller);
    Result<ControllerAssets> assets;
    if (!model.empty() || kind == AssetKind::model || kind == AssetKind::sprites)
        assets = load_controller_assets(model.empty() ? file : model, sprites);
    if (!assets) return make_error(assets.error());
    if (!model.empty() && !assets->character && !assets->flipbook)
        return make_error(ErrorCode::invalid_argument,
                          model.string() + ": the model is a controller; expected a character or sprites");

    ClipBinding binding{.renamed = renamed};
    if (assets->flipbook) binding.target = target_of(*assets->flipbook);
    Result<ControllerFile> controller = assets->character
                                            ? load_controller_for_character(file, *assets->character, {binding})
                                            : load_controller(file, {binding});
    return print_warnings(std::move(controller)).and_then([&](ControllerFile loaded) {
        return bind_controller(std::move(loaded), std::move(assets)).transform_error(make_file_context(file));
    });
}

}  // namespace kineo::cli
