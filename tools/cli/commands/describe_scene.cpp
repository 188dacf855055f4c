#include "describe.h"

namespace kineo::cli {

Json to_json(const scene::SceneFile& file) {
    Json json{{"size", {file.size.width, file.size.height}}, {"duration", file.duration}, {"fps", file.fps}};
    json["clips"] = Json::array();
    for (const scene::SceneObject& object : file.objects) {
        const std::string clip = object.get_clip_name();
        json["objects"].push_back(
            {{"name", object.name}, {"kind", object.get_kind_name()}, {"clip", clip.empty() ? Json() : Json(clip)}});
    }
    json["warnings"] = file.warnings;
    return json;
}

std::string to_text(const scene::SceneFile& file) {
    const auto describe = [](const scene::SceneObject& object) {
        const std::string clip = object.get_clip_name();
        return std::string(object.get_kind_name()) + (clip.empty() ? "" : ", playing " + clip);
    };
    return fmt::format("A scene of {:g} s at {:g} frames a second, {}x{} pixels\n", file.duration, file.fps,
                       file.size.width, file.size.height) +
           format_section("Objects", file.objects, &scene::SceneObject::name, describe);
}

}  // namespace kineo::cli
