#include "viewer/targets.hpp"

namespace froxel {

Targets::Targets(vk::Device& device, const Pipelines& pipelines) : device_(&device), pipelines_(&pipelines) {
    clear_spoiled();
}

void Targets::clear_spoiled() {
    VkBuffer flag = array("spoiled", sizeof(std::uint32_t));
    device_->run([flag](VkCommandBuffer commands) { vkCmdFillBuffer(commands, flag, 0, VK_WHOLE_SIZE, 0); });
}

void Targets::resize(glm::ivec2 size) {
    if (size == size_) return;
    const auto storage = [&](std::uint32_t binding, const char* name, VkFormat format, VkImageUsageFlags usage = 0) {
        vk::Image image(*device_, {name, format, {size, 1}, usage | VK_IMAGE_USAGE_STORAGE_BIT});
        pipelines_->set_image(binding, image);
        return image;
    };
    constexpr VkImageUsageFlags drawn_to = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    depth_buffer_ = vk::Image(*device_, {"depth buffer", vk::depth_format, {size, 1}, vk::depth_usage});
    visibility_buffer_ = storage(gpu::visibility_binding, "visibility buffer", vk::id_format, drawn_to);
    view_depths_ = storage(gpu::depths_binding, "view depths", VK_FORMAT_R32_SFLOAT);
    normals_ = storage(gpu::normals_binding, "normals", VK_FORMAT_R16G16B16A16_SFLOAT);
    color_ = storage(gpu::color_binding, "colour", vk::color_format, drawn_to);
    device_->run([this](VkCommandBuffer commands) {
        for (const vk::Image* image : {&depth_buffer_, &visibility_buffer_, &view_depths_, &normals_, &color_})
            image->prepare(commands);
    });
    size_ = size;
}

const vk::Buffer& Targets::array(const char* name, std::size_t bytes) {
    vk::Buffer& buffer = arrays_[name];
    if (bytes > buffer.size()) device_->drain();
    buffer.reserve(*device_, bytes, vk::Placement::device, name);
    return buffer;
}

gpu::Address Targets::pyramid() {
    return array("pyramid", sizeof(glm::vec4) * gpu::level_start(size_, gpu::last_level(size_) + 2)).address();
}

}  // namespace froxel
