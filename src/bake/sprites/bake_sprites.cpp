#include <algorithm>

#include "bake/sprites/draw_frames.h"
#include "bake/sprites/frame_order.h"
#include "bake/sprites/normal_maps.h"
#include "bake/sprites/pixel_art.h"
#include "bake/sprites/view.h"
#include "support/checks.h"

namespace kineo::bake {
namespace {

void check_sprite_options(const Plan& plan, const SpriteOptions& options) {
    const auto [width, height] = options.size;
    if (std::min(width, height) < SpriteOptions::min_frame_side ||
        std::max(width, height) > SpriteOptions::max_frame_side) {
        throw_error(ErrorCode::invalid_argument, "size is {}x{}; expected {} to {} pixels per side", width, height,
                    SpriteOptions::min_frame_side, SpriteOptions::max_frame_side);
    }
    if (options.directions < 1 || options.directions > SpriteOptions::max_direction_count) {
        throw_error(ErrorCode::invalid_argument, "directions is {}; expected 1 to {}", options.directions,
                    SpriteOptions::max_direction_count);
    }
    check_limit(plan.clips.size() * options.directions, limits::max_clip_count, "clips in all directions");
    const size_t frame_count = size_t{plan.get_frame_count()} * options.directions;
    const size_t max_sprite_count =
        std::min(limits::max_sprite_frame_count, limits::max_decoded_bytes / sizeof(Rgba8) / width / height);
    if (frame_count > max_sprite_count) {
        throw_error(ErrorCode::limit_exceeded,
                    "{} frames of {}x{} exceed the limit of {}: bake fewer clips, directions or frames per second",
                    frame_count, width, height, max_sprite_count);
    }
    if (options.lighting && !std::isnormal(glm::length(options.lighting->to_key)))
        throw_error(ErrorCode::invalid_argument,
                    "lighting.to_key has the length {}; expected a finite direction that is not zero",
                    glm::length(options.lighting->to_key));
    if (options.pixel_art) check_pixel_art(*options.pixel_art);
}

/// A frame lasts one step. A final pose shares the last step with the frame before it, so that the clip keeps its
/// duration, except in a ping-pong, which displays that pose once for both directions.
double compute_frame_seconds(const PlannedClip& clip, uint32_t frame) {
    const bool is_half_step = clip.step_count > 0 && !clip.is_closed_loop() && clip.timing.wrap != Wrap::ping_pong &&
                              frame + 1 >= clip.step_count;
    return std::clamp((is_half_step ? 0.5 : 1) / clip.fps, limits::min_sprite_key_seconds, limits::max_clip_seconds);
}

/// `SpriteSequence::root_path` for one direction of `clip`.
std::vector<Vec4> sample_root_path(const SpriteView& view, size_t direction, const PlannedClip& clip) {
    if (clip.timing.root.empty() || clip.step_count == 0) return {};
    std::vector<Vec4> samples;
    for (uint32_t step = 0; step <= clip.step_count; ++step) {
        const RootMotion motion = view.get_root_motion(direction, clip, step);
        samples.emplace_back(glm::dvec4(motion.translation, motion.yaw));
    }
    // The final pose of a ping-pong has a step of its own.
    if (clip.timing.wrap == Wrap::ping_pong) samples.push_back(samples.back());
    return samples;
}

/// Returns a frame for each of `images`, and the clips that play them.
source::Sprites make_unpacked_sprites(const Plan& plan, const SpriteView& view, std::vector<Image> images) {
    source::Sprites sprites;
    for (const PlannedClip& clip : plan.clips) {
        for (size_t direction = 0; direction < view.yaws.size(); ++direction) {
            SpriteSequence sequence{.name = make_sprite_clip_name(view, clip, direction),
                                    .playback = {.wrap = clip.timing.wrap},
                                    .events = {clip.timing.events.begin(), clip.timing.events.end()},
                                    .root_path = sample_root_path(view, direction, clip)};
            for (uint32_t frame = 0; frame < clip.frame_count; ++frame) {
                const double seconds = compute_frame_seconds(clip, frame);
                Image& image = images[get_first_sprite_index(view, clip, direction) + frame];
                const std::string name = fmt::format("{}_{:03}", sequence.name, frame);
                sequence.keys.push_back({sprites.add_frame(name, std::move(image), seconds), seconds});
                sprites.frames.back().pivot = view.pivot / Vec2(view.size.width, view.size.height);
            }
            sprites.clips.push_back(std::move(sequence));
        }
    }
    return sprites;
}

/// Returns the pixel that contains `socket` in each frame. The rectangle is empty where the socket is outside the
/// frame.
SpriteSlice make_socket_slice(const Skeleton& skeleton, const Plan& plan, const SpriteView& view,
                              const PlannedSocket& socket) {
    SpriteSlice slice{.name = socket.name};
    const Vec2 frame_size(view.size.width, view.size.height);
    for (const PlannedClip& clip : plan.clips) {
        const std::vector<Mat3x4> path = compute_socket_path(skeleton, clip, socket.socket);
        for (size_t direction = 0; direction < view.yaws.size(); ++direction) {
            for (uint32_t frame = 0; frame < clip.frame_count; ++frame) {
                const Vec2 position = view.pivot + Vec2(view.project_point(direction, path[frame].get_translation()));
                const bool is_inside =
                    position.x >= 0 && position.y >= 0 && position.x < frame_size.x && position.y < frame_size.y;
                const glm::ivec2 pixel(is_inside ? position : Vec2(0));
                slice.keys.push_back({.frame = get_first_sprite_index(view, clip, direction) + frame,
                                      .rect = is_inside ? PixelRect{pixel.x, pixel.y, 1, 1} : PixelRect{}});
            }
        }
    }
    return slice;
}

}  // namespace

Result<SpriteBake> bake_sprites(const Character& character, const Plan& plan, const SpriteOptions& options,
                                const ProgressCallback& on_progress) {
    return catch_to_result([&] {
        check_sprite_options(plan, options);
        SpriteBake bake{.view = choose_view(character, plan, options, on_progress)};
        RenderedFrames frames = draw_frames(character, plan, bake.view, options, on_progress);
        if (options.pixel_art) apply_pixel_art(*options.pixel_art, frames.colors);
        for (size_t frame = 0; frame < frames.normals.size(); ++frame) {
            frames.normals[frame] = mask_normals(frames.colors[frame], frames.normals[frame]);
        }

        // Frames of equal colours may have different normals.
        PackOptions packing = options.packing;
        packing.deduplicate = packing.deduplicate && !options.normal_maps;
        const auto pack_images = [&](std::vector<Image> images) {
            const source::Sprites unpacked = make_unpacked_sprites(plan, bake.view, std::move(images));
            return value_or_throw(pack({&unpacked, 1}, packing));
        };
        bake.atlas = pack_images(std::move(frames.colors));
        for (const PlannedSocket& socket : plan.sockets) {
            bake.atlas.slices.push_back(make_socket_slice(character.skeleton, plan, bake.view, socket));
        }
        if (!options.normal_maps) return bake;
        for (source::SpritePage& page : pack_images(std::move(frames.normals)).pages) {
            bake.normal_maps.push_back(make_opaque_normal_map(std::move(page.image)));
        }
        return bake;
    });
}

}  // namespace kineo::bake
