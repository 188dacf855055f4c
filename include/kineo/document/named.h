#pragma once

#include <string>

namespace kineo::document {

/// One entry of a JSON object whose keys are names of the author's choice. A vector of entries keeps the file's order.
template <class T>
struct Named {
    std::string name;
    T value{};

    bool operator==(const Named&) const = default;
};

}  // namespace kineo::document
