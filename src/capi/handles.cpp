#include "capi/handles.h"

#include <algorithm>

namespace kineo::capi {

/// The size of `KineoError` is part of the ABI, so the code is stored in the last byte, after the terminated message.
constexpr size_t code_index = sizeof(KineoError::message) - 1;

static_assert(kineo_error_invalid_data == static_cast<int>(ErrorCode::invalid_data) &&
              kineo_error_unsupported == static_cast<int>(ErrorCode::unsupported) &&
              kineo_error_not_found == static_cast<int>(ErrorCode::not_found) &&
              kineo_error_io_failure == static_cast<int>(ErrorCode::io_failure) &&
              kineo_error_limit_exceeded == static_cast<int>(ErrorCode::limit_exceeded) &&
              kineo_error_invalid_argument == static_cast<int>(ErrorCode::invalid_argument) &&
              kineo_error_out_of_memory == static_cast<int>(ErrorCode::out_of_memory) &&
              kineo_error_device_failure == static_cast<int>(ErrorCode::device_failure));

void write_error(const Error& error, KineoError* out) {
    if (out == nullptr) return;
    size_t size = std::min(error.message.size(), code_index - 1);
    const auto is_continuation_byte = [&] { return (error.message[size] & 0xC0) == 0x80; };
    while (size > 0 && is_continuation_byte()) --size;
    out->message[error.message.copy(out->message, size)] = '\0';
    out->message[code_index] = static_cast<char>(error.code);
}

KineoEvent to_c_struct(const PassedEvent& passed) {
    return {passed.event.name.c_str(), passed.layer, passed.clip, passed.weight};
}

KineoRootMotion to_c_struct(const RootMotion& motion) {
    return {{motion.translation.x, motion.translation.y, motion.translation.z}, motion.yaw};
}

KineoStatus to_c_struct(const LayerStatus& status) {
    const std::string_view state = status.state.empty() ? "" : status.state;
    const std::string_view next = status.next.value_or(std::string_view());
    return {state.data(), state.size(), next.data(), next.size(), status.fade, status.cycles, status.finished};
}

}  // namespace kineo::capi

KineoErrorCode kineo_get_error_code(const KineoError* error) {
    return static_cast<KineoErrorCode>(error->message[kineo::capi::code_index]);
}
