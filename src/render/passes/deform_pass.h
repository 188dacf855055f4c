#pragma once

#include <map>
#include <vector>

#include "render/culling.h"

namespace kineo::render {

/// How many of a mesh instance's matrices have a negative determinant, which reverses the winding.
enum class Mirroring : uint8_t { none, all, some };

/// Which of an object's mesh instances to deform.
enum class InstanceFilter : uint8_t {
    all,
    visible,
    /// Those that are visible and, unless the object `is_static`, that no clip animates.
    visible_and_static,
};

/// A mesh instance in world space, for one frame.
struct DeformedInstance {
    const Object* object = nullptr;
    const GpuModel* model = nullptr;
    const MeshInstance* instance = nullptr;
    /// The culling result of the entire object.
    VisibilityResult visibility;
    /// A Vec4 a vertex, as shaders/skinning/deform.glsl describes. There are no tangents if the mesh has none.
    gpu::BufferSlice positions, normals, tangents;
    /// In host memory: the Mat3x4 of each binding.
    gpu::BufferSlice matrices;
    /// The morph weights of the entire object.
    gpu::BufferSlice morph_weights;
    Mirroring mirroring = Mirroring::none;
};

/// Morphs and skins in a compute shader, so that the passes after it all share the result.
class DeformPass {
public:
    explicit DeformPass(const gpu::Device& device);

    /// Appends the object's mesh instances that pass `filter` to `output`, with their vertices in `scratch`.
    void record_pass(const gpu::TransferContext& transfer, const GpuModel& model, const Object& object,
                     const VisibilityResult& visibility, InstanceFilter filter, gpu::Arena& scratch,
                     std::vector<DeformedInstance>& output);
    /// Records the deformation of `bind`, which has the layout of the mesh's bind pose, into new streams of `deformed`.
    void record_vertices(const gpu::TransferContext& transfer, const gpu::BufferSlice& bind, gpu::Arena& scratch,
                         DeformedInstance& deformed);
    /// Records the barrier between deformation and later draws or copies.
    static void record_barrier(const gpu::CommandBuffer& commands);

private:
    /// Creates the pipeline on first use.
    const vk::raii::Pipeline& get_pipeline(const gpu::Device& device, Blending blending);

    gpu::ShaderLayout layout_;
    std::map<Blending, vk::raii::Pipeline> pipelines_;
};

}  // namespace kineo::render
