#include "kineo/cook/merge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "cook/mesh/morph_names.h"
#include "cook/retarget/track_converter.h"
#include "kineo/support/text.h"
#include "source/resample.h"
#include "source/root_motion_baking.h"
#include "support/error.h"
#include "support/names.h"

namespace kineo {
namespace {

using namespace cooking;
using source::Model;

class ClipMerger {
public:
    ClipMerger(const Model& source_model, const Model& character, const JointMap& joint_map)
        : source_model_(source_model),
          character_(character),
          converter_(source_model, character, joint_map),
          morphs_(index_morphs(character)) {
        for (const source::MeshInstance& instance : source_model.instances)
            source_instance_names_.insert(instance.name);
        new_hiding_morphs_ = plan_hiding_morphs(source_model, character);
        for (const MorphAddress& morph : new_hiding_morphs_) {
            morphs_[{character.instances[morph.first].name, true}].push_back(morph);
        }
    }

    source::Clip convert_clip(const source::Clip& source_clip) {
        source::Clip clip = source::bake_root_path_into_tracks(source_model_, source_clip);
        clip.source_index.reset();
        if (!clip.node_tracks.empty()) {
            RetargetedTracks converted = converter_.convert_tracks(clip);
            record_missing_joints(clip, converted.is_used);
            clip.node_tracks = std::move(converted.tracks);
        }
        clip.morph_tracks = convert_morph_tracks(clip);
        if (source_clip.node_tracks.empty() && !source_clip.morph_tracks.empty() && clip.morph_tracks.empty()) {
            throw_error(ErrorCode::not_found, "the character has none of the morphs that the clip animates");
        }
        return clip;
    }

    /// The morphs that converted clips animate and `add_hiding_morphs` must create.
    const std::vector<MorphAddress>& get_new_hiding_morphs() const { return new_hiding_morphs_; }

    /// The items that clips animate and the character lacks, such as `joint "tail"`.
    const std::set<std::string>& get_missing_items() const { return missing_items_; }

private:
    void record_missing_joints(const source::Clip& clip, const std::vector<bool>& is_used) {
        const std::vector<bool> is_node_animated = source::mark_animated_nodes(source_model_, clip);
        for (size_t index = 0; index < is_node_animated.size(); ++index) {
            const source::Node& node = source_model_.nodes[index];
            if (!is_node_animated[index] || is_used[index] || node.kind == source::NodeKind::helper) continue;
            missing_items_.insert(node.name.empty()
                                      ? fmt::format("counterpart of node {}", node.source_index.value_or(index))
                                      : fmt::format("joint \"{}\"", node.name));
        }
    }

    /// A track drives the morph of its own mesh. It drives the other morphs of that name, such as those of clothes,
    /// unless their meshes have tracks of their own or the source model has both meshes.
    std::vector<source::MorphTrack> convert_morph_tracks(const source::Clip& clip) {
        std::map<MorphAddress, const source::MorphTrack*> drivers;
        for (const source::MorphTrack& track : clip.morph_tracks) {
            const MorphName name = get_morph_name(source_model_, {track.instance, track.morph});
            const auto match = morphs_.find(name);
            if (match == morphs_.end()) {
                missing_items_.insert(
                    fmt::format("{} \"{}\"", name.is_visibility ? "animated visibility for mesh" : "morph", name.text));
                continue;
            }
            const auto is_on_same_mesh = [&](const MorphAddress& morph) {
                return character_.instances[morph.first].name == source_model_.instances[track.instance].name;
            };
            const bool has_same_mesh = std::ranges::any_of(match->second, is_on_same_mesh);
            for (const MorphAddress& morph : match->second) {
                const bool is_independent =
                    has_same_mesh && source_instance_names_.contains(character_.instances[morph.first].name);
                if (is_on_same_mesh(morph) || (!is_independent && !drivers.contains(morph))) drivers[morph] = &track;
            }
        }
        std::vector<source::MorphTrack> tracks;
        tracks.reserve(drivers.size());
        for (const auto& [morph, track] : drivers) tracks.push_back({morph.first, morph.second, track->weight});
        return tracks;
    }

    const Model& source_model_;
    const Model& character_;
    TrackConverter converter_;
    MorphIndex morphs_;
    std::vector<MorphAddress> new_hiding_morphs_;
    std::set<std::string> source_instance_names_;
    std::set<std::string> missing_items_;
};

}  // namespace

Result<void> merge_clips(Model& character, const Model& source_model, const JointMap& joint_map) {
    return catch_to_result([&] {
        ClipMerger merger(source_model, character, joint_map);
        std::vector<source::Clip> clips;
        clips.reserve(source_model.clips.size());
        for (const source::Clip& clip : source_model.clips) {
            clips.push_back(with_context([&] { return merger.convert_clip(clip); }, "clip \"{}\"", clip.name));
        }
        if (!merger.get_missing_items().empty()) {
            character.warnings.push_back(fmt::format("the character has no {}, so that motion is left out",
                                                     fmt::join(merger.get_missing_items(), ", ")));
        }
        add_hiding_morphs(merger.get_new_hiding_morphs(), character);
        std::ranges::move(clips, std::back_inserter(character.clips));
        deduplicate_item_names(character.clips, "clip");
    });
}

bool is_stock_clip_name(std::string_view name) {
    std::string key = to_lower_case(name);
    std::erase_if(key, [](char character) { return std::string_view("0123456789 ._").contains(character); });
    // Blender writes "object|clip|layer".
    for (const std::string_view layer : {"|layer", "|baselayer"}) {
        if (key.ends_with(layer)) key.resize(key.size() - layer.size());
    }
    constexpr std::array stock_names{"",          "mixamocom", "take",   "unrealtake",     "defaulttake",
                                     "animation", "animstack", "action", "armatureaction", "scene"};
    return std::ranges::contains(stock_names, key.substr(key.find_last_of('|') + 1));
}

}  // namespace kineo
