// Binning for arrays on the host. It goes on working in a child that was forked at any moment.
#pragma once

#include <functional>

#include "builder/binner.hpp"

namespace froxel::python {

/// It is also false in a child of a process that had started CUDA, which does not survive a fork.
bool has_cuda();

/// Calls `work` with the back end's binner. Any thread may call it.
void with_binner(bool uses_cuda, const std::function<void(Binner&)>& work);

}  // namespace froxel::python
