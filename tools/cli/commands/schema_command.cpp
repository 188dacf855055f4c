#include "cli/io/console.h"
#include "cli/io/outputs.h"
#include "commands.h"
#include "kineo/document/schema.h"
#include "kineo/formats/controller.h"
#include "kineo/formats/effect.h"
#include "kineo/scene/document.h"

namespace kineo::cli {
namespace {

const document::Schema& select_schema(SchemaKind kind) {
    if (kind == SchemaKind::scene) return scene::get_scene_schema();
    return kind == SchemaKind::controller ? formats::get_controller_schema() : formats::get_effect_schema();
}

}  // namespace

Result<void> run_schema(const SchemaOptions& options) {
    const std::string text = document::format_json_schema(select_schema(options.kind));
    if (options.output.empty()) return print_text(text);
    return write_output(options.output, std::as_bytes(std::span(text)), {});
}

}  // namespace kineo::cli
