#include "bake/textures/texture_bake_builder.h"

#include "document/json/json.h"
#include "kineo_runtime_text.h"
#include "kineo_studio_text.h"

namespace kineo::bake {

TextureBakeBuilder::TextureBakeBuilder(std::string_view stem, std::string_view kind, std::string_view decoder_source,
                                       glm::uvec2 texture_size)
    // Through JSON and back, so that a file has the name that the sidecar gives even if the stem is not UTF-8.
    : prefix_(Sidecar::parse(formats::quote_json_string(fmt::format("{}.{}", stem, kind)))),
      sidecar_{{"kind", kind},
               {"version", 1},
               {"space", "metres, right-handed, +Y up"},
               {"texture_size", {texture_size.x, texture_size.y}}},
      bake_{.size = texture_size} {
    const auto add_decoder = [&](const char* language, std::string_view prelude, std::string_view texel) {
        const std::string shader = fmt::format("{}{}\n{}\n{}", prelude, texel, text::baked_glsl, decoder_source);
        sidecar_["decoders"][language] = add_file(make_text_file(fmt::format("kineo_{}.{}", kind, language), shader));
    };
    add_decoder("glsl", "", text::texel_glsl);
    add_decoder("hlsl", std::string(text::prelude_hlsl) + "\n", text::texel_hlsl);
}

void TextureBakeBuilder::add_texture(const std::string& role, const formats::FloatImage& image,
                                     const formats::ExrOptions& options) {
    const std::string name = prefix_ + (sidecar_["kind"] == role ? "" : "." + role) + ".exr";
    sidecar_["textures"][role] = add_file({name, value_or_throw(formats::write_exr(image, options))});
}

void TextureBakeBuilder::add_model(const StaticModel& model) {
    sidecar_["mesh"] = add_file({prefix_ + ".glb", model.to_glb()});
}

TextureBake TextureBakeBuilder::finish_bake(const Skeleton& skeleton, const Plan& plan,
                                            std::span<const Bounds> bounds) && {
    const auto to_json_point = [](Vec3 point) { return to_json_array(std::array{point.x, point.y, point.z}); };
    for (const PlannedClip& clip : plan.clips) {
        Bounds box;
        for (const Bounds& frame : bounds.subspan(clip.first_frame, clip.frame_count)) box.add(frame);
        Sidecar& entry = sidecar_["clips"].emplace_back(describe_clip(skeleton, plan, clip));
        entry["bounds"] = {to_json_point(box.min), to_json_point(box.max)};
    }
    add_file(make_sidecar_file(prefix_ + ".json", sidecar_));
    return std::move(bake_);
}

Bounds compute_finite_bounds(const MeshDeformer& deformer, const PlannedClip& clip, uint32_t frame) {
    // A bounding box ignores NaN, but a sum propagates it.
    Vec3 sum(0);
    for (const Vec3& position : deformer.get_positions()) sum += position;
    if (!std::isfinite(sum.x + sum.y + sum.z)) {
        throw_error("clip \"{}\": a vertex position is not finite at {:g} s", clip.name, clip.get_frame_time(frame));
    }
    return deformer.compute_bounds();
}

}  // namespace kineo::bake
