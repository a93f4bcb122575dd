// A setup may name a binning method. The fuzzer is built without kernels, so it knows the project's own by name alone.
#include "builder/rivals/registry.hpp"

namespace froxel {

const Method& froxel_method() {
    static const Method method{.name = "froxel"};
    return method;
}

std::span<const Method* const> all_methods() {
    static const Method* const only = &froxel_method();
    return {&only, 1};
}

}  // namespace froxel
