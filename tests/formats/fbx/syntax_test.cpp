#include "formats/fbx/file.h"

namespace kineo::test::fbx {
namespace {

using testing::HasSubstr;

constexpr std::array all_encodings{Encoding::ascii, Encoding::binary, Encoding::binary_7400_raw, Encoding::big_endian};

/// A triangle on a joint that goes from x = 0 to 4 in a second.
File make_small_file() {
    File file;
    const Record& joint = file.add_joint("膝 \"left\"::1");
    file.add_triangle(joint);
    file.add_stack("slide", 0, 1);
    file.add_curve(joint, "Lcl Translation", "X", {{0, 0}, {1, 4}});
    return file;
}

void expect_small_model(const std::string& bytes) {
    EXPECT_TRUE(formats::is_fbx(std::as_bytes(std::span(bytes))));
    const auto model = read_bytes(bytes);
    ASSERT_TRUE(model) << model.error().message;
    EXPECT_EQ(model->nodes.at(0).name, "膝 \"left\"::1");
    EXPECT_EQ(model->meshes.at(0).positions.at(2), Vec3(0, 1, 0));
    EXPECT_THAT(source::evaluate_pose(*model, model->clips.at(0), 0.25).local[0].translation, is_near_point(1, 0, 0));
}

std::string read_error_message(std::string_view bytes) {
    const auto model = read_bytes(bytes);
    return model ? "no error" : model.error().message;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    for (size_t offset = text.find(from); offset != std::string::npos; offset = text.find(from, offset + to.size())) {
        text.replace(offset, from.size(), to);
    }
    return text;
}

TEST(FbxSyntax, ReadsEveryEncoding) {
    for (const Encoding encoding : all_encodings) expect_small_model(make_small_file().write(encoding));
}

TEST(FbxSyntax, AcceptsBomCrlfAndComments) {
    const std::string text = make_small_file().write(Encoding::ascii);
    expect_small_model("\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"));
    expect_small_model(replace_all(text, "\n", " ; a { comment\n"));
    expect_small_model(replace_all(text, "0,", "0\n\t,"));
    expect_small_model(text.substr(text.find('\n')));
}

TEST(FbxSyntax, RejectsNonFbxFiles) {
    for (const std::string_view other_file : {"", "glTF", "; a comment", "{\"asset\": {}}"}) {
        EXPECT_FALSE(formats::is_fbx(std::as_bytes(std::span(other_file))));
        EXPECT_EQ(read_error_message(other_file), "not an FBX file");
    }
}

TEST(FbxSyntax, RejectsVersion6WithExportHint) {
    for (const std::string_view old_file : {std::string_view("Kaydara FBX Binary  \0\x1a\0\xd4\x17\0\0", 27),
                                            std::string_view("; FBX 6.1.0 project file\nolder syntax"),
                                            std::string_view("FBXHeaderExtension: { FBXVersion: 6100 }")}) {
        EXPECT_TRUE(formats::is_fbx(std::as_bytes(std::span(old_file))));
        EXPECT_THAT(read_error_message(old_file), HasSubstr("FBX 6.1 is too old: export it again"));
        EXPECT_EQ(read_bytes(old_file).error().code, ErrorCode::unsupported);
    }
}

TEST(FbxSyntax, RejectsEveryTruncation) {
    for (const Encoding encoding : all_encodings) {
        std::string complete_file = make_small_file().write(encoding);
        if (encoding == Encoding::ascii) complete_file.pop_back();
        for (size_t size = 0; size < complete_file.size(); ++size) {
            EXPECT_FALSE(read_bytes(complete_file.substr(0, size))) << size;
        }
    }
}

TEST(FbxSyntax, CorruptByteGivesErrorOrValidModel) {
    for (const Encoding encoding : {Encoding::ascii, Encoding::binary, Encoding::binary_7400_raw}) {
        const std::string complete_file = make_small_file().write(encoding);
        for (size_t offset = 0; offset < complete_file.size(); ++offset) {
            for (const char byte : {'\0', '9', '\xff'}) {
                std::string corrupted = complete_file;
                corrupted[offset] = byte;
                const auto model = read_bytes(corrupted);
                EXPECT_TRUE(model ? source::validate(*model).has_value() : !model.error().message.empty()) << offset;
            }
        }
    }
}

TEST(FbxSyntax, RejectsDeepNesting) {
    File file;
    Record* deepest = &file.root;
    for (int level = 0; level < 100; ++level) deepest = &deepest->add("Deep");
    for (const Encoding encoding : all_encodings)
        EXPECT_THAT(read_error_message(file.write(encoding)), HasSubstr("nest deeper"));
}

TEST(FbxSyntax, RejectsArrayCountLargerThanData) {
    for (const Encoding encoding : {Encoding::binary, Encoding::binary_7400_raw}) {
        const std::string oversized =
            replace_all(make_small_file().write(encoding), std::string_view("Verticesd\x09\0\0\0", 13),
                        "Verticesd\xff\xff\xff\x7f");
        EXPECT_THAT(read_error_message(oversized), HasSubstr("cannot hold 2147483647 numbers"));
    }
}

TEST(FbxSyntax, ChecksTotalArraySizeBeforeInflating) {
    std::vector<double> noise(1 << 17);
    for (double seed = 0; double& number : noise) number = std::sin(++seed);
    File file = make_small_file();
    file.root.add("First", {noise});
    file.root.add("Second", {noise});
    // Each then claims 10 * 2^23 numbers, which is 640 MiB.
    const auto inflate_array_count = [](const std::string& bytes, const std::string& name) {
        return replace_all(bytes, name + std::string("d\0\0\2\0", 5), name + std::string("d\0\0\0\5", 5));
    };
    EXPECT_THAT(
        read_error_message(inflate_array_count(inflate_array_count(file.write(Encoding::binary), "First"), "Second")),
        testing::ContainsRegex("^byte [0-9]+: .*limit of 1073741824 bytes of inflated arrays"));
}

TEST(FbxSyntax, ReportsErrorLine) {
    EXPECT_EQ(read_error_message("; FBX 7.4.0\nObjects: {\n  Model 12\n}"), "line 3: expected a name and a colon");
}

}  // namespace
}  // namespace kineo::test::fbx
