#pragma once

#include "viewer/document/session.h"
#include "viewer/platform/debug_draw.h"

// The line and point overlays of the viewport.
namespace kineo::viewer {

struct PosedSkeleton {
    const Skeleton& skeleton;
    const ModelPose& pose;
    Mat3x4 placement;

    Vec3 get_position(uint32_t joint) const { return placement.transform_point(pose.get_position(joint)); }
};

void draw_skeleton(const DebugDraw& debug_draw, const PosedSkeleton& posed);
/// Draws the position, the axes and the name of `joint`.
void draw_joint(const DebugDraw& debug_draw, const PosedSkeleton& posed, uint32_t joint);
std::optional<uint32_t> find_hovered_joint(const DebugDraw& debug_draw, const PosedSkeleton& posed);

/// Draws the culling bounds of the selected object.
void draw_bounds(const DebugDraw& debug_draw, Session& session, const render::Scene& frame, render::Renderer& renderer);
/// Draws the scene's probes, and the point at which the selected object samples them.
void draw_probes(const DebugDraw& debug_draw, Session& session, const render::Scene& frame, render::Renderer& renderer);

}  // namespace kineo::viewer
