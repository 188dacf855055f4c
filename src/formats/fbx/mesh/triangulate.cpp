#include "formats/fbx/mesh/triangulate.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <vector>

namespace kineo::formats::fbx {
namespace {

/// Twice the signed area of the triangle; positive if it winds anticlockwise.
double compute_signed_area(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Cuts off one corner at a time whose triangle holds no other (Meisters, "Polygons have ears", 1975).
class EarClipper {
public:
    EarClipper(std::span<const uint32_t> polygon, std::span<const Vec3> positions) {
        const size_t count = polygon.size();
        const auto get_position = [&](size_t corner) {
            return glm::dvec3(positions[polygon[corner % count]]) - glm::dvec3(positions[polygon[0]]);
        };
        glm::dvec3 normal(0);
        for (size_t corner = 0; corner < count; ++corner)
            normal += glm::cross(get_position(corner), get_position(corner + 1));

        if (!std::isfinite(glm::length(normal))) throw_error("a position is not a finite number");

        // Seen along the axis nearest the normal, from the side where it winds anticlockwise.
        const glm::dvec3 size = glm::abs(normal);
        int axis = size.x > size.y ? 0 : 1;
        if (size.z > size[axis]) axis = 2;
        const double orientation = normal[axis] < 0 ? -1 : 1;
        corners_.reserve(count);
        for (size_t corner = 0; corner < count; ++corner) {
            const glm::dvec2 projected(get_position(corner)[(axis + 1) % 3] * orientation,
                                       get_position(corner)[(axis + 2) % 3]);
            corners_.push_back({projected, polygon[corner], (corner + count - 1) % count, (corner + 1) % count});
        }
        for (size_t corner = 0; corner < count; ++corner) {
            if (!is_convex(corner)) reflex_vertices_.push_back({corners_[corner].position, corner});
        }
        std::ranges::sort(reflex_vertices_, {}, ReflexVertex::get_x);
    }

    void write_triangles(Budget& budget, uint32_t* indices) {
        // A corner that is no ear can become one only when a neighbour goes. Taking them in turn avoids a fan of
        // slivers.
        std::deque<size_t> candidates(corners_.size());
        std::iota(candidates.begin(), candidates.end(), 0);
        size_t remaining_corner = 0;
        for (size_t remaining_count = corners_.size(); remaining_count > 2; --remaining_count) {
            while (!candidates.empty() && !is_ear(candidates.front(), budget)) candidates.pop_front();
            // Only a polygon that crosses itself runs out of ears.
            Corner& ear = corners_[candidates.empty() ? remaining_corner : candidates.front()];
            for (const uint32_t vertex : {corners_[ear.previous].vertex, ear.vertex, corners_[ear.next].vertex})
                *indices++ = vertex;
            ear.is_clipped = true;
            corners_[ear.previous].next = ear.next;
            corners_[ear.next].previous = ear.previous;
            if (candidates.size() > 1 && candidates[1] == ear.next) candidates.erase(candidates.begin() + 1);
            candidates.insert(candidates.end(), {ear.previous, ear.next});
            remaining_corner = ear.next;
            prune_reflex_vertices();
        }
    }

private:
    struct Corner {
        glm::dvec2 position;
        uint32_t vertex;
        size_t previous;
        size_t next;
        bool is_clipped = false;
    };
    struct ReflexVertex {
        glm::dvec2 position;
        size_t corner;

        static double get_x(const ReflexVertex& reflex_vertex) { return reflex_vertex.position.x; }
    };

    bool is_convex(size_t index) const {
        const Corner& corner = corners_[index];
        return compute_signed_area(corners_[corner.previous].position, corner.position,
                                   corners_[corner.next].position) > 0;
    }

    /// Removes clipped vertices, but only after searches have cost several times as much as the removal.
    void prune_reflex_vertices() {
        if (searched_count_ < 8 * reflex_vertices_.size()) return;
        std::erase_if(reflex_vertices_,
                      [&](const ReflexVertex& reflex_vertex) { return corners_[reflex_vertex.corner].is_clipped; });
        searched_count_ = 0;
    }

    bool is_ear(size_t index, Budget& budget) {
        if (corners_[index].is_clipped) return false;
        const glm::dvec2 a = corners_[corners_[index].previous].position;
        const glm::dvec2 b = corners_[index].position;
        const glm::dvec2 c = corners_[corners_[index].next].position;
        // A repeated point encloses nothing.
        if (a == b || b == c) return true;
        if (!is_convex(index)) return false;
        const std::span overlapping(
            std::ranges::lower_bound(reflex_vertices_, std::min({a.x, b.x, c.x}), {}, ReflexVertex::get_x),
            std::ranges::upper_bound(reflex_vertices_, std::max({a.x, b.x, c.x}), {}, ReflexVertex::get_x));
        budget.consume_steps(overlapping.size());
        searched_count_ += overlapping.size();
        return std::ranges::none_of(overlapping, [&](const ReflexVertex& reflex_vertex) {
            const glm::dvec2 p = reflex_vertex.position;
            // The bridge to a hole passes through the same points twice.
            return compute_signed_area(c, a, p) >= 0 && compute_signed_area(a, b, p) >= 0 &&
                   compute_signed_area(b, c, p) >= 0 && p != a && p != b && p != c &&
                   !corners_[reflex_vertex.corner].is_clipped;
        });
    }

    std::vector<Corner> corners_;
    /// The corners that are not convex, from left to right: only they can keep another from being an ear.
    std::vector<ReflexVertex> reflex_vertices_;
    size_t searched_count_ = 0;
};

}  // namespace

void clip_ears(std::span<const uint32_t> polygon, std::span<const Vec3> positions, Budget& budget, uint32_t* indices) {
    EarClipper(polygon, positions).write_triangles(budget, indices);
}

}  // namespace kineo::formats::fbx
