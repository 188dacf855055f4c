#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "json.h"
#include "kineo/formats/controller.h"
#include "kineo/load/flipbook_info.h"
#include "kineo/scene/scene_file.h"

// The text and JSON output of `kineo info` for each kind of asset.
namespace kineo::cli {

Json to_json(const Character& character);
std::string to_text(const Character& character);

/// A clip's duration, wrap and root motion, as columns of a row.
std::string to_text(const ClipTiming& timing);

Json to_json(const Flipbook& flipbook);
std::string to_text(const Flipbook& flipbook);
Json to_json(const FlipbookInfo& flipbook);
std::string to_text(const FlipbookInfo& flipbook);

Json to_json(const ControllerFile& file);
std::string to_text(const ControllerFile& file);

Json to_json(const Effect& effect);
std::string to_text(const Effect& effect);

Json to_json(const scene::SceneFile& file);
std::string to_text(const scene::SceneFile& file);

/// A heading, and a row for each item with its name in a column.
template <class Items, class Name, class Describe>
std::string format_section(std::string_view heading, const Items& items, Name name, Describe describe) {
    if (items.empty()) return "";
    size_t width = 0;
    for (const auto& item : items) width = std::max(width, std::min<size_t>(std::invoke(name, item).size(), 40));
    std::string text = fmt::format("\n{} ({})\n", heading, items.size());
    for (const auto& item : items) text += fmt::format("  {:{}}  {}\n", std::invoke(name, item), width, describe(item));
    return text;
}

inline std::string format_count(size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace kineo::cli
