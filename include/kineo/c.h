#pragma once

// The C API, in C99. docs/embedding.md has its conventions.
#include "kineo/capi/animator.h"
#include "kineo/capi/asset.h"
#include "kineo/capi/crowd.h"
#include "kineo/capi/effect.h"
#include "kineo/capi/mesh.h"
#include "kineo/capi/sprites.h"
