#include "sized_inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "kineo/formats/glb_writer.h"
#include "kineo/formats/image.h"
#include "kineo/load/files.h"
#include "kineo/support/exception.h"

namespace kineo::bench {
namespace {

namespace fs = std::filesystem;

void save_file(std::span<const std::byte> bytes, const fs::path& path) {
    value_or_throw(write_file(path, bytes));
}

void save_file(const Result<std::vector<std::byte>>& bytes, const fs::path& path) {
    if (!bytes) throw ErrorException(bytes.error());
    save_file(std::span(*bytes), path);
}

void save_file(const std::string& text, const fs::path& path) {
    save_file(std::as_bytes(std::span(text)), path);
}

/// A banded oval, whose shape and colours follow from its number.
Image make_oval_image(int number) {
    Image image(32, 32);
    const Vec2 radii(8 + number % 8, 8 + number / 8 % 8);
    for (uint32_t y = 0; y < image.height; ++y) {
        for (uint32_t x = 0; x < image.width; ++x) {
            if (glm::length((Vec2(x, y) - 15.5f) / radii) > 1) continue;
            image.at(x, y) = {static_cast<uint8_t>(number), static_cast<uint8_t>(number >> 8),
                              static_cast<uint8_t>((x + y) / 4 * 16), 255};
        }
    }
    return image;
}

}  // namespace

void write_model(const CentipedeSize& size, const fs::path& glb) {
    save_file(formats::write_glb(make_centipede(size)), glb);
}

void write_clip_files(int clips, const fs::path& directory) {
    source::Model model = make_centipede({.clips = clips});
    const std::vector<source::Clip> motions = std::exchange(model.clips, {});
    save_file(formats::write_glb(model), directory / "character.glb");
    for (const source::Clip& clip : motions) {
        save_file(formats::write_glb({.nodes = model.nodes, .clips = {clip}}), directory / (clip.name + ".glb"));
    }
}

void write_frames(int frame_count, const fs::path& directory) {
    for (int frame = 0; frame < frame_count; ++frame) {
        save_file(formats::write_png(make_oval_image(frame)),
                  directory / fmt::format("clip{}_{}.png", frame / 10, frame % 10));
    }
}

void write_controller(int state_count, const fs::path& json) {
    std::vector<std::string> entries;
    std::vector<std::string> any_state_entries;
    for (int state = 0; state < state_count; ++state) {
        entries.push_back(fmt::format(R"("clip{}": {{"transitions": [{{"to": "clip{}", "when": "speed > 1"}},)"
                                      R"({{"to": "clip{}", "duration": 0.2}}]}})",
                                      state, state / 2, (state + 1) % state_count));
        any_state_entries.push_back(fmt::format(R"({{"to": "clip{0}", "when": "order == {0}"}})", state));
    }
    save_file(
        fmt::format(
            R"({{"parameters": {{"speed": 0, "order": {{"type": "int", "initial": -1}}}}, "states": {{{}}}, "any_state": [{}]}})",
            fmt::join(entries, ",\n"), fmt::join(any_state_entries, ",\n")),
        json);
}

void write_effect(int nodes, const fs::path& json) {
    std::string entries = R"("sum0": 0)";
    for (int wave = 1; wave <= nodes / 5; ++wave) {
        entries +=
            fmt::format(R"(, "place{0}": {{"multiply": ["uv.x", {0}]}}, "phase{0}": {{"add": ["place{0}", "uv.y"]}},)"
                        R"("sine{0}": {{"sin": "phase{0}"}}, "part{0}": {{"multiply": ["sine{0}", "sin_time.x"]}},)"
                        R"("sum{0}": {{"add": ["sum{1}", "part{0}"]}})",
                        wave, wave - 1);
    }
    save_file(fmt::format(R"({{"colour": "sum{}", "nodes": {{{}}}}})", nodes / 5, entries), json);
}

}  // namespace kineo::bench
