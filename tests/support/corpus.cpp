#include "support/corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "kineo/source/evaluate.h"

namespace kineo::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

glm::dvec3 to_position(const json& xyz) {
    return {xyz[0].get<double>(), xyz[1].get<double>(), xyz[2].get<double>()};
}

void expect_joints(const json& reference, const json& expected, const WorldPose& actual, double tolerance) {
    for (size_t index = 0; index < expected["joints"].size(); ++index) {
        const std::string name = reference["joint_names"][index];
        double min_distance = HUGE_VAL;
        for (const WorldPose::Joint& joint : actual.joints) {
            const bool is_match = reference.contains("joint_nodes")
                                      ? joint.source_node == reference["joint_nodes"][index].get<uint32_t>()
                                      : joint.name == name;
            if (is_match)
                min_distance =
                    std::min(min_distance, glm::distance(joint.position, to_position(expected["joints"][index])));
        }
        EXPECT_LE(min_distance, tolerance) << "joint " << name;
    }
}

void expect_vertices(const json& expected, const WorldPose& actual, double tolerance) {
    ASSERT_EQ(actual.vertices.empty(), expected["aabb"].is_null());
    if (actual.vertices.empty()) return;
    glm::dvec3 box_min(HUGE_VAL);
    glm::dvec3 box_max(-HUGE_VAL);
    for (const glm::dvec3& vertex : actual.vertices) {
        box_min = glm::min(box_min, vertex);
        box_max = glm::max(box_max, vertex);
    }
    EXPECT_LE(glm::distance(box_min, to_position(expected["aabb"][0])), tolerance) << "box minimum";
    EXPECT_LE(glm::distance(box_max, to_position(expected["aabb"][1])), tolerance) << "box maximum";

    double max_distance = 0;
    for (const json& entry : expected["vertices"]) {
        const glm::dvec3 expected_vertex = to_position(entry);
        double min_distance = HUGE_VAL;
        for (const glm::dvec3& vertex : actual.vertices)
            min_distance = std::min(min_distance, glm::distance(vertex, expected_vertex));
        max_distance = std::max(max_distance, min_distance);
    }
    EXPECT_LE(max_distance, tolerance) << "farthest vertex";
}

WorldPose evaluate_world_pose(const source::Model& model, const source::Pose& pose) {
    const auto world = source::compute_world_matrices(model, pose);
    WorldPose world_pose;
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const source::Node& node = model.nodes[index];
        if (node.kind == source::NodeKind::joint)
            world_pose.joints.push_back({node.name, node.source_index, world[index][3]});
    }
    for (size_t instance = 0; instance < model.instances.size(); ++instance) {
        const auto positions = source::compute_deformed_positions(model, instance, pose, world);
        const auto& indices = model.meshes[model.instances[instance].mesh].indices;
        for (const uint32_t vertex_index : std::set(indices.begin(), indices.end()))
            world_pose.vertices.push_back(positions[vertex_index]);
    }
    return world_pose;
}

std::optional<fs::path> get_corpus_root() {
    const char* root = std::getenv("KINEO_CORPUS");
    return root != nullptr && *root != '\0' ? std::optional<fs::path>(root) : std::nullopt;
}

}  // namespace

fs::path get_corpus_path(const fs::path& relative_path) {
    return get_corpus_root().value_or("$KINEO_CORPUS") / relative_path;
}

bool is_required_in_corpus(const fs::path& path) {
    if (!get_corpus_root()) return false;
    const std::string first_column = path.lexically_relative(get_corpus_path("models")).generic_string() + '\t';
    std::ifstream table(get_corpus_path("models/SOURCES.tsv"));
    for (std::string row; std::getline(table, row);) {
        if (row.starts_with(first_column)) return !row.contains("\tno\t");
    }
    return true;
}

std::vector<fs::path> list_corpus_models(const fs::path& directory) {
    const fs::path root = get_corpus_path("models" / directory);
    std::vector<fs::path> models;
    std::error_code ignored_error;
    for (const auto& entry : fs::recursive_directory_iterator(root, ignored_error)) {
        if (!entry.path().string().ends_with(".ref.json")) continue;
        models.push_back(entry.path().parent_path() /
                         json::parse(std::ifstream(entry.path()))["file"].get<std::string>());
    }
    if (models.empty()) return {root / "corpus"};
    std::ranges::sort(models);
    return models;
}

std::string make_test_name_from_path(const testing::TestParamInfo<fs::path>& parameter_info) {
    std::string name =
        parameter_info.param.parent_path().filename().string() + "_" + parameter_info.param.filename().string();
    std::ranges::replace_if(name, [](unsigned char character) { return std::isalnum(character) == 0; }, '_');
    return name;
}

void expect_matches_reference(const fs::path& model_file, const PoseFunction& compute_pose) {
    const json reference = json::parse(std::ifstream(fs::path(model_file).replace_extension(".ref.json")));
    const auto check_pose = [&](const json& expected, std::optional<uint32_t> clip) {
        const double seconds = expected.value("time", 0.0);
        SCOPED_TRACE(clip ? fmt::format("clip {} at {} s", *clip, seconds) : "at rest");
        const WorldPose actual = compute_pose(clip, seconds);
        const double tolerance = 0.001 * expected["size"].get<double>();
        expect_joints(reference, expected, actual, tolerance);
        expect_vertices(expected, actual, tolerance);
    };
    check_pose(reference["rest"], std::nullopt);
    for (const json& clip : reference["clips"]) {
        for (const json& expected : clip["samples"]) check_pose(expected, clip["index"].get<uint32_t>());
        if (clip.contains("on_frame")) check_pose(clip["on_frame"], clip["index"].get<uint32_t>());
    }
}

void expect_matches_reference(const fs::path& model_file, const source::Model& model) {
    expect_matches_reference(model_file, [&](std::optional<uint32_t> index, double seconds) {
        if (!index) return evaluate_world_pose(model, source::make_rest_pose(model));
        const auto clip = std::ranges::find(model.clips, index, &source::Clip::source_index);
        if (clip != model.clips.end()) return evaluate_world_pose(model, source::evaluate_pose(model, *clip, seconds));
        ADD_FAILURE() << "the clip is missing";
        return WorldPose{};
    });
}

}  // namespace kineo::test
