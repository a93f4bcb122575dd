#pragma once

#include "builder/binner.hpp"
#include "builder/method.hpp"

namespace froxel {

/// The project's own method, and then those that CMakeLists.txt in this folder registers.
std::span<const Method* const> all_methods();

/// Throws Error for an unknown name.
const Method& find_method(std::string_view name);

/// Returns the method's binner for the CPU, or null if it is written only for GPUs.
std::unique_ptr<Binner> make_cpu_binner(const Method& method);

std::unique_ptr<Binner> make_cpu_gather();

}  // namespace froxel
