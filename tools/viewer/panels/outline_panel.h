#pragma once

#include <imgui.h>

#include <set>

#include "viewer/document/session.h"

namespace kineo::viewer {

/// The left panel: the scene's objects, the selected one's clips and its joints.
class OutlinePanel {
public:
    void draw(Session& session);

private:
    void draw_joints(Session& session, const Skeleton& skeleton);

    ImGuiTextFilter clip_filter_;
    ImGuiTextFilter joint_filter_;
    std::set<uint32_t> collapsed_joints_;
    /// The rows that the lists last scrolled to.
    std::optional<uint32_t> scrolled_joint_;
    std::string scrolled_clip_;
};

/// Previews the clip that is `row_offset` rows after the current one in the selected object's list, with wrapping.
void play_adjacent_clip(Session& session, int row_offset);

}  // namespace kineo::viewer
