#pragma once

#include <functional>
#include <vector>

#include "mesh/surface.h"

// Modelling by cross-sections: rows of vertices, with a skin stretched from each to the next.
namespace kineo::mannequin {

/// Vertices in order, anticlockwise as seen from the next row. A ring repeats its first vertex at its end.
using VertexRow = std::vector<uint32_t>;

/// Gives the vertex at a point, with its weights.
using SkinFunction = std::function<Vertex(Point)>;

/// An oval across a limb.
struct Section {
    Point center;
    /// From the centre to either side, to the front and to the back.
    double side, front, back;
    /// 2 is an ellipse; more is squarer.
    double squareness = 2;

    /// The point `phase` of the way round from the front, for a limb that runs along `direction`.
    Point compute_point(double phase, Point direction) const;
};

/// A ring of `edge_count` around a section, starting `first_phase` from its front.
VertexRow add_ring(const Section& section, Point direction, int edge_count, const SkinFunction& skin, Surface& surface,
                   double first_phase = 0);

/// Joins rows of equal length and spreads them over the part's chart. A repeated vertex makes a triangle.
void add_loft(BodyPart part, const std::vector<VertexRow>& rows, Surface& surface);

/// Closes the last row of a loft with one polygon.
void add_cap(BodyPart part, VertexRow row, Surface& surface);

/// Removes `size` by `size` polygons of a loft, from the given row and column on. Returns the ring around the hole.
VertexRow cut_hole(const std::vector<VertexRow>& rows, size_t row, size_t column, size_t size, Surface& surface);

/// The ring `rim`, turned and if need be reversed so that it lofts to `ring` without a twist.
VertexRow align_ring(VertexRow rim, const VertexRow& ring, const Surface& surface);

}  // namespace kineo::mannequin
