#include "workload.h"

#include <random>

namespace kineo::bench {

Result<Workload> make_workload(std::string name, source::Model model) {
    Result<Character> character = cook(model);
    if (!character) return make_error(character.error().with_context(name));
    std::vector<size_t> clips;
    for (size_t clip = 0; clip < model.clips.size(); ++clip) {
        if (model.clips[clip].duration >= 0.1) clips.push_back(clip);
    }
    if (clips.empty()) return make_error(ErrorCode::not_found, name + ": the model has no clip of at least 0.1 s");
    return Workload{std::move(name), std::move(model), std::move(*character), std::move(clips)};
}

std::vector<source::Pose> sample_raw_frames(const source::Model& model, const source::Clip& clip) {
    const double intervals = std::max(std::round(clip.duration * (clip.frame_rate > 0 ? clip.frame_rate : 30)), 1.0);
    std::vector<source::Pose> frames;
    for (int frame = 0; frame <= intervals; ++frame) {
        frames.push_back(source::evaluate_pose(model, clip, clip.duration * (frame / intervals)));
    }
    return frames;
}

std::vector<ClipPlayer> make_players(const Workload& workload, size_t count, size_t copies) {
    std::mt19937 rng(1);
    std::vector<ClipPlayer> players(count);
    for (ClipPlayer& player : players) {
        player.clip = workload.clips[rng() % workload.clips.size()];
        player.duration = workload.model.clips[player.clip].duration;
        player.seconds = std::uniform_real_distribution(0.0, player.duration)(rng);
        if (copies > 1) player.clip += rng() % copies * workload.model.clips.size();
    }
    return players;
}

}  // namespace kineo::bench
