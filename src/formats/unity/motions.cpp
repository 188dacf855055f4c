#include "formats/unity/motions.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "support/checks.h"

namespace kineo::formats::unity {
namespace {

using spec::Blend;

/// The minimum child speed in Unity's editor.
constexpr double min_child_speed = 0.01;
constexpr float position_tolerance = 1e-4f;

class MotionReader {
public:
    MotionReader(const std::string& state, const ImportContext& importer) : state_(state), context_(importer) {}

    spec::Motion read_node(const Reference& motion, const Document& referring_file, size_t depth, bool is_mirrored) {
        if (motion.file_id == 0) return {};
        check_limit(depth, limits::max_nesting_depth, "levels of blend trees");
        context_.project.count_object();
        const Document* file = context_.project.resolve_file(motion, referring_file);
        if (file != nullptr) {
            if (const Yaml yaml = file->find_object(motion.file_id, "BlendTree"))
                return read_blend_tree(yaml, *file, depth, is_mirrored);
        }
        const std::string label = depth == 0 ? state_ : fmt::format("{} #{}", state_, ++leaf_count_);
        const std::string clip = context_.clips.resolve_clip(motion, file, label, depth == 0);
        const std::optional<std::string> clip_name = is_mirrored ? context_.clips.add_mirrored_clip(clip) : clip;
        if (!clip_name) warn("mirroring is left out of these states");
        return {clip_name.value_or(clip)};
    }

private:
    spec::Motion read_blend_tree(const Yaml& yaml, const Document& file, size_t depth, bool is_mirrored) {
        const std::vector<Yaml> children = yaml["m_Childs"].get_children();
        if (children.empty()) return {};
        check_limit(motion_count_ += children.size(), limits::max_motion_count, "motions");
        const int64_t type = yaml["m_BlendType"].as_int64(0);
        if (type < 0 || type > 4) yaml["m_BlendType"].throw_error("is {}; expected 0 to 4", type);

        spec::Motion result{.blend = static_cast<Blend>(type + 1),
                            .normalise = yaml["m_NormalizedBlendValues"].as_int64(0) != 0};
        if (result.blend != Blend::direct) result.x = context_.parameters.resolve_float(yaml["m_BlendParameter"]);
        if (is_planar(result.blend)) result.y = context_.parameters.resolve_float(yaml["m_BlendParameterY"]);
        for (const Yaml& child : children) {
            const bool is_child_mirrored = is_mirrored != (child["m_Mirror"].as_int64(0) != 0);
            add_child(
                apply_child_settings(child, result.blend,
                                     read_node(child["m_Motion"].as_reference(), file, depth + 1, is_child_mirrored)),
                result);
        }
        return result;
    }

    spec::Motion apply_child_settings(const Yaml& yaml, Blend blend, spec::Motion child) {
        const double speed = yaml["m_TimeScale"].as_double(1);
        child.speed = speed == 0 ? min_child_speed : speed;
        child.cycle_offset = yaml["m_CycleOffset"].as_double(0);
        if (blend == Blend::direct) child.weight = context_.parameters.resolve_float(yaml["m_DirectBlendParameter"]);
        if (blend == Blend::linear) child.position.x = static_cast<float>(yaml["m_Threshold"].as_double());
        if (is_planar(blend))
            child.position = {yaml["m_Position"]["x"].as_double(), yaml["m_Position"]["y"].as_double()};
        return child;
    }

    /// Unity's editor only warns about child positions that a controller rejects.
    void add_child(spec::Motion child, spec::Motion& tree) {
        const Vec2 position = child.position;
        for (const spec::Motion& other : is_planar(tree.blend) ? tree.children : std::span<const spec::Motion>()) {
            if (glm::distance(position, other.position) < position_tolerance) {
                warn("of two children at one position, the later is left out of these states");
                return;
            }
            const bool has_same_direction =
                position != Vec2(0) && other.position != Vec2(0) &&
                glm::distance(glm::normalize(position), glm::normalize(other.position)) < position_tolerance;
            if (tree.blend == Blend::simple_directional && has_same_direction) {
                warn("a simple directional tree with two children in one direction is made freeform in these states");
                tree.blend = Blend::freeform_directional;
            }
        }
        tree.children.push_back(std::move(child));
    }

    void warn(const std::string& text) { context_.project.warn(text, fmt::format("\"{}\"", state_)); }

    const std::string& state_;
    const ImportContext& context_;
    size_t leaf_count_ = 0;
    size_t motion_count_ = 0;
};

}  // namespace

spec::Motion read_motion(const Reference& motion, const std::string& state, bool is_mirrored,
                         const ImportContext& importer) {
    return MotionReader(state, importer).read_node(motion, importer.project.get_controller_file(), 0, is_mirrored);
}

}  // namespace kineo::formats::unity
