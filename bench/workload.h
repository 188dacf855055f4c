#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kineo/kineo.h"
#include "kineo/source/evaluate.h"

namespace kineo::bench {

/// A character as every engine receives it.
struct Workload {
    std::string name;
    source::Model model;
    Character character;
    /// Those of its clips that are long enough to play.
    std::vector<size_t> clips;
};

Result<Workload> make_workload(std::string name, source::Model model);

/// The clip at evenly spread times, at its frame rate or else 30 a second: what a peer's compressor is given.
std::vector<source::Pose> sample_raw_frames(const source::Model& model, const source::Clip& clip);

/// One clip that one character plays, on its own time.
struct ClipPlayer {
    size_t clip = 0;
    double duration = 0;
    double seconds = 0;

    /// One frame at 60 a second, looping.
    double advance() {
        seconds += 1.0 / 60;
        if (seconds > duration) seconds -= duration;
        return seconds;
    }
};

/// The same players on every call: random clips at random times. With several `copies` of the workload's clips, each
/// copy's indices follow the last's.
std::vector<ClipPlayer> make_players(const Workload& workload, size_t count, size_t copies = 1);

/// Does the timed work once.
using Step = std::function<void()>;

/// Advances each player and samples it, all into one pose and with the state of one character.
using SamplePlayers = std::function<void(std::span<ClipPlayer>)>;

/// An animation library, set up for one workload.
class Engine {
public:
    virtual ~Engine() = default;

    virtual size_t get_clip_bytes() const = 0;
    /// Over `copies` of all the clips, each in memory of its own.
    virtual SamplePlayers make_sampler(size_t copies) = 0;
    virtual Step make_blend_step() = 0;
    /// From a pose to skinning matrices.
    virtual Step make_hierarchy_step() = 0;
    /// From clips to skinning matrices, for characters that blend `clips_each` of the players.
    virtual Step make_palette_step(std::vector<ClipPlayer> players, size_t clips_each) = 0;
    /// Positions and normals of every mesh.
    virtual Step make_skinning_step() = 0;
};

/// A .kineo file in which the character's clips come round again under new names, each with bytes of its own.
AlignedBytes make_repeated_clip_archive(const Character& character, size_t clip_count);

std::unique_ptr<Engine> make_kineo_engine(const Workload& workload);
/// Null if ozz can't hold the workload.
std::unique_ptr<Engine> make_ozz_engine(const Workload& workload);

}  // namespace kineo::bench
