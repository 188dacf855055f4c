#include "formats/fbx/file.h"
#include "kineo/support/exception.h"

#include <fmt/format.h>

#include <cmath>

namespace kineo::test::fbx {
namespace {

int64_t to_ticks(double seconds) {
    return std::llround(seconds * 46'186'158'000.0);
}

struct NearMatcher {
    using is_gtest_matcher = void;

    glm::dvec3 expected;
    double tolerance;

    static std::string format_vector(const glm::dvec3& v) { return fmt::format("({}, {}, {})", v.x, v.y, v.z); }

    // NOLINTBEGIN(readability-identifier-naming): GoogleTest's names.
    bool MatchAndExplain(const glm::dvec3& actual, std::ostream* out) const {
        if (out != nullptr) *out << "which is " << format_vector(actual);
        return glm::distance(actual, expected) <= tolerance;
    }
    void DescribeTo(std::ostream* out) const { *out << "is near " << format_vector(expected); }
    void DescribeNegationTo(std::ostream* out) const { *out << "is not near " << format_vector(expected); }
    // NOLINTEND(readability-identifier-naming)
};

}  // namespace

Record& Record::add(std::string child, std::vector<Value> child_values) {
    return *children.emplace_back(std::make_unique<Record>(Record{std::move(child), std::move(child_values)}));
}

Record& Record::operator[](const std::string& child) {
    const auto found = std::ranges::find(children, child, [](const auto& record) { return record->name; });
    return found != children.end() ? **found : add(child);
}

Record& Record::set(const std::string& property, std::vector<Value> property_values) {
    property_values.insert(property_values.begin(), {property, "", "", "A"});
    (*this)["Properties70"].add("P", std::move(property_values));
    return *this;
}

File::File() {
    root["FBXHeaderExtension"].add("FBXVersion", {7500});
    get_settings().set("UnitScaleFactor", {100.0}).set("TimeMode", {6});
    for (const char* section : {"Definitions", "Objects", "Connections"}) root.add(section);
}

Record& File::add_object(const std::string& type, const std::string& name, const std::string& subtype,
                         const Record* owner, const std::string& property) {
    Record& record = root["Objects"].add(type, {++last_id_, Name{name}, subtype});
    if (owner != nullptr) connect(record, *owner, property);
    return record;
}

void File::connect(const Record& from, const Record& to, const std::string& property) {
    Record& connection = root["Connections"].add("C", {property.empty() ? "OO" : "OP", from.values[0], to.values[0]});
    if (!property.empty()) connection.values.emplace_back(property);
}

Record& File::add_joint(const std::string& name, const Record* parent, glm::dvec3 translation) {
    return add_object("Model", name, "LimbNode", parent)
        .set("Lcl Translation", {translation.x, translation.y, translation.z});
}

Record& File::add_mesh(const Record& mesh_node, Doubles coordinates, Ints polygons) {
    Record& geometry = add_object("Geometry", "", "Mesh", &mesh_node);
    geometry.add("Vertices", {std::move(coordinates)});
    geometry.add("PolygonVertexIndex", {std::move(polygons)});
    return geometry;
}

Record& File::add_stack(const std::string& name, double start, double stop) {
    stack_ =
        &add_object("AnimationStack", name).set("LocalStart", {to_ticks(start)}).set("LocalStop", {to_ticks(stop)});
    add_layer();
    return *stack_;
}

Record& File::add_layer() {
    layer_ = &add_object("AnimationLayer", "", "", stack_);
    return *layer_;
}

Record& File::add_curve(const Record& target, const std::string& property, const std::string& channel,
                        const std::vector<Key>& keys) {
    Record*& curve_node = curve_nodes_[{layer_, &target, property}];
    if (curve_node == nullptr) {
        curve_node = &add_object("AnimationCurveNode", "", "", layer_);
        connect(*curve_node, target, property);
    }
    Longs times;
    Floats values;
    Ints flags;
    FloatBits data;
    for (const Key& key : keys) {
        times.push_back(to_ticks(key.seconds));
        values.push_back(key.value);
        flags.push_back(key.flags);
        data.floats.insert(data.floats.end(), key.data.begin(), key.data.end());
    }
    Record& curve = add_object("AnimationCurve", "", "", curve_node, "d|" + channel);
    curve.add("KeyTime", {times});
    curve.add("KeyValueFloat", {values});
    curve.add("KeyAttrFlags", {flags});
    curve.add("KeyAttrDataFloat", {data});
    curve.add("KeyAttrRefCount", {Ints(keys.size(), 1)});
    return curve;
}

Result<source::Model> read_bytes(std::string_view bytes, const formats::Neighbours& resolver) {
    // An exact-size copy lets the sanitizer see a one-byte overread.
    const std::vector<char> copy(bytes.begin(), bytes.end());
    return formats::read_fbx(std::as_bytes(std::span(copy)), resolver);
}

const source::Model& FbxTest::read(const formats::Neighbours& resolver) {
    auto result = read_bytes(file.write(GetParam()), resolver);
    if (!result) throw ErrorException(result.error());
    return model = std::move(*result);
}

std::string FbxTest::get_read_error() const {
    const auto result = read_bytes(file.write(GetParam()));
    return result ? "no error" : result.error().message;
}

source::Pose FbxTest::evaluate_pose(std::optional<double> seconds) const {
    return seconds ? source::evaluate_pose(model, model.clips.at(0), *seconds) : source::make_rest_pose(model);
}

glm::dmat4 FbxTest::get_world_matrix(std::string_view node, std::optional<double> seconds) const {
    const auto index = std::ranges::find(model.nodes, node, &source::Node::name) - model.nodes.begin();
    return source::compute_world_matrices(model, evaluate_pose(seconds)).at(index);
}

std::vector<glm::dvec3> FbxTest::get_vertices(std::optional<double> seconds, size_t instance) const {
    const source::Pose evaluated_pose = evaluate_pose(seconds);
    return source::compute_deformed_positions(model, instance, evaluated_pose,
                                              source::compute_world_matrices(model, evaluated_pose));
}

testing::Matcher<glm::dvec3> is_near_point(const glm::dvec3& expected, double tolerance) {
    return NearMatcher{expected, tolerance};
}

}  // namespace kineo::test::fbx
