#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kineo {

/// Returns `names` in the same order, without duplicates, as Kineo names clips. The first use of a name is unchanged,
/// later uses gain " (2)", " (3)" and so on, and an empty name becomes `default_prefix`, a space and its index.
std::vector<std::string> make_unique_names(std::vector<std::string> names, std::string_view default_prefix);

/// Applies `make_unique_names` to the `name` members of `items`, in place.
template <class Item>
void deduplicate_item_names(std::vector<Item>& items, std::string_view default_prefix) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (Item& item : items) names.push_back(std::move(item.name));
    names = make_unique_names(std::move(names), default_prefix);
    for (size_t index = 0; index < items.size(); ++index) items[index].name = std::move(names[index]);
}

}  // namespace kineo
