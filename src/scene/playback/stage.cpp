#include "kineo/scene/stage.h"

#include "kineo/core/math.h"
#include "kineo/skeletal/pose.h"
#include "scene/playback/effect_bounds.h"
#include "scene/playback/environment.h"
#include "scene/playback/object_player.h"
#include "scene/playback/probe_links.h"
#include "support/error.h"

namespace kineo::scene {
namespace {

/// `travel_fraction` is the fraction of `object.travel` that is applied.
Mat3x4 compute_placement(const SceneObject& object, double travel_fraction) {
    Transform transform = object.transform;
    transform.translation += Vec3(glm::dvec3(object.displacement) * travel_fraction);
    return Mat3x4::from(to_matrix(transform));
}

}  // namespace

struct Stage::State {
    State(render::Renderer& target_renderer, const SceneFile& scene_file, render::Size image_size)
        : renderer(&target_renderer),
          file(&scene_file),
          size(image_size),
          resources(target_renderer),
          players(file->objects.size()),
          object_states(players.size()),
          object_bounds(players.size()) {
        for (size_t index = 0; index < players.size(); ++index) create_player(index);
        fit_environment();
        bake_probes();
    }

    void fit_environment() {
        const std::optional<render::ProbesId> probes = scene.probes;
        scene = build_environment(*file, object_bounds, size.get_aspect_ratio());
        scene.probes = probes;
    }

    void bake_probes() {
        if (scene.probes) renderer->remove(*std::exchange(scene.probes, std::nullopt));
        if (file->probes) scene.probes = resources.bake_probes(make_frame(0), *file->probes);
    }

    render::Scene make_frame(double seconds) {
        const double quantized_seconds = to_seconds(to_ticks(seconds));
        render::Scene frame = scene;
        ProbeLinks links(*file, frame);
        for (size_t index = 0; index < file->objects.size(); ++index) {
            const SceneObject& object = file->objects[index];
            const double object_seconds = quantized_seconds - object.start_seconds;
            const double travel_fraction =
                file->duration > 0 ? wrap_phase(Wrap::loop, object_seconds / file->duration) : 0;
            object_states[index] =
                players[index]->submit(object_seconds, compute_placement(object, travel_fraction), frame);
            links.record_object(index);
        }
        links.apply();
        return frame;
    }

    void create_player(size_t index) {
        const SceneObject& object = file->objects[index];
        const auto make_content_player = [&](const auto& content) {
            return make_player(content, object.speed, resources);
        };
        const auto create = [&] {
            object_states[index] = {};
            players[index] = object.controller_track ? make_controller_player(object, file->duration, resources)
                                                     : std::visit(make_content_player, object.content);
            Bounds local_bounds = players[index]->compute_bounds();
            local_bounds.add(measure_effect_bounds(object, *players[index], file->duration));
            object_bounds[index] = local_bounds.get_transformed(compute_placement(object, 0));
            object_bounds[index].add(local_bounds.get_transformed(compute_placement(object, 1)));
            if (const float diagonal = object_bounds[index].size(); !std::isfinite(diagonal)) {
                throw_error(ErrorCode::limit_exceeded, "the size of the bounds is {}; expected a finite number",
                            diagonal);
            }
        };
        with_context(create, "objects[{}]", index);
    }

    render::Renderer* renderer;
    const SceneFile* file;
    render::Size size;
    GpuResourceScope resources;
    std::vector<std::unique_ptr<ObjectPlayer>> players;
    std::vector<ObjectFrameState> object_states;
    std::vector<Bounds> object_bounds;
    render::Scene scene;
};

Stage::Stage(std::unique_ptr<State> state) : state_(std::move(state)) {}
Stage::Stage(Stage&& other) noexcept = default;
Stage& Stage::operator=(Stage&& other) noexcept = default;
Stage::~Stage() = default;

Result<Stage> Stage::create(render::Renderer& renderer, const SceneFile& file, render::Size size) {
    return catch_to_result([&] { return Stage(std::make_unique<State>(renderer, file, size)); });
}

render::Scene& Stage::get_scene() {
    return state_->scene;
}

Result<Image> Stage::draw(double seconds) {
    return state_->renderer->draw(state_->make_frame(seconds), state_->size);
}

render::Scene Stage::make_frame(double seconds) {
    return state_->make_frame(seconds);
}

const ObjectFrameState& Stage::get_object_state(size_t object_index) const {
    return state_->object_states[object_index];
}

std::span<const Bounds> Stage::get_object_bounds() const {
    return state_->object_bounds;
}

void Stage::fit_environment(render::Size size) {
    state_->size = size;
    state_->fit_environment();
}

Result<void> Stage::bake_probes() {
    return catch_to_result([&] { state_->bake_probes(); });
}

Result<void> Stage::reload_object(size_t object_index) {
    return catch_to_result([&] {
        state_->create_player(object_index);
        state_->fit_environment();
    });
}

}  // namespace kineo::scene
