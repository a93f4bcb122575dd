// The shared geometry over many lights at once, in loops that the compiler turns into vector instructions.
#pragma once

#include <array>

#include "builder/lights.hpp"
#include "shaders/shared/light_runs.h"

namespace froxel {

class LightBatch {
public:
    static constexpr std::size_t capacity = 256;

    /// Both must outlive the batch.
    LightBatch(const gpu::Grid& grid, const LightGeometry& lights) : grid_(&grid), all_(&lights) {}

    void add(std::uint32_t light) {
        lights_[size_] = light;
        spheres_[size_++] = all_->spheres[light];
    }
    void clear() { size_ = 0; }
    [[nodiscard]] bool is_full() const { return size_ == capacity; }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Each writes one element for each light. `runs` must come in holding the columns of the lights' boxes.
    void find_boxes(gpu::LightBox* boxes) const;
    void find_runs(const gpu::Row& row, gpu::Run* runs) const;

private:
    template <class Visit>
    void for_each(const Visit& visit) const;

    const gpu::Grid* grid_;
    const LightGeometry* all_;
    std::size_t size_ = 0;
    std::array<std::uint32_t, capacity> lights_;
    std::array<gpu::LightSphere, capacity> spheres_;
};

}  // namespace froxel
