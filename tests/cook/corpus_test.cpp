#include "support/corpus.h"

#include "kineo/load/character.h"
#include "support/models.h"

namespace kineo::test {
namespace {

using CorpusClips = testing::TestWithParam<std::filesystem::path>;
INSTANTIATE_TEST_SUITE_P(, CorpusClips, testing::ValuesIn(list_corpus_models()), make_test_name_from_path);

TEST_P(CorpusClips, StayWithinTheDefaultBounds) {
    KINEO_SKIP_WITHOUT(GetParam());
    source::Model model = load_model(GetParam(), {.textures = false}).value();
    model.clips.resize(std::min<size_t>(model.clips.size(), 3));
    const Character character = cook_or_throw(model);
    ASSERT_EQ(character.clips.size(), model.clips.size());

    const Bounds box = compute_rest_bounds(character);
    // A float's own spacing, twice over, at the model's far corner.
    const double rounding_error = 0x1p-22 * glm::length(glm::max(-box.min, box.max));
    const double bound = std::min(0.0001, 0.0002 * box.size()) + rounding_error;
    for (size_t index = 0; index < model.clips.size(); ++index) {
        const source::Clip& clip = model.clips[index];
        std::vector<double> times = make_sample_times(clip.duration, 38);
        const double between_frames_bound = clip.frame_rate > 0 ? 0.0005 * box.size() : 0;
        EXPECT_LE(compute_max_clip_error(model, character, index, times), std::max(bound, between_frames_bound))
            << clip.name;
        if (clip.frame_rate == 0) continue;
        for (double& time : times) time = std::round(time * clip.frame_rate) / clip.frame_rate;
        EXPECT_LE(compute_max_clip_error(model, character, index, times), bound) << clip.name << " on frames";
    }
}

}  // namespace
}  // namespace kineo::test
