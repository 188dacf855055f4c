#include "dragon.h"

#include <fmt/format.h>

#include <numbers>
#include <numeric>
#include <random>

#include "kineo/source/evaluate.h"

namespace kineo::bench {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

/// Adds `count` joints, each `bone` from the one before, and returns the last.
uint32_t add_chain(source::Model& model, uint32_t parent, int count, const glm::dvec3& bone) {
    for (int joint = 0; joint < count; ++joint) {
        parent = model.add_joint(fmt::format("joint {}", model.nodes.size()), parent, {.translation = bone});
    }
    return parent;
}

/// A limb that ends in a fan of digits.
void add_limb(source::Model& model, uint32_t parent, int length, const glm::dvec3& bone, int digit_count,
              int digit_length) {
    const uint32_t end = add_chain(model, parent, length, bone);
    for (int digit = 0; digit < digit_count; ++digit) {
        const glm::dvec3 spread(digit - (digit_count - 1) / 2.0, 0, 1);
        add_chain(model, end, digit_length, bone * 0.2 + spread * 0.015);
    }
}

void add_dragon_joints(source::Model& model) {
    uint32_t spine = model.add_joint("root", {}, {.translation = {0, 0.8, 0}});
    add_chain(model, spine, 15, {0, 0, -0.08});
    for (int pair = 0; pair < 3; ++pair) {
        spine = add_chain(model, spine, 3, {0, 0, 0.1});
        for (const double side : {-1, 1}) add_limb(model, spine, 4, {0.06 * side, -0.17, 0}, 4, 3);
    }
    for (const double side : {-1, 1}) add_limb(model, spine, 4, {0.25 * side, 0.05, 0}, 5, 4);
    for (const double side : {-1, 0, 1}) add_limb(model, spine, 7, {0.04 * side, 0.07, 0.06}, 10, 2);
}

/// A tube along each bone. Towards its ends the joints before and after it share the weight.
void add_dragon_skin(source::Model& model, uint32_t ring_count, uint32_t side_count) {
    const std::vector<glm::dmat4> world = source::compute_world_matrices(model, source::make_rest_pose(model));
    const auto get_parent = [&](uint32_t joint) { return model.nodes[joint].parent.value_or(joint); };
    source::Mesh& mesh = model.meshes.emplace_back();
    for (uint32_t tip = 1; tip < model.nodes.size(); ++tip) {
        const uint32_t base_joint = get_parent(tip);
        const Vec3 bone(model.nodes[tip].rest.translation);
        const Quat rotation(Vec3(0, 1, 0), glm::normalize(bone));
        const std::array<std::initializer_list<Influence>, 4> weights{
            {{{base_joint, 0.5f},
              {get_parent(base_joint), 0.35f},
              {get_parent(get_parent(base_joint)), 0.1f},
              {tip, 0.05f}},
             {{base_joint, 0.8f}, {get_parent(base_joint), 0.15f}, {tip, 0.05f}},
             {{base_joint, 1}},
             {{base_joint, 0.7f}, {tip, 0.3f}}}};
        for (size_t ring = 0; ring < ring_count; ++ring) {
            const Vec3 center =
                Vec3(world[base_joint][3]) + bone * (static_cast<float>(ring) / static_cast<float>(ring_count - 1));
            const auto first = static_cast<uint32_t>(mesh.positions.size());
            for (uint32_t side = 0; side < side_count; ++side) {
                const double angle = two_pi * side / side_count;
                mesh.normals.push_back(rotation * Vec3(std::cos(angle), 0, std::sin(angle)));
                const uint32_t vertex = mesh.add_vertex(center + mesh.normals.back() * glm::length(bone) / 3.0f,
                                                        weights[ring * weights.size() / ring_count]);
                const uint32_t next = first + (side + 1) % side_count;
                if (ring > 0)
                    mesh.indices.insert(mesh.indices.end(), {vertex, next, vertex - side_count, next, next - side_count,
                                                             vertex - side_count});
            }
        }
    }
    std::vector<uint32_t> joints(model.nodes.size());
    std::iota(joints.begin(), joints.end(), 0);
    model.instances.push_back({.name = "dragon", .bindings = model.bind_at_rest(joints)});
}

/// Three sines an axis, from a slow sway to a small, quick one.
class SineNoise {
public:
    SineNoise(double amplitude, std::mt19937& rng) {
        const auto next_fraction = [&] { return static_cast<double>(rng()) * 0x1p-32; };
        const auto next_fractions = [&] { return glm::dvec3{next_fraction(), next_fraction(), next_fraction()}; };
        double hertz = 0.4;
        for (Sine& sine : sines_) {
            sine = {next_fractions() * amplitude, (next_fractions() + 0.5) * hertz, next_fractions()};
            amplitude /= 4;
            hertz *= 2;
        }
    }

    glm::dvec3 evaluate(double seconds) const {
        glm::dvec3 sum(0);
        for (const Sine& sine : sines_) sum += sine.amplitude * glm::sin((sine.hertz * seconds + sine.phase) * two_pi);
        return sum;
    }

private:
    struct Sine {
        glm::dvec3 amplitude;
        glm::dvec3 hertz;
        glm::dvec3 phase;
    };

    std::array<Sine, 3> sines_{};
};

/// The root travels, and about one joint in five keeps still.
source::Clip make_dragon_clip(const source::Model& model, int interval_count, std::mt19937& rng) {
    constexpr double rate = 30;
    source::Clip clip{
        .name = fmt::format("{} frames", interval_count), .duration = interval_count / rate, .frame_rate = rate};
    for (uint32_t joint = 0; joint < model.nodes.size(); ++joint) {
        if (joint > 0 && rng() % 5 == 0) continue;
        const SineNoise noise(0.25, rng);
        source::NodeTrack& track = clip.node_tracks.emplace_back(source::NodeTrack{joint});
        for (int frame = 0; frame <= interval_count; ++frame) {
            const double seconds = frame / rate;
            track.rotation.add(seconds, glm::dquat(noise.evaluate(seconds)));
            if (joint == 0)
                track.translation.add(seconds, glm::dvec3(0, 0.8, seconds) + noise.evaluate(seconds + 1) / 4.0);
        }
    }
    return clip;
}

}  // namespace

source::Model make_dragon() {
    source::Model model;
    add_dragon_joints(model);
    add_dragon_skin(model, 4, 12);
    std::mt19937 rng(1);
    for (const int interval_count : {24, 36, 60, 120, 240, 600})
        model.clips.push_back(make_dragon_clip(model, interval_count, rng));
    return model;
}

source::Model make_centipede(const CentipedeSize& size) {
    constexpr int leg_joints = 4;
    source::Model model;
    uint32_t spine = model.add_joint("root", {}, {.translation = {0, 0.8, 0}});
    const auto count_remaining_joints = [&] { return size.joints - static_cast<int>(model.nodes.size()); };
    for (int leg = 0; count_remaining_joints() > 0; ++leg) {
        if (leg % 6 == 0) spine = add_chain(model, spine, 1, {0, 0, 0.1});
        add_chain(model, spine, std::min(leg_joints, count_remaining_joints()),
                  {0.1 * std::cos(leg), 0.1 * std::sin(leg), 0});
    }
    const double vertices_per_bone = std::max(48.0, size.vertices / (size.joints - 1.0));
    const double ring_count = std::round(std::sqrt(vertices_per_bone / 3));
    add_dragon_skin(model, static_cast<uint32_t>(ring_count),
                    static_cast<uint32_t>(std::ceil(vertices_per_bone / ring_count)));

    std::mt19937 rng(1);
    for (int clip = 0; clip < size.clips; ++clip) {
        model.clips.push_back(make_dragon_clip(model, 30 * size.clip_seconds, rng));
        model.clips.back().name = fmt::format("clip{}", clip);
    }
    return model;
}

}  // namespace kineo::bench
