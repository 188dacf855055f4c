#include "support/corpus.h"

#include "kineo/formats/gltf.h"
#include "kineo/load/files.h"

namespace kineo::formats {
namespace {

class GltfCorpus : public testing::TestWithParam<std::filesystem::path> {};

TEST_P(GltfCorpus, MatchesItsReference) {
    KINEO_SKIP_WITHOUT(GetParam());
    const std::vector<std::byte> bytes = read_file(GetParam()).value();
    EXPECT_TRUE(is_gltf(bytes));
    const auto model = read_gltf(bytes, neighbours_of(GetParam()));
    ASSERT_TRUE(model) << model.error().message;
    test::expect_matches_reference(GetParam(), *model);
}

INSTANTIATE_TEST_SUITE_P(Models, GltfCorpus, testing::ValuesIn(test::list_corpus_models("gltf")),
                         test::make_test_name_from_path);

}  // namespace
}  // namespace kineo::formats
