#include "cli/io/console.h"
#include "commands.h"
#include "kineo/load/effect.h"

namespace kineo::cli {

Result<void> run_effect(const EffectOptions& options) {
    return load_effect(options.file).and_then([&](const Effect& effect) {
        return print_text(effect.shader_text(options.language, {.entry_points = !options.functions_only}));
    });
}

}  // namespace kineo::cli
