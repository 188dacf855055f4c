#include <gmock/gmock.h>

#include <numeric>

#include "gpu/pipeline.h"
#include "render/draw_call.h"

namespace kineo::gpu {
namespace {

using testing::Contains;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::IsEmpty;

class GpuResourceTest : public testing::Test {
protected:
    void TearDown() override { EXPECT_THAT(messages, IsEmpty()); }

    void submit_transfer_commands(const std::function<void(const TransferContext&)>& record) {
        device.submit_and_wait([&](const CommandBuffer& commands) { record({device, commands, staging}); });
    }

    std::vector<std::string> messages;
    Device device{{.on_validation_message = [this](std::string_view message) { messages.emplace_back(message); }}};
    Arena staging{device, MemoryLocation::host};
    Arena device_arena{device, MemoryLocation::device};
};

TEST_F(GpuResourceTest, SlicesOfAnySizeRoundTrip) {
    std::vector<std::vector<uint32_t>> arrays;
    for (const uint32_t size : {1, 0, 63, 64, 65, 300'000, 7, 1'000'000, 3}) {
        auto& array = arrays.emplace_back(size);
        std::iota(array.begin(), array.end(), size);
    }
    std::vector<BufferSlice> slices;
    submit_transfer_commands([&](const TransferContext& transfer) {
        for (const auto& array : arrays) slices.push_back(transfer.upload<uint32_t>(array, device_arena));
    });
    submit_transfer_commands([&](const TransferContext& transfer) {
        for (BufferSlice& slice : slices) slice = transfer.copy(slice, staging);
    });
    for (size_t index = 0; index < arrays.size(); ++index) {
        EXPECT_TRUE(std::ranges::equal(slices[index].as_span<uint32_t>(), arrays[index])) << index;
    }
}

TEST_F(GpuResourceTest, ArenaReusesMemoryAfterReset) {
    const BufferSlice first = device_arena.allocate(1000);
    EXPECT_GE(device_arena.allocate(1000).address, first.address + first.size);
    device_arena.reset();
    EXPECT_EQ(device_arena.allocate(1000).address, first.address);
}

TEST_F(GpuResourceTest, OddSizedTextureRoundTrips) {
    Image image(13, 5);
    uint8_t next_byte = 0;
    for (Rgba8& pixel : image.pixels) pixel = {next_byte++, next_byte++, next_byte++, next_byte++};
    std::optional<Texture> texture;
    BufferSlice pixels;
    submit_transfer_commands([&](const TransferContext& transfer) {
        pixels = texture.emplace(transfer, image, vk::Format::eR8G8B8A8Srgb).download(transfer);
    });
    EXPECT_EQ(texture->get_desc().level_count, 4);
    EXPECT_THAT(image.pixels, ElementsAreArray(pixels.as_span<Rgba8>().data(), image.pixels.size()));
}

TEST_F(GpuResourceTest, OversizedTextureErrorNamesLimitAndValues) {
    const uint32_t limit = device.get_capabilities().limits.maxImageDimension2D;
    const TextureDesc desc{{limit + 1, 1}, vk::Format::eR8G8B8A8Unorm, vk::ImageUsageFlagBits::eSampled};
    const Error error = catch_device_errors([&] { return Texture(device, desc); }).error_or(Error{"no error"});
    EXPECT_EQ(error.code, ErrorCode::limit_exceeded);
    EXPECT_THAT(error.message, HasSubstr(std::to_string(limit + 1) + "; expected at most " + std::to_string(limit) +
                                         ", the maxImageDimension2D"));
}

TEST_F(GpuResourceTest, ShaderLayoutsHaveAtMost16SamplersPerStage) {
    constexpr auto sampler_type = vk::DescriptorType::eCombinedImageSampler;
    EXPECT_LE(std::ranges::count(render::graphics_binding_types, sampler_type), 16);

    // The constructor enforces the limit for every other layout.
    const auto create_layout = [&](size_t sampler_count) {
        const std::vector bindings(sampler_count, sampler_type);
        return catch_device_errors(
            [&] { return ShaderLayout(device, vk::ShaderStageFlagBits::eFragment, bindings, 4); });
    };
    EXPECT_TRUE(create_layout(16));
    EXPECT_EQ(create_layout(17).error_or(Error{}).code, ErrorCode::limit_exceeded);
}

TEST(VulkanErrors, ExceptionsBecomeErrorCodes) {
    const auto get_error_code = [](const auto& exception) {
        return catch_device_errors([&] { throw exception; }).error().code;
    };
    EXPECT_EQ(get_error_code(vk::OutOfDeviceMemoryError("allocateMemory")), ErrorCode::out_of_memory);
    EXPECT_EQ(get_error_code(vk::OutOfHostMemoryError("allocateMemory")), ErrorCode::out_of_memory);
    EXPECT_EQ(get_error_code(vk::DeviceLostError("submit")), ErrorCode::device_failure);
}

// Every other GPU test relies on the validation layers to report errors.
TEST_F(GpuResourceTest, ValidationReportsMissingBarrier) {
    submit_transfer_commands([&](const TransferContext& transfer) {
        transfer.copy(transfer.upload<int>(std::array{1, 2}, device_arena), staging);
    });
    EXPECT_THAT(messages, Contains(HasSubstr("SYNC-HAZARD-READ-AFTER-WRITE")));
    messages.clear();
}

}  // namespace
}  // namespace kineo::gpu
