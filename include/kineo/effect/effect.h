#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/core/bounds.h"
#include "kineo/core/result.h"
#include "kineo/effect/graph.h"
#include "kineo/effect/time.h"

namespace kineo {

namespace effect {
struct CompiledGraph;
}

enum class ShaderLanguage : uint8_t { glsl, hlsl };

struct ShaderOptions {
    /// If false, the text has no entry points and no `#version`, for inclusion in another shader.
    bool entry_points = true;
};

/// The range of one parameter's floats in the layout of `Effect::defaults`.
struct ParameterRange {
    size_t first = 0;
    size_t count = 0;
};

/// A compiled effect graph. It is immutable, copies are cheap, and threads may share it.
class Effect {
public:
    /// Validates and compiles `graph`. An error names the node, parameter or output at fault.
    static Result<Effect> create(EffectGraph graph);

    /// Returns the graph's parameters, in order of declaration.
    std::span<const EffectParameter> get_parameters() const;
    /// Returns the range of the parameter called `name`, or `ErrorCode::not_found`.
    Result<ParameterRange> parameter(std::string_view name) const;
    /// Returns the default values of all parameters, concatenated. Copy them, change some, and pass them to
    /// `EffectState::update`.
    std::span<const float> defaults() const;

    /// Returns the graph's textures, in order of declaration.
    std::span<const EffectTexture> get_textures() const;
    /// Returns the index in `get_textures()` of the texture called `name`, or `ErrorCode::not_found`.
    Result<size_t> find_texture(std::string_view name) const;
    /// Returns the settings with which a renderer should draw the effect.
    const EffectSurface& get_surface() const;
    /// Returns whether any output depends on time.
    bool is_animated() const;
    /// Returns whether the `position` output differs from the rest position.
    bool moves_vertices() const;

    /// Returns a self-contained shader in `language`. Its opening comment lists the resources to bind.
    std::string shader_text(ShaderLanguage language, const ShaderOptions& options = {}) const;

private:
    friend class EffectState;
    explicit Effect(std::shared_ptr<const effect::CompiledGraph> compiled) : compiled_(std::move(compiled)) {}

    std::shared_ptr<const effect::CompiledGraph> compiled_;
};

/// A point of a mesh at rest, in the mesh's own space.
struct EffectPoint {
    Vec3 position{0};
    Vec2 uv{0};
    Vec3 normal{0, 1, 0};
    /// The derivatives of `position` with respect to u and v. They affect only the normal, and only if the graph
    /// displaces vertices by their UVs. Otherwise leave them 0.
    Vec3 position_per_u{0};
    Vec3 position_per_v{0};
};

/// A displaced position and unit normal, in the mesh's own space.
struct EffectVertex {
    Vec3 position{0};
    Vec3 normal{0, 1, 0};
};

/// The rectangle that contains a mesh's UVs.
struct UvBounds {
    Vec2 min{0};
    Vec2 max{1};
};

/// An effect evaluated at one time: the uniforms for its shader, and the same results on the CPU. Only construction and
/// copying allocate. Use a state from one thread at a time.
class EffectState {
public:
    /// Starts at time 0, with the default parameters.
    explicit EffectState(Effect effect);

    const Effect& get_effect() const { return effect_; }

    /// Replaces texture `index` with `image`, which is borrowed, from the next `update` on. Null restores the effect's
    /// own image. Aborts if `index` is out of range.
    void set_texture(size_t index, const Image* image);
    /// Evaluates the uniforms for `time`. `parameters` has the layout of `Effect::defaults`, and values past its end
    /// take their defaults.
    void update(const EffectTime& time, std::span<const float> parameters = {});

    /// Returns the shader's `kineo_uniforms`, ready to upload. Never empty.
    std::span<const Vec4> uniforms() const { return uniforms_; }

    /// Returns the displaced position and normal of `point`.
    EffectVertex vertex(const EffectPoint& point);
    /// Returns the colour of `point`: linear, with straight alpha. Textures are read at full resolution, without
    /// mipmaps.
    Vec4 colour(const EffectPoint& point);
    /// Returns whether the alpha of `point` reaches the cutoff, for picking.
    bool passes_alpha_test(const EffectPoint& point);

    /// Returns a box that contains, at the current time, the displaced vertices of a mesh with positions inside `rest`
    /// and UVs inside `uvs`. A side is infinite if the graph implies no bound, as when it divides by a range that
    /// includes 0.
    Bounds bounds(const Bounds& rest, const UvBounds& uvs = {});
    /// Returns a box that contains, at all times and with the current parameters, the displaced vertices of a mesh with
    /// positions inside `rest` and UVs inside `uvs`. A side is infinite if the displacement may grow without bound.
    Bounds lasting_bounds(const Bounds& rest, const UvBounds& uvs = {});

private:
    void evaluate_steps(std::span<const uint32_t> steps, const EffectPoint& point);
    float get_result(uint32_t instruction) const;
    Bounds compute_bounds(const Bounds& rest, const UvBounds& uvs, bool is_for_all_time);

    Effect effect_;
    std::vector<const Image*> images_;
    std::vector<Vec4> uniforms_;
    /// Indexed by instruction.
    std::vector<glm::dvec4> values_, lower_bounds_, upper_bounds_;
};

}  // namespace kineo
