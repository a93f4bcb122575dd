#pragma once

#include "viewer/pipelines.hpp"

namespace froxel {

/// The images and arrays of a picture's size. Frames run one after another on the queue, so they share them.
class Targets {
public:
    /// What a frame uses besides those that all do.
    struct Needs {
        bool occlusion = false;
        bool pyramid = false;
        std::optional<std::uint32_t> temporal;  ///< How many temporal frames came just before this one.
        bool glow = false;
    };

    Targets(vk::Device& device, const Pipelines& pipelines);

    /// No frame may be running.
    void resize(glm::ivec2 size);
    /// Gives the frame its arrays, and waits for the device if one must grow. A temporal frame's `history` is the
    /// `picture` of the one before.
    void attach(gpu::Frame& frame, const Needs& needs);
    /// Lets temporal frames blend again, after one that lacked a light. No frame may be running.
    void clear_spoiled();

    [[nodiscard]] glm::ivec2 size() const { return size_; }
    [[nodiscard]] const vk::Buffer& glows() const { return glows_; }
    [[nodiscard]] const vk::Image& depth() const { return depth_; }
    [[nodiscard]] vk::RasterTargets for_triangles(bool clears) const {
        return {triangles_.view(), depth_.view(), depth_.extent(), clears};
    }
    [[nodiscard]] vk::RasterTargets for_color() const { return {color_.view(), depth_.view(), depth_.extent()}; }

private:
    gpu::Address reserve(vk::Buffer& buffer, std::size_t bytes);

    vk::Device* device_;
    const Pipelines* pipelines_;
    glm::ivec2 size_{0};
    vk::Image depth_, triangles_, depths_, normals_, color_;
    vk::Buffer visibility_, noisy_occlusion_, occlusion_, radiance_, spoiled_, pyramid_, lattice_, glows_;
    std::array<vk::Buffer, 2> pictures_;  ///< Temporal frames take turns with them.
};

}  // namespace froxel
