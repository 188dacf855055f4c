#include "formats/aseprite/draw_commands.h"

#include <algorithm>
#include <ranges>

namespace kineo::formats::aseprite {
namespace {

/// Orders a cel or a group among those that it is blended with.
struct SortKey {
    bool is_above_background;
    int32_t draw_order;
    int32_t z_index;
    uint32_t layer;

    auto operator<=>(const SortKey&) const = default;
};

/// The sort keys of a cel's groups, outermost first, followed by the key of the cel.
using SortPath = std::vector<SortKey>;

SortPath make_sort_path(const Document& document, const Cel& cel) {
    const Layer& layer = document.layers[cel.layer];
    SortPath path{{!layer.is_background, layer.draw_order + cel.z_index, cel.z_index, cel.layer}};
    for (auto group = layer.parent; group && document.has_group_blending; group = document.layers[*group].parent) {
        path.push_back({true, document.layers[*group].draw_order, 0, *group});
    }
    std::ranges::reverse(path);
    return path;
}

}  // namespace

std::vector<DrawCommand> list_draw_commands(const Document& document, const Frame& frame) {
    std::vector<SortPath> paths;
    for (const auto& [index, cel] : frame.cels) {
        const Layer& layer = document.layers[index];
        if (layer.is_visible && !layer.is_group) paths.push_back(make_sort_path(document, cel));
    }
    std::ranges::sort(paths);

    std::vector<DrawCommand> commands;
    SortPath open_groups;
    const auto close_groups_to_depth = [&](size_t depth) {
        for (; open_groups.size() > depth; open_groups.pop_back()) {
            commands.push_back({DrawCommand::Kind::end_group, &document.layers[open_groups.back().layer]});
        }
    };
    for (const SortPath& path : paths) {
        close_groups_to_depth(std::ranges::mismatch(open_groups, path).in1 - open_groups.begin());
        while (open_groups.size() + 1 < path.size()) {
            open_groups.push_back(path[open_groups.size()]);
            commands.push_back({DrawCommand::Kind::begin_group, &document.layers[open_groups.back().layer]});
        }
        const uint32_t layer = path.back().layer;
        commands.push_back({DrawCommand::Kind::draw_cel, &document.layers[layer], &frame.cels.at(layer)});
    }
    close_groups_to_depth(0);
    return commands;
}

}  // namespace kineo::formats::aseprite
