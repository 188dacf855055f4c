#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "document/json/json.h"
#include "kineo/formats/file_resolver.h"
#include "kineo/source/sprites.h"

namespace kineo::formats::atlas {

struct FrameEntry {
    /// The key in a hash, or the `filename` in an array.
    std::string_view name;
    Json frame;
};

/// The JSON of one page.
struct Sheet {
    /// Keeps the views valid.
    std::shared_ptr<const JsonTree> document;
    /// The path of the JSON file, relative to the first file's directory.
    std::string file;
    bool is_in_first_file = false;
    /// Holds `image`, `size` and `scale`.
    Json meta;
    /// In file order.
    std::vector<FrameEntry> entries;
    std::vector<std::pair<std::string_view, Json>> animations;

    /// Returns `function()`. Errors gain the file name as context, except in the first file, which the caller names.
    template <class Function>
    decltype(auto) with_file_context(const Function& function) const {
        try {
            return function();
        } catch (const ErrorException& exception) {
            if (is_in_first_file) throw;
            throw ErrorException(exception.get_error().with_context(file));
        }
    }
};

/// The pages of the file, followed by those of its `related_multi_packs`.
std::vector<Sheet> read_sheets(std::string_view text, std::string_view file_name, const Neighbours& resolver);

/// Throws if the pages' image headers declare more pixels than the limit.
void check_page_pixel_limit(std::span<const Sheet> sheets, const Neighbours& resolver);

/// Finds and decodes the sheet's image.
source::SpritePage read_page(const Sheet& sheet, const Neighbours& resolver, std::vector<std::string>& warnings);

}  // namespace kineo::formats::atlas
