#pragma once

// Everything that loads and plays sprites. It also provides glm's functions and these standard headers, which
// the individual headers omit to compile faster.
#include <algorithm>
#include <cmath>
#include <functional>

#include "kineo/core/clock.h"
#include "kineo/core/math.h"
#include "kineo/flipbook/batch.h"
#include "kineo/flipbook/grid.h"
#include "kineo/load/flipbook.h"
#include "kineo/load/flipbook_info.h"
#include "kineo/load/sprite_inputs.h"
