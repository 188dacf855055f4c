#include "kineo/formats/fbx.h"

#include "formats/fbx/animation/clips.h"
#include "formats/fbx/mesh/skin_transform.h"
#include "formats/fbx/takes.h"
#include "kineo/support/text.h"
#include "support/checks.h"

namespace kineo::formats {
namespace {

std::vector<fbx::AnimationStack> read_stacks(fbx::Scene& scene) {
    std::vector<fbx::AnimationStack> stacks;
    for (const fbx::Object& object : scene.objects) {
        if (object.type != "AnimationStack") continue;
        check_limit(stacks.size() + 1, limits::max_clip_count, "clips");
        with_context([&] { stacks.emplace_back(scene, object); }, "clip \"{}\"", object.name);
    }
    return stacks;
}

source::Model read_model(std::string_view file, const Neighbours& resolver, const FbxOptions& options) {
    fbx::Scene scene(file);
    fbx::Rig rig = fbx::read_rig(scene);
    const std::vector<fbx::AnimationStack> stacks = read_stacks(scene);

    source::Model model;
    fbx::add_nodes(scene, stacks, rig, model);
    fbx::TextureTable textures(scene, resolver, options.pack_maps, model.textures);
    const fbx::MeshSources meshes = fbx::add_meshes(scene, rig, textures, model);
    textures.warn_about_dropped_images(model.materials);
    if (options.pack_maps) fbx::remove_unused_textures(model);
    fbx::add_clips(scene, stacks, rig, meshes, model);
    fbx::apply_skinned_mesh_transforms(scene, rig, meshes.instances, model);
    model.warnings.assign(scene.warnings.begin(), scene.warnings.end());
    return model;
}

}  // namespace

std::vector<fbx::Take> fbx::read_takes(std::span<const std::byte> bytes) {
    Scene scene(as_text(bytes));
    const double rate = read_frame_rate(scene.settings);
    std::vector<Take> takes;
    for (const AnimationStack& stack : read_stacks(scene)) {
        takes.push_back(
            {std::string(stack.get_name()), -stack.get_timeline().to_seconds(0), stack.get_timeline().duration, rate});
    }
    return takes;
}

bool is_fbx(std::span<const std::byte> bytes) {
    return fbx::has_binary_signature(as_text(bytes)) || fbx::has_ascii_signature(as_text(bytes));
}

Result<source::Model> read_fbx(std::span<const std::byte> bytes, const Neighbours& resolver,
                               const FbxOptions& options) {
    return catch_to_result([&] {
        check_limit(bytes.size(), limits::max_file_bytes, "bytes");
        source::Model model = read_model(as_text(bytes), resolver, options);
        value_or_throw(source::validate(model));
        return model;
    });
}

}  // namespace kineo::formats
