#include "kineo/render/renderer.h"

#include <algorithm>

#include "render/renderer_state.h"
#include "render/resource_table.h"

namespace kineo::render {
namespace {

template <class Vector>
std::vector<Vector> read_vectors(const gpu::BufferSlice& slice) {
    const auto values = slice.as_span<const Vec4>();
    std::vector<Vector> result(values.size());
    std::ranges::transform(values, result.begin(), [](Vec4 value) { return Vector(value); });
    return result;
}

}  // namespace

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

Result<Renderer> Renderer::create(const RendererOptions& options) {
    return gpu::catch_device_errors([&] { return Renderer(std::make_unique<State>(options)); });
}

std::string Renderer::get_device_name() const {
    return state_->device.get_name();
}

Result<ModelId> Renderer::add(const Character& character) {
    return gpu::catch_device_errors([&] {
        return state_->models.emplace(make_resource_id<ModelId>(), state_->upload<GpuModel>(character)).first->first;
    });
}

void Renderer::remove(ModelId model) {
    state_->models.erase(model);
}

Result<MaterialId> Renderer::add(const Material& material, const MaterialOptions& options) {
    return gpu::catch_device_errors(
        [&] { return state_->material_pass.add_material(state_->upload<GpuMaterial>(material, options)); });
}

void Renderer::remove(MaterialId material) {
    state_->material_pass.remove_material(material);
}

Result<EffectId> Renderer::add(const Effect& effect, std::span<const TextureOverride> overrides) {
    return gpu::catch_device_errors(
        [&] { return state_->effect_pass.add_program(state_->upload<EffectProgram>(effect, overrides)); });
}

void Renderer::remove(EffectId effect) {
    state_->effect_pass.remove_program(effect);
}

Result<SheetId> Renderer::add(const Flipbook& flipbook) {
    return gpu::catch_device_errors([&] { return state_->sprite_pass.add_sheet(state_->upload<GpuSheet>(flipbook)); });
}

Result<SheetId> Renderer::add(const Image& sheet) {
    return gpu::catch_device_errors([&] { return state_->sprite_pass.add_sheet(state_->upload<GpuSheet>(sheet)); });
}

Result<SpriteBufferId> Renderer::add(SheetId sheet, std::span<const GridSprite> sprites,
                                     const SpriteBufferOptions& options) {
    SpritePass& pass = state_->sprite_pass;
    return gpu::catch_device_errors(
        [&] { return pass.add_buffer(state_->upload<GpuSpriteBuffer>(pass.get_sheet(sheet), sprites, options)); });
}

void Renderer::remove(SheetId sheet) {
    state_->sprite_pass.remove_sheet(sheet);
}

void Renderer::remove(SpriteBufferId buffer) {
    state_->sprite_pass.remove_buffer(buffer);
}

Result<CrowdId> Renderer::add(const CrowdDesc& desc, std::span<const CrowdMember> members) {
    return gpu::catch_device_errors([&] { return state_->crowd_pass.add_crowd(desc, members); });
}

Result<void> Renderer::update(CrowdId crowd, size_t first, std::span<const CrowdMember> members) {
    return gpu::catch_device_errors([&] { state_->crowd_pass.update_members(crowd, first, members); });
}

void Renderer::remove(CrowdId crowd) {
    state_->crowd_pass.remove_crowd(crowd);
}

Result<Image> Renderer::draw(const Scene& scene, Size size) {
    return gpu::catch_device_errors([&] {
        RenderTarget& render_target = state_->get_render_target(scene, size);
        gpu::BufferSlice pixels;
        state_->submit_frame([&](const gpu::TransferContext& transfer) {
            state_->record_scene(transfer, scene, render_target);
            pixels = render_target.color.download(transfer);
        });
        return render_target.to_image(pixels);
    });
}

Result<double> Renderer::time(const Scene& scene, Size size) {
    return gpu::catch_device_errors([&] {
        RenderTarget& render_target = state_->get_render_target(scene, size);
        state_->staging.reset();
        state_->scratch.reset();
        return state_->device.measure_seconds([&](const gpu::CommandBuffer& commands) {
            state_->record_scene({state_->device, commands, state_->staging}, scene, render_target);
        });
    });
}

FrameStatistics Renderer::statistics() const {
    FrameStatistics statistics = state_->statistics;
    statistics.crowds = state_->crowd_pass.get_statistics();
    return statistics;
}

Result<Bounds> Renderer::bounds(const Object& object) const {
    return gpu::catch_device_errors([&] { return state_->compute_bounds(object); });
}

Result<std::vector<DeformedMesh>> Renderer::deform(const Object& object) {
    return gpu::catch_device_errors([&] {
        std::vector<DeformedInstance> meshes;
        state_->submit_frame([&](const gpu::TransferContext& transfer) {
            state_->deform_pass.record_pass(transfer, state_->get_model(object), object, {}, InstanceFilter::all,
                                            state_->scratch, meshes);
            DeformPass::record_barrier(transfer.commands);
            for (DeformedInstance& mesh : meshes) {
                for (gpu::BufferSlice* slice : {&mesh.positions, &mesh.normals, &mesh.tangents}) {
                    *slice = transfer.copy(*slice, transfer.staging);
                }
            }
        });
        std::vector<DeformedMesh> result;
        result.reserve(meshes.size());
        for (const DeformedInstance& mesh : meshes) {
            result.push_back({read_vectors<Vec3>(mesh.positions), read_vectors<Vec3>(mesh.normals),
                              read_vectors<Vec4>(mesh.tangents)});
        }
        return result;
    });
}

}  // namespace kineo::render
