#include "cases.h"
#include "kineo/c.h"

namespace kineo::bench {
namespace {

using ArchivePointer = std::shared_ptr<const AlignedBytes>;

std::shared_ptr<KineoAsset> open_c_asset(const ArchivePointer& file) {
    return {kineo_asset_open_in_place(file->data(), file->size(), nullptr), kineo_asset_free};
}

Step make_c_animator_step(const ArchivePointer& file) {
    const std::shared_ptr<KineoAnimator> animator(kineo_animator_new(open_c_asset(file).get(), nullptr),
                                                  kineo_animator_free);
    const KineoPlay loop{kineo_loop, 1, 0, 0};
    kineo_animator_play(animator.get(), 0, &loop);
    return [file, animator] {
        kineo_animator_advance(animator.get(), 1.0 / 60, nullptr, nullptr);
        kineo_animator_matrices(animator.get());
    };
}

Step make_cpp_animator_step(const Character& character) {
    Animator animator(character);
    animator.play(character.clips[0], {.wrap = Wrap::loop});
    return [animator]() mutable {
        animator.advance(1.0 / 60);
        animator.skinning_matrices();
    };
}

Step make_c_crowd_step(const ArchivePointer& file, size_t count) {
    const std::shared_ptr<KineoCrowd> crowd(kineo_crowd_new(1), kineo_crowd_free);
    const std::shared_ptr<KineoAsset> asset = open_c_asset(file);
    for (size_t index = 0; index < count; ++index) {
        KineoMember member{};
        kineo_crowd_add(crowd.get(), asset.get(), &member, nullptr);
        const KineoPlay loop{kineo_loop, 1, 0.37 * static_cast<double>(index), 0};
        kineo_crowd_play(crowd.get(), member, 0, &loop);
    }
    return [file, crowd] { kineo_crowd_advance(crowd.get(), 1.0 / 60, nullptr); };
}

Step make_cpp_crowd_step(const Character& character, size_t count) {
    const auto crowd = std::make_shared<Crowd>();
    const GroupId group = crowd->add_group(character);
    for (size_t index = 0; index < count; ++index) {
        crowd->play(crowd->add(group), character.clips[0], {Wrap::loop, 1, 0.37 * static_cast<double>(index)});
    }
    return [crowd] { crowd->advance(1.0 / 60); };
}

}  // namespace

std::vector<Case> make_c_cases(const Workload& workload) {
    const Character& character = workload.character;
    const ArchivePointer file = std::make_shared<AlignedBytes>(write_archive({&character}).value());
    const auto make_comparison = [&](const std::string& name, size_t item_count, std::function<Step()> c,
                                     std::function<Step()> cpp) {
        return Case{workload.name + "/from C, " + name, item_count, {{"Kineo", std::move(c)}, {"C++", std::move(cpp)}}};
    };
    return {make_comparison(
                "open", 1, [file] { return [file] { open_c_asset(file); }; },
                [file] { return [file] { open_character(*file).value(); }; }),
            make_comparison(
                "to palette, x1", 1, [file] { return make_c_animator_step(file); },
                [&] { return make_cpp_animator_step(character); }),
            make_comparison(
                "to palette, x1000", 1000, [file] { return make_c_crowd_step(file, 1000); },
                [&] { return make_cpp_crowd_step(character, 1000); })};
}

}  // namespace kineo::bench
