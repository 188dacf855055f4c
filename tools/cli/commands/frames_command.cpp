#include <fmt/format.h>

#include <numeric>
#include <set>

#include "cli/io/console.h"
#include "cli/io/outputs.h"
#include "cli/io/sprite_io.h"
#include "commands.h"
#include "kineo/support/text.h"

namespace kineo::cli {
namespace {

namespace fs = std::filesystem;

fs::path make_frame_path(const fs::path& directory, size_t number) {
    return directory / fmt::format("{:03}.png", number);
}

/// Indices for `Flipbook::get_frame_image`.
Result<std::vector<size_t>> select_frame_indices(const Flipbook& flipbook, const FramesOptions& options) {
    if (!options.clip) {
        std::vector<size_t> frame_indices(flipbook.cells.size());
        std::iota(frame_indices.begin(), frame_indices.end(), 0);
        return frame_indices;
    }
    return flipbook.clip(*options.clip)
        .transform_error(make_file_context(options.file))
        .transform([&](const SpriteClip& clip) {
            const SpriteSequence& sequence = clip.get_sequence();
            std::vector<size_t> frames = sequence.get_play_order();
            for (size_t& step : frames) step = sequence.keys[step].frame.value_or(flipbook.cells.size());
            return frames;
        });
}

/// A numbered image after the last frame would be read as one more frame.
void warn_about_remaining_frames(const fs::path& directory, size_t frame_count) {
    std::set<size_t> numbers;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error); !error && entry != end(entry); entry.increment(error)) {
        const std::optional<size_t> number = parse_number<size_t>(entry->path().stem().string());
        if (number >= frame_count && entry->path() == make_frame_path(directory, *number)) numbers.insert(*number);
    }
    for (const size_t number : numbers) {
        print_warning(fmt::format("{} is not one of the {} output frames, and is unchanged",
                                  make_frame_path(directory, number).string(), frame_count));
    }
}

Result<void> write_frames(const Flipbook& flipbook, const std::vector<size_t>& frames, const FramesOptions& options,
                          const InputFileSet& inputs) {
    std::vector<FileToWrite> outputs;
    std::vector<std::vector<std::byte>> pngs(flipbook.frames.size());
    for (size_t number = 0; number < frames.size(); ++number) {
        std::vector<std::byte>& png = pngs[frames[number]];
        if (png.empty()) {
            Result<std::vector<std::byte>> encoded = formats::write_png(flipbook.get_frame_image(frames[number]));
            if (!encoded) return make_error(encoded.error());
            png = std::move(*encoded);
        }
        outputs.push_back({make_frame_path(options.output, number), png});
    }
    return write_output_set(outputs, "", inputs, {.force = options.force}).transform([&] {
        warn_about_remaining_frames(options.output, frames.size());
    });
}

}  // namespace

Result<void> run_frames(const FramesOptions& options) {
    if (std::error_code ignored; fs::equivalent(options.file, options.output, ignored)) {
        return make_error(ErrorCode::invalid_argument, options.output.string() + ": the output would change the input");
    }
    InputFileSet inputs;
    SpriteLoadOptions load_options = inputs.with_read_tracking(options.sprites);
    load_options.output = options.output;
    return open_flipbook(options.file, load_options).and_then([&](const Flipbook& flipbook) {
        return select_frame_indices(flipbook, options).and_then([&](const std::vector<size_t>& frames) {
            return write_frames(flipbook, frames, options, inputs);
        });
    });
}

}  // namespace kineo::cli
