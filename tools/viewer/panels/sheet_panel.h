#pragma once

#include "viewer/document/session.h"

namespace kineo::viewer {

/// Displays the atlas page of the selected sprite's current frame, with the frames of its clip outlined.
class SheetPanel {
public:
    void draw(Session& session, render::Window& window);

private:
    /// The flipbook and the page that `page_image_` was uploaded from.
    std::shared_ptr<const Flipbook> flipbook_;
    uint32_t page_index_ = 0;
    std::optional<render::OverlayImageId> page_image_;
};

}  // namespace kineo::viewer
