#include "support/names.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace kineo {

std::vector<std::string> make_unique_names(std::vector<std::string> names, std::string_view default_prefix) {
    std::set<std::string> used_names(names.begin(), names.end());
    std::set<std::string> first_uses;
    std::map<std::string, int> last_numbers;
    for (size_t index = 0; index < names.size(); ++index) {
        std::string& name = names[index];
        if (!name.empty() && first_uses.insert(name).second) continue;
        if (name.empty()) name = fmt::format("{} {}", default_prefix, index);

        const std::string stem = name;
        while (!used_names.insert(name).second) {
            name = fmt::format("{} ({})", stem, ++last_numbers.try_emplace(stem, 1).first->second);
        }
    }
    return names;
}

}  // namespace kineo
