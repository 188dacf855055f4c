#include "working_directory.h"

namespace kineo::test {
namespace {

class OptionConstraints : public WorkingDirectoryTest {
protected:
    OptionConstraints() {
        directory.write("scene.json", R"({"objects": [{"sprite": "sheet.png"}]})");
        directory.write("wave.json", R"({"position": "moved", "nodes": {"moved": {"add": ["position", 1]}}})");
        directory.write("moves.json", R"({"states": {"slide": "slide"}})");
        directory.write("map.json", "{}");
        directory.write("untimed.json", R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}},
            {"frame": {"x": 1, "y": 0, "w": 1, "h": 1}}], "meta": {"image": "sheet.png"}})");
        directory.write("models/hero.glb", directory.read("hero.glb"));
        expect_success("frames sheet.png --grid 3x1 -o frames");
        expect_success("render sheet.png --grid 3x1 -o timed.gif");
        directory.write("gifs/timed.gif", directory.read("timed.gif"));
        expect_success("pack sheet.png --grid 3x1 -o packed.json");
        expect_success("import hero.glb moves.json -o hero.kineo");
    }
};

TEST_F(OptionConstraints, InapplicableOptionIsUsageError) {
    const std::string trace = "trace --dt 1 --steps 1 ";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"info hero.glb", "--grid 2x2"},
        {"info hero.glb", "--fps 4"},
        {"info hero.kineo", "--grid 2x2"},
        {"info scene.json", "--fps 4"},
        {"info wave.json", "--grid 2x2"},
        {"info moves.json", "--fps 4"},
        {"info timed.gif", "--fps 4"},
        {"info timed.gif", "--grid 1x1"},
        {"info packed.json", "--fps 4"},
        {"info gifs", "--fps 4"},
        {"pose hero.glb", "--time 0.1"},
        {"frames untimed.json -o out", "--grid 1x1"},
        {"pack timed.gif packed.json map.json -o out.json", "--fps 4"},
        {"render hero.glb -o out.gif", "--grid 2x2"},
        {"render hero.glb -o out.PNG", "--fps 4"},
        {"render scene.json -o out.png", "--fps 4"},
        {"render scene.json -o out.png", "--clip slide"},
        {"render timed.gif -o out.webp", "--fps 4"},
        {"view scene.json", "--grid 2x2"},
        {"view hero.glb moves.json", "--fps 4"},
        {"view wave.json", "--clip slide"},
        {trace + "moves.json", "--grid 2x2"},
        {trace + "moves.json --model hero.glb", "--fps 4"},
        {trace + "hero.kineo", "--bind slide=slide"},
        {"import hero.glb -o out.glb", "--grid 2x2"},
        {"import models -o out.kineo", "--fps 4"},
        {"import sheet.png -o out.kineo", "--map map.json"},
        {"import hero.kineo -o out.kineo", "--map map.json"},
        {"import frames moves.json -o out.kineo", "--loop"},
        {"import sheet.png -o out.kineo", "--once"},
        {"import wave.json -o out.kineo", "--mirror"},
        {"bake sprites hero.kineo -o out", "--in-place"},
        {"bake bones hero.kineo -o out", "--root-motion"},
        {"bake vat hero.glb -o out", "--size 2x2"},
        {"bake vat hero.glb -o out", "--divisions 2x2"},
        {"bake vat hero.glb -o out", "--duration 1"},
        {"bake vat wave.json -o out", "--effect wave.json"},
        {"bake vat wave.json -o out", "--socket root"},
        {"bake vat wave.json -o out", "--hide plane"},
        {"bake vat wave.json -o out", "--root-motion"},
    };
    for (const auto& [command, option] : cases) {
        expect_failure(command + " " + option, 2, option.substr(0, option.find(' ')) + " does not apply to ");
    }
    expect_failure("info sheet.png --count 2", 2, "--count requires --grid");
}

TEST_F(OptionConstraints, AcceptsOptionThatAppliesToOneInput) {
    for (const char* command : {
             "info untimed.json --fps 4",
             "info frames --fps 4",
             "pose hero.glb --time 0",
             "pack timed.gif sheet.png --fps 4 -o all.json",
             "pack frames --fps 4 -o all.json",
             "render sheet.png --grid 3x1 --fps 4 --time 0.3 -o still.png",
             "import hero.glb sheet.png --grid 3x1 --fps 4 --map map.json -o all.kineo",
             "import models --loop slide -o all.glb",
             "bake bones hero.kineo --once -o out",
             "bake vat hero.glb --effect wave.json --duration 0.1 -o out",
         }) {
        expect_success(command);
    }
}

TEST_F(OptionConstraints, InputErrorPrecedesOptionError) {
    expect_failure("info absent.png --grid 2x2", 1, "absent.png: No such file");
    directory.write("cut.gif", "GIF89a");
    expect_failure("info cut.gif --fps 4", 1, "cut.gif: ");
}

}  // namespace
}  // namespace kineo::test
