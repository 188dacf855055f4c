#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "kineo/cook/atlas.h"
#include "kineo/core/result.h"
#include "kineo/effect/effect.h"
#include "kineo/formats/controller.h"
#include "kineo/formats/image.h"
#include "kineo/load/flipbook.h"
#include "kineo/load/import.h"
#include "kineo/render/scene.h"

namespace kineo::cli {

struct InfoOptions {
    std::filesystem::path file;
    SpriteLoadOptions sprites;
    bool json = false;
};
Result<void> run_info(const InfoOptions& options);

struct PoseOptions {
    std::filesystem::path file;
    std::optional<std::string> clip;
    double seconds = 0;
    bool vertices = false;
};
Result<void> run_pose(const PoseOptions& options);

struct TraceOptions {
    struct Setting {
        uint64_t step = 0;
        std::string parameter;
        double value = 0;
    };

    std::filesystem::path file;
    /// Empty for none.
    std::filesystem::path model;
    SpriteLoadOptions sprites;
    ClipNames renamed;
    double dt = 0;
    uint32_t steps = 0;
    std::vector<Setting> settings;
    bool explains_transitions = false;
};
Result<void> run_trace(const TraceOptions& options);

struct EffectOptions {
    std::filesystem::path file;
    ShaderLanguage language = ShaderLanguage::glsl;
    bool functions_only = false;
};
Result<void> run_effect(const EffectOptions& options);

struct FramesOptions {
    std::filesystem::path file;
    SpriteLoadOptions sprites;
    std::filesystem::path output;
    std::optional<std::string> clip;
    bool force = false;
};
Result<void> run_frames(const FramesOptions& options);

struct PackCommandOptions {
    std::vector<std::filesystem::path> inputs;
    std::filesystem::path output;
    SpriteLoadOptions sprites;
    PackOptions packing;
    bool force = false;
};
Result<void> run_pack(const PackCommandOptions& options);

struct ImportCommandOptions {
    std::vector<std::filesystem::path> files;
    std::filesystem::path output;
    /// Empty for none.
    std::filesystem::path joint_map;
    ImportOptions import_options;
    SpriteLoadOptions sprites;
    /// Whether the output is a .kineo file rather than a .glb.
    bool is_cooking = false;
};
Result<void> run_import(const ImportCommandOptions& options);

enum class SchemaKind : uint8_t { scene, controller, effect };

struct SchemaOptions {
    SchemaKind kind = SchemaKind::scene;
    /// Empty for standard output.
    std::filesystem::path output;
};

Result<void> run_schema(const SchemaOptions& options);

struct RenderOptions {
    std::filesystem::path file;
    std::filesystem::path output;
    /// The format that the output's extension selects; no value for a still image.
    std::optional<formats::AnimationFormat> animation;
    std::optional<std::string> clip;
    double seconds = 0;
    /// The defaults of `size` and `fps` depend on the kind of `file`.
    std::optional<render::Size> size;
    std::optional<double> fps;
    std::optional<SpriteGrid> grid;
    /// For `render::RendererOptions::device`. Sprites are drawn on the CPU.
    std::string device;
};
Result<void> run_render(const RenderOptions& options);

}  // namespace kineo::cli
