#include "scene/load/asset_loader.h"

#include "kineo/cook/simplify.h"
#include "kineo/core/limits.h"
#include "kineo/formats/image.h"
#include "kineo/load/asset_kind.h"
#include "kineo/load/character.h"
#include "kineo/load/effect.h"
#include "kineo/load/import.h"
#include "kineo/skeletal/mesh_attachment.h"
#include "kineo/support/text.h"

namespace kineo::scene {

struct AssetCache::State {
    std::filesystem::path directory;
    FileReadCallback on_read;
    /// An asset that is derived from another has that one's address in its key, so it is evicted no later.
    std::map<std::string, AssetLoader::CacheEntry> entries;
    uint64_t loader_count = 0;
};

namespace {

using CacheEntry = AssetLoader::CacheEntry;

/// Returns a cache key for `operation` on the cached asset `source`, which may be null.
std::string make_key(std::string_view operation, const void* source = nullptr) {
    return fmt::format("{} {}", operation, source);
}

/// Appends `text` to `key` with its length, so that different sequences give different keys.
std::string extend_key(const std::string& key, std::string_view text) {
    return fmt::format("{} {}:{}", key, text.size(), text);
}

template <class Asset>
CacheEntry make_entry(Asset asset, std::vector<std::string> warnings = {}, size_t byte_count = 0) {
    return {std::make_shared<const Asset>(std::move(asset)), std::move(warnings), byte_count};
}

template <class Asset>
const Asset& get_asset(const std::shared_ptr<const void>& asset) {
    return *static_cast<const Asset*>(asset.get());
}

size_t get_byte_count(const Image& image) {
    return std::span(image.pixels).size_bytes();
}

size_t get_byte_count(const Character& character) {
    size_t byte_count = 0;
    for (const Texture& texture : character.textures)
        byte_count += sizeof(Rgba8) * texture.get_width() * texture.get_height();
    for (const Mesh& mesh : character.meshes) {
        byte_count +=
            sizeof(SimdBlock) * (mesh.blocks.bind.size() + mesh.blocks.weights.size() + mesh.blocks.offsets.size());
    }
    return byte_count;
}

/// Loads a sprite file, or the sprites of a Unity controller.
Result<source::Sprites> load_source_sprites(const std::filesystem::path& file, const SpriteLoadOptions& options) {
    if (detect_asset_kind(file).value_or(AssetKind::sprites) == AssetKind::controller) {
        Result<ControllerFile> controller = load_controller(file, {.on_read = options.on_read});
        if (controller && controller->sprites) return std::move(*controller->sprites);
    }
    return load_sprites(file, options);
}

/// Returns the clip bindings of `track`, and appends them to `key`.
ClipNames collect_clip_bindings(const ControllerTrackDesc& track, std::string& key) {
    ClipNames bindings;
    for (const auto& [motion_name, clip_name] : track.clip_bindings) bindings.emplace(motion_name, clip_name);
    for (const auto& [motion_name, clip_name] : bindings) key += extend_key(extend_key("", motion_name), clip_name);
    return bindings;
}

}  // namespace

AssetCache::AssetCache(std::filesystem::path directory, FileReadCallback on_read)
    : state_(std::make_unique<State>(std::move(directory), std::move(on_read))) {}
AssetCache::AssetCache(AssetCache&& other) noexcept = default;
AssetCache& AssetCache::operator=(AssetCache&& other) noexcept = default;
AssetCache::~AssetCache() = default;

AssetLoader::AssetLoader(AssetCache& cache, const document::ErrorLocator& locator, std::vector<std::string>& warnings)
    : cache_(cache.state_.get()), locator_(&locator), warnings_(&warnings), generation_(++cache_->loader_count) {}

std::filesystem::path AssetLoader::resolve_path(const std::string& path) const {
    std::filesystem::path file = find_path_case_insensitive(cache_->directory, to_forward_slashes(path));
    if (cache_->on_read) cache_->on_read(file);
    return file;
}

void AssetLoader::consume_bytes(DataRef location, size_t byte_count) {
    constexpr size_t max_byte_count = 4 * limits::max_decoded_bytes;
    consumed_byte_count_ += byte_count;
    if (consumed_byte_count_ <= max_byte_count) return;
    locator_->throw_error(location,
                          {fmt::format("the scene's pixels and vertices exceed the limit of {} bytes", max_byte_count),
                           ErrorCode::limit_exceeded});
}

const std::shared_ptr<const void>& AssetLoader::find_or_load(const std::string& key, DataRef location,
                                                             const std::function<CacheEntry()>& load_asset) {
    auto iterator = cache_->entries.find(key);
    if (iterator == cache_->entries.end()) iterator = cache_->entries.emplace(key, load_asset()).first;
    CacheEntry& entry = iterator->second;
    if (std::exchange(entry.generation, generation_) != generation_) {
        warnings_->insert(warnings_->end(), entry.warnings.begin(), entry.warnings.end());
        consume_bytes(location, entry.byte_count);
    }
    return entry.asset;
}

void AssetLoader::evict_unused_assets() {
    std::erase_if(cache_->entries, [&](const auto& entry) { return entry.second.generation != generation_; });
}

std::shared_ptr<const Character> AssetLoader::load_model(const ModelPaths& paths) {
    const auto* merged_paths = std::get_if<std::vector<std::string>>(&paths);
    std::vector<std::filesystem::path> files;
    std::string key = make_key(merged_paths != nullptr ? "merge" : "model");
    for (const std::string& path :
         merged_paths != nullptr ? std::span(*merged_paths) : std::span(&std::get<std::string>(paths), 1)) {
        key += extend_key("", files.emplace_back(resolve_path(path)).string());
    }
    return std::static_pointer_cast<const Character>(find_or_load(key, paths, [&] {
        const auto cook_model = [](const source::Model& model) { return cook(model, on_all_cores); };
        const Character character = locator_->value_or_throw(
            paths, merged_paths != nullptr
                       ? import_model(files, {.on_read = cache_->on_read}).and_then(cook_model)
                       : kineo::load_character(files.front(), {.cook = on_all_cores, .on_read = cache_->on_read}));
        return make_entry(character, character.warnings, get_byte_count(character));
    }));
}

std::shared_ptr<const Character> AssetLoader::load_character(const CharacterDesc& desc) {
    std::shared_ptr<const Character> character = load_model(desc.paths);
    const auto derive_character = [&](const std::string& key, DataRef location, const auto& make_character) {
        character = std::static_pointer_cast<const Character>(find_or_load(
            key, location, [&] { return make_entry(locator_->value_or_throw(location, make_character())); }));
    };
    const auto combine_meshes = [&](std::string_view operation, const ModelPaths& paths, auto combine_characters) {
        const std::shared_ptr<const Character> other = load_model(paths);
        const auto add_path = [&](const Error& error) {
            const auto* path = std::get_if<std::string>(&paths);
            return path != nullptr ? error.with_context(*path) : error;
        };
        derive_character(make_key(make_key(operation, character.get()), other.get()), paths,
                         [&] { return combine_characters(*character, *other).transform_error(add_path); });
    };
    if (desc.replacement_meshes) combine_meshes("replace", *desc.replacement_meshes, swap_meshes);
    for (const ModelPaths& paths : desc.attachments) combine_meshes("attach", paths, wear);
    for (const std::string& name : desc.hidden_meshes) {
        derive_character(extend_key(make_key("hide", character.get()), name), name,
                         [&] { return hide_mesh(*character, name); });
    }
    return character;
}

CrowdAsset AssetLoader::load_crowd_asset(const std::shared_ptr<const Character>& character) {
    return get_asset<CrowdAsset>(find_or_load(make_key("simplify", character.get()), character,
                                              [&] { return make_entry(CrowdAsset{character, simplify(*character)}); }));
}

std::shared_ptr<const Character> AssetLoader::select_clips(const std::shared_ptr<const Character>& character,
                                                           std::vector<Clip> clips) {
    std::string key = make_key("clips", character.get());
    for (const Clip& clip : clips) key += extend_key("", clip.get_name());
    return std::static_pointer_cast<const Character>(find_or_load(key, character, [&] {
        Character copy = *character;
        copy.clips = std::move(clips);
        return make_entry(std::move(copy));
    }));
}

std::shared_ptr<const Flipbook> AssetLoader::load_flipbook(const SpriteDesc& sprite) {
    const std::filesystem::path file = resolve_path(sprite.path);
    std::string key = extend_key(fmt::format("flipbook {}", sprite.fps), file.string());
    if (const auto& grid = sprite.grid) {
        key += fmt::format(" grid {} {} {} {}", grid->columns, grid->rows, grid->count, grid->first_frame);
    }
    if (sprite.pivot) key += fmt::format(" pivot {} {}", sprite.pivot->x, sprite.pivot->y);

    return std::static_pointer_cast<const Flipbook>(find_or_load(key, sprite.path, [&] {
        source::Sprites sprites = locator_->value_or_throw(
            sprite.path,
            load_source_sprites(file, {.grid = sprite.grid, .fps = sprite.fps, .on_read = cache_->on_read}));
        for (AtlasRegion& region : sprites.frames) region.pivot = sprite.pivot.value_or(region.pivot);
        Flipbook flipbook = locator_->value_or_throw(sprite.path, cook(std::move(sprites)));
        CacheEntry entry{.warnings = flipbook.warnings};
        for (const Image& page : flipbook.pages) entry.byte_count += get_byte_count(page);
        entry.asset = std::make_shared<const Flipbook>(std::move(flipbook));
        return entry;
    }));
}

Effect AssetLoader::load_effect(const std::string& path) {
    const std::filesystem::path file = resolve_path(path);
    return get_asset<Effect>(find_or_load(extend_key("effect", file.string()), path, [&] {
        const Effect effect = locator_->value_or_throw(path, kineo::load_effect(file, cache_->on_read));
        size_t byte_count = 0;
        for (const EffectTexture& texture : effect.get_textures()) byte_count += get_byte_count(texture.image);
        return make_entry(effect, {}, byte_count);
    }));
}

Image AssetLoader::read_image_file(const std::string& path, const std::filesystem::path& file) const {
    Result<Image> image = formats::read_image(locator_->value_or_throw(path, read_file(file)));
    if (!image) locator_->throw_error(path, image.error().with_context(file.string()));
    return std::move(*image);
}

Texture AssetLoader::load_texture(const std::string& path) {
    const std::filesystem::path file = resolve_path(path);
    return get_asset<Texture>(find_or_load(extend_key("texture", path), path, [&] {
        Image image = read_image_file(path, file);
        const size_t byte_count = get_byte_count(image);
        return make_entry(Texture(path, std::move(image)), {}, byte_count);
    }));
}

Image AssetLoader::load_image(const std::string& path) {
    const std::filesystem::path file = resolve_path(path);
    const auto& image = get_asset<Image>(find_or_load(extend_key("image", file.string()), path,
                                                      [&] { return make_entry(read_image_file(path, file)); }));
    // Each use is a copy.
    consume_bytes(path, get_byte_count(image));
    return image;
}

const spec::Controller& AssetLoader::load_controller(const ControllerTrackDesc& track, const Flipbook* flipbook) {
    const std::filesystem::path file = resolve_path(*track.path);
    std::string key = extend_key(make_key("controller", flipbook), file.string());
    const ClipNames bindings = collect_clip_bindings(track, key);
    return get_asset<spec::Controller>(find_or_load(key, track.path, [&] {
        const ClipBinding binding = flipbook != nullptr ? ClipBinding{target_of(*flipbook), bindings} : ClipBinding();
        ControllerFile controller =
            locator_->value_or_throw(track.path, kineo::load_controller(file, {binding, cache_->on_read}));
        return make_entry(std::move(controller.spec), std::move(controller.warnings));
    }));
}

const CharacterController& AssetLoader::load_character_controller(const ControllerTrackDesc& track,
                                                                  const std::shared_ptr<const Character>& character) {
    const std::filesystem::path file = resolve_path(*track.path);
    std::string key = extend_key(make_key("character controller", character.get()), file.string());
    const ClipNames bindings = collect_clip_bindings(track, key);
    return get_asset<CharacterController>(find_or_load(key, track.path, [&] {
        Character copy = *character;
        ControllerFile controller = locator_->value_or_throw(
            track.path, load_controller_for_character(file, copy, {{.renamed = bindings}, cache_->on_read}));
        CharacterController asset{std::move(controller.spec), character};
        if (!controller.derived_clips.empty()) asset.character = std::make_shared<const Character>(std::move(copy));
        return make_entry(std::move(asset), std::move(controller.warnings));
    }));
}

}  // namespace kineo::scene
