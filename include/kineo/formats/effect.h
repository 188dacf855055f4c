#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "kineo/document/schema.h"
#include "kineo/effect/graph.h"
#include "kineo/formats/file_resolver.h"

namespace kineo::formats {

/// Returns whether `bytes`, which may be only the start of a file, begin a JSON object with an output of an effect.
bool is_effect(std::span<const std::byte> bytes);

/// Reads an effect graph from the JSON in `bytes`, and its textures through `neighbours`. Parameters, textures, nodes
/// and named inputs are sorted by name. An error names the JSON path of the value. `Effect::create` checks the
/// connections between nodes.
Result<EffectGraph> read_effect(std::span<const std::byte> bytes, const Neighbours& neighbours = {});

/// From the name of a texture to the path of its image file, relative to the effect file.
using TexturePaths = std::map<std::string, std::string, std::less<>>;

/// Returns `graph` as the text of an effect file, which `read_effect` reads back equal apart from its sorting. Writes
/// no image: `texture_paths` must have an entry for each texture that has one. Fails with `ErrorCode::invalid_argument`
/// if an entry is missing, a name is duplicated or a number is out of range.
Result<std::string> write_effect(const EffectGraph& graph, const TexturePaths& texture_paths = {});

/// Returns the schema of effect files.
const document::Schema& get_effect_schema();

}  // namespace kineo::formats
