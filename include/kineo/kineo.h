#pragma once

// All of kineo::assets and the runtime beneath it. A game that links only the runtime includes runtime.h.
#include "kineo/cook/atlas.h"
#include "kineo/cook/character.h"
#include "kineo/load/asset_kind.h"
#include "kineo/load/character.h"
#include "kineo/load/controller.h"
#include "kineo/load/effect.h"
#include "kineo/load/flipbook.h"
#include "kineo/runtime.h"
#include "kineo/source/model.h"
