#pragma once

// All of kineo::runtime. It also provides glm's functions and these standard headers, which
// the individual headers omit to compile faster.
#include <algorithm>
#include <cmath>
#include <functional>

#include "kineo/animator/animator.h"
#include "kineo/animator/crowd.h"
#include "kineo/archive/open.h"
#include "kineo/archive/write.h"
#include "kineo/core/clock.h"
#include "kineo/core/math.h"
#include "kineo/core/simd.h"
#include "kineo/effect/effect.h"
#include "kineo/effect/scroll.h"
#include "kineo/effect/wave.h"
#include "kineo/flipbook/batch.h"
#include "kineo/flipbook/grid.h"
#include "kineo/skeletal/batch.h"
#include "kineo/skeletal/blend.h"
#include "kineo/skeletal/character.h"
#include "kineo/skeletal/dual_quaternion.h"
#include "kineo/skeletal/ik.h"
#include "kineo/skeletal/mesh_attachment.h"
#include "kineo/skeletal/quality.h"
#include "kineo/skeletal/skin_bounds.h"
#include "kineo/skeletal/socket.h"
#include "kineo/skeletal/visibility.h"
