#include "kineo/render/window.h"

#include <array>

#include "gpu/swapchain.h"
#include "render/renderer_state.h"
#include "render/resource_table.h"
#include "render/shaders.h"
#include "render/texture_validation.h"
#include "support/error.h"

namespace kineo::render {
namespace {

constexpr std::array overlay_bindings{vk::DescriptorType::eCombinedImageSampler};
constexpr std::array overlay_attributes{vk::Format::eR32G32Sfloat, vk::Format::eR32G32Sfloat,
                                        vk::Format::eR8G8B8A8Unorm};

vk::Rect2D clip_scissor(const PixelRect& scissor, vk::Extent2D extent) {
    const glm::ivec2 end(extent.width, extent.height);
    const glm::ivec2 min_corner = glm::clamp(glm::ivec2(scissor.x, scissor.y), glm::ivec2(0), end);
    const glm::uvec2 size_in_pixels(
        glm::clamp(glm::ivec2(scissor.x + scissor.width, scissor.y + scissor.height), min_corner, end) - min_corner);
    return {{min_corner.x, min_corner.y}, {size_in_pixels.x, size_in_pixels.y}};
}

}  // namespace

struct Window::State {
    State(Renderer::State& renderer_state, const SurfaceFactory& make_surface)
        : renderer(&renderer_state), swapchain(renderer_state.device, make_surface) {}

    vk::ImageView get_image_view(OverlayImageId image_id) const {
        if (image_id == OverlayImageId::scene && renderer->render_target)
            return renderer->render_target->color.get_view();
        return find_resource(images, image_id, "OverlayImageId").get_view();
    }

    void record_overlay(const gpu::CommandBuffer& commands, const Overlay& overlay, vk::Extent2D extent) const {
        if (overlay.indices.empty()) return;
        const gpu::BufferSlice vertices = renderer->staging.write(overlay.vertices);
        const gpu::BufferSlice indices = renderer->staging.write(overlay.indices);
        uint32_t attribute = 0;
        for (const size_t offset :
             {offsetof(OverlayVertex, position), offsetof(OverlayVertex, uv), offsetof(OverlayVertex, color)}) {
            commands.bindVertexBuffers2(attribute++, vertices.buffer, vertices.offset + offset, nullptr,
                                        vk::DeviceSize{sizeof(OverlayVertex)});
        }
        commands.bindIndexBuffer(indices.buffer, indices.offset, vk::IndexType::eUint16);
        for (const Overlay::DrawCommand& command : overlay.draw_commands) {
            commands.setScissor(0, clip_scissor(command.scissor, extent));
            layout.bind_descriptor(commands, 0, gpu::SampledImage{get_image_view(command.image), *sampler});
            commands.drawIndexed(command.index_count, 1, command.first_index,
                                 static_cast<int32_t>(command.first_vertex), 0);
        }
    }

    Renderer::State* renderer;
    gpu::Swapchain swapchain;
    gpu::ShaderLayout layout{renderer->device, vk::ShaderStageFlagBits::eVertex | vk::ShaderStageFlagBits::eFragment,
                             overlay_bindings, sizeof(Vec2)};
    vk::raii::Pipeline pipeline = gpu::make_graphics_pipeline(renderer->device, layout,
                                                              {.vertex = shaders::overlay_vert,
                                                               .fragment = shaders::overlay_frag,
                                                               .attributes = overlay_attributes,
                                                               .formats = {.color = swapchain.get_format()},
                                                               .writes_depth = false,
                                                               .is_blended = true});
    vk::raii::Sampler sampler =
        gpu::make_sampler(renderer->device, {AddressMode::clamp, AddressMode::clamp, Filter::point});
    std::map<OverlayImageId, gpu::Texture> images;
};

Window::Window(std::unique_ptr<State> state) : state_(std::move(state)) {}
Window::Window(Window&& other) noexcept = default;
Window& Window::operator=(Window&& other) noexcept = default;
Window::~Window() = default;

Result<Window> Window::create(Renderer& renderer, const SurfaceFactory& make_surface) {
    return gpu::catch_device_errors([&] { return Window(std::make_unique<State>(*renderer.state_, make_surface)); });
}

Result<OverlayImageId> Window::add_image(const Image& image) {
    return gpu::catch_device_errors([&] {
        if (image.empty()) {
            throw_error(ErrorCode::invalid_argument, "overlay image size is {}x{}; expected at least 1x1", image.width,
                        image.height);
        }
        validate_texture_image(image, "overlay");
        gpu::Texture texture = state_->renderer->upload<gpu::Texture>(image, vk::Format::eR8G8B8A8Srgb);
        return state_->images.emplace(make_resource_id<OverlayImageId>(), std::move(texture)).first->first;
    });
}

void Window::remove_image(OverlayImageId image) {
    state_->images.erase(image);
}

Result<bool> Window::present(std::span<const Overlay> overlays, Size size) {
    return gpu::catch_device_errors([&] {
        Renderer::State& renderer = *state_->renderer;
        renderer.submit_frame([&](const gpu::TransferContext& transfer) {
            if (renderer.render_target)
                renderer.render_target->color.transition(transfer.commands, gpu::TextureUsage::sampled);
        });
        const auto record_overlays = [&](const gpu::CommandBuffer& commands, vk::Extent2D extent) {
            commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *state_->pipeline);
            commands.setCullMode(vk::CullModeFlagBits::eNone);
            state_->layout.push_constants(commands, Vec2(extent.width, extent.height));
            for (const Overlay& overlay : overlays) state_->record_overlay(commands, overlay, extent);
        };
        return state_->swapchain.present_frame({size.width, size.height}, record_overlays);
    });
}

}  // namespace kineo::render
