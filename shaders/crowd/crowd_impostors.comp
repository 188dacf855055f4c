#version 460
// Draws impostors into the camera's samples and the cascades' texels, where an atomic minimum keeps the nearest. For
// things of a few pixels that is many times faster than a rasteriser.
//
// A member has four invocations. Each takes one sample of every pixel, or every fourth row of a shadow, and chooses its
// own clip, frame and direction; together they fade from one to the next.

#include "crowd/crowd.glsl"
#include "crowd/member.glsl"
#include "crowd/surfel.glsl"

layout(local_size_x = members_per_splat_group * samples_per_pixel) in;

// As in src/render/crowd/impostor_baker.cpp.
const uint yaw_count = 16, pitch_count = 4;
const float pitch_step = radians(25);
const float cell_depth = 256;

// The offset of an impostor away from the light, in texels, so that it does not shadow its own mesh.
const float shadow_offset_texels = 3;

uint get_lane_index() {
    return gl_LocalInvocationID.x % samples_per_pixel;
}

// Four evenly spread numbers from 0 to 1, one for each invocation, in one of four orders.
float get_dither_value(uint order) {
    return ((get_lane_index() ^ order) + 0.5) / samples_per_pixel;
}

// Rounds to the nearest integer, except that invocations round differently near the midpoint.
float round_with_dither(float value, uint order) {
    return floor(value + mix(0.25, 0.75, get_dither_value(order)));
}

uint choose_frame(PoseJob job) {
    float remaining_weight = get_dither_value(0) * dot(job.weights, vec4(1));
    uint index = 0;
    float seconds = 0;
    for (int slot = 0; slot < 4; ++slot) {
        if (remaining_weight >= 0 && job.weights[slot] > 0) {
            index = job.clips[slot];
            seconds = job.seconds[slot];
        }
        remaining_weight -= job.weights[slot];
    }
    Clip clip = crowd.clips.values[index];
    return clip.first_frame +
           uint(round_with_dither(clamp(seconds / max(clip.duration, 1e-9), 0, 1) * clip.interval_count, 1));
}

// The first-order approximation of a projection around one point.
struct LocalProjection {
    vec2 pixel;
    mat2x3 gradients;  // Of the pixel's x and y.
};

LocalProjection linearize_projection(mat4 to_screen, vec3 point) {
    vec4 projected = vec4(point, 1) * to_screen;
    vec2 pixel = projected.xy / projected.w;
    return LocalProjection(pixel, mat2x3(to_screen[0].xyz - pixel.x * to_screen[3].xyz,
                              to_screen[1].xyz - pixel.y * to_screen[3].xyz) / projected.w);
}

uint choose_direction(mat4 to_screen) {
    mat2x3 gradients = linearize_projection(to_screen, crowd.sphere.xyz).gradients;
    vec3 to_eye = normalize(cross(gradients[0], gradients[1]));
    if (dot(to_eye, to_screen[2].xyz) > 0) to_eye = -to_eye;
    float pitch_index = round_with_dither(asin(clamp(to_eye.y, 0, 1)) / pitch_step, 2);
    float yaw_index = round_with_dither((atan(to_eye.x, to_eye.z + 1e-9) / radians(360) + 1) * yaw_count, 3);
    return min(uint(pitch_index), pitch_count - 1) * yaw_count + uint(yaw_index) % yaw_count;
}

struct Impostor {
    uint frame;
    uint direction;
    mat4 to_screen;  // From the model, by rows.
    mat3 to_world;   // For normals in the direction's axes.
};

uvec2 get_cell_size(Cell cell) {
    return uvec2(cell.width_and_height & 0xffff, cell.width_and_height >> 16);
}

// If the cell covers `cell_position`, writes the surfel and its depth behind the cell's plane, in texels, and returns
// true.
bool sample_cell(Cell cell, vec2 cell_position, inout uvec2 words, inout float depth_offset) {
    if (!all(greaterThanEqual(cell_position, vec2(0))) || !all(lessThan(cell_position, get_cell_size(cell))))
        return false;
    uvec2 texel_words = cell.texels.values[uint(cell_position.y) * get_cell_size(cell).x + uint(cell_position.x)];
    if (texel_words.y == 0) return false;
    words = texel_words;
    depth_offset = decode_splat_depth(texel_words) * cell_depth - cell.plane - cell.slope * cell_position.y;
    return true;
}

void splat_impostor(uint view, Impostor impostor, uint layer, vec3 tint) {
    float texel = crowd.layers.values[layer].texel;
    Cell cell = crowd.cells.values[crowd.layers.values[layer].first_cell + impostor.frame * yaw_count * pitch_count +
                                   impostor.direction];
    uvec2 texels = get_cell_size(cell);

    // The cell's plane: one texel across, one down, and one away from where it was seen.
    mat3 axes = mat3(crowd.directions.values[impostor.direction]) * texel;
    mat3 cell_axes = mat3(axes[0], -axes[1] - cell.slope * axes[2], -axes[2]);
    LocalProjection projection = linearize_projection(impostor.to_screen, cell.corner);
    mat2 to_pixels = mat2(cell_axes[0] * projection.gradients, cell_axes[1] * projection.gradients);
    mat2 to_texels = inverse(to_pixels);
    // How a line of sight moves over the cell as it goes behind the plane.
    vec2 parallax = -(to_texels * (cell_axes[2] * projection.gradients));
    float corner_depth = dot(vec4(cell.corner, 1), impostor.to_screen[2]);
    vec3 depth_gradient = impostor.to_screen[2].xyz * cell_axes;

    vec2 screen_width_axis = to_pixels[0] * texels.x, screen_height_axis = to_pixels[1] * texels.y;
    vec2 screen_extent = abs(screen_width_axis) + abs(screen_height_axis);
    if (!(max(screen_extent.x, screen_extent.y) < max_splat_size)) return;
    vec2 origin = projection.pixel - (view == camera_view_index ? sample_positions[get_lane_index()] : vec2(0.5));
    vec2 min_corner = origin + min(screen_width_axis, 0) + min(screen_height_axis, 0);
    uvec2 size = crowd.views[view].size;
    uvec2 first = uvec2(clamp(ceil(min_corner), vec2(0), size)),
          end = uvec2(clamp(ceil(min_corner + screen_extent), vec2(0), size));
    uint row_step = view == camera_view_index ? 1 : samples_per_pixel;
    if (view != camera_view_index) first.y += (get_lane_index() - first.y) % row_step;

    for (uint y = first.y; y < end.y; y += row_step) {
        for (uint x = first.x; x < end.x; ++x) {
            vec2 cell_position = to_texels * (vec2(x, y) - origin);
            uvec2 words;
            float depth_offset;
            // The first lookup gives the silhouette, and the second corrects the interior for parallax.
            if (!sample_cell(cell, cell_position, words, depth_offset)) continue;
            sample_cell(cell, cell_position + parallax * depth_offset, words, depth_offset);
            float depth =
                corner_depth + dot(depth_gradient, vec3(cell_position + parallax * depth_offset, depth_offset));
            if (view != camera_view_index) {
                splat_shadow(view, uvec2(x, y), depth + shadow_offset_texels * depth_gradient.z);
            } else if (depth >= 0 && depth <= 1) {
                Surfel surfel = unpack_splat_surfel(words);
                surfel.surface.color *= tint;
                surfel.surface.normal = impostor.to_world * surfel.surface.normal;
                atomicMin(crowd.splats.values[get_sample_index(uvec2(x, y), size.x, get_lane_index())],
                          pack64(add_splat_depth(pack_splat_surfel(surfel), depth)));
            }
        }
    }
}

void main() {
    uint list_index = gl_GlobalInvocationID.x / samples_per_pixel;
    if (list_index >= crowd.counters.impostor_list_count) return;
    ImpostorEntry impostor_entry = crowd.impostor_list.values[list_index];
    uint views = impostor_entry.views_and_samples & 0xffff;
    if ((impostor_entry.views_and_samples >> 16 + get_lane_index() & 1) != 0) views &= ~(1u << camera_view_index);

    mat3x4 placement = compute_member_transform(impostor_entry.member).placement;
    vec3 tint = unpack_tint(crowd.members.values[impostor_entry.member].tint_and_prop);
    uint prop = get_prop_layer(impostor_entry.member);
    Impostor impostor;
    impostor.frame = choose_frame(make_pose_job(impostor_entry.member));
    for (; views != 0; views &= views - 1) {
        uint view = findLSB(views);
        impostor.to_screen = mat4(placement) * crowd.views[view].to_screen;
        impostor.direction = choose_direction(impostor.to_screen);
        impostor.to_world = transpose(mat3(placement)) * mat3(crowd.directions.values[impostor.direction]);
        for (uint layer = 0; layer <= prop; layer += max(prop, 1)) {
            splat_impostor(view, impostor, layer, layer == 0 ? tint : vec3(1));
        }
    }
}
