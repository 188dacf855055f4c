#include <algorithm>

#include "bake/sidecar.h"
#include "bake/sprites/frame_order.h"
#include "kineo/formats/atlas.h"
#include "kineo/formats/image.h"
#include "support/error.h"

namespace kineo::bake {
namespace {

/// To a thousandth, which hides the noise of projecting.
Sidecar to_rounded_array(std::initializer_list<float> values) {
    Sidecar array = Sidecar::array();
    for (const double value : values) array.push_back(std::round(value * 1000) / 1000 + 0.0);
    return array;
}

/// Returns the socket's position from `SpriteView::project_point`, and the clockwise angle from up to its +Y axis.
Sidecar project_socket(const SpriteView& view, size_t direction, const Mat3x4& matrix) {
    const Vec3 position = view.project_point(direction, matrix.get_translation());
    const Vec3 up_direction =
        view.project_point(direction, matrix.transform_point({0, 1 / view.pixels_per_metre, 0})) - position;
    return to_rounded_array({position.x, position.y, position.z, std::atan2(up_direction.x, -up_direction.y)});
}

/// How far to have moved the sprite, in pixels right and down, at each step and at the end.
Sidecar project_root_motion(const SpriteView& view, size_t direction, const PlannedClip& clip) {
    if (clip.timing.root.empty()) return nullptr;
    Sidecar offsets = Sidecar::array();
    for (uint32_t step = 0; step <= clip.step_count; ++step) {
        const Vec3 translation = view.get_root_motion(direction, clip, step).translation;
        const Vec3 view_offset = glm::conjugate(view.camera.rotation) * translation * view.pixels_per_metre;
        offsets.push_back(to_rounded_array({view_offset.x, -view_offset.y}));
    }
    return offsets;
}

Sidecar describe_directions(const Skeleton& skeleton, const Plan& plan, const SpriteView& view,
                            const PlannedClip& clip) {
    Sidecar directions = Sidecar::array();
    for (size_t direction = 0; direction < view.yaws.size(); ++direction) {
        directions.push_back({{"name", make_sprite_clip_name(view, clip, direction)},
                              {"first_frame", get_first_sprite_index(view, clip, direction)},
                              {"root_motion", project_root_motion(view, direction, clip)},
                              {"sockets", Sidecar::object()}});
    }
    for (const auto& [name, socket] : plan.sockets) {
        for (const Mat3x4& matrix : compute_socket_path(skeleton, clip, socket)) {
            for (size_t direction = 0; direction < view.yaws.size(); ++direction) {
                directions[direction]["sockets"][name].push_back(project_socket(view, direction, matrix));
            }
        }
    }
    return directions;
}

Sidecar describe_sprites(const Skeleton& skeleton, const Plan& plan, const SpriteView& view) {
    Sidecar clips = Sidecar::array();
    for (const PlannedClip& clip : plan.clips) {
        Sidecar clip_entry = describe_clip(skeleton, plan, clip);
        clip_entry["first_frame"] = get_first_sprite_index(view, clip, 0);
        clip_entry["directions"] = describe_directions(skeleton, plan, view, clip);
        clips.push_back(std::move(clip_entry));
    }
    return {{"size", {view.size.width, view.size.height}},
            {"pivot", to_rounded_array({view.pivot.x, view.pivot.y})},
            {"foot", to_json_array(std::array{view.foot.x, view.foot.y, view.foot.z})},
            {"pixels_per_metre", to_json_array(std::array{view.pixels_per_metre})[0]},
            {"yaws", to_json_array(view.yaws)},
            {"clips", std::move(clips)}};
}

}  // namespace

Result<std::vector<OutputFile>> sprite_files(const Character& character, const Plan& plan, const SpriteBake& bake,
                                             std::string_view stem) {
    return catch_to_result([&] {
        std::vector<OutputFile> files;
        const std::string atlas_name = fmt::format("{}.json", stem);
        Sidecar sidecar{{"kind", "sprites"}, {"version", 1}, {"atlas", atlas_name}, {"normal_maps", Sidecar::array()}};
        for (size_t page = 0; page < bake.normal_maps.size(); ++page) {
            files.push_back({formats::get_atlas_page_stem(atlas_name, page) + "_n.png",
                             value_or_throw(formats::write_png(bake.normal_maps[page]))});
            sidecar["normal_maps"].push_back(files.back().name);
        }
        sidecar.update(describe_sprites(character.skeleton, plan, bake.view));
        files.push_back(make_sidecar_file(fmt::format("{}.sprites.json", stem), sidecar));
        for (formats::AtlasFile& file : value_or_throw(formats::write_atlas(bake.atlas, atlas_name))) {
            files.push_back({std::move(file.name), std::move(file.bytes)});
        }
        return files;
    });
}

}  // namespace kineo::bake
