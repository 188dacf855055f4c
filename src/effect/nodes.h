#pragma once

#include "effect/scope.h"

namespace kineo::effect {

/// Checks every node of the graph and defines it in the scope, which holds the parameters. Errors name the node.
Result<void> define_nodes(const EffectGraph& graph, Builder& builder, Scope& scope);

}  // namespace kineo::effect
