#pragma once

#include <span>

#include "kineo/source/model.h"

// A replica is a helper node that repeats the local transform of another node, under another parent. It is known by its
// name: the index of that node in `Model::nodes`, after a fixed prefix.
namespace kineo::source {

/// Appends a replica of node `original` below node `parent`, and returns its index.
uint32_t add_replica(Model& model, uint32_t original, uint32_t parent);

/// Replaces the tracks of each replica in `clips` with those of its original. Call it for clips that are added to
/// `model`. Throws if the copies would exceed `limits::max_key_count`.
void update_replica_tracks(const Model& model, std::span<Clip> clips);

}  // namespace kineo::source
