#pragma once

#include "builder/accelerator.hpp"
#include "interop/feeds/plan_recorder.hpp"

namespace froxel::vk {

/// The arguments after the device are PlanRecorder's.
std::shared_ptr<Accelerator> make_accelerator(std::shared_ptr<Device> device,
                                              KernelForm form = KernelForm::compute_shader,
                                              std::uint32_t warp_size = 32);

}  // namespace froxel::vk
