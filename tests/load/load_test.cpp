#include <gmock/gmock.h>

#include "kineo/archive/write.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/kineo.h"
#include "kineo/load/asset_kind.h"
#include "kineo/load/files.h"
#include "kineo/load/import.h"
#include "kineo/load/input_files.h"
#include "support/models.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

TEST(Files, ResolverIgnoresLetterCase) {
    const TemporaryDirectory directory;
    directory.write("Textures/Skin 皮肤.PNG", "pixels");
    EXPECT_EQ(neighbours_of(directory.path() / "hero.gltf")("textures/skin 皮肤.png").value().size(), 6);
}

TEST(Files, ResolverReadsOnlyAssetsOutsideDirectory) {
    const TemporaryDirectory directory;
    const std::filesystem::path text_file = directory.write("notes.txt", "private");
    directory.write("skin.png", "pixels");
    const formats::Neighbours file_resolver = neighbours_of(directory.write("models/hero.gltf", "{}"));
    EXPECT_TRUE(file_resolver("../skin.png"));
    EXPECT_THAT(file_resolver("a/../../notes.txt").error().message, HasSubstr("only to buffers and images"));
    EXPECT_THAT(file_resolver(text_file.string()).error().message, HasSubstr("only to relative paths"));
}

TEST(Files, ResolverRejectsDisguisedExtensions) {
    using namespace std::string_view_literals;
    const TemporaryDirectory directory;
    const formats::Neighbours file_resolver = neighbours_of(directory.write("models/hero.gltf", "{}"));
    std::filesystem::create_symlink(directory.write("notes.txt", "private"), directory.path() / "models/notes.bin");
    std::filesystem::create_symlink(directory.write("shared.BIN", "vertices"), directory.path() / "models/hero.bin");
    EXPECT_TRUE(file_resolver("hero.bin"));
    EXPECT_THAT(file_resolver("notes.bin").error().message,
                HasSubstr("a link to a file with the different extension \".txt\""));
    EXPECT_THAT(file_resolver("../notes.txt\0.png"sv).error().message, HasSubstr("NUL"));
}

TEST(LoadCharacter, RejectsBufferWithOtherExtension) {
    const TemporaryDirectory directory;
    directory.write("notes.txt", std::string(36, '!'));
    const auto file = directory.write("hero.gltf", R"({"asset": {}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "notes.txt"}]})");
    EXPECT_THAT(load_character(file).error().message, HasSubstr(R"("notes.txt" is not read as a buffer)"));
}

TEST(Files, FailedWriteLeavesNoTemporaryFile) {
    const TemporaryDirectory directory;
    directory.write("taken/kept", "kept");
    const Result<void> result = write_file(directory.path() / "taken", std::vector<std::byte>(3));
    EXPECT_THAT(result.error().message, HasSubstr("taken: "));
    EXPECT_EQ(directory.read("taken/kept"), "kept");
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(directory.path())), 1);
}

TEST(LoadCharacter, ErrorHasPathAndCause) {
    const TemporaryDirectory directory;
    const auto get_error_message = [](const std::filesystem::path& path) {
        return load_character(path).error().message;
    };
    EXPECT_THAT(get_error_message(directory.path() / "none.glb"), HasSubstr("none.glb: No such file"));
    EXPECT_THAT(get_error_message(directory.path()), HasSubstr(": Is a directory"));
    EXPECT_THAT(get_error_message(directory.write("empty.fbx", "")), HasSubstr("empty.fbx: the file is empty"));
    EXPECT_THAT(get_error_message(directory.write("cube.obj", "v 0 0 0")),
                HasSubstr("cube.obj: this is not a glTF or FBX file"));
    EXPECT_THAT(get_error_message(directory.write("big.fbx", "version https://git-lfs.github.com/spec/v1\n")),
                HasSubstr("git lfs pull"));
    EXPECT_THAT(get_error_message(directory.write("wide.gltf", "\xFF\xFE{")), HasSubstr("save it as UTF-8"));
}

TEST(AssetKind, DiagnosesUnknownJson) {
    const TemporaryDirectory directory;
    const auto get_error_message = [&](const char* text) {
        return detect_asset_kind(directory.write("a.json", text)).error().message;
    };
    EXPECT_THAT(get_error_message(R"({"Objects": []})"), HasSubstr(R"(did you mean "objects"?)"));
    EXPECT_THAT(get_error_message(R"({"color": "uv.x"})"), HasSubstr(R"(did you mean "colour"?)"));
    EXPECT_THAT(get_error_message("{\n'objects': []}"), HasSubstr("line 2"));
    EXPECT_THAT(get_error_message(R"({"model": "hero.glb"})"), HasSubstr(R"(a scene's "objects")"));
}

TEST(AssetKind, ReadsArchiveTableOfAnySizeAndDetectsTruncation) {
    const TemporaryDirectory directory;
    for (const size_t textures : {0, 300}) {
        source::Model model{.textures = std::vector(textures, source::Texture{.image = Image(1, 1)})};
        model.add_joint("root");
        const Character character = cook_or_throw(model);
        const AlignedBytes file = write_archive({&character}).value();
        const std::filesystem::path path = directory.path() / "hero.kineo";
        ASSERT_TRUE(write_file(path, file));
        EXPECT_EQ(detect_asset_kind(path), AssetKind::model);
        EXPECT_EQ(load_character(path).value().textures.size(), textures);
        ASSERT_TRUE(write_file(path, std::span(file).first(file.size() - 1)));
        EXPECT_THAT(detect_asset_kind(path).error().message, HasSubstr("hero.kineo: the file is truncated"));
    }
}

TEST(AssetKind, IgnoresJsonComments) {
    const TemporaryDirectory directory;
    const auto detect_kind = [&](const char* text) {
        return detect_asset_kind(directory.write("a.json", text)).value();
    };
    EXPECT_EQ(detect_kind("// The hero's \"frames\": {\r\n/* [ */ {\"states\": {}}"), AssetKind::controller);
    EXPECT_EQ(detect_kind(R"({/* "states": 1, */ "about": "a // b", "objects": []})"), AssetKind::scene);
}

TEST(LoadCharacter, WarnsAboutUndecodableTexture) {
    const TemporaryDirectory directory;
    directory.write("skin.ktx2", "\xABKTX 20\xBB\r\n\x1A\n and so on");
    const auto file = directory.write("hero.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "accessors": [{"count": 3, "type": "VEC3", "componentType": 5126}, {"count": 3, "type": "VEC2", "componentType": 5126}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "skin.ktx2"}]})");
    const Character character = load_character(file).value();
    EXPECT_EQ(character.meshes.size(), 1);
    EXPECT_THAT(character.warnings, testing::ElementsAre(testing::ContainsRegex("hero.gltf: .*skin.ktx2.*KTX")));
}

TEST(LoadCharacter, CooksOnlySelectedClips) {
    Rng rng(1);
    source::Model model = make_random_rig({.joint_count = 2}, rng);
    for (const char* name : {"walk", "run", "walk"}) model.clips.emplace_back(make_random_clip(model, rng)).name = name;
    const std::vector<std::byte> file = formats::write_glb(model).value();
    const auto load_clips = [&](std::vector<std::string> names) {
        return load_character(file, {.clips = std::move(names)});
    };

    const std::vector<Clip> clips = load_clips({"walk (2)"}).value().clips;
    ASSERT_EQ(clips.size(), 1);
    EXPECT_EQ(clips[0].get_name(), "walk (2)");
    EXPECT_EQ(clips[0].get_source_index(), 2);
    EXPECT_TRUE(load_clips({}).value().clips.empty());
    EXPECT_THAT(load_clips({"rum"}).error().message, HasSubstr(R"(did you mean "run"?)"));
}

TEST(LoadCharacter, ErrorsHaveCodes) {
    const TemporaryDirectory directory;
    EXPECT_EQ(load_character(directory.path() / "none.glb").error().code, ErrorCode::not_found);
    EXPECT_EQ(load_character(directory.path()).error().code, ErrorCode::io_failure);
    EXPECT_EQ(load_character(directory.write("a.zip", "PK\x03\x04")).error().code, ErrorCode::unsupported);
    EXPECT_EQ(load_character(directory.write("a.glb", "glTF")).error().code, ErrorCode::invalid_data);
    const auto missing_buffer = directory.write("a.gltf", R"({"asset": {}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin"}]})");
    EXPECT_EQ(load_character(missing_buffer).error().code, ErrorCode::not_found);

    const auto buffer = directory.write("a.bin", std::string(36, '\0'));
    std::vector<std::filesystem::path> read_paths;
    EXPECT_TRUE(load_character(missing_buffer, {.on_read = [&](const auto& path) { read_paths.push_back(path); }}));
    EXPECT_THAT(read_paths, testing::ElementsAre(missing_buffer, buffer));
}

TEST(InputFiles, CollapsesOnlyCompleteGlobs) {
    const TemporaryDirectory directory;
    const std::vector<std::filesystem::path> glob{directory.write("a.glb", ""), directory.write("b.glb", ""),
                                                  directory.write("c.glb", "")};
    EXPECT_THAT(collapse_directory_globs(glob), testing::ElementsAre(directory.path()));
    EXPECT_THAT(collapse_directory_globs(std::span(glob).first(2)), testing::ElementsAre(glob[0], glob[1]));
}

TEST(SelectWrap, NameOverridesAllAndConflictIsError) {
    const ClipSelection every_clip{.selects_all = true};
    const ClipSelection walk{.names = {"walk"}};
    EXPECT_EQ(select_wrap(every_clip, walk, "walk").value(), Wrap::loop);
    EXPECT_EQ(select_wrap(every_clip, walk, "jump").value(), Wrap::once);
    EXPECT_EQ(select_wrap({}, walk, "jump").value(), std::nullopt);
    EXPECT_EQ(select_wrap(walk, walk, "walk").error().code, ErrorCode::invalid_argument);
}

TEST(LoadCharacter, RejectsEveryTruncation) {
    Rng rng(1);
    source::Model model = make_random_rig({.joint_count = 2}, rng);
    model.clips = {make_random_clip(model, rng)};
    const std::vector<std::byte> complete_file = formats::write_glb(model).value();
    EXPECT_TRUE(load_character(complete_file));
    for (size_t size = 0; size < complete_file.size(); ++size) {
        // An exact-size copy lets the sanitizer see a one-byte overread.
        const std::vector<std::byte> truncated(complete_file.data(), complete_file.data() + size);
        EXPECT_FALSE(load_character(truncated)) << size;
    }
}

}  // namespace
}  // namespace kineo::test
