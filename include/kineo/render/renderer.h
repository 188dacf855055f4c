#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/core/image.h"
#include "kineo/core/result.h"
#include "kineo/render/device.h"
#include "kineo/render/scene.h"
#include "kineo/skeletal/character.h"

namespace kineo::render {

/// Takes a `VkInstance`, and returns a new `VkSurfaceKHR` for a window, or 0 on failure. Kineo destroys the surface.
using SurfaceFactory = std::function<uint64_t(void* instance)>;

/// The options of `Renderer::create`.
struct RendererOptions {
    /// If set, enables Vulkan's validation layers with synchronisation checks, and receives each warning and error.
    std::function<void(std::string_view)> on_validation_message;
    /// The Vulkan instance extensions that the window library requires. Needed only for a `Window`.
    std::span<const char* const> window_extensions;
    /// Selects the device: a decimal index into `list_devices()`, or part of a device name in any letter case. If
    /// empty, or if several names match, a discrete GPU is preferred to an integrated one, and both to a CPU driver.
    std::string device;
    /// If set, selects only among devices and queues that can present to the window. It is called once, for a temporary
    /// surface. Requires `window_extensions`.
    SurfaceFactory make_surface;
};

/// The vertices of one mesh instance in world space. `tangents` is empty if the mesh has none.
struct DeformedMesh {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Vec4> tangents;
};

/// Counts of objects and draw calls in one frame.
struct FrameStatistics {
    /// Objects that were skinned.
    size_t skinned_count = 0;
    /// Objects that were not skinned, because they and their shadows were outside the view.
    size_t culled_count = 0;
    /// Sub-meshes drawn for the camera.
    size_t draw_count = 0;
    /// The sum over all crowds.
    CrowdStatistics crowds;
};

/// Draws scenes with Vulkan 1.3, and needs no display. Use it from one thread at a time. An id that was removed or that
/// belongs to another renderer gives `ErrorCode::not_found`, and a resource that exceeds a limit of the device gives
/// `ErrorCode::limit_exceeded`.
class Renderer {
public:
    /// Creates a renderer on the device that `options` selects. Fails with `ErrorCode::not_found` if `options.device`
    /// matches no device, and with `ErrorCode::device_failure` if no matching device is usable. The message lists the
    /// devices.
    static Result<Renderer> create(const RendererOptions& options = {});

    Renderer(Renderer&& other) noexcept;
    Renderer& operator=(Renderer&& other) noexcept;
    ~Renderer();

    /// Returns the name of the Vulkan device in use.
    std::string get_device_name() const;

    /// Copies the meshes, materials and textures of `character` to the GPU. `character` is not needed afterwards.
    Result<ModelId> add(const Character& character);
    /// Frees `model`. An unknown id is ignored.
    void remove(ModelId model);

    /// Copies `material` and the textures that it reads to the GPU, for use in a `MaterialOverride`.
    Result<MaterialId> add(const Material& material, const MaterialOptions& options = {});
    /// Frees `material`. An unknown id is ignored.
    void remove(MaterialId material);

    /// Copies the textures of `effect` to the GPU, with `overrides` replacing some. Shaders are compiled at the first
    /// draw. Add an effect once for each set of textures.
    Result<EffectId> add(const Effect& effect, std::span<const TextureOverride> overrides = {});
    /// Frees `effect`. An unknown id is ignored.
    void remove(EffectId effect);

    /// Copies the pages and frames of `flipbook` to the GPU, for `BatchSprites`.
    Result<SheetId> add(const Flipbook& flipbook);
    /// Copies the image `sheet` to the GPU, for a sprite buffer.
    Result<SheetId> add(const Image& sheet);
    /// Copies `sprites` to a GPU buffer, for `ShaderSprites`. They play `options.grid` on the first page of `sheet`,
    /// which the buffer keeps alive.
    Result<SpriteBufferId> add(SheetId sheet, std::span<const GridSprite> sprites, const SpriteBufferOptions& options);
    /// Releases `sheet`. Sprite buffers that use it stay valid. An unknown id is ignored.
    void remove(SheetId sheet);
    /// Frees `buffer`. An unknown id is ignored.
    void remove(SpriteBufferId buffer);

    /// Copies the models of `desc` and `members` to the GPU, and renders the impostors. The arguments are not needed
    /// afterwards. Fails with `ErrorCode::device_failure` if the device lacks a feature that crowds need.
    Result<CrowdId> add(const CrowdDesc& desc, std::span<const CrowdMember> members);
    /// Replaces the members of `crowd` from index `first` with `members`. On failure, no member changes.
    Result<void> update(CrowdId crowd, size_t first, std::span<const CrowdMember> members);
    /// Frees `crowd`. An unknown id is ignored.
    void remove(CrowdId crowd);

    /// Draws the contributing objects of `scene` from each probe of `layout`, and returns an id for `Scene::probes`.
    Result<ProbesId> bake(const Scene& scene, const ProbeLayout& layout, const BakeSettings& settings = {});
    /// Returns a copy of the layout and the light probe coefficients of `probes`.
    Result<BakedProbes> baked(ProbesId probes) const;
    /// Frees `probes`. An unknown id is ignored.
    void remove(ProbesId probes);

    /// Draws `scene` into an sRGB image of `size` pixels, and waits for the result.
    Result<Image> draw(const Scene& scene, Size size);
    /// Draws `scene` at `size` without reading the image back, and returns the GPU time in seconds.
    Result<double> time(const Scene& scene, Size size);

    /// Returns the counts of the last call to `draw` or `time`.
    FrameStatistics statistics() const;
    /// Returns the world-space box that `object` is culled by. The box is empty if no mesh is visible, and infinite if
    /// an effect's displacement is unbounded. Does no GPU work.
    Result<Bounds> bounds(const Object& object) const;

    /// Morphs and skins `object` on the GPU, as `draw` does, and reads back every mesh instance.
    Result<std::vector<DeformedMesh>> deform(const Object& object);

private:
    friend class Window;
    struct State;
    explicit Renderer(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace kineo::render
