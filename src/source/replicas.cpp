#include "source/replicas.h"

#include <map>

#include "kineo/support/text.h"
#include "support/checks.h"

namespace kineo::source {
namespace {

constexpr std::string_view replica_prefix = "(replica) ";

std::optional<uint32_t> find_original(const Node& node) {
    if (node.kind != NodeKind::helper || !node.name.starts_with(replica_prefix)) return std::nullopt;
    return parse_number<uint32_t>(std::string_view(node.name).substr(replica_prefix.size()));
}

}  // namespace

uint32_t add_replica(Model& model, uint32_t original, uint32_t parent) {
    const Transform rest = model.nodes[original].rest;
    const uint32_t index = model.add_joint(fmt::format("{}{}", replica_prefix, original), parent, rest);
    model.nodes[index].kind = NodeKind::helper;
    return index;
}

void update_replica_tracks(const Model& model, std::span<Clip> clips) {
    std::map<uint32_t, std::vector<uint32_t>> replicas_by_original;
    for (uint32_t node = 0; node < model.nodes.size(); ++node) {
        if (const std::optional<uint32_t> original = find_original(model.nodes[node])) {
            replicas_by_original[*original].push_back(node);
        }
    }
    size_t key_count = 0;
    for (Clip& clip : clips) {
        std::vector<NodeTrack>& tracks = clip.node_tracks;
        std::erase_if(tracks,
                      [&](const NodeTrack& track) { return find_original(model.nodes[track.node]).has_value(); });
        const size_t track_count = tracks.size();
        for (size_t index = 0; index < track_count; ++index) {
            const auto replicas = replicas_by_original.find(tracks[index].node);
            if (replicas == replicas_by_original.end()) continue;
            for (const uint32_t replica : replicas->second) {
                NodeTrack copy = tracks[index];
                copy.node = replica;
                key_count += copy.translation.times.size() + copy.rotation.times.size() + copy.scale.times.size();
                check_limit(key_count, limits::max_key_count, "keys");
                tracks.push_back(std::move(copy));
            }
        }
    }
}

}  // namespace kineo::source
