#include "kineo/render/portrait.h"

#include <algorithm>
#include <cmath>

#include "kineo/render/framing.h"
#include "kineo/render/skeleton_debug_mesh.h"

namespace kineo::render {
namespace {

/// Returns times from the clip's start to its end: 60 per second, with at least 8 and at most `max_step_count` steps.
std::vector<double> make_sample_times(const Clip& clip, size_t max_step_count) {
    const size_t step_count =
        std::clamp<size_t>(static_cast<size_t>(clip.get_duration() * 60), 8, std::max<size_t>(max_step_count, 8));
    std::vector<double> times;
    for (size_t step = 0; step <= step_count; ++step) {
        times.push_back(clip.get_duration() * static_cast<double>(step) / static_cast<double>(step_count));
    }
    return times;
}

constexpr size_t max_sample_count = 2048;
/// The number of vertices that framing may deform in all, which takes about a tenth of a second.
constexpr size_t framing_vertex_budget = size_t{1} << 23;

bool are_poses_equal(const Pose& a, const Pose& b) {
    const auto are_blocks_equal = [](const PoseBlock& x, const PoseBlock& y) {
        return x.rotation == y.rotation && x.translation == y.translation && x.scale == y.scale;
    };
    return std::ranges::equal(a.get_blocks(), b.get_blocks(), are_blocks_equal) &&
           std::ranges::equal(a.morph_weights(), b.morph_weights());
}

/// A posed character, displayed with its meshes or as a skeleton.
class PreviewSubject {
public:
    PreviewSubject(const Character& character, std::optional<Clip> clip)
        : character_(&character), clip_(std::move(clip)), pose_(character.skeleton), model_(character.skeleton) {
        if (character.instances.empty()) skeleton_mesh_.emplace(character.skeleton);
        matrices_.resize(skeleton_mesh_ ? skeleton_mesh_->get_matrix_count() : character.skin.size());
    }

    const Character& get_displayed_character() const {
        return skeleton_mesh_ ? skeleton_mesh_->get_character() : *character_;
    }
    /// The spans keep their addresses, and `sample_pose` updates their values.
    std::span<const Mat3x4> get_matrices() const { return matrices_; }
    std::span<const float> get_morph_weights() const { return pose_.morph_weights(); }

    void sample_pose(double seconds) {
        if (clip_) sample(*clip_, seconds, pose_);
        to_model_space(character_->skeleton, pose_, model_);
        if (skeleton_mesh_) {
            skeleton_mesh_->compute_matrices(model_, matrices_);
        } else {
            to_skinning(character_->skin, model_, matrices_);
        }
    }

    size_t get_vertex_count() const {
        size_t total_count = 0;
        for (const MeshInstance& instance : get_displayed_character().instances)
            total_count += get_displayed_character().meshes[instance.mesh].vertex_count;
        return total_count;
    }

    /// Writes the vertex positions of the visible instances to the start of `out`, and returns that range.
    std::span<const Vec3> write_positions(std::span<Vec3> out) const {
        size_t total_count = 0;
        for (const MeshInstance& instance : get_displayed_character().instances) {
            if (!is_visible(instance, get_morph_weights())) continue;
            const Mesh& mesh = get_displayed_character().meshes[instance.mesh];
            deform(mesh, instance, get_matrices(), get_morph_weights(),
                   {.positions = out.subspan(total_count, mesh.vertex_count)});
            total_count += mesh.vertex_count;
        }
        return out.first(total_count);
    }

private:
    const Character* character_;
    std::optional<Clip> clip_;
    std::optional<SkeletonDebugMesh> skeleton_mesh_;
    Pose pose_;
    ModelPose model_;
    std::vector<Mat3x4> matrices_;
};

Scene make_preview_scene(PreviewSubject& subject, const PortraitOptions& options) {
    std::vector<Vec3> positions(subject.get_vertex_count());
    const auto deform_vertices = [&](double seconds) {
        subject.sample_pose(seconds);
        return subject.write_positions(positions);
    };
    const std::span<const Vec3> first_pose = deform_vertices(0);
    CameraFramer framer(choose_view_rotation(subject.get_displayed_character(), subject.get_matrices(),
                                             subject.get_morph_weights(), first_pose),
                        options.size.get_aspect_ratio());
    framer.add_pose(first_pose);
    if (!options.clip) return framer.make_scene();

    auto times =
        make_sample_times(*options.clip, std::min(max_sample_count, framing_vertex_budget / (positions.size() + 1)));
    times.insert(times.end(), options.seconds.begin(), options.seconds.end());
    for (const double seconds : times) framer.add_pose(deform_vertices(seconds));
    return framer.make_scene();
}

}  // namespace

struct Portrait::State {
    State(Renderer& parent_renderer, const Character& character, const PortraitOptions& options)
        : renderer(&parent_renderer),
          subject(character, options.clip),
          size(options.size),
          scene(make_preview_scene(subject, options)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { renderer->remove(model); }

    Renderer* renderer;
    PreviewSubject subject;
    Size size;
    Scene scene;
    ModelId model{};
};

Portrait::Portrait(std::unique_ptr<State> state) : state_(std::move(state)) {}
Portrait::Portrait(Portrait&& other) noexcept = default;
Portrait& Portrait::operator=(Portrait&& other) noexcept = default;
Portrait::~Portrait() = default;

Result<Portrait> Portrait::create(Renderer& renderer, const Character& character, const PortraitOptions& options) {
    auto state = std::make_unique<State>(renderer, character, options);
    if (!std::isfinite(state->scene.camera.farthest)) {
        return make_error(ErrorCode::limit_exceeded,
                          "the model is too large to draw: the camera's far distance is not finite");
    }
    const PreviewSubject& subject = state->subject;
    return renderer.add(subject.get_displayed_character()).transform([&](ModelId model) {
        state->model = model;
        state->scene.objects.push_back({model, subject.get_matrices(), subject.get_morph_weights()});
        return Portrait(std::move(state));
    });
}

Scene& Portrait::get_scene() {
    return state_->scene;
}

Result<Image> Portrait::draw(double seconds) {
    state_->subject.sample_pose(seconds);
    return state_->renderer->draw(state_->scene, state_->size);
}

bool has_motion(const Character& character, const Clip& clip) {
    Pose first_pose(character.skeleton);
    Pose sampled_pose(character.skeleton);
    sample(clip, 0, first_pose);
    return std::ranges::any_of(make_sample_times(clip, max_sample_count), [&](double seconds) {
        sample(clip, seconds, sampled_pose);
        return !are_poses_equal(first_pose, sampled_pose);
    });
}

std::optional<Clip> find_first_moving_clip(const Character& character) {
    for (const Clip& clip : character.clips) {
        if (has_motion(character, clip)) return clip;
    }
    if (character.clips.empty()) return std::nullopt;
    return character.clips.front();
}

}  // namespace kineo::render
