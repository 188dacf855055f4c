#pragma once

#include <cstddef>

/// The size limits of one asset. Importers fail with `ErrorCode::limit_exceeded` before they allocate for more.
namespace kineo::limits {

/// The size of one input file.
inline constexpr size_t max_file_bytes = size_t{1} << 30;
/// The size to which one file's compressed, sparse or shared data may expand.
inline constexpr size_t max_decoded_bytes = size_t{1} << 30;
/// Levels of nesting in a file's syntax. A skeleton's depth is limited only by `max_node_count`.
inline constexpr size_t max_nesting_depth = 64;
/// Numbers, strings, arrays and objects in one JSON file.
inline constexpr size_t max_json_value_count = size_t{1} << 25;

/// Nodes, and so joints, in one model.
inline constexpr size_t max_node_count = size_t{1} << 16;
/// Vertices, summed over a model's mesh instances.
inline constexpr size_t max_vertex_count = size_t{1} << 24;
/// Triangles, summed over a model's mesh instances.
inline constexpr size_t max_triangle_count = size_t{1} << 25;
/// Morph weights in one model.
inline constexpr size_t max_morph_count = size_t{1} << 16;
/// Morph targets, summed over a model's mesh instances. Targets that share a weight count separately.
inline constexpr size_t max_morph_reference_count = size_t{1} << 22;
/// Clips in one model or flipbook.
inline constexpr size_t max_clip_count = size_t{1} << 14;
/// Keyframes, summed over a model's clips.
inline constexpr size_t max_key_count = size_t{1} << 25;
/// The duration of one clip.
inline constexpr double max_clip_seconds = 24 * 3600;
/// The sample count of one cooked clip multiplied by the model's node count.
inline constexpr size_t max_joint_sample_count = size_t{1} << 26;

/// The width or height of an image, in pixels.
inline constexpr size_t max_image_dimension = 16384;
/// Pages in one atlas.
inline constexpr size_t max_atlas_page_count = 1024;
/// Frames in one flipbook.
inline constexpr size_t max_sprite_frame_count = size_t{1} << 18;
/// Keys, summed over a flipbook's clips.
inline constexpr size_t max_sprite_key_count = size_t{1} << 22;
/// The duration of a sprite key. Shorter keys could not be resolved in time.
inline constexpr double min_sprite_key_seconds = 1e-5;
/// Pixels, summed over all layers of all frames of a layered sprite.
inline constexpr size_t max_blended_pixel_count = size_t{1} << 30;

/// The size of one Unity text file.
inline constexpr size_t max_yaml_bytes = size_t{1} << 24;
/// Files in the directories that are searched for a Unity GUID.
inline constexpr size_t max_searched_file_count = size_t{1} << 20;

/// Textures in one effect.
inline constexpr size_t max_effect_texture_count = 8;
/// Scalar operations in one effect.
inline constexpr size_t max_effect_operation_count = size_t{1} << 18;
/// Scalar operations in an effect's shader, which excludes unused operations and those that are constant over a frame.
inline constexpr size_t max_effect_shader_operation_count = size_t{1} << 14;
/// Floats in an effect's uniform buffer: the 16 KiB that every GPU offers.
inline constexpr size_t max_effect_uniform_count = 4096;

/// Layers in one controller.
inline constexpr size_t max_layer_count = 256;
/// Motions in one state's blend trees.
inline constexpr size_t max_motion_count = 1024;
/// Objects in a Unity controller. A shared object counts once for each reference.
inline constexpr size_t max_controller_object_count = size_t{1} << 18;

}  // namespace kineo::limits
