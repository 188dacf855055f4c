#pragma once

#include <array>
#include <memory>
#include <optional>

#include "kineo/animator/animator.h"
#include "kineo/c.h"

// The handle types and conversions that the C API functions share.
namespace kineo::capi {

/// The opened sections of a .kineo file, and the names in each `KineoList`.
struct AssetContents {
    std::optional<Character> character;
    std::optional<Flipbook> flipbook;
    std::optional<Controller> controller;
    std::optional<Effect> effect;
    std::array<std::vector<std::string>, kineo_list_count> names;

    bool has_item(KineoList list, uint32_t index) const { return index < names[list].size(); }
    /// An animator without a controller still has one layer.
    bool has_layer(uint32_t layer) const { return layer == 0 || has_item(kineo_layers, layer); }

    /// Calls `visitor` with the arguments that make an `Animator` or a crowd's group.
    template <class Visitor>
    auto visit_playable(const Visitor& visitor) const -> Result<decltype(visitor(*controller))> {
        if (character) return visitor(*character, controller);
        if (flipbook) return visitor(*flipbook, controller);
        if (controller) return visitor(*controller);
        return make_error(ErrorCode::not_found, "the asset has no character, sprites or controller");
    }

    /// Calls `cross_fade(clip, seconds, options)` if there is such a clip.
    template <class CrossFade>
    bool play(uint32_t clip, const KineoPlay* c_options, const CrossFade& cross_fade) const {
        const KineoPlay play = c_options != nullptr ? *c_options : KineoPlay{kineo_own_wrap, 1, 0, 0};
        if (!has_item(kineo_clips, clip) || static_cast<uint32_t>(play.wrap) > kineo_ping_pong) return false;
        PlayOptions options{.speed = play.speed, .offset = play.offset};
        if (play.wrap != kineo_own_wrap) options.wrap = static_cast<Wrap>(play.wrap - kineo_once);
        if (character) {
            cross_fade(character->clips[clip], play.fade, options);
        } else {
            cross_fade(flipbook->clips[clip], play.fade, options);
        }
        return true;
    }
};

void write_error(const Error& error, KineoError* out);

/// Returns whether `result` has a value, and otherwise writes its error to `out`.
template <class T>
bool report_result(const Result<T>& result, KineoError* out) {
    if (!result) write_error(result.error(), out);
    return result.has_value();
}

/// Casts between a C struct and the C++ struct with the same layout.
template <class To, class From>
To* reinterpret_as(From* values) {
    static_assert(sizeof(To) == sizeof(From) && alignof(To) == alignof(From));
    return reinterpret_cast<To*>(values);
}

template <class T>
const T* get_data_or_null(std::span<const T> values) {
    return values.empty() ? nullptr : values.data();
}

KineoEvent to_c_struct(const PassedEvent& passed);
KineoRootMotion to_c_struct(const RootMotion& motion);
KineoStatus to_c_struct(const LayerStatus& status);

}  // namespace kineo::capi

struct KineoAsset {
    std::shared_ptr<const kineo::capi::AssetContents> contents;
};

struct KineoAnimator {
    std::shared_ptr<const kineo::capi::AssetContents> contents;
    kineo::Animator animator;
};
