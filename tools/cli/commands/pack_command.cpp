#include "cli/io/console.h"
#include "cli/io/outputs.h"
#include "cli/io/sprite_io.h"
#include "commands.h"
#include "kineo/formats/atlas.h"

namespace kineo::cli {
namespace {

Result<source::Sprites> load_and_pack(const PackCommandOptions& options, InputFileSet& input_files) {
    const Result<FileListing> inputs = find_sprite_inputs(options.inputs, options.output);
    if (!inputs) return make_error(inputs.error());
    if (inputs->files.empty() && inputs->skipped.size() == 1) {
        return make_error(Error{inputs->skipped[0].reason}.with_context(inputs->skipped[0].path.string()));
    }
    report_skipped_files(inputs->skipped);
    if (inputs->files.empty()) {
        return make_error(ErrorCode::not_found,
                          options.inputs.front().string() + ": there are no sprite files among the inputs");
    }
    return print_warnings(load_sprite_inputs(inputs->files, input_files.with_read_tracking(options.sprites),
                                             options.packing.resolution))
        .and_then([&](source::Sprites sprites) { return pack_sprites(std::move(sprites), options.packing); });
}

}  // namespace

Result<void> run_pack(const PackCommandOptions& options) {
    InputFileSet input_files;
    const Result<source::Sprites> atlas = load_and_pack(options, input_files);
    if (!atlas) return make_error(atlas.error());
    const auto files = formats::write_atlas(*atlas, options.output.filename().string());
    if (!files) return make_error(files.error().with_context(options.output.string()));
    warn_about_split_clips(*atlas);
    return write_to_directory(options.output.parent_path(), *files, input_files,
                              {.force = options.force, .named_file = options.output.filename()});
}

}  // namespace kineo::cli
