#pragma once

#include <array>
#include <vector>

#include "mesh/atlas.h"
#include "rig.h"

namespace kineo::mannequin {

struct Vertex {
    Point position{0};
    /// For each joint. They sum to 1.
    std::array<double, joint::count> weights{};
    /// How far each morph moves it.
    Point smile{0};
    Point blink{0};

    /// Hands `fraction` of the vertex to the joint, and leaves the rest to the joints that had it.
    Vertex& bind(uint32_t joint, double fraction = 1);
    /// Accumulates a weighted average.
    void add(const Vertex& other, double fraction);
};

struct Corner {
    uint32_t vertex = 0;
    glm::dvec2 uv{0};
};

/// Anticlockwise from outside.
struct Polygon {
    BodyPart part;
    std::vector<Corner> corners;
};

/// Polygons that share their vertices across the texture's seams, so that shading is smooth there too.
struct Surface {
    std::vector<Vertex> vertices;
    std::vector<Polygon> polygons;

    uint32_t add(const Vertex& vertex);
    void append(const Surface& other);
};

/// The left half with its mirror image, welded where they meet at x = 0.
Surface mirror_surface(const Surface& left);

/// Triangles with smooth normals, the 4 strongest influences of each vertex, and the morphs.
source::Mesh to_mesh(const Surface& surface);

}  // namespace kineo::mannequin
