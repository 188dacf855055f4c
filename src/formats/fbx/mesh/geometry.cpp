#include "formats/fbx/mesh/geometry.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <glm/gtc/vec1.hpp>
#include <map>
#include <utility>

#include "formats/fbx/mesh/attribute.h"
#include "formats/fbx/mesh/smoothing.h"
#include "formats/fbx/mesh/triangulate.h"

namespace kineo::formats::fbx {
namespace {

/// Bounds the search for an equal vertex at a point where very many different corners meet.
constexpr int max_weld_candidate_count = 32;

Vec3 normalize_or(Vec3 vector, Vec3 default_value) {
    const float squared_length = glm::dot(vector, vector);
    return squared_length > 1e-30f ? vector * (1 / std::sqrt(squared_length)) : default_value;
}

class GeometryReader {
public:
    GeometryReader(Scene& scene, const Object& object, const CoordinateConversion& space)
        : budget_(scene.budget),
          space_(space),
          coordinates_(scene.arrays.read<double>(object["Vertices"])),
          corners_(scene.arrays.read<int32_t>(object["PolygonVertexIndex"])),
          normals_(scene, object["LayerElementNormal"], "Normals", "NormalsIndex"),
          tangents_(scene, object["LayerElementTangent"], "Tangents", "TangentsIndex"),
          binormals_(scene, object["LayerElementBinormal"], "Binormals", "BinormalsIndex"),
          materials_(scene, object["LayerElementMaterial"], "Materials") {
        for (const Record& element : object.record->children) {
            if (element.name == "LayerElementUV") {
                Attribute<Vec2> uvs(scene, element, "UV", "UVIndex");
                if (!uvs) continue;
                uv_sets_.push_back(std::move(uvs));
                geometry_.uv_set_names.push_back(element["Name"].get_text());
            } else if (element.name == "LayerElementColor") {
                Attribute<Vec4> colors(scene, element, "Colors", "ColorIndex", 1);
                if (colors) color_sets_.push_back(std::move(colors));
            }
        }
        budget_.consume_steps(corners_.size() * (uv_sets_.size() + color_sets_.size()));
        if (!normals_) smooth_groups_ = group_smooth_corners(scene, object, corners_);
    }

    Geometry read_mesh() {
        if (coordinates_.size() % 3 != 0)
            throw_error("Vertices has {} coordinates; expected a multiple of 3", coordinates_.size());
        geometry_.first_vertex.resize(coordinates_.size() / 3, Geometry::invalid_index);
        weld_vertices();
        read_positions();
        read_triangles();
        read_normals();
        // A tangent's handedness comes from its binormal.
        if (tangents_ && binormals_) read_tangents();
        for (size_t uv_set = 0; uv_set < uv_sets_.size(); ++uv_set) {
            read_uvs(uv_sets_[uv_set], uv_set == 0 ? mesh_.uvs : mesh_.extra_uv_sets.emplace_back());
        }
        for (const Attribute<Vec4>& colors : color_sets_) read_colors(colors);
        return std::move(geometry_);
    }

private:
    /// Calls `visit(first_corner, corner_count)` for each polygon of at least three corners.
    template <class Visitor>
    void for_each_polygon(const Visitor& visit) const {
        Corner first;
        for (uint32_t index = 0; index < corners_.size(); ++index) {
            // A polygon's last point is stored complemented.
            if (corners_[index] >= 0 && index + 1 < corners_.size()) continue;
            if (index - first.index >= 2) visit(first, index + 1 - first.index);
            first = {.index = index + 1, .polygon = first.polygon + 1};
        }
    }

    /// The corners of one group share a computed normal.
    uint32_t get_normal_group(const Corner& corner) const {
        return smooth_groups_.empty() ? corner.point : smooth_groups_[corner.index];
    }

    bool have_equal_attributes(const Corner& a, const Corner& b) const {
        const auto is_equal = [&](const auto& attribute) {
            return !attribute.splits_points() || attribute.are_equal(a, b);
        };
        return std::ranges::all_of(uv_sets_, is_equal) && is_equal(normals_) &&
               std::ranges::all_of(color_sets_, is_equal) &&
               (!tangents_ || (is_equal(tangents_) && is_equal(binormals_))) &&
               get_normal_group(a) == get_normal_group(b);
    }

    uint32_t get_or_add_vertex(const Corner& corner) {
        uint32_t& list_head = geometry_.first_vertex[corner.point];
        uint32_t vertex = list_head;
        for (int candidate_count = 0; vertex != Geometry::invalid_index && candidate_count < max_weld_candidate_count;
             ++candidate_count) {
            if (have_equal_attributes(corner, first_corners_[vertex])) return vertex;
            vertex = geometry_.next_vertex[vertex];
        }
        if (first_corners_.size() == limits::max_vertex_count)
            throw_error(ErrorCode::limit_exceeded, "the vertex count exceeds the limit of {}",
                        limits::max_vertex_count);
        geometry_.next_vertex.push_back(list_head);
        list_head = static_cast<uint32_t>(first_corners_.size());
        first_corners_.emplace_back() = corner;
        return list_head;
    }

    /// Replaces each corner's control point with its vertex.
    [[gnu::flatten]] void weld_vertices() {
        const size_t point_count = geometry_.first_vertex.size();
        first_corners_.reserve(std::min(2 * point_count, corners_.size()));
        geometry_.next_vertex.reserve(first_corners_.capacity());
        for_each_polygon([&](Corner corner, uint32_t count) {
            triangle_count_ += count - 2;
            if (triangle_count_ > limits::max_triangle_count)
                throw_error(ErrorCode::limit_exceeded, "the triangle count exceeds the limit of {}",
                            limits::max_triangle_count);
            for (; count > 0; --count, ++corner.index) {
                int32_t& stored = corners_[corner.index];
                const int32_t complement = stored < 0 ? ~0 : 0;
                corner.point = static_cast<uint32_t>(stored ^ complement);
                if (corner.point >= point_count)
                    throw_error("polygon {}: vertex index is {}; expected less than {}", corner.polygon, corner.point,
                                point_count);
                stored = static_cast<int32_t>(get_or_add_vertex(corner)) ^ complement;
            }
        });
    }

    template <class T, class Function>
    void fill_attribute(std::vector<T>& values, const Function& compute_value) {
        budget_.consume_memory<T>(first_corners_.size());
        values.resize(first_corners_.size());
        std::ranges::transform(first_corners_, values.begin(), compute_value);
    }

    void read_positions() {
        fill_attribute(mesh_.positions, [&](const Corner& corner) {
            return Vec3(glm::make_vec3(&coordinates_[size_t{3} * corner.point]) * space_.position_scale);
        });
    }

    /// Sorted by material, in file order within each.
    void read_triangles() {
        // For each material slot, first its index count and then its write position.
        std::map<int32_t, uint32_t> cursors;
        auto cursor = cursors.end();
        const auto get_cursor = [&](const Corner& first) -> uint32_t& {
            const int32_t slot = std::max(0, materials_.get_value(first).x);
            if (cursor == cursors.end() || cursor->first != slot) cursor = cursors.try_emplace(slot).first;
            return cursor->second;
        };
        for_each_polygon([&](const Corner& first, uint32_t count) { get_cursor(first) += 3 * (count - 2); });
        uint32_t index_count = 0;
        for (auto& [slot, count] : cursors) {
            geometry_.material_slots.push_back(slot);
            mesh_.sub_meshes.push_back({index_count, count});
            const uint32_t first = index_count;
            index_count += std::exchange(count, first);
        }

        budget_.consume_memory<uint32_t>(index_count);
        mesh_.indices.resize(index_count);
        for_each_polygon([&](const Corner& first, uint32_t count) {
            const std::span polygon(reinterpret_cast<uint32_t*>(&corners_[first.index]), count);
            if (corners_[first.index + count - 1] < 0) polygon.back() = ~polygon.back();
            if (space_.is_mirrored()) std::ranges::reverse(polygon.subspan(1));
            uint32_t& next = get_cursor(first);
            triangulate(polygon, mesh_.positions, budget_, &mesh_.indices[next]);
            next += 3 * (count - 2);
        });
    }

    /// For each normal group, the normals of its triangles, weighted by their angles there so that it doesn't matter
    /// how a polygon was cut.
    std::vector<Vec3> compute_smooth_normals() const {
        std::vector<Vec3> sums(std::max(geometry_.first_vertex.size(), smooth_groups_.size()), Vec3(0));
        for (size_t index = 0; index < mesh_.indices.size(); ++index) {
            const auto get_position = [&](size_t step) {
                return mesh_.positions[mesh_.indices[index / 3 * 3 + (index + step) % 3]];
            };
            const Vec3 next_edge = normalize_or(get_position(1) - get_position(0), Vec3(0));
            const Vec3 previous_edge = normalize_or(get_position(2) - get_position(0), Vec3(0));
            const float angle = std::acos(std::clamp(glm::dot(next_edge, previous_edge), -1.0f, 1.0f));
            sums[get_normal_group(first_corners_[mesh_.indices[index]])] +=
                normalize_or(glm::cross(next_edge, previous_edge), Vec3(0)) * angle;
        }
        return sums;
    }

    void read_normals() {
        std::vector<Vec3> smooth_normals;
        fill_attribute(mesh_.normals, [&](const Corner& corner) {
            const Vec3 stored = normalize_or(space_.convert_direction(normals_.get_value(corner)), Vec3(0));
            if (stored != Vec3(0)) return stored;
            if (smooth_normals.empty()) smooth_normals = compute_smooth_normals();
            return normalize_or(smooth_normals[get_normal_group(corner)], {0, 1, 0});
        });
    }

    void read_tangents() {
        fill_attribute(mesh_.tangents, [&](const Corner& corner) {
            const Vec3 normal = mesh_.normals[&corner - first_corners_.data()];
            const Vec3 tangent = space_.convert_direction(tangents_.get_value(corner));
            const float handedness =
                glm::dot(glm::cross(normal, tangent), space_.convert_direction(binormals_.get_value(corner)));
            return Vec4(normalize_or(tangent, {1, 0, 0}), handedness < 0 ? -1 : 1);
        });
    }

    void read_uvs(const Attribute<Vec2>& attribute, std::vector<Vec2>& uvs) {
        fill_attribute(uvs, [&](const Corner& corner) {
            const Vec2 file_uv = attribute.get_value(corner);
            return Vec2(file_uv.x, 1 - file_uv.y);
        });
    }

    void read_colors(const Attribute<Vec4>& attribute) {
        std::vector<Vec4> colors;
        fill_attribute(colors, [&](const Corner& corner) { return attribute.get_value(corner); });
        if (&attribute != color_sets_.data()) {
            // An export cannot have set 1 without set 0.
            if (mesh_.colours.empty()) fill_attribute(mesh_.colours, [](const Corner&) { return Vec4(1); });
            mesh_.extra_color_sets.push_back(std::move(colors));
            return;
        }
        // A layer that was never painted is all black or all transparent, and is not meant to hide the mesh.
        if (std::ranges::all_of(colors, [](Vec4 color) { return Vec3(color) == Vec3(0); })) return;
        if (std::ranges::all_of(colors, [](Vec4 color) { return color.a == 0; })) {
            for (Vec4& color : colors) color.a = 1;
        }
        mesh_.colours = std::move(colors);
    }

    Budget& budget_;
    const CoordinateConversion& space_;
    std::vector<double> coordinates_;
    std::vector<int32_t> corners_;
    Attribute<Vec3> normals_;
    Attribute<Vec3> tangents_;
    Attribute<Vec3> binormals_;
    std::vector<Attribute<Vec2>> uv_sets_;
    std::vector<Attribute<Vec4>> color_sets_;
    Attribute<glm::ivec1> materials_;
    /// From `group_smooth_corners`, for a mesh without normals.
    std::vector<uint32_t> smooth_groups_;

    Geometry geometry_;
    source::Mesh& mesh_ = geometry_.mesh;
    /// For each vertex, the first corner that has it.
    std::vector<Corner> first_corners_;
    size_t triangle_count_ = 0;
};

}  // namespace

Geometry read_geometry(Scene& scene, const Object& object, const CoordinateConversion& space) {
    return GeometryReader(scene, object, space).read_mesh();
}

}  // namespace kineo::formats::fbx
