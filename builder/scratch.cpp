#include "builder/scratch.hpp"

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

bool Capacity::settle(const gpu::Shortfall& shortfall) {
    if (!fell_short(shortfall)) return true;
    check_pair_count(std::max(shortfall.indices, shortfall.entries));
    const std::uint64_t quarters = exact ? 4 : 5;
    raise(entries, shortfall.entries * quarters / 4);
    raise(indices, std::max(shortfall.indices, shortfall.entries) * quarters / 4);
    return false;
}

void Capacity::bin_until_complete(const std::function<gpu::Shortfall()>& bin) {
    for (bool is_complete = false; !is_complete;) is_complete = settle(bin());
}

// Planning touches no memory, so a plan that does not fit tells how much to allocate before planning again.
Plan Scratch::plan(const gpu::BinJob& job, const Cameras& cameras) {
    Plan first = method_->plan(job, target_, cameras);
    if (first.scratch_bytes() <= bytes_) return first;
    bytes_ = 0;  // The old memory is gone even if the allocation throws.
    target_.scratch = allocate_(first.scratch_bytes());
    bytes_ = first.scratch_bytes();
    return method_->plan(job, target_, cameras);
}

}  // namespace froxel
