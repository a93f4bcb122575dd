#include "builder/binner.hpp"

#include <format>

#include "builder/error.hpp"
#include "builder/limits.hpp"

namespace froxel {

void check_pair_count(std::uint64_t pairs) {
    if (pairs <= max_pairs) return;
    throw Error(std::format("the lists would be past the limit of {} (cell, light) pairs; use a coarser grid", max_pairs));
}

}  // namespace froxel
