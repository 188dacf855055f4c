#include "bake/frame_loop.h"
#include "bake/textures/bake_decoder.h"
#include "kineo/bake/textures.h"
#include "support/error.h"

namespace kineo::bake {
namespace {

/// Returns the larger value, or NaN if either is NaN.
float select_max_error(float a, float b) {
    return std::isnan(a) || a > b ? a : b;
}

MaxError select_max_error(MaxError a, MaxError b) {
    return {select_max_error(a.metres, b.metres), select_max_error(a.normal_radians, b.normal_radians)};
}

MaxError measure_frame_error(const MeshDeformer& deformer, const BakeDecoder& decoder, size_t clip, float phase) {
    const auto get_squared_length = [](Vec3 vector) { return glm::dot(vector, vector); };
    float squared_distance = 0;
    float squared_chord = 0;
    for (size_t vertex = 0; vertex < decoder.get_vertex_count(); ++vertex) {
        const auto [position, normal] = decoder.decode_vertex(clip, phase, vertex);
        squared_distance =
            select_max_error(squared_distance, get_squared_length(position - deformer.get_positions()[vertex]));
        // Where a scale of 0 leaves no normal, there is nothing to see either.
        const Vec3 expected_normal = deformer.get_normals()[vertex];
        if (get_squared_length(expected_normal) > 0.5f)
            squared_chord = select_max_error(squared_chord, get_squared_length(normal - expected_normal));
    }
    return {std::sqrt(squared_distance), 2 * std::asin(std::min(std::sqrt(squared_chord) / 2, 1.0f))};
}

/// Decoding is slow, so a plan with an error bound is checked at about `min_automatic_fps`, and where it is worst.
bool is_frame_checked(const Plan& plan, const PlannedClip& clip, uint32_t frame) {
    if (!plan.max_error || frame == clip.max_error_step || frame + 1 == clip.frame_count) return true;
    return frame % std::max(std::lround(clip.fps / min_automatic_fps), 1L) == 0;
}

}  // namespace

Result<BakeError> measure_bake(const Character& character, const Plan& plan, std::string_view sidecar_name,
                               const formats::Neighbours& read, const ProgressCallback& on_progress) {
    return catch_to_result([&] {
        const BakeDecoder decoder(sidecar_name, read);
        const MeshDeformer prototype_deformer(character, plan.effect);
        if (decoder.get_clip_count() != plan.clips.size() ||
            decoder.get_vertex_count() != prototype_deformer.get_positions().size()) {
            throw_error(
                ErrorCode::invalid_argument,
                "{}: the bake has {} clips and {} vertices; expected {} and {}, as in the plan and the character",
                sidecar_name, decoder.get_clip_count(), decoder.get_vertex_count(), plan.clips.size(),
                prototype_deformer.get_positions().size());
        }
        std::vector<BakeError> errors(plan.get_frame_count());
        const auto measure_frame = [&](const PlannedClip& clip, uint32_t frame, MeshDeformer& deformer) {
            if (!is_frame_checked(plan, clip, frame)) return;
            const auto measure_error = [&](double frame_position) {
                deformer.deform_pose(clip, frame_position);
                const auto phase = static_cast<float>(frame_position / std::max(clip.step_count, 1U));
                return measure_frame_error(deformer, decoder, static_cast<size_t>(&clip - plan.clips.data()), phase);
            };
            errors[clip.first_frame + frame] = {measure_error(frame),
                                                frame < clip.step_count ? measure_error(frame + 0.5) : MaxError()};
        };
        for_each_frame(plan, prototype_deformer, "checking frame", on_progress, measure_frame);

        BakeError max_error;
        for (const BakeError& error : errors) {
            max_error = {select_max_error(max_error.at_frames, error.at_frames),
                         select_max_error(max_error.between_frames, error.between_frames)};
        }
        return max_error;
    });
}

}  // namespace kineo::bake
