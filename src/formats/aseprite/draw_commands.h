#pragma once

#include "formats/aseprite/document.h"

namespace kineo::formats::aseprite {

/// One operation in compositing a frame.
struct DrawCommand {
    enum class Kind : uint8_t {
        draw_cel,
        /// Pushes a transparent image, which the following commands draw to.
        begin_group,
        /// Pops the group's image and blends it onto the previous one.
        end_group,
    };

    Kind kind;
    const Layer* layer;
    const Cel* cel = nullptr;
};

/// The commands that draw the frame's visible cels, from back to front.
std::vector<DrawCommand> list_draw_commands(const Document& document, const Frame& frame);

}  // namespace kineo::formats::aseprite
