#pragma once

#include "viewer/document/session.h"

namespace kineo::viewer {

/// The selected object's controller as it runs: its layers, and one layer's states and clips.
class StatesPanel {
public:
    void draw(Session& session);

private:
    size_t layer_index_ = 0;
    /// The chart scrolls to the active state whenever that differs from this one.
    std::string scrolled_state_;
};

}  // namespace kineo::viewer
