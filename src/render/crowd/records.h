#pragma once

#include <array>

#include "gpu/arena.h"
#include "kineo/render/crowd.h"
#include "render/shadows/cascades.h"

// The structs of shaders/crowd/crowd.glsl, which describes their fields.
namespace kineo::render {

inline constexpr uint32_t samples_per_pixel = 4;
inline constexpr size_t max_crowd_view_count = 1 + max_cascade_count;
inline constexpr uint32_t crowd_binding = 2;

/// How a mesh is drawn. Each view has one queue per path.
enum class MeshPath : uint8_t { rasterized, splatted };
inline constexpr size_t queues_per_view = 2;

struct PlaybackRecord {
    Ticks start = 0;
    int64_t rate = 0;
    float phase = 0;
    uint32_t clip_and_wrap = 0;
};

struct MemberRecord {
    Vec3 position;
    float yaw;
    uint64_t tint_and_prop;
    float scale;
    float fade_ticks;
    PlaybackRecord playing, previous;
};

struct ClipRecord {
    float duration = 0;
    uint32_t first_frame = 0;
    uint32_t interval_count = 0;
};

struct LayerRecord {
    uint32_t first_command = 0;
    uint32_t sub_mesh_count = 0;
    uint32_t first_list = 0;
    uint32_t level_count = 0;
    std::array<float, 1 + CrowdModel::max_simplified_count> errors{}, max_edge_lengths{};
    uint32_t first_cell = 0;
    float texel = 0;
};

struct CellRecord {
    Vec3 corner{0};
    float plane = 0;
    vk::DeviceAddress texels = 0;
    uint16_t width = 0, height = 0;
    float slope = 0;
};

struct InstanceRecord {
    Mat3x4 placement;
    uint64_t tint = 0;
    uint32_t sample_mask = ~0u;
    uint32_t palette = 0;
};

struct alignas(16) ViewRecord {
    std::array<Vec4, 4> to_screen{};
    std::array<Vec4, 6> planes{};
    glm::uvec2 size{0};
    uint32_t first_texel = 0;
    float pixels_per_meter = 0;
    float detail = 1;
};

struct CounterRecord {
    glm::uvec3 splat_group_count{0, 1, 1};
    uint32_t impostor_list_count = 0;
    uint32_t posed_count = 0;
    uint32_t visible_count = 0;
    uint32_t impostor_count = 0;
    std::array<uint32_t, 32> size_histogram{};
};

/// An indirect draw command. An indirect dispatch command is padded to the same size.
using CommandRecord = vk::DrawIndexedIndirectCommand;

struct CrowdUniforms {
    Mat3x4 placement;
    Vec4 sphere;
    Ticks time_ticks;
    vk::DeviceAddress members, poses, clips, layers, cells, directions;
    vk::DeviceAddress counters, commands, lists, jobs, instances, impostor_list;
    vk::DeviceAddress splats, shadow_splats;
    uint32_t member_count, has_poses, max_mesh_count, view_count, commands_per_queue, lists_per_queue;
    float size, impostor_pixels, placement_scale;
    std::array<ViewRecord, max_crowd_view_count> views;
};

static_assert(sizeof(MemberRecord) == 80 && sizeof(CrowdPose) == 80 && sizeof(CellRecord) == 32);

}  // namespace kineo::render
