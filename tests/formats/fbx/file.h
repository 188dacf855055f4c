#pragma once

#include <gmock/gmock.h>

#include <array>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "kineo/formats/fbx.h"
#include "kineo/source/evaluate.h"

// Builds FBX files in code, and writes them in any of the format's forms.
namespace kineo::test::fbx {

using Ints = std::vector<int32_t>;
using Longs = std::vector<int64_t>;
using Floats = std::vector<float>;
using Doubles = std::vector<double>;

/// An object's name, which the two forms tag with its class differently.
struct Name {
    std::string text;
};
/// Base 64 in an ASCII file.
struct Blob {
    std::string bytes;
};
/// Floats that an ASCII file prints as their bits.
struct FloatBits {
    Floats floats;
};
using Value = std::variant<int, int64_t, double, std::string, Name, Blob, FloatBits, Ints, Longs, Floats, Doubles>;

struct Record {
    std::string name;
    std::vector<Value> values;
    /// References to them stay valid.
    std::vector<std::unique_ptr<Record>> children;

    Record& add(std::string child, std::vector<Value> child_values = {});
    /// The first child of that name, added if there is none.
    Record& operator[](const std::string& child);
    /// Adds a property.
    Record& set(const std::string& property, std::vector<Value> property_values);
};

enum class Encoding { ascii, binary, binary_7400_raw, big_endian };

/// Key attribute flags.
constexpr int constant = 0x2, hold_next = 0x102, linear = 0x4, automatic = 0x108, tcb = 0x208, user = 0x408;
constexpr int time_independent = 0x2000, no_overshoot = 0x4000, weighted = 0x3000000;

struct Key {
    double seconds = 0;
    float value = 0;
    int flags = linear;
    std::array<float, 4> data{};
};

/// In metres with +Y up, at 30 frames a second, until told otherwise.
class File {
public:
    File();

    Record root;
    Record& get_settings() { return root["GlobalSettings"]; }

    /// Adds an object, connected into `owner` if there is one.
    Record& add_object(const std::string& type, const std::string& name, const std::string& subtype = "",
                       const Record* owner = nullptr, const std::string& property = "");
    void connect(const Record& from, const Record& to, const std::string& property = "");

    Record& add_joint(const std::string& name, const Record* parent = nullptr, glm::dvec3 translation = {});
    /// Polygons end with a complemented index.
    Record& add_mesh(const Record& mesh_node, Doubles coordinates, Ints polygons);
    /// Corners at the origin, (1, 0, 0) and (0, 1, 0).
    Record& add_triangle(const Record& mesh_node) {
        return add_mesh(mesh_node, {0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, ~2});
    }

    /// Adds a stack with one layer, which later curves go into.
    Record& add_stack(const std::string& name, double start, double stop);
    /// Adds a layer to the last stack, which later curves go into.
    Record& add_layer();
    /// Drives one channel ("X", "Y", "Z" or a lone number's own name) of a property, and returns the curve.
    Record& add_curve(const Record& target, const std::string& property, const std::string& channel,
                      const std::vector<Key>& keys);

    std::string write(Encoding encoding) const;

private:
    int64_t last_id_ = 5'000'000'000;
    Record* stack_ = nullptr;
    Record* layer_ = nullptr;
    std::map<std::tuple<const Record*, const Record*, std::string>, Record*> curve_nodes_;
};

Result<source::Model> read_bytes(std::string_view bytes, const formats::Neighbours& resolver = {});

/// Runs each test on an ASCII and on a binary file.
class FbxTest : public testing::TestWithParam<Encoding> {
protected:
    /// Throws if the file is invalid.
    const source::Model& read(const formats::Neighbours& resolver = {});
    std::string get_read_error() const;

    /// These pose the model that was read last, in its first clip, or at rest without a time.
    source::Pose evaluate_pose(std::optional<double> seconds = {}) const;
    glm::dmat4 get_world_matrix(std::string_view node, std::optional<double> seconds = {}) const;
    glm::dvec3 get_position(std::string_view node, std::optional<double> seconds = {}) const {
        return get_world_matrix(node, seconds)[3];
    }
    std::vector<glm::dvec3> get_vertices(std::optional<double> seconds = {}, size_t instance = 0) const;

    File file;
    source::Model model;
};

#define KINEO_INSTANTIATE_FOR_ENCODINGS(name)                                \
    INSTANTIATE_TEST_SUITE_P(                                                \
        Encodings, name, testing::Values(Encoding::ascii, Encoding::binary), \
        [](const auto& encoding) { return encoding.param == Encoding::ascii ? "ascii" : "binary"; })

testing::Matcher<glm::dvec3> is_near_point(const glm::dvec3& expected, double tolerance = 2e-5);
inline testing::Matcher<glm::dvec3> is_near_point(double x, double y, double z) {
    return is_near_point({x, y, z});
}

}  // namespace kineo::test::fbx
