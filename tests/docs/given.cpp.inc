#include <kineo/kineo.h>
#include <kineo/load/files.h>
#include <kineo/render/renderer.h>

extern kineo::Character hero, soldier, armour;
extern kineo::Clip walk;
extern kineo::Controller controller;
extern kineo::Animator animator;
extern kineo::ParameterId speed;
extern kineo::RootMotion place;
extern kineo::Mesh mesh;
extern kineo::MeshInstance instance;
extern std::vector<kineo::Vec3> positions, normals;
extern std::vector<std::byte> bytes;
extern std::filesystem::path path;
extern double dt, seconds;
extern size_t size;
extern kineo::render::Renderer renderer;
extern kineo::render::Scene scene;
extern kineo::render::Object object;
void upload(std::span<const kineo::Mat3x4> matrices);

namespace in_playback {
extern kineo::Vec3 handle, behind_the_elbow, visitor;
extern uint32_t hips;
extern std::array<kineo::Limb, 2> legs;
float height_at(kineo::Vec3 point);
}

namespace in_crowds {
extern struct Jobs {
    size_t thread_count();
    void run_and_wait(size_t count, const std::function<void(size_t)>& task);
} jobs;
extern double now;
extern kineo::Crowd crowd;
extern kineo::Result<kineo::render::CrowdId> army;
extern std::vector<kineo::MemberId> ids;
extern std::vector<kineo::render::CrowdMember> members;
extern std::vector<kineo::render::CrowdPose> poses;
}

namespace in_effects {
extern kineo::Clock clock;
extern kineo::Vec3 boat;
}

namespace in_sprites {
extern kineo::Flipbook hero;
extern kineo::SpriteClip run;
}

namespace in_rendering {
extern kineo::Effect dissolve_graph;
extern kineo::EffectTime time;
extern std::vector<float> parameters;
extern kineo::Bounds room;
}

namespace in_scenes {
extern std::string text;
}
