#include "support/corpus.h"

#include "kineo/formats/fbx.h"
#include "kineo/load/files.h"
#include "round_trip.h"

namespace kineo::test {
namespace {

class WriteGlbCorpus : public testing::TestWithParam<std::filesystem::path> {};

INSTANTIATE_TEST_SUITE_P(Models, WriteGlbCorpus, testing::ValuesIn(list_corpus_models()), make_test_name_from_path);

TEST_P(WriteGlbCorpus, RoundTripMatchesReference) {
    KINEO_SKIP_WITHOUT(GetParam());
    const std::vector<std::byte> file = read_file(GetParam()).value();
    const formats::Neighbours file_resolver = neighbours_of(GetParam());
    const auto original =
        formats::is_fbx(file) ? formats::read_fbx(file, file_resolver) : formats::read_gltf(file, file_resolver);
    ASSERT_TRUE(original) << original.error().message;
    const auto bytes = formats::write_glb(*original);
    ASSERT_TRUE(bytes) << bytes.error().message;
    auto copy = formats::read_gltf(*bytes);
    ASSERT_TRUE(copy) << copy.error().message;

    // References know nodes and clips by their indices in the original file. A glTF file's nodes keep theirs.
    for (source::Node& node : original->retained_file ? std::span<source::Node>() : std::span(copy->nodes)) {
        const bool is_original = node.source_index && *node.source_index < original->nodes.size();
        node.source_index = is_original ? original->nodes[*node.source_index].source_index : std::nullopt;
    }
    ASSERT_EQ(copy->clips.size(), original->clips.size());
    for (size_t clip = 0; clip < copy->clips.size(); ++clip) {
        copy->clips[clip].source_index = original->clips[clip].source_index;
    }
    expect_matches_reference(GetParam(), *copy);
}

}  // namespace
}  // namespace kineo::test
