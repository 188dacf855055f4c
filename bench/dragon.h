#pragma once

#include "kineo/source/model.h"

namespace kineo::bench {

/// A large rig: three heads, two wings, six legs and a tail, in 250 joints. It has a skin of tubes, with one to four
/// influences a vertex, and smooth clips of 0.8 to 20 seconds.
source::Model make_dragon();

struct CentipedeSize {
    int joints = 50;
    /// At least this many, and at least 48 a bone.
    int vertices = 0;
    int clips = 1;
    int clip_seconds = 2;
};

/// A rig of any size, with the dragon's kind of skin and motion. Its clips are "clip0" on.
source::Model make_centipede(const CentipedeSize& size);

}  // namespace kineo::bench
