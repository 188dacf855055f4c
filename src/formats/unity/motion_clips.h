#pragma once

#include "formats/controller/clip_finder.h"
#include "formats/unity/clip_metadata.h"
#include "formats/unity/sprite_clips.h"

namespace kineo::formats::unity {

/// Resolves each motion of a controller to a clip: one of the target, a sprite clip, or else a blank clip.
class MotionClipResolver {
public:
    /// Borrows the project and the binding.
    MotionClipResolver(Project& project, const ClipBinding& binding, UnityAssetResolver find_asset);

    /// The name of the motion's clip. `file` is null if it is missing. `label` names a motion that has no name, and
    /// if `is_state` is tried on the target too.
    std::string resolve_clip(const Reference& motion, const Document* file, const std::string& label, bool is_state);
    /// The name of a mirror image of a clip that `resolve_clip` named; none if the target cannot be given one.
    std::optional<std::string> add_mirrored_clip(const std::string& clip);
    /// Adds a blank clip with the duration and wrap mode of `clip`, and returns its name.
    std::string add_blank_clip(const std::string& clip);
    /// `clip` is a name that this object returned.
    double get_clip_seconds(const std::string& clip) const { return timings_.at(clip).seconds; }

    /// Adds the clips, the sprites and their warnings.
    void finish(ControllerFile& file) &&;

private:
    struct MotionRecord {
        ClipMetadata metadata;
        /// Unique among the motions.
        std::string name;
        bool has_clip = false;
        /// The derived clip that it plays, by the name of that clip's source.
        std::map<std::string, std::string> derived_names;
    };
    struct Timing {
        double seconds;
        std::optional<Wrap> wrap;
    };

    MotionRecord& get_or_add_record(const Reference& motion, const Document* file, const std::string& label);
    std::optional<std::string> find_renamed_clip(const MotionRecord& record, const std::string& guid,
                                                 std::span<const std::string> names) const;
    std::optional<std::string> bind_clip(MotionRecord& record, const std::string& guid, const std::string& state);
    std::string use_target_clip(MotionRecord& record, const ClipMatch& match);
    bool add_sprite_clip(const Yaml& clip, const MotionRecord& record);
    void register_clip(const std::string& name, const ClipMetadata& metadata);
    void add_spec_clip(const std::string& name, double seconds, const ClipMetadata& metadata,
                       std::span<const Event> existing_events);
    std::string make_unique_name(const std::string& base_name);

    Project& project_;
    const ClipBinding& binding_;
    ClipFinder finder_;
    SpriteClipBuilder sprite_builder_;
    std::vector<std::string> sprite_names_;
    std::map<std::pair<std::string, int64_t>, MotionRecord> motions_;
    /// The number of requests for each name.
    std::map<std::string, size_t> name_use_counts_;
    /// The number of motions with each original name.
    std::map<std::string, size_t> motion_name_counts_;
    std::map<std::string, Timing> timings_;
    std::vector<spec::Clip> clips_;
    std::vector<DerivedClip> derived_clips_;
    std::set<std::string> derived_names_;
    /// By the name of the clip that each mirrors.
    std::map<std::string, std::string> mirrored_names_;
};

}  // namespace kineo::formats::unity
