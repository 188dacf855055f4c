#pragma once

#include "kineo/core/image.h"
#include "process.h"

struct _XDisplay;

namespace kineo::test {

/// A private Xvfb server without a window manager, with at most one window.
class XDisplay {
public:
    XDisplay();
    XDisplay(const XDisplay&) = delete;
    XDisplay& operator=(const XDisplay&) = delete;
    ~XDisplay();

    const std::string& get_name() const { return name_; }
    /// Returns the viewable window, or 0.
    unsigned long find_window() const;
    std::string get_title() const;
    Image take_screenshot() const;

    /// Drags files onto the window, as a file manager does.
    void drop_files(const std::vector<std::filesystem::path>& files) const;
    /// Marks and unmaps the window, as a window manager does, or restores it.
    void set_minimized(unsigned long window, bool is_minimized) const;

private:
    unsigned long intern_atom(const char* name) const;

    Process server_;
    std::string name_;
    _XDisplay* display_ = nullptr;
};

}  // namespace kineo::test
