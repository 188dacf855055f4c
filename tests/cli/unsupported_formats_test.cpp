#include "working_directory.h"

namespace kineo::test {
namespace {

using namespace std::string_literals;
using UnsupportedFormats = WorkingDirectoryTest;

const std::string lfs_pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";

/// A serialized file of 64 bytes. Its header is big-endian.
std::string make_unity_asset(char version) {
    std::string file(64, '\0');
    file[11] = version;
    file[version >= 22 ? 31 : 7] = 64;
    return file;
}

TEST_F(UnsupportedFormats, EveryCommandReportsFormatAndFix) {
    const std::vector<std::array<std::string, 3>> cases{
        {make_unity_asset(22), "a binary Unity asset", "Force Text"},
        {"PK\x03\x04", "a zip archive", "extract it"},
        {"\xFF\xFE{\0}\0"s, "UTF-16 text", "save it as UTF-8"},
        {lfs_pointer, "a Git LFS pointer", "git lfs pull"},
    };
    for (const auto& [contents, format, suggested_fix] : cases) {
        directory.write("input", contents);
        for (const char* command : {
                 "info input",
                 "pose input",
                 "frames input -o out",
                 "render input -o out.png",
                 "effect input --emit glsl",
                 "pack input -o out.json",
                 "trace input --dt 1 --steps 1",
                 "trace hero.glb --model input --dt 1 --steps 1",
                 "import input -o out.glb",
                 "import hero.glb input -o out.kineo",
                 "import hero.glb --map input -o out.glb",
                 "bake sprites input -o out",
                 "bake sprites hero.glb --pixel-art --palette input -o out",
                 "bake bones input -o out",
                 "bake vat hero.glb --effect input -o out",
             }) {
            const CommandResult result = run_command(command);
            EXPECT_EQ(result.exit_status, 1) << command;
            EXPECT_THAT(result.stderr_text, testing::AllOf(testing::HasSubstr("input: this is " + format),
                                                           testing::HasSubstr(suggested_fix)))
                << command;
        }
    }
}

TEST_F(UnsupportedFormats, AreIdentifiedByTheirContents) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {make_unity_asset(17), "binary Unity asset"},
        {"{\0\"\0a\0s\0s\0e\0t\0\"\0"s, "UTF-16"},
        {"\0{\0\"\0a\0s\0s\0e\0t\0\""s, "UTF-16"},
        {"BLENDER-v306", "Blender file"},
        {"\x28\xB5\x2F\xFD", "compressed .blend"},
        {"\x1F\x8B\x08", ".unitypackage"},
        {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "3ds Max"},
        {"//Maya ASCII 2024 scene\nrequires maya \"2024\";", "Maya ASCII"},
        {"FOR8\0\0\0\0"s, "Maya binary"},
        {"# cube\nmtllib cube.mtl\nv  -1.0 0 0\n", "Wavefront OBJ"},
        {"<?xml version=\"1.0\"?>\n<COLLADA>", "COLLADA"},
        {"HIERARCHY\nROOT Hips", "BVH"},
        {"%YAML 1.1\n--- !u!221 &1\n", "override controller"},
        {"<!DOCTYPE html>\n<html><svg>", "HTML page"},
        {R"({"skeleton": {}, "bones": []})", "Spine"},
        {"8BPS", "PSD"},
        {"\xABKTX 20\xBB", "KTX2"},
        {R"({"notes": "<svg"})", "no identifying key"},
        {"v is for vertex", "nor any other kind"},
    };
    for (const auto& [contents, format] : cases) {
        directory.write("input", contents);
        expect_failure("info input", 1, format);
    }
}

TEST_F(UnsupportedFormats, RejectsReferencedLfsPointer) {
    directory.write("data.bin", lfs_pointer);
    directory.write("mesh.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "data.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "nodes": [{"mesh": 0}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
    expect_failure("pose mesh.gltf", 1, "data.bin: this is a Git LFS pointer");

    expect_success("pack sheet.png -o atlas.json");
    directory.write("atlas.png", lfs_pointer);
    expect_failure("info atlas.json", 1, "atlas.png: this is a Git LFS pointer");
}

}  // namespace
}  // namespace kineo::test
