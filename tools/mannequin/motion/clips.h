#pragma once

#include "kineo/source/model.h"

namespace kineo::mannequin {

source::Clip make_idle_clip();
source::Clip make_wave_clip();

source::Clip make_walk_clip();
source::Clip make_run_clip();

source::Clip make_dance_clip();

}  // namespace kineo::mannequin
