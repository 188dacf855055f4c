#include "kineo/skeletal/visibility.h"

#include <algorithm>

#include "core/precondition.h"

namespace kineo {

bool is_visible(const MeshInstance& instance, std::span<const float> morph_weights) noexcept {
    if (instance.hiding_morph) {
        detail::check_buffer_size("is_visible: morph_weights", morph_weights.size(),
                                  size_t{*instance.hiding_morph} + 1);
    }
    return !instance.hidden && !is_hidden_by_morph(instance.hiding_morph, morph_weights);
}

std::vector<Vec3> compute_visible_positions(const Character& character, const Pose& pose) {
    std::vector<Vec3> positions = compute_deformed_positions(character, pose);
    auto input = positions.begin();
    auto output = positions.begin();
    for (const MeshInstance& instance : character.instances) {
        const auto end = input + character.meshes[instance.mesh].vertex_count;
        if (is_visible(instance, pose.morph_weights())) output = output == input ? end : std::copy(input, end, output);
        input = end;
    }
    positions.erase(output, positions.end());
    return positions;
}

}  // namespace kineo
