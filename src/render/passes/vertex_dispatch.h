#pragma once

#include <algorithm>

#include "gpu/pipeline.h"

namespace kineo::render {

/// Runs the bound compute shader, in groups of 128, once for each vertex. `Job` is its block of push constants, which
/// has a `first_vertex` and a `vertex_count`.
template <class Job>
void dispatch_vertices(const gpu::CommandBuffer& commands, const gpu::ShaderLayout& layout, Job job) {
    constexpr uint32_t group_size = 128;
    // Vulkan guarantees only 65,535 workgroups per dispatch.
    constexpr uint32_t max_vertices_per_dispatch = 32768 * group_size;
    for (; job.first_vertex < job.vertex_count; job.first_vertex += max_vertices_per_dispatch) {
        const uint32_t batch_vertex_count = std::min(job.vertex_count - job.first_vertex, max_vertices_per_dispatch);
        layout.push_constants(commands, job);
        commands.dispatch((batch_vertex_count + group_size - 1) / group_size, 1, 1);
    }
}

}  // namespace kineo::render
