#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "mannequin.h"

namespace kineo::test {

inline const source::Model& get_mannequin() {
    static const source::Model model = mannequin::make_model();
    return model;
}

/// Throws if there is no such joint.
inline size_t find_joint(const std::string& name) {
    const auto& nodes = get_mannequin().nodes;
    const auto match = std::ranges::find(nodes, "mixamorig:" + name, &source::Node::name);
    if (match == nodes.end()) throw std::out_of_range("no joint is named " + name);
    return static_cast<size_t>(match - nodes.begin());
}

}  // namespace kineo::test
