#include "fuzz/targets.h"

#include <xxhash.h>

#include <array>
#include <cstring>
#include <map>

#include "fuzz/play.h"
#include "kineo/archive/open.h"
#include "kineo/cook/character.h"
#include "kineo/cook/flipbook.h"
#include "kineo/formats/aseprite.h"
#include "kineo/formats/atlas.h"
#include "kineo/formats/controller.h"
#include "kineo/formats/effect.h"
#include "kineo/formats/fbx.h"
#include "kineo/formats/gif.h"
#include "kineo/formats/gltf.h"
#include "kineo/formats/image.h"
#include "kineo/support/text.h"
#ifdef KINEO_FUZZ_SCENES
#include "kineo/scene/scene_file.h"
#endif

namespace kineo::test {
namespace {

using Bytes = std::span<const std::byte>;

/// A text file and those that it refers to, each of which follows a line "=== its name". Any other name gives a PNG.
class FileBundle {
public:
    explicit FileBundle(Bytes bytes) {
        constexpr std::string_view separator = "\n=== ";
        for (size_t separator_offset = 0;
             (separator_offset = as_text(bytes).rfind(separator)) != std::string_view::npos;
             bytes = bytes.first(separator_offset)) {
            const Bytes part = bytes.subspan(separator_offset + separator.size());
            const std::string_view name = as_text(part).substr(0, as_text(part).find('\n'));
            referenced_files_[name] = part.subspan(name.size());
        }
        main_file_ = bytes;
    }

    Bytes get_main_file() const { return main_file_; }
    formats::Neighbours make_resolver() const {
        return [this](std::string_view name) { return get_file(name); };
    }
    formats::UnityAssetResolver make_unity_resolver() const {
        return [this](std::string_view guid) {
            return formats::UnityAsset{"asset", get_file(guid), get_file(std::string(guid) + ".meta")};
        };
    }

private:
    std::vector<std::byte> get_file(std::string_view name) const {
        static const auto placeholder_png = formats::write_png(Image(16, 16, {255, 128, 0, 255})).value();
        const auto found = referenced_files_.find(name);
        return found == referenced_files_.end() ? placeholder_png
                                                : std::vector(found->second.begin(), found->second.end());
    }

    Bytes main_file_;
    std::map<std::string_view, Bytes> referenced_files_;
};

template <class Asset>
bool play_if_loaded(const Result<Asset>& asset) {
    if (asset) play_asset(*asset);
    return asset.has_value();
}

template <class Source>
bool cook_and_play(Result<Source> source_asset) {
    return source_asset && play_if_loaded(cook(std::move(*source_asset)));
}

bool run_atlas(Bytes bytes) {
    const FileBundle files(bytes);
    return cook_and_play(formats::read_atlas(files.get_main_file(), "atlas.json", files.make_resolver()));
}

bool run_controller(Bytes bytes) {
    const auto extract_spec = [](ControllerFile file) { return std::move(file.spec); };
    const ControllerTarget arm{.clips = {{"bend", 1}, {"jump", 1}}, .joints = {"shoulder", "elbow"}};
    play_if_loaded(formats::read_controller(bytes, {arm}).transform(extract_spec));
    return play_if_loaded(formats::read_controller(bytes).transform(extract_spec));
}

bool run_effect(Bytes bytes) {
    const FileBundle files(bytes);
    return play_if_loaded(formats::read_effect(files.get_main_file(), files.make_resolver()).and_then(Effect::create));
}

bool run_unity(Bytes bytes) {
    const FileBundle files(bytes);
    if (!formats::is_unity_controller(files.get_main_file())) {
        return cook_and_play(formats::read_unity_clip(files.get_main_file(), files.make_unity_resolver()));
    }
    Result<ControllerFile> file = formats::read_unity_controller(files.get_main_file(), files.make_unity_resolver());
    if (!file) return false;
    play_asset(file->spec);
    return !file->sprites || play_if_loaded(cook(std::move(*file->sprites)));
}

bool run_archive(Bytes bytes) {
    AlignedBytes file(bytes.begin(), bytes.end());
    update_checksums(file);
    return play_archive(file) > 0;
}

#ifdef KINEO_FUZZ_SCENES
/// Scenes name the other targets' cases. Nothing is drawn.
bool run_scene(Bytes bytes) {
    const std::string_view text = as_text(bytes);
    for (const std::string_view escape_sequence : {"..", "\"/", "\\"}) {
        if (text.contains(escape_sequence)) return false;
    }
    return scene::parse_scene(text, KINEO_FUZZ_CASES).has_value();
}
#endif

}  // namespace

std::span<const FuzzTarget> get_fuzz_targets() {
    static constexpr std::array targets{
        FuzzTarget{"aseprite", [](Bytes bytes) { return cook_and_play(formats::read_aseprite(bytes)); }},
        FuzzTarget{"atlas", run_atlas},
        FuzzTarget{"controller", run_controller},
        FuzzTarget{"effect", run_effect},
        FuzzTarget{"fbx", [](Bytes bytes) { return cook_and_play(formats::read_fbx(bytes)); }},
        FuzzTarget{"gif", [](Bytes bytes) { return cook_and_play(formats::read_gif(bytes)); }},
        FuzzTarget{"gltf", [](Bytes bytes) { return cook_and_play(formats::read_gltf(bytes)); }},
        FuzzTarget{"kineo", run_archive},
#ifdef KINEO_FUZZ_SCENES
        FuzzTarget{"scene", run_scene},
#endif
        FuzzTarget{"unity", run_unity},
    };
    return targets;
}

int play_archive(const AlignedBytes& file) {
    return play_if_loaded(open_character(file)) + play_if_loaded(open_flipbook(file)) +
           play_if_loaded(open_controller(file)) + play_if_loaded(open_effect(file));
}

void update_checksums(std::span<std::byte> file) {
    const auto read_word = [&](size_t offset) {
        uint32_t word = 0;
        if (offset + sizeof word <= file.size()) std::memcpy(&word, &file[offset], sizeof word);
        return size_t{word};
    };
    const auto align_to_64 = [](size_t size) { return (size + 63) / 64 * 64; };
    const auto write_checksum = [&](size_t byte_offset, size_t start, size_t size) {
        if (start + size > file.size()) return;
        const uint64_t checksum = XXH3_64bits(file.data() + start, size);
        std::memcpy(&file[byte_offset], &checksum, sizeof checksum);
    };
    const size_t table_end = 24 + 16 * read_word(12);
    if (table_end > file.size()) return;
    for (size_t entry = 24, start = align_to_64(table_end); entry < table_end; entry += 16) {
        const size_t size = align_to_64(read_word(entry + 4));
        write_checksum(entry + 8, start, size);
        start += size;
    }
    write_checksum(16, 24, align_to_64(table_end) - 24);
}

}  // namespace kineo::test
