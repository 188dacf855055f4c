#include "kineo/scene/morphs.h"

#include <map>

#include "support/names.h"

namespace kineo::scene {

std::vector<std::string> make_unique_morph_names(const Character& character) {
    struct Morph {
        std::string name;
        std::string_view instance_name;
    };
    std::vector<Morph> morphs(character.skeleton.get_rest_pose().morph_weights().size());
    for (const MeshInstance& instance : character.instances) {
        size_t index = instance.first_morph;
        for (const std::string& name : character.meshes[instance.mesh].morph_names) {
            morphs[index++] = {name, instance.name};
        }
    }
    std::map<std::string, size_t> name_counts;
    for (const Morph& morph : morphs) ++name_counts[morph.name];
    for (Morph& morph : morphs) {
        if (name_counts[morph.name] > 1) morph.name = std::string(morph.instance_name) + "/" + morph.name;
    }
    deduplicate_item_names(morphs, "morph");

    std::vector<std::string> names;
    names.reserve(morphs.size());
    for (Morph& morph : morphs) names.push_back(std::move(morph.name));
    return names;
}

}  // namespace kineo::scene
