#include <fmt/format.h>
#include "cli/io/console.h"
#include "cli/io/import_inputs.h"
#include "cli/io/outputs.h"
#include "cli/io/sprite_io.h"
#include "commands.h"
#include "describe.h"
#include "kineo/archive/write.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/load/controller.h"
#include "kineo/load/effect.h"
#include "kineo/support/exception.h"

namespace kineo::cli {
namespace {

using Bytes = std::vector<std::byte>;

struct ClipSummary {
    std::string name;
    ClipTiming timing;
};

/// The parts of a .kineo file.
struct CookedAssets {
    std::optional<Character> character;
    std::optional<Flipbook> flipbook;
    std::optional<spec::Controller> controller;
    std::optional<EffectGraph> effect;

    ArchiveContents get_contents() const {
        const auto get_pointer = [](const auto& part) { return part ? &*part : nullptr; };
        return {get_pointer(character), get_pointer(flipbook), get_pointer(controller), get_pointer(effect)};
    }

    std::vector<ClipSummary> summarize_clips() const {
        std::vector<ClipSummary> summaries;
        if (character) {
            for (const Clip& clip : character->clips) summaries.push_back({clip.get_name(), clip.get_timing()});
        }
        if (flipbook) {
            for (const SpriteClip& clip : flipbook->clips) {
                const SpriteSequence& sequence = clip.get_sequence();
                summaries.push_back({clip.get_name(),
                                     {.duration = clip.cycle(),
                                      .wrap = sequence.playback.wrap,
                                      .root = RootMotionTrack(sequence.root_path)}});
            }
        }
        return summaries;
    }
};

template <class Asset>
Result<void> store_result(Result<Asset> result, std::optional<Asset>& part) {
    if (!result) return make_error(result.error());
    part = std::move(*result);
    return {};
}

/// One run of the command.
class Importer {
public:
    Importer(const ImportCommandOptions& options, ImportInputs files)
        : options_(options),
          files_(std::move(files)),
          import_options_(options.import_options),
          sprite_options_(options.sprites) {
        import_options_.on_read = sprite_options_.on_read = [this](const std::filesystem::path& path) {
            inputs_.add(path);
            files_.add_dependency(path);
        };
    }
    Importer(const Importer&) = delete;
    Importer& operator=(const Importer&) = delete;

    /// glTF has no root paths, and other engines find their own, so root motion stays in the tracks.
    Result<void> write_glb() {
        const Result<source::Model> model = merge_models(RootMotionMode::keep);
        if (!model) return make_error(model.error());
        std::vector<ClipSummary> clips;
        for (const source::Clip& clip : model->clips) {
            const Result<RootMotionTrack> root = find_root_path(*model, clip, import_options_.joint_map);
            if (!root) return make_error(root.error());
            clips.push_back({clip.name, {.duration = clip.duration, .wrap = clip.wrap, .root = *root}});
        }
        return formats::write_glb(*model).and_then([&](const Bytes& bytes) { return write_and_report(bytes, clips); });
    }

    Result<void> write_kineo() {
        const ImportParts& parts = files_.get_parts();
        Result<void> result = add_character();
        if (result) result = add_sprites();
        if (result && parts.controller) result = add_controller(*parts.controller);
        if (result && parts.effect)
            result = store_result(load_effect_graph(*parts.effect, import_options_.on_read), cooked_.effect);
        if (!result) return result;
        const Result<AlignedBytes> bytes = write_archive(cooked_.get_contents());
        if (!bytes) return make_error(bytes.error().with_context(options_.output.string() + " is not written"));
        return write_and_report(*bytes, cooked_.summarize_clips());
    }

private:
    /// Merges the models among the inputs, and prints the warnings.
    Result<source::Model> merge_models(RootMotionMode travel) {
        import_options_.root_motion_mode = travel;
        if (!options_.joint_map.empty()) {
            Result<JointMap> map = load_joint_map(options_.joint_map, import_options_.on_read);
            if (!map) return make_error(map.error());
            import_options_.joint_map = std::move(*map);
        }
        return print_warnings(import_model_files(files_.get_model_files(), import_options_));
    }

    Result<void> add_character() {
        const ImportParts& parts = files_.get_parts();
        if (parts.models.empty()) return {};
        if (parts.has_cooked_model && parts.models.size() == 1) {
            inputs_.add(parts.models[0]);
            return store_result(open_character(parts.models[0]), cooked_.character);
        }
        return merge_models(RootMotionMode::automatic).and_then([&](const source::Model& model) {
            return store_result(cook(model, on_all_cores), cooked_.character);
        });
    }

    Result<void> add_sprites() {
        const std::vector<InputFile> sprites = files_.select_sprites();
        if (sprites.empty()) return {};
        for (const InputFile& file : sprites) import_options_.on_read(file.path);
        if (sprites.size() == 1 && !sprites[0].is_from_directory) {
            return store_result(open_flipbook(sprites[0].path, sprite_options_), cooked_.flipbook);
        }
        return print_warnings(load_sprite_inputs(sprites, sprite_options_))
            .and_then([&](source::Sprites merged_sprites) {
                return store_result(cook(std::move(merged_sprites)), cooked_.flipbook);
            });
    }

    /// After the character and the flipbook, in which its motions find their clips.
    Result<void> add_controller(const std::filesystem::path& file) {
        ControllerLoadOptions load_options;
        load_options.on_read = import_options_.on_read;
        if (cooked_.flipbook) load_options.binding.target = target_of(*cooked_.flipbook);
        Result<ControllerFile> controller = cooked_.character
                                                ? load_controller_for_character(file, *cooked_.character, load_options)
                                                : load_controller(file, load_options);
        return print_warnings(std::move(controller)).and_then([&](ControllerFile loaded) {
            cooked_.controller = std::move(loaded.spec);
            return loaded.sprites ? store_result(cook(std::move(*loaded.sprites)), cooked_.flipbook) : Result<void>();
        });
    }

    /// Writes the output, and then lists the skipped files, and the wrap and root motion of each clip.
    Result<void> write_and_report(std::span<const std::byte> bytes, std::span<const ClipSummary> clips) {
        const ImportParts& parts = files_.get_parts();
        for (const auto& part : {parts.controller, parts.effect}) {
            if (part) import_options_.on_read(*part);
        }
        return write_output(options_.output, bytes, inputs_).and_then([&] {
            report_skipped_files(files_.get_skipped_files());
            const auto describe_clip = [](const ClipSummary& clip) { return to_text(clip.timing); };
            return print_text(
                escape_control_characters("Wrote " + options_.output.string() + "\n" +
                                          format_section("Clips", clips, &ClipSummary::name, describe_clip)));
        });
    }

    const ImportCommandOptions& options_;
    ImportInputs files_;
    InputFileSet inputs_;
    ImportOptions import_options_;
    SpriteLoadOptions sprite_options_;
    CookedAssets cooked_;
};

}  // namespace

Result<void> run_import(const ImportCommandOptions& options) {
    return ImportInputs::find(options.files, options.output, options.is_cooking).and_then([&](ImportInputs files) {
        Importer importer(options, std::move(files));
        return options.is_cooking ? importer.write_kineo() : importer.write_glb();
    });
}

}  // namespace kineo::cli
