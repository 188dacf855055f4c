#include "formats/gltf/write/model_data/weights.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "formats/gltf/write/model_data/size_limit.h"

namespace kineo::formats::glb {
namespace {

void normalize_influences(std::span<const Influence> influences, std::vector<Influence>& normalized) {
    normalized.assign(influences.begin(), influences.end());
    std::ranges::sort(normalized, {}, [](const Influence& influence_entry) {
        return std::pair(influence_entry.binding, influence_entry.weight);
    });
    double total = 0;
    for (size_t index = 0; index < normalized.size(); ++index) {
        total += normalized[index].weight;
        if (index > 0 && normalized[index].binding == normalized[index - 1].binding)
            normalized[index].weight += std::exchange(normalized[index - 1].weight, 0);
    }
    if (total == 0) {
        normalized.assign(1, {0, 1});
        return;
    }
    for (Influence& influence : normalized) influence.weight = static_cast<float>(influence.weight / total);
    std::erase_if(normalized, [](const Influence& influence) { return influence.weight == 0; });
    std::ranges::sort(normalized, {}, [](const Influence& influence_entry) {
        return std::pair(-influence_entry.weight, influence_entry.binding);
    });
}

}  // namespace

std::vector<WeightSet> make_weight_sets(const source::Mesh& mesh) {
    const size_t slot_count = 4 * mesh.positions.size();
    std::vector<WeightSet> sets;
    std::vector<Influence> influences;
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        normalize_influences(mesh.get_influences(vertex), influences);
        const size_t is_required = (influences.size() + 3) / 4;
        if (is_required > sets.size()) {
            check_file_size(is_required * slot_count * (sizeof(uint16_t) + sizeof(float)));
            sets.resize(is_required, {std::vector<uint16_t>(slot_count), std::vector<float>(slot_count)});
        }
        for (size_t index = 0; index < influences.size(); ++index) {
            const auto [binding, weight] = influences[index];
            if (binding > std::numeric_limits<uint16_t>::max())
                throw_error(ErrorCode::limit_exceeded, "binding index is {}; expected at most 65535", binding);
            sets[index / 4].joints[4 * vertex + index % 4] = static_cast<uint16_t>(binding);
            sets[index / 4].weights[4 * vertex + index % 4] = weight;
        }
    }
    return sets;
}

}  // namespace kineo::formats::glb
