#pragma once

#include "viewer/document/session.h"

namespace kineo::viewer {

/// A modal dialog that takes the path of a file to open or to save.
class FileDialog {
public:
    enum class Purpose : uint8_t { open, save_screenshot, save_scene };

    void open_for(Purpose purpose, const Session& session);
    bool is_open() const { return purpose_.has_value(); }
    /// Returns the path and the error message, whose glyphs the font needs.
    std::string get_displayed_text() const { return path_ + error_message_; }

    /// Returns the path in the frame in which the user confirms it. A file to save has then been written.
    std::optional<std::pair<Purpose, std::filesystem::path>> draw(Session& session);

private:
    void draw_save_options(const Session& session);
    Result<void> save_file(Session& session);

    std::optional<Purpose> purpose_;
    std::string path_;
    std::string error_message_;
    SceneSaveOptions save_options_;
    /// The existing file that the user has been warned about. A second confirmation replaces it.
    std::string confirmed_path_;
    bool needs_focus_ = false;
};

}  // namespace kineo::viewer
