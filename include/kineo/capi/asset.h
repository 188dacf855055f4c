#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__cplusplus) && defined(__GNUC__)
#define KINEO_API extern "C" __attribute__((visibility("default")))
#elif defined(__cplusplus)
#define KINEO_API extern "C"
#else
#define KINEO_API
#endif

/// Receives the reason for a failure. A function that takes a `KineoError*` returns false or NULL if it fails, and then
/// writes a null-terminated UTF-8 `message` and a code for `kineo_get_error_code`. The pointer may be NULL.
typedef struct KineoError {
    char message[1024];
} KineoError;

/// The category of an error. The values are stable, and equal those of `kineo::ErrorCode`.
typedef enum KineoErrorCode {
    kineo_error_none = 0,              ///< The `KineoError` was zero-initialized, and no call has failed with it.
    kineo_error_invalid_data = 1,      ///< A file or a saved state is malformed or inconsistent.
    kineo_error_unsupported = 2,       ///< The input uses a version or feature that this library does not read.
    kineo_error_not_found = 3,         ///< A name, an index or a section of the asset does not exist.
    kineo_error_io_failure = 4,        ///< The operating system failed to read or write a file.
    kineo_error_limit_exceeded = 5,    ///< The input exceeds a size limit.
    kineo_error_invalid_argument = 6,  ///< An argument is out of range, or does not match the other arguments.
    kineo_error_out_of_memory = 7,     ///< An allocation failed.
    kineo_error_device_failure = 8,    ///< A GPU call failed.
} KineoErrorCode;

/// Returns the code of the last call that failed with `error`. A copy of the struct has the same code.
KINEO_API KineoErrorCode kineo_get_error_code(const KineoError* error);

/// An affine transform as three rows, with the translation in the last column.
typedef struct KineoMatrix {
    float rows[3][4];
} KineoMatrix;

/// A .kineo file: any of a character, sprites, a controller and an effect. Threads may share one.
typedef struct KineoAsset KineoAsset;

/// Copies `size` bytes of a .kineo file and validates them. Returns NULL on failure.
KINEO_API KineoAsset* kineo_asset_open(const void* bytes, size_t size, KineoError* error);
/// Validates `size` bytes of a .kineo file, and uses them without a copy if `bytes` is a multiple of 64. They must
/// outlive the asset and every object made from it. Returns NULL on failure.
KINEO_API KineoAsset* kineo_asset_open_in_place(const void* bytes, size_t size, KineoError* error);
/// Frees `asset`, which may be NULL. Objects that were made from it remain valid.
KINEO_API void kineo_asset_free(KineoAsset* asset);

/// The lists of items in an asset. Other functions identify an item by its index in a list.
typedef enum KineoList {
    /// Those that an animator plays: the character's or, without one, the sprites'.
    kineo_clips,
    kineo_joints,
    kineo_morphs,
    kineo_meshes,
    kineo_textures,
    kineo_sprite_clips,
    kineo_sprite_frames,
    kineo_sprite_pages,
    kineo_parameters,
    kineo_curves,
    kineo_layers,
    kineo_effect_parameters,
    kineo_effect_textures,
    kineo_list_count,
} KineoList;

/// Returns the number of items in `list`.
KINEO_API uint32_t kineo_asset_count(const KineoAsset* asset, KineoList list);
/// Returns the UTF-8 name of item `index` of `list`, or NULL if `index` is out of range.
KINEO_API const char* kineo_asset_name(const KineoAsset* asset, KineoList list, uint32_t index);
/// Writes the index of the item of `list` called `name` to `index`. Fails with `kineo_error_not_found`.
KINEO_API bool kineo_asset_find(const KineoAsset* asset, KineoList list, const char* name, uint32_t* index,
                                KineoError* error);
/// Returns the duration of one cycle of item `clip` of `kineo_clips`, in seconds, or 0 if it is out of range.
KINEO_API double kineo_asset_clip_duration(const KineoAsset* asset, uint32_t clip);

/// The type of a controller parameter. A trigger is a boolean that is cleared when a transition consumes it.
typedef enum KineoParameterType {
    kineo_parameter_number,
    kineo_parameter_integer,
    kineo_parameter_boolean,
    kineo_parameter_trigger,
} KineoParameterType;

/// The declaration of a controller parameter. `kineo_asset_name` returns its name.
typedef struct KineoParameterInfo {
    KineoParameterType type;
    double initial_value;
} KineoParameterInfo;

/// Writes the declaration of item `parameter` of `kineo_parameters` to `out`. Returns false if it is out of range.
KINEO_API bool kineo_get_parameter_info(const KineoAsset* asset, uint32_t parameter, KineoParameterInfo* out);
/// Returns the number of states in item `layer` of `kineo_layers` and its sub-machines, or 0 if it is out of range.
KINEO_API uint32_t kineo_get_state_count(const KineoAsset* asset, uint32_t layer);
/// Returns the path of a state, such as "Air/Fall", for `kineo_animator_fade_to_state`. It is UTF-8 and lasts as long
/// as `asset`. Returns NULL if `layer` or `state` is out of range.
KINEO_API const char* kineo_get_state_path(const KineoAsset* asset, uint32_t layer, uint32_t state);

/// RGBA bytes in rows from the top left, with straight alpha. A missing image is 0 by 0.
typedef struct KineoImage {
    uint32_t width;
    uint32_t height;
    const uint8_t* pixels;
} KineoImage;

/// Writes item `index` of `list` to `out`. `list` is `kineo_textures`, `kineo_sprite_pages` or `kineo_effect_textures`.
/// Fails if there is no such image or its checksum does not match.
KINEO_API bool kineo_asset_image(const KineoAsset* asset, KineoList list, uint32_t index, KineoImage* out,
                                 KineoError* error);
