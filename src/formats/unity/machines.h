#pragma once

#include "formats/unity/motions.h"

namespace kineo::formats::unity {

/// A synced layer's motions, by their states' file IDs.
using SyncedMotions = std::map<int64_t, Reference>;

/// A layer's state machine. With `synced`, its states play those motions, stretched to the length of their own.
spec::Machine read_machine(const Yaml& reference, const std::optional<SyncedMotions>& synced,
                           const ImportContext& importer);

}  // namespace kineo::formats::unity
