#include <fmt/format.h>

#include <array>

#include "art.h"

namespace kineo::art {
namespace {

constexpr uint32_t cell_size = 32;
constexpr uint32_t frame_count = 8;

/// Angles are in radians, forwards from straight down.
struct Gait {
    const char* name;
    int milliseconds;
    float stride, knee, elbow, lean;
    bool is_waving;
};
constexpr std::array<Gait, 4> gaits{{{"idle", 200, 0, 0, 0.15f, 0, false},
                                     {"walk", 100, 0.6f, 0.9f, 0.4f, 0.5f, false},
                                     {"run", 80, 0.95f, 1.7f, 1.5f, 2, false},
                                     {"wave", 100, 0, 0, 0.15f, 0, true}}};

/// A line with round ends.
struct Stroke {
    Vec2 from, to;
    float radius;
    uint32_t color;
};

Vec2 compute_limb_offset(float angle, float length) {
    return length * Vec2(std::sin(angle), std::cos(angle));
}

/// From back to front.
std::vector<Stroke> make_strokes(const Gait& gait, float phase) {
    const float bob = gait.stride > 0 ? std::round(std::abs(std::sin(phase))) : 0;
    const float breath = gait.stride == 0 && std::sin(phase + 0.1f) < 0 ? 1 : 0;
    const Vec2 hip(16, 20.5f + bob);
    const Vec2 neck = hip + Vec2(std::round(gait.lean), breath - 6);
    const Vec2 head = neck + Vec2(0.5f, -5);
    std::vector<Stroke> strokes;
    const auto add_leg = [&](float swing, float x, uint32_t color) {
        const float thigh = gait.stride * std::sin(swing);
        const Vec2 knee = hip + Vec2(x, 0) + compute_limb_offset(thigh, 4.5f);
        const Vec2 foot = knee + compute_limb_offset(thigh - gait.knee * std::max(std::cos(swing + 0.5f), 0.0f), 4.5f);
        strokes.insert(strokes.end(), {{hip + Vec2(x, 0), knee, 1.6f, color},
                                       {knee, foot, 1.3f, color},
                                       {foot, foot + Vec2(1.5f, 0), 1.3f, 0x7a4530}});
    };
    const auto add_arm = [&](float upper, float bend, float x, uint32_t color) {
        const Vec2 elbow = neck + Vec2(x, 1) + compute_limb_offset(upper, 3.2f);
        const Vec2 hand = elbow + compute_limb_offset(upper + bend, 3.2f);
        strokes.insert(
            strokes.end(),
            {{neck + Vec2(x, 1), elbow, 1.3f, color}, {elbow, hand, 1.1f, color}, {hand, hand, 1.4f, 0xffd0a0}});
    };
    const float swing = gait.stride * std::sin(phase);
    add_arm(gait.is_waving ? 1.9f : swing, gait.is_waving ? 0.6f + 0.6f * std::sin(phase) : gait.elbow,
            gait.is_waving ? 3 : 1, 0x2a8c8c);
    add_leg(phase + two_pi / 2, 1, 0x38406e);
    add_leg(phase, -1, 0x4f5c99);
    strokes.insert(strokes.end(), {{neck + Vec2(0, 2), hip - Vec2(0, 1.5f), 3, 0x3cb8a8},
                                   {neck, neck + Vec2(-4 - gait.lean, 2 - gait.lean + swing), 1.1f, 0xc23a44},
                                   {head + Vec2(-1, -1), head + Vec2(0, -1), 4.3f, 0x8a4a2c},
                                   {head + Vec2(0.5f, 1), head + Vec2(1, 1), 3.1f, 0xffd0a0},
                                   {head + Vec2(2, 0), head + Vec2(2, 1), 0.5f, 0x231c33},
                                   {neck - Vec2(2, 0), neck + Vec2(2, 0), 1.1f, 0xee5550}});
    add_arm(-swing, gait.elbow, -1, 0x7adcc4);
    return strokes;
}

Vec4 shade_strokes(const std::vector<Stroke>& strokes, Vec2 position) {
    Vec4 color(0);
    for (const auto& [from, to, radius, stroke_color] : strokes) {
        const Vec2 segment = to - from;
        const float fraction =
            glm::clamp(glm::dot(position - from, segment) / (glm::dot(segment, segment) + 1e-6f), 0.0f, 1.0f);
        if (glm::distance(position, from + segment * fraction) < radius) color = to_color(stroke_color);
    }
    return color;
}

}  // namespace

Image make_walker_sheet() {
    return generate_image(frame_count * cell_size, gaits.size() * cell_size, [](Vec2 pixel) {
        const Vec2 cell = glm::floor(pixel / float{cell_size});
        const auto strokes = make_strokes(gaits[static_cast<size_t>(cell.y)], cell.x / frame_count * two_pi);
        const Vec2 position = pixel - cell * float{cell_size};
        if (const Vec4 color = shade_strokes(strokes, position); color.a > 0) return color;
        for (const Vec2 step : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)}) {
            if (shade_strokes(strokes, position + step).a > 0) return to_color(0x231c33);
        }
        return Vec4(0);
    });
}

std::string make_walker_atlas() {
    std::string cells;
    std::string tags;
    for (uint32_t row = 0; row < gaits.size(); ++row) {
        for (uint32_t column = 0; column < frame_count; ++column) {
            cells += fmt::format(R"({}    {{"filename": "{}_{}", "frame": {{"x": {}, "y": {}, "w": {}, "h": {}}}, )"
                                 R"("pivot": {{"x": 0.5, "y": 1}}, "duration": {}}})",
                                 cells.empty() ? "\n" : ",\n", gaits[row].name, column, column * cell_size,
                                 row * cell_size, cell_size, cell_size, gaits[row].milliseconds);
        }
        tags +=
            fmt::format(R"({}    {{"name": "{}", "from": {}, "to": {}, "direction": "forward"}})",
                        tags.empty() ? "\n" : ",\n", gaits[row].name, row * frame_count, (row + 1) * frame_count - 1);
    }
    return "{\n  \"frames\": [" + cells + "\n  ],\n  \"meta\": {\"image\": \"walker.png\", \"frameTags\": [" + tags +
           "\n  ]}\n}\n";
}

}  // namespace kineo::art
