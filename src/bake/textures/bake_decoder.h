#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "document/json/json.h"
#include "kineo/core/math.h"
#include "kineo/formats/exr.h"
#include "kineo/formats/file_resolver.h"

namespace kineo::bake {

/// Plays a texture bake from its files alone, as an engine's vertex shader would. Threads may share one.
class BakeDecoder {
public:
    BakeDecoder(std::string_view sidecar_name, const formats::Neighbours& read);

    size_t get_clip_count() const { return clip_ranges_.size(); }
    /// Over all of the .glb's meshes in turn.
    size_t get_vertex_count() const { return vertices_.size(); }

    struct DecodedVertex {
        Vec3 position;
        Vec3 normal;
    };
    /// `phase` is from 0 to 1.
    DecodedVertex decode_vertex(size_t clip, float phase, size_t vertex) const;

private:
    struct Vertex {
        Vec3 position;
        Vec3 normal;
        /// A vertex texture has only its address, in the first two.
        Vec4 influences;
        Vec4 extra_influences;
        Vec2 morph_range;
    };

    void read_mesh(std::span<const std::byte> glb, const formats::Json& sidecar);

    /// For each clip: its first frame, frames and steps.
    std::vector<Vec3> clip_ranges_;
    std::vector<Vertex> vertices_;
    /// Those that the bake lacks have no channels.
    formats::FloatImage bones_, morphs_, offsets_, normals_;
};

}  // namespace kineo::bake
