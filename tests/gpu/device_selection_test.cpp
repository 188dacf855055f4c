#include "gpu/device_selection.h"

#include <gmock/gmock.h>

#include "kineo/support/exception.h"

namespace kineo::gpu {
namespace {

using testing::HasSubstr;

const std::vector<DeviceCandidate> example_devices{{"llvmpipe", DeviceType::cpu},
                                                   {"Intel Iris", DeviceType::integrated_gpu},
                                                   {"GeForce 750", DeviceType::discrete_gpu, "lacks dynamicRendering"},
                                                   {"GeForce 4090", DeviceType::discrete_gpu},
                                                   {"Radeon 7900", DeviceType::discrete_gpu}};

Error get_selection_error(std::span<const DeviceCandidate> devices, std::string_view selector) {
    return catch_to_result([&] { return select_device(devices, selector); }).error_or(Error{"no error"});
}

TEST(DeviceSelection, PrefersFirstUsableDeviceOfBestType) {
    EXPECT_EQ(select_device(example_devices, ""), 3);
    EXPECT_EQ(select_device(std::span(example_devices).first(3), ""), 1);
    EXPECT_EQ(select_device(std::span(example_devices).first(1), ""), 0);
}

TEST(DeviceSelection, SelectsByIndexOrCaseInsensitiveSubstring) {
    EXPECT_EQ(select_device(example_devices, "0"), 0);
    EXPECT_EQ(select_device(example_devices, "4"), 4) << "a valid index takes precedence over a name";
    EXPECT_EQ(select_device(example_devices, "7900"), 4);
    EXPECT_EQ(select_device(example_devices, "IRIS"), 1);
    EXPECT_EQ(select_device(example_devices, "geforce"), 3);
}

TEST(DeviceSelection, OutOfRangeIndexDoesNotMatchNames) {
    // Each is a substring of a device name.
    for (const char* selector : {"5", "9", "40"}) {
        const Error error = get_selection_error(example_devices, selector);
        EXPECT_EQ(error.code, ErrorCode::not_found) << selector;
        EXPECT_THAT(error.message, HasSubstr("4: Radeon 7900")) << selector;
    }
}

TEST(DeviceSelection, UnknownSelectorErrorListsDevices) {
    const Error error = get_selection_error(std::span(example_devices).first(3), "-1");
    EXPECT_EQ(error.code, ErrorCode::not_found);
    EXPECT_EQ(error.message,
              "device is \"-1\"; expected an index or part of a name from this list:\n"
              "  0: llvmpipe (CPU)\n"
              "  1: Intel Iris (integrated GPU)\n"
              "  2: GeForce 750 (discrete GPU): lacks dynamicRendering");
}

TEST(DeviceSelection, UnusableDeviceErrorGivesReason) {
    for (const Error& error : {get_selection_error(example_devices, "2"), get_selection_error(example_devices, "750"),
                               get_selection_error(std::span(example_devices).subspan(2, 1), "")}) {
        EXPECT_EQ(error.code, ErrorCode::device_failure);
        EXPECT_THAT(error.message, HasSubstr("GeForce 750 (discrete GPU): lacks dynamicRendering"));
    }
    EXPECT_THAT(get_selection_error({}, "").message, HasSubstr("report no device"));
}

TEST(DeviceSelection, QueueFamilyMustSupportGraphicsComputeAndPresentation) {
    const std::vector<QueueFamily> families{{false, true}, {true, false}, {true, true}};
    EXPECT_EQ(select_queue_family(families), 2);
    EXPECT_EQ(select_queue_family(std::span(families).first(2)), std::nullopt);
}

TEST(DeviceSelection, DescribesEachUnmetRequirement) {
    EXPECT_EQ(describe_unmet_requirements({{{"shaderInt64", true}}, {{"maxImageDimension2D", 4096, 4096}}}), "");
    EXPECT_EQ(describe_unmet_requirements({{{"shaderInt64", false}}, {{"maxComputeWorkGroupInvocations", 128, 256}}}),
              "lacks shaderInt64; maxComputeWorkGroupInvocations is 128, expected at least 256");
}

}  // namespace
}  // namespace kineo::gpu
