#include "builder/capacity.hpp"

#include <algorithm>

#include "builder/binner.hpp"
#include "builder/limits.hpp"

namespace froxel {
namespace {

void raise(std::uint32_t& capacity, std::uint64_t wanted) {
    capacity = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(wanted, capacity, max_pairs));
}

}  // namespace

void Capacity::expect(std::uint32_t cells, std::uint32_t lights) {
    if (exact) return;
    raise(indices, std::uint64_t{cells} + 4ULL * lights);
    raise(entries, cells / 4 + 2ULL * lights + 1);
}

void Capacity::grow(const gpu::Shortfall& shortfall) {
    check_pair_count(std::max(shortfall.indices, shortfall.entries));
    const std::uint64_t quarters = exact ? 4 : 5;
    raise(entries, shortfall.entries * quarters / 4);
    raise(indices, std::max(shortfall.indices, shortfall.entries) * quarters / 4);
}

}  // namespace froxel
