#include "load/sprites/merge_sprite_inputs.h"

#include <algorithm>
#include <array>
#include <map>

#include "cook/atlas/merge.h"
#include "kineo/formats/gif.h"
#include "kineo/support/text.h"
#include "load/directory_listing.h"
#include "load/sprites/path_labels.h"
#include "load/sprites/sprite_file.h"
#include "source/frame_name.h"
#include "source/frame_series.h"
#include "support/names.h"

namespace kineo {
namespace {

namespace fs = std::filesystem;

/// The inputs of one directory that are each a single frame.
struct StandaloneImages {
    fs::path directory;
    std::vector<std::string> file_names;
    /// For each image, a key with the index of its frame among the frames of all inputs.
    std::vector<SpriteKey> keys;
    bool is_entire_directory = true;
    /// Whether the directory also has inputs that are not standalone images.
    bool has_other_inputs = false;
};

/// Reads the inputs in order, and records which are standalone images.
class SpriteInputReader {
public:
    SpriteInputReader(const SpriteLoadOptions& options, const fs::path& base_directory, source::FrameImageStore& store)
        : options_(options), base_directory_(base_directory), store_(store) {}

    source::Sprites read_input(const InputFile& input, const fs::path& directory, const std::string& label) {
        const fs::path& path = input.path;
        const std::string display_path =
            (base_directory_.empty() ? path : path.lexically_relative(base_directory_)).string();
        const std::vector<std::byte> bytes = value_or_throw(read_file(path, options_.on_read));
        const formats::Neighbours file_resolver = neighbours_of(path, options_.on_read);
        const SpriteFile file{bytes, path, file_resolver, options_, store_, has_meta_files(directory)};
        source::Sprites sprites = with_context([&] { return read_named_sprites(file); }, "{}", display_path);
        for (std::string& warning : sprites.warnings) warning = Error{warning}.with_context(display_path).message;

        StandaloneImages& images = get_directory_images(directory);
        const bool is_named_image = sprites.clips.empty() && sprites.frames[0].name == sprites.name;
        if (sprites.frames.size() == 1 && (is_named_image || formats::is_gif(bytes))) {
            sprites.clips.clear();
            sprites.frames[0].name = label;
            sprites.frames[0].seconds = source::split_name_suffixes(sprites.name).seconds.value_or(1 / options_.fps);
            images.file_names.push_back(path.filename().string());
            images.keys.push_back({frame_count_, sprites.frames[0].seconds});
            images.is_entire_directory = images.is_entire_directory && input.is_from_directory;
        } else {
            images.has_other_inputs = true;
        }
        sprites.name = label;
        frame_count_ += static_cast<uint32_t>(sprites.frames.size());
        check_limit(frame_count_, limits::max_sprite_frame_count, "frames");
        return sprites;
    }

    std::span<const StandaloneImages> get_standalone_images() const { return standalone_images_; }

private:
    /// Looking for a missing .meta file in any letter case lists the directory, which must not happen for each image.
    bool has_meta_files(const fs::path& directory) {
        const auto [entry, is_new] = has_meta_by_directory_.try_emplace(directory.string());
        const auto is_meta = [](const fs::path& path) { return has_file_extension(path, ".meta"); };
        const auto contains_meta_file = [&] { return std::ranges::any_of(list_directory(directory), is_meta); };
        if (is_new) entry->second = catch_to_result(contains_meta_file).value_or(true);
        return entry->second;
    }

    StandaloneImages& get_directory_images(const fs::path& directory) {
        const auto [entry, is_new] = indices_by_directory_.try_emplace(directory.string(), standalone_images_.size());
        if (is_new) standalone_images_.push_back({directory});
        return standalone_images_[entry->second];
    }

    const SpriteLoadOptions& options_;
    const fs::path& base_directory_;
    source::FrameImageStore& store_;
    uint32_t frame_count_ = 0;
    std::vector<StandaloneImages> standalone_images_;
    std::map<std::string, size_t> indices_by_directory_;
    std::map<std::string, bool> has_meta_by_directory_;
};

struct ImageClip {
    PathName name;
    std::vector<SpriteKey> keys;
};

void add_image_clips(const StandaloneImages& images, std::vector<ImageClip>& clips) {
    const std::vector<source::FrameSeries> all_series =
        source::group_frame_names(images.file_names, source::UnnumberedName::starts_series);
    const bool has_no_series = all_series.size() == images.keys.size();
    if (has_no_series && all_series.size() > 1 && images.is_entire_directory && !images.has_other_inputs) {
        clips.push_back({{images.directory}, images.keys});
        return;
    }
    for (const source::FrameSeries& series : all_series) {
        if (series.indices.size() == 1 && !images.is_entire_directory) continue;
        ImageClip& clip = clips.emplace_back(PathName{images.directory, series.name});
        for (const uint32_t index : series.indices) clip.keys.push_back(images.keys[index]);
    }
}

/// `walk/frame_0.png` and `run/frame_0.png` give `walk` and `run`, because `frame` is a generic name.
std::vector<std::string> make_clip_labels(std::span<const ImageClip> clips) {
    constexpr std::array<std::string_view, 5> generic_names{"frame", "image", "img", "sprite", "tile"};
    std::map<std::string_view, size_t> name_counts;
    for (const ImageClip& clip : clips) ++name_counts[clip.name.name];
    std::vector<PathName> names;
    for (const ImageClip& clip : clips) {
        PathName& name = names.emplace_back(clip.name);
        const std::string lowercase_name = to_lower_case(name.name);
        const bool is_redundant = std::ranges::contains(generic_names, lowercase_name) ||
                                  lowercase_name == to_lower_case(name.directory.filename().string());
        if (is_redundant && name_counts.at(clip.name.name) > 1) name.name.clear();
        name.includes_directory = name.name.empty();
    }
    return make_path_labels(names);
}

std::vector<SpriteSequence> make_image_clips(std::span<const StandaloneImages> directories, size_t other_clip_count) {
    std::vector<ImageClip> clips;
    for (const StandaloneImages& images : directories) add_image_clips(images, clips);
    // Clips of one image are a convenience, which must not make a large set of icons fail.
    if (clips.size() + other_clip_count > limits::max_clip_count) {
        std::erase_if(clips, [](const ImageClip& clip) { return clip.keys.size() == 1; });
    }
    std::vector<std::string> labels = make_clip_labels(clips);
    std::vector<SpriteSequence> sequences;
    sequences.reserve(clips.size());
    for (size_t index = 0; index < clips.size(); ++index) {
        sequences.push_back({.name = std::move(labels[index]), .keys = std::move(clips[index].keys)});
    }
    return sequences;
}

/// Puts the input's name in front of each frame name that another input uses too.
void qualify_shared_frame_names(std::span<source::Sprites> inputs) {
    // Null for a name that several inputs use.
    std::map<std::string, const source::Sprites*> owners_by_name;
    for (const source::Sprites& input : inputs) {
        for (const AtlasRegion& frame : input.frames) {
            const source::Sprites*& owner = owners_by_name.emplace(frame.name, &input).first->second;
            if (owner != &input) owner = nullptr;
        }
    }
    for (source::Sprites& input : inputs) {
        for (AtlasRegion& frame : input.frames) {
            if (frame.name.empty() || frame.name == input.name || owners_by_name.at(frame.name) != nullptr) continue;
            frame.name.insert(0, input.name + "/");
        }
    }
}

std::vector<PathName> make_path_names(std::span<const InputFile> inputs, const fs::path& base_directory) {
    const fs::path base = base_directory.empty() ? fs::path() : normalize_path(base_directory);
    std::vector<PathName> names;
    for (const InputFile& input : inputs) {
        PathName& name = names.emplace_back(normalize_path(input.path.parent_path()), input.path.stem().string());
        const bool is_number = name.name.find_first_not_of("0123456789") == std::string::npos;
        name.includes_directory = is_number && name.directory != base;
    }
    return names;
}

}  // namespace

source::Sprites merge_sprite_inputs(std::span<const InputFile> inputs, const SpriteLoadOptions& options,
                                    std::optional<double> resolution, const fs::path& base_directory,
                                    source::FrameImageStore& store) {
    if (inputs.empty()) throw_error(ErrorCode::invalid_argument, "the list of sprite files is empty");
    check_limit(inputs.size(), limits::max_sprite_frame_count, "sprite files");
    const std::vector<PathName> names = make_path_names(inputs, base_directory);
    const std::vector<std::string> labels = make_path_labels(names);

    SpriteInputReader reader(options, base_directory, store);
    std::vector<source::Sprites> loaded_inputs;
    size_t clip_count = 0;
    for (size_t index = 0; index < inputs.size(); ++index) {
        source::Sprites& sprites =
            loaded_inputs.emplace_back(reader.read_input(inputs[index], names[index].directory, labels[index]));
        if (inputs.size() > 1)
            with_context([&] { store.move_frames_from(sprites); }, "{}", inputs[index].path.string());
        clip_count += std::max<size_t>(sprites.clips.size(), sprites.frames.size() > 1 ? 1 : 0);
    }
    qualify_shared_frame_names(loaded_inputs);
    const std::vector<SpriteSequence> image_clips = inputs.size() > 1
                                                        ? make_image_clips(reader.get_standalone_images(), clip_count)
                                                        : std::vector<SpriteSequence>();
    source::Sprites merged = atlas::merge_stored_sprites(loaded_inputs, image_clips, resolution);
    if (inputs.size() > 1) {
        deduplicate_item_names(merged.frames, "frame");
        source::check_sprites(merged, store.get_sizes());
    } else {
        merged.pages = std::move(loaded_inputs[0].pages);
        merged.is_prepacked = loaded_inputs[0].is_prepacked;
    }
    return merged;
}

Result<source::Sprites> load_sprite_inputs(std::span<const InputFile> inputs, const SpriteLoadOptions& options,
                                           std::optional<double> resolution) {
    return catch_to_result([&] {
        source::FrameImageStore store;
        source::Sprites sprites = merge_sprite_inputs(inputs, options, resolution, {}, store);
        return std::move(store).attach_pages(std::move(sprites));
    });
}

}  // namespace kineo
