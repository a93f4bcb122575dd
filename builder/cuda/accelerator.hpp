#pragma once

#include "builder/accelerator.hpp"
#include "builder/cuda/runtime.hpp"

namespace froxel::cuda {

/// Makes `card` the calling thread's current device.
std::shared_ptr<Accelerator> make_accelerator(const Card& card);

}  // namespace froxel::cuda
