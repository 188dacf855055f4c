#pragma once

#include <functional>

#include "document/data_binding.h"
#include "kineo/load/controller.h"
#include "kineo/scene/scene_file.h"

namespace kineo::scene {

using document::DataRef;

/// A controller, and the character that has all its clips.
struct CharacterController {
    spec::Controller spec;
    std::shared_ptr<const Character> character;
};

/// Loads the assets of one scene through an `AssetCache`. Each argument that is part of a document must be a reference
/// into the scene that `locator` searches, since errors are reported at its JSON path.
class AssetLoader {
public:
    /// Borrows all arguments. The warnings of each asset are appended to `warnings` once.
    AssetLoader(AssetCache& cache, const document::ErrorLocator& locator, std::vector<std::string>& warnings);

    const document::ErrorLocator& get_locator() const { return *locator_; }

    std::shared_ptr<const Character> load_character(const CharacterDesc& desc);
    /// Returns `character` with its simplified meshes.
    CrowdAsset load_crowd_asset(const std::shared_ptr<const Character>& character);
    /// Returns a copy of `character` that has only `clips`.
    std::shared_ptr<const Character> select_clips(const std::shared_ptr<const Character>& character,
                                                  std::vector<Clip> clips);
    std::shared_ptr<const Flipbook> load_flipbook(const SpriteDesc& sprite);
    Effect load_effect(const std::string& path);
    Texture load_texture(const std::string& path);
    Image load_image(const std::string& path);
    /// `flipbook` is null for a controller without a target.
    const spec::Controller& load_controller(const ControllerTrackDesc& track, const Flipbook* flipbook);
    /// The result has `character` itself, or a copy if the controller needs clips that `character` lacks.
    const CharacterController& load_character_controller(const ControllerTrackDesc& track,
                                                         const std::shared_ptr<const Character>& character);

    /// Removes the assets that this loader has not used from the cache.
    void evict_unused_assets();

    struct CacheEntry {
        std::shared_ptr<const void> asset;
        std::vector<std::string> warnings;
        /// The size of the asset's pixels and vertices.
        size_t byte_count = 0;
        /// The `generation_` of the last loader that used the asset.
        uint64_t generation = 0;
    };

private:
    std::filesystem::path resolve_path(const std::string& path) const;
    std::shared_ptr<const Character> load_model(const ModelPaths& paths);
    Image read_image_file(const std::string& path, const std::filesystem::path& file) const;
    /// Returns the asset with `key`, from `load_asset` unless it is cached. `location` is where the scene refers to it.
    const std::shared_ptr<const void>& find_or_load(const std::string& key, DataRef location,
                                                    const std::function<CacheEntry()>& load_asset);
    /// Adds `byte_count` to the scene's total, and throws at `location` if that exceeds the limit.
    void consume_bytes(DataRef location, size_t byte_count);

    AssetCache::State* cache_;
    const document::ErrorLocator* locator_;
    std::vector<std::string>* warnings_;
    uint64_t generation_;
    size_t consumed_byte_count_ = 0;
};

}  // namespace kineo::scene
