#include "support/corpus.h"

#include "kineo/formats/fbx.h"
#include "kineo/load/files.h"

namespace kineo::formats {
namespace {

using FbxCorpus = testing::TestWithParam<std::filesystem::path>;

TEST_P(FbxCorpus, MatchesItsReference) {
    KINEO_SKIP_WITHOUT(GetParam());
    const auto model = read_fbx(read_file(GetParam()).value(), neighbours_of(GetParam()));
    ASSERT_TRUE(model) << model.error().message;
    test::expect_matches_reference(GetParam(), *model);
}

INSTANTIATE_TEST_SUITE_P(Files, FbxCorpus, testing::ValuesIn(test::list_corpus_models("fbx")),
                         test::make_test_name_from_path);

}  // namespace
}  // namespace kineo::formats
