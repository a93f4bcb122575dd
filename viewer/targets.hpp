#pragma once

#include "viewer/pipelines.hpp"

namespace froxel {

/// The images and arrays that passes write. Frames run one after another on the queue, so they share them.
class Targets {
public:
    Targets(vk::Device& device, const Pipelines& pipelines);

    /// No frame may be running.
    void resize(glm::ivec2 size);
    /// Lets temporal frames blend again, after one that lacked a light. No frame may be running.
    void clear_spoiled();

    /// Returns the array of this name, which must be a literal. If it has to grow, it loses its contents and the host
    /// waits for the device, so a frame must always ask for the same size.
    const vk::Buffer& array(const char* name, std::size_t bytes);
    gpu::Address per_pixel(const char* name, std::size_t bytes) { return array(name, bytes * pixel_count()).address(); }
    gpu::Address radiance() { return per_pixel("radiance", sizeof(glm::vec4)); }
    gpu::Address pyramid();
    gpu::Address spoiled() { return array("spoiled", sizeof(std::uint32_t)).address(); }

    [[nodiscard]] glm::ivec2 size() const { return size_; }
    [[nodiscard]] std::size_t pixel_count() const { return std::size_t(size_.x) * size_.y; }
    [[nodiscard]] const vk::Image& depth_buffer() const { return depth_buffer_; }
    [[nodiscard]] vk::RasterTargets for_visibility(bool clears) const {
        return {visibility_buffer_.view(), depth_buffer_.view(), depth_buffer_.extent(), clears};
    }
    [[nodiscard]] vk::RasterTargets for_color() const { return {color_.view(), depth_buffer_.view(), color_.extent()}; }

private:
    vk::Device* device_;
    const Pipelines* pipelines_;
    glm::ivec2 size_{0};
    vk::Image depth_buffer_, visibility_buffer_, view_depths_, normals_, color_;
    std::map<std::string_view, vk::Buffer> arrays_;
};

}  // namespace froxel
