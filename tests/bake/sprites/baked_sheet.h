#pragma once

#include "kineo/bake/sprites.h"
#include "kineo/cook/character.h"
#include "render/render_fixture.h"

namespace kineo::test {

/// Level with the foot, which is the origin, unlit, and at 4 pixels to a metre.
inline bake::SpriteOptions make_side_view_options() {
    return {.directions = 1, .size = {64, 64}, .foot = Vec3(0), .elevation = 0, .pixels_per_metre = 4, .lighting = {}};
}

struct BakedSheet {
    BakedSheet(const source::Model& model, const bake::SpriteOptions& options,
               const bake::PlanOptions& plan_options = {.fps = 10})
        : character(unwrap(cook(model))),
          plan(unwrap(bake::make_plan(character, plan_options))),
          sheet(unwrap(bake::bake_sprites(character, plan, options))) {}

    Image get_colors(size_t frame) const { return sheet.atlas.get_frame_image(frame); }
    Image get_normals(size_t frame) const {
        return sheet.atlas.frames[frame].extract_image(sheet.normal_maps[sheet.atlas.frames[frame].page]);
    }
    /// Of the frame's visible pixels, from the pivot.
    PixelRect get_frame_rect(size_t frame) const {
        const AtlasRegion& region = sheet.atlas.frames[frame];
        const glm::ivec2 corner = region.offset - glm::ivec2(glm::round(region.pivot * Vec2(region.size)));
        return {corner.x, corner.y, region.rect.width, region.rect.height};
    }
    /// The normal map's, so many pixels right of and below the pivot.
    Vec3 sample_normal(size_t frame, Vec2 pivot_offset) const {
        const glm::uvec2 pixel_position(sheet.view.pivot + pivot_offset);
        const Rgba8 pixel = get_normals(frame).at(pixel_position.x, pixel_position.y);
        return Vec3(pixel.r, pixel.g, pixel.b) / 127.5f - 1.0f;
    }

    Character character;
    bake::Plan plan;
    bake::SpriteBake sheet;
};

/// Adds a clip with a key every 0.1 s that puts the first joint at each place in turn.
inline source::Clip& add_translation_clip(source::Model& model, const std::string& name,
                                          std::initializer_list<glm::dvec3> positions) {
    source::Clip& clip = model.clips.emplace_back(source::Clip{.name = name});
    source::Curve<glm::dvec3>& curve = clip.node_tracks.emplace_back().translation;
    for (const glm::dvec3 position : positions) curve.add(static_cast<double>(curve.times.size()) / 10, position);
    clip.duration = curve.times.back();
    return clip;
}

}  // namespace kineo::test
