#pragma once

#include <span>

#include "gpu/texture.h"

namespace kineo::gpu {

using Spirv = std::span<const uint32_t>;

/// A combined image sampler.
struct SampledImage {
    vk::ImageView view;
    vk::Sampler sampler;
};

/// A pipeline layout with push constants and one set of push descriptors.
class ShaderLayout {
public:
    /// Binding `i` has the type `bindings[i]`. Throws `limit_exceeded` if the layout exceeds a limit that Vulkan
    /// guarantees.
    ShaderLayout(const Device& device, vk::ShaderStageFlags stages, std::span<const vk::DescriptorType> bindings,
                 uint32_t push_constant_size);

    vk::PipelineLayout get_handle() const { return *layout_; }

    void bind_descriptor(const CommandBuffer& commands, uint32_t binding, const BufferSlice& uniforms) const;
    void bind_descriptor(const CommandBuffer& commands, uint32_t binding, const SampledImage& texture) const;
    template <class Constants>
    void push_constants(const CommandBuffer& commands, const Constants& constants) const {
        commands.pushConstants<Constants>(*layout_, stages_, 0, constants);
    }

private:
    void bind_descriptor(const CommandBuffer& commands, const vk::WriteDescriptorSet& write) const;

    vk::ShaderStageFlags stages_;
    vk::raii::DescriptorSetLayout set_layout_ = nullptr;
    vk::raii::PipelineLayout layout_ = nullptr;
};

/// The formats of a pass's attachments. An absent attachment has the undefined format.
struct PassFormats {
    vk::Format color = vk::Format::eUndefined;
    vk::Format depth = vk::Format::eUndefined;
    vk::SampleCountFlagBits samples = vk::SampleCountFlagBits::e1;

    auto operator<=>(const PassFormats&) const = default;
};

/// Front faces are counter-clockwise. The cull mode and the vertex strides are dynamic state.
struct GraphicsPipelineDesc {
    Spirv vertex;
    /// May be empty in a pass without colour.
    Spirv fragment;
    /// The shaders' specialisation constant 0.
    uint32_t variant = 0;
    /// Location `i` comes from vertex buffer `i`.
    std::span<const vk::Format> attributes;
    PassFormats formats;
    vk::CompareOp depth_test = vk::CompareOp::eLess;
    bool writes_depth = true;
    /// Enables source-over blending with straight alpha.
    bool is_blended = false;
    /// With `is_blended`, uses a destination factor of 1.
    bool is_additive = false;
};

vk::raii::Pipeline make_graphics_pipeline(const Device& device, const ShaderLayout& layout,
                                          const GraphicsPipelineDesc& desc);
/// `variant` is the shader's specialisation constant 0.
vk::raii::Pipeline make_compute_pipeline(const Device& device, const ShaderLayout& layout, Spirv shader,
                                         uint32_t variant = 0);

}  // namespace kineo::gpu
