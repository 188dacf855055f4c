#include "gpu/pipeline.h"

#include <algorithm>
#include <array>
#include <vector>

#include "support/error.h"

namespace kineo::gpu {
namespace {

vk::raii::ShaderModule make_shader_module(const Device& device, Spirv code) {
    if (code.empty()) return nullptr;
    return device.get_handle().createShaderModule({.codeSize = code.size_bytes(), .pCode = code.data()});
}

/// The result points to `variant`.
vk::SpecializationInfo make_specialization_info(const uint32_t& variant) {
    static constexpr vk::SpecializationMapEntry constant{.size = sizeof variant};
    return {.mapEntryCount = 1, .pMapEntries = &constant, .dataSize = constant.size, .pData = &variant};
}

vk::PipelineColorBlendAttachmentState make_blend_state(const GraphicsPipelineDesc& desc) {
    using enum vk::BlendFactor;
    using enum vk::ColorComponentFlagBits;
    return {.blendEnable = static_cast<vk::Bool32>(desc.is_blended),
            .srcColorBlendFactor = eSrcAlpha,
            .dstColorBlendFactor = desc.is_additive ? eOne : eOneMinusSrcAlpha,
            .srcAlphaBlendFactor = eOne,
            .dstAlphaBlendFactor = eOneMinusSrcAlpha,
            .colorWriteMask = eR | eG | eB | eA};
}

/// Layouts are held to the limits that Vulkan guarantees, so a layout that works on one device works on all.
void check_portable_limit(std::string_view quantity, int64_t value, std::string_view limit_name, int64_t limit) {
    if (value <= limit) return;
    throw_error(ErrorCode::limit_exceeded, "a shader layout has {} {}; expected at most {}, the guaranteed {}", value,
                quantity, limit, limit_name);
}

}  // namespace

ShaderLayout::ShaderLayout(const Device& device, vk::ShaderStageFlags stages,
                           std::span<const vk::DescriptorType> bindings, uint32_t push_constant_size)
    : stages_(stages) {
    check_portable_limit("samplers", std::ranges::count(bindings, vk::DescriptorType::eCombinedImageSampler),
                         "maxPerStageDescriptorSamplers", 16);
    check_portable_limit("uniform buffers", std::ranges::count(bindings, vk::DescriptorType::eUniformBuffer),
                         "maxPerStageDescriptorUniformBuffers", 12);
    check_portable_limit("storage buffers", std::ranges::count(bindings, vk::DescriptorType::eStorageBuffer),
                         "maxPerStageDescriptorStorageBuffers", 4);
    check_portable_limit("bytes of push constants", push_constant_size, "maxPushConstantsSize", 128);
    std::vector<vk::DescriptorSetLayoutBinding> layout_bindings;
    for (const vk::DescriptorType type : bindings) {
        layout_bindings.push_back({.binding = get_count(layout_bindings),
                                   .descriptorType = type,
                                   .descriptorCount = 1,
                                   .stageFlags = stages});
    }
    set_layout_ = device.get_handle().createDescriptorSetLayout(
        {.flags = vk::DescriptorSetLayoutCreateFlagBits::ePushDescriptorKHR,
         .bindingCount = get_count(layout_bindings),
         .pBindings = layout_bindings.data()});
    const vk::PushConstantRange constants{.stageFlags = stages, .size = push_constant_size};
    layout_ = device.get_handle().createPipelineLayout({.setLayoutCount = layout_bindings.empty() ? 0u : 1u,
                                                        .pSetLayouts = &*set_layout_,
                                                        .pushConstantRangeCount = 1,
                                                        .pPushConstantRanges = &constants});
}

void ShaderLayout::bind_descriptor(const CommandBuffer& commands, uint32_t binding, const BufferSlice& uniforms) const {
    const vk::DescriptorBufferInfo buffer{uniforms.buffer, uniforms.offset, uniforms.size};
    bind_descriptor(commands, {.dstBinding = binding,
                               .descriptorCount = 1,
                               .descriptorType = vk::DescriptorType::eUniformBuffer,
                               .pBufferInfo = &buffer});
}

void ShaderLayout::bind_descriptor(const CommandBuffer& commands, uint32_t binding, const SampledImage& texture) const {
    const vk::DescriptorImageInfo image{texture.sampler, texture.view, vk::ImageLayout::eShaderReadOnlyOptimal};
    bind_descriptor(commands, {.dstBinding = binding,
                               .descriptorCount = 1,
                               .descriptorType = vk::DescriptorType::eCombinedImageSampler,
                               .pImageInfo = &image});
}

void ShaderLayout::bind_descriptor(const CommandBuffer& commands, const vk::WriteDescriptorSet& write) const {
    const bool is_compute = stages_ == vk::ShaderStageFlagBits::eCompute;
    commands.pushDescriptorSetKHR(is_compute ? vk::PipelineBindPoint::eCompute : vk::PipelineBindPoint::eGraphics,
                                  *layout_, 0, write);
}

vk::raii::Pipeline make_graphics_pipeline(const Device& device, const ShaderLayout& layout,
                                          const GraphicsPipelineDesc& desc) {
    const auto vertex = make_shader_module(device, desc.vertex);
    const auto fragment = make_shader_module(device, desc.fragment);
    const vk::SpecializationInfo variant = make_specialization_info(desc.variant);
    const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{{{.stage = vk::ShaderStageFlagBits::eVertex,
                                                                    .module = *vertex,
                                                                    .pName = "main",
                                                                    .pSpecializationInfo = &variant},
                                                                   {.stage = vk::ShaderStageFlagBits::eFragment,
                                                                    .module = *fragment,
                                                                    .pName = "main",
                                                                    .pSpecializationInfo = &variant}}};

    std::vector<vk::VertexInputBindingDescription> buffers;
    std::vector<vk::VertexInputAttributeDescription> attributes;
    for (uint32_t index = 0; index < desc.attributes.size(); ++index) {
        buffers.push_back({.binding = index});
        attributes.push_back({.location = index, .binding = index, .format = desc.attributes[index]});
    }
    const vk::PipelineVertexInputStateCreateInfo input{.vertexBindingDescriptionCount = get_count(buffers),
                                                       .pVertexBindingDescriptions = buffers.data(),
                                                       .vertexAttributeDescriptionCount = get_count(attributes),
                                                       .pVertexAttributeDescriptions = attributes.data()};
    const vk::PipelineInputAssemblyStateCreateInfo assembly{.topology = vk::PrimitiveTopology::eTriangleList};
    const vk::PipelineViewportStateCreateInfo viewport{.viewportCount = 1, .scissorCount = 1};
    const vk::PipelineRasterizationStateCreateInfo rasterization{.frontFace = vk::FrontFace::eCounterClockwise,
                                                                 .lineWidth = 1};
    const vk::PipelineMultisampleStateCreateInfo samples{.rasterizationSamples = desc.formats.samples};
    const vk::PipelineDepthStencilStateCreateInfo depth{.depthTestEnable = VK_TRUE,
                                                        .depthWriteEnable = static_cast<vk::Bool32>(desc.writes_depth),
                                                        .depthCompareOp = desc.depth_test};

    const uint32_t color_attachment_count = desc.formats.color == vk::Format::eUndefined ? 0 : 1;
    const auto blend = make_blend_state(desc);
    const vk::PipelineColorBlendStateCreateInfo output{.attachmentCount = color_attachment_count,
                                                       .pAttachments = &blend};
    const vk::PipelineRenderingCreateInfo formats{.colorAttachmentCount = color_attachment_count,
                                                  .pColorAttachmentFormats = &desc.formats.color,
                                                  .depthAttachmentFormat = desc.formats.depth};

    std::vector states{vk::DynamicState::eViewport, vk::DynamicState::eScissor, vk::DynamicState::eCullMode};
    if (!buffers.empty()) states.push_back(vk::DynamicState::eVertexInputBindingStride);
    const vk::PipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = get_count(states),
                                                     .pDynamicStates = states.data()};

    return device.get_handle().createGraphicsPipeline(nullptr, {.pNext = &formats,
                                                                .stageCount = desc.fragment.empty() ? 1u : 2u,
                                                                .pStages = stages.data(),
                                                                .pVertexInputState = &input,
                                                                .pInputAssemblyState = &assembly,
                                                                .pViewportState = &viewport,
                                                                .pRasterizationState = &rasterization,
                                                                .pMultisampleState = &samples,
                                                                .pDepthStencilState = &depth,
                                                                .pColorBlendState = &output,
                                                                .pDynamicState = &dynamic,
                                                                .layout = layout.get_handle()});
}

vk::raii::Pipeline make_compute_pipeline(const Device& device, const ShaderLayout& layout, Spirv shader,
                                         uint32_t variant) {
    const auto code = make_shader_module(device, shader);
    const vk::SpecializationInfo constants = make_specialization_info(variant);
    return device.get_handle().createComputePipeline(nullptr, {.stage = {.stage = vk::ShaderStageFlagBits::eCompute,
                                                                         .module = *code,
                                                                         .pName = "main",
                                                                         .pSpecializationInfo = &constants},
                                                               .layout = layout.get_handle()});
}

}  // namespace kineo::gpu
