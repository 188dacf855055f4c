#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

#include "kineo/source/model.h"

/// Ends the test if `path` (from `get_corpus_path`) is missing: as a failure if `is_required_in_corpus(path)`, and
/// otherwise as a skip.
#define KINEO_SKIP_WITHOUT(path)                                                                         \
    do {                                                                                                 \
        if (std::filesystem::exists(path)) break;                                                        \
        if (kineo::test::is_required_in_corpus(path)) FAIL() << (path) << " is missing from the corpus"; \
        GTEST_SKIP() << (path) << " is missing: set KINEO_CORPUS to a full corpus";                      \
    } while (false)

namespace kineo::test {

/// A path below the directory that KINEO_CORPUS names.
std::filesystem::path get_corpus_path(const std::filesystem::path& relative_path);

/// Whether KINEO_CORPUS is set, and `models/SOURCES.tsv` does not mark `path` as a file that may not be redistributed.
bool is_required_in_corpus(const std::filesystem::path& path);

/// Every model below `models/<directory>` that has a reference, present or not. If there is none, one missing path, so
/// that a suite over them skips or fails rather than vanishes.
std::vector<std::filesystem::path> list_corpus_models(const std::filesystem::path& directory = {});

/// Names a test after its file.
std::string make_test_name_from_path(const testing::TestParamInfo<std::filesystem::path>& parameter_info);

/// A pose in world space, as references describe it.
struct WorldPose {
    struct Joint {
        std::string name;
        std::optional<uint32_t> source_node;
        glm::dvec3 position;
    };
    std::vector<Joint> joints;
    std::vector<glm::dvec3> vertices;
};

/// Poses a model in the clip with this source index, or at rest.
using PoseFunction = std::function<WorldPose(std::optional<uint32_t> clip, double seconds)>;

/// Expects every pose of the model's reference, within 0.001 of its size.
void expect_matches_reference(const std::filesystem::path& model_file, const PoseFunction& compute_pose);

/// Expects the reference evaluator to give every pose of the model's reference, within 0.001 of its size.
void expect_matches_reference(const std::filesystem::path& model_file, const source::Model& model);

}  // namespace kineo::test
