#include "kineo/core/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace kineo::HWY_NAMESPACE {

int64_t get_compiled_target() {
    return HWY_TARGET;
}

}  // namespace kineo::HWY_NAMESPACE

#if HWY_ONCE
namespace kineo {

HWY_EXPORT(get_compiled_target);

std::string_view get_simd_target() {
    return hwy::TargetName(HWY_DYNAMIC_DISPATCH(get_compiled_target)());
}

}  // namespace kineo
#endif
