#include "viewer/targets.hpp"

namespace froxel {

Targets::Targets(vk::Device& device, const Pipelines& pipelines)
    : device_(&device), pipelines_(&pipelines), spoiled_(device, sizeof(std::uint32_t), vk::Placement::device) {
    clear_spoiled();
}

void Targets::clear_spoiled() {
    device_->run([this](VkCommandBuffer commands) { vkCmdFillBuffer(commands, spoiled_, 0, VK_WHOLE_SIZE, 0); });
}

void Targets::resize(glm::ivec2 size) {
    if (size == size_) return;
    constexpr VkImageUsageFlags drawn_to = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    depth_ = vk::Image(
        *device_,
        {vk::depth_format, {size, 1}, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    triangles_ = vk::Image(*device_, {vk::id_format, {size, 1}, drawn_to});
    depths_ = vk::Image(*device_, {VK_FORMAT_R32_SFLOAT, {size, 1}, VK_IMAGE_USAGE_STORAGE_BIT});
    normals_ = vk::Image(*device_, {VK_FORMAT_R16G16B16A16_SFLOAT, {size, 1}, VK_IMAGE_USAGE_STORAGE_BIT});
    color_ = vk::Image(*device_, {vk::color_format, {size, 1}, drawn_to});
    pipelines_->set_image(gpu::triangles_binding, triangles_);
    pipelines_->set_image(gpu::depths_binding, depths_);
    pipelines_->set_image(gpu::normals_binding, normals_);
    pipelines_->set_image(gpu::color_binding, color_);
    device_->run([this](VkCommandBuffer commands) {
        for (const vk::Image* image : {&depth_, &triangles_, &depths_, &normals_, &color_}) image->prepare(commands);
    });
    size_ = size;
}

gpu::Address Targets::reserve(vk::Buffer& buffer, std::size_t bytes) {
    if (bytes > buffer.size()) device_->drain();
    buffer.reserve(*device_, bytes, vk::Placement::device);
    return buffer.address();
}

void Targets::attach(gpu::Frame& frame, const Needs& needs) {
    const std::size_t pixels = std::size_t(size_.x) * size_.y;
    frame.visibility = reserve(visibility_, pixels * sizeof(std::uint32_t) * (1 + frame.lamp_count / 4));
    frame.radiance = frame.picture = reserve(radiance_, pixels * sizeof(glm::vec4));
    frame.lattice = reserve(lattice_, sizeof(glm::vec4) * gpu::lattice_squares * gpu::lattice_squares);
    if (needs.occlusion) {
        frame.noisy_occlusion = reserve(noisy_occlusion_, pixels * sizeof(float));
        frame.occlusion = reserve(occlusion_, pixels * sizeof(float));
    }
    if (needs.pyramid)
        frame.pyramid = reserve(pyramid_, sizeof(glm::vec4) * gpu::level_start(size_, gpu::last_level(size_) + 2));
    if (needs.glow) frame.glows = reserve(glows_, pixels * sizeof(glm::uvec3));
    if (needs.temporal) {
        frame.picture = reserve(pictures_[*needs.temporal % 2], pixels * sizeof(glm::vec4));
        frame.history = *needs.temporal > 0 ? pictures_[(*needs.temporal + 1) % 2].address() : gpu::Address{};
        frame.spoiled = spoiled_.address();
    }
}

}  // namespace froxel
