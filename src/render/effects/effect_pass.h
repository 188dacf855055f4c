#pragma once

#include <deque>
#include <map>

#include "render/effects/effect_program.h"
#include "render/passes/vertex_dispatch.h"

namespace kineo::render {

/// Stores effects. In each frame it applies them to surfaces and displaces vertices.
class EffectPass {
public:
    explicit EffectPass(const gpu::Device& device);

    EffectId add_program(EffectProgram program);
    void remove_program(EffectId effect) { programs_.erase(effect); }

    /// Frees the surfaces of the previous frame.
    void start_frame() { surfaces_.clear(); }
    /// Updates the effect's state to the time and parameters of `instance`, and returns its program. The state is valid
    /// until the next call.
    EffectProgram& update_program(const EffectInstance& instance);
    /// A copy that lasts for the frame.
    Surface& copy_surface(const Surface& surface) { return surfaces_.emplace_back(surface); }

    /// Runs the displacement shader of the surface's effect for each vertex. See `dispatch_vertices` for `Job`.
    template <class Job>
    void displace_vertices(const gpu::CommandBuffer& commands, const Surface& surface, const Job& job) {
        bind_displacement_pipeline(commands, *surface.effect);
        dispatch_vertices(commands, layout_, job);
    }
    /// Records the barrier between displacement or copies and later deformation or draws.
    static void record_barrier(const gpu::CommandBuffer& commands);

private:
    void bind_displacement_pipeline(const gpu::CommandBuffer& commands, const BoundEffect& effect);

    gpu::ShaderLayout layout_;
    std::map<EffectId, EffectProgram> programs_;
    std::deque<Surface> surfaces_;
};

/// Attaches the current state of `program` to `surface`. `alpha_mode` applies to the effect's alpha.
void apply_effect(Surface& surface, EffectProgram& program, AlphaMode alpha_mode, EffectTarget subject,
                  gpu::Arena& staging);

}  // namespace kineo::render
