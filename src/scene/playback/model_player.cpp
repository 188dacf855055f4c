#include "scene/playback/model_instance.h"

namespace kineo::scene {
namespace {

class ModelPlayer : public ObjectPlayer {
public:
    ModelPlayer(const ModelObject& model, double speed, GpuResourceScope& resources)
        : model_(&model), speed_(speed), model_instance_(model, resources), animator_(*model.character) {}

    Bounds compute_bounds() override {
        constexpr int step_count = 48;
        if (!model_->clip) return model_instance_.compute_bounds(animator_);
        Bounds box;
        animator_.play(*model_->clip, {.wrap = Wrap::once});
        for (int step = 0; step <= step_count; ++step) {
            box.add(model_instance_.compute_bounds(animator_));
            animator_.advance(model_->clip->get_duration() / step_count);
        }
        return box;
    }

    ObjectFrameState submit(double seconds, const Mat3x4& placement, render::Scene& scene) override {
        if (model_->clip) animator_.play(*model_->clip, {.wrap = model_->wrap, .speed = speed_});
        animator_.advance(seconds);
        return model_instance_.submit(scene, animator_, seconds * speed_, placement);
    }

private:
    const ModelObject* model_;
    double speed_;
    ModelInstance model_instance_;
    Animator animator_;
};

}  // namespace

std::unique_ptr<ObjectPlayer> make_player(const ModelObject& model, double speed, GpuResourceScope& resources) {
    return std::make_unique<ModelPlayer>(model, speed, resources);
}

}  // namespace kineo::scene
