#include "interop/feeds/light_feed.hpp"

#include <algorithm>

#include "builder/aabb_plan.hpp"
#include "builder/pair_estimate.hpp"

namespace froxel {

LightFeed::LightFeed(vk::Device& device, const FeedOptions& options)
    : device_(&device), slots_(options.slots), cap_(options.cap) {
    for (Slot& slot : slots_) slot.report = vk::Buffer(device, sizeof(gpu::Shortfall), vk::Placement::download);
}

LightFeed::Slot& LightFeed::take_request(std::uint32_t slot, const LightRequest& request, const Method* on_device) {
    Slot& own = slots_[slot];
    const std::optional<LightRequest>& held = own.request;
    if (!held || held->lights != request.lights || held->grid.origin() != request.grid.origin() ||
        held->metres_per_unit != request.metres_per_unit) {
        own.geometry = pack_geometry(*request.lights, request.grid.origin());
        own.must_upload = true;
    }
    own.must_upload |= held && held->depths != request.depths;
    own.request = request;
    if (on_device == nullptr) return own;
    if (on_device->traits.layout != ListLayout::zbin && cap_ == 0) refuse_too_many_pairs(request.grid, own.geometry);
    capacity_.expect(request.grid.cell_count(), static_cast<std::uint32_t>(request.lights->size()));
    lay_out(own);
    return own;
}

void LightFeed::lay_out(Slot& slot) const {
    const LightRequest& request = slot.request.value();
    const std::size_t cells = request.grid.cell_count();
    std::size_t end = sizeof(gpu::Shortfall);
    const auto take = [&end](std::size_t bytes) {
        const std::size_t start = (end + 255) / 256 * 256;
        end = start + bytes;
        return start;
    };
    slot.capacity = capacity_;
    slot.layout = {.spheres = take(std::span(slot.geometry.spheres).size_bytes()),
                   .cones = take(std::span(slot.geometry.cones).size_bytes()),
                   .emissions = take(request.lights->size() * sizeof(gpu::LightEmission)),
                   .given_depths = take(request.depths ? cells * sizeof(gpu::DepthRange) : 0),
                   .cells = take(cells * sizeof(gpu::Cell)),
                   .found_depths = take(request.awaits_depths ? cells * sizeof(gpu::DepthRange) : 0),
                   .moved = take(request.motion ? std::span(slot.geometry.spheres).size_bytes() : 0),
                   .aabbs = take(request.with_aabbs ? cells * sizeof(gpu::Aabb) : 0),
                   .indices = take(capacity_.indices * sizeof(std::uint32_t)),
                   .end = end};
}

void LightFeed::write_lights(const Slot& slot, std::span<std::byte> to) {
    const LightRequest& request = slot.request.value();
    std::ranges::fill(to.first(slot.layout.spheres), std::byte{0});
    std::ranges::copy(std::as_bytes(std::span(slot.geometry.spheres)), to.data() + slot.layout.spheres);
    std::ranges::copy(std::as_bytes(std::span(slot.geometry.cones)), to.data() + slot.layout.cones);
    if (request.depths)
        std::ranges::copy(std::as_bytes(std::span(*request.depths)), to.data() + slot.layout.given_depths);
    auto* emissions = reinterpret_cast<gpu::LightEmission*>(to.data() + slot.layout.emissions);
    pack_emission(*request.lights, request.metres_per_unit, {emissions, request.lights->size()});
}

gpu::BinJob LightFeed::job(const Slot& slot, Address buffer) const {
    const LightRequest& request = slot.request.value();
    const Address given_depths = request.depths ? buffer + slot.layout.given_depths : Address{};
    return {.spheres = buffer + (request.motion ? slot.layout.moved : slot.layout.spheres),
            .cones = slot.geometry.cones.empty() ? Address{} : buffer + slot.layout.cones,
            .depths = request.awaits_depths ? buffer + slot.layout.found_depths : given_depths,
            .cells = buffer + slot.layout.cells,
            .indices = buffer + slot.layout.indices,
            .shortfall = buffer,
            .grid = request.grid.device(),
            .light_count = static_cast<std::uint32_t>(slot.geometry.spheres.size()),
            .index_capacity = slot.capacity.indices,
            .entry_capacity = slot.capacity.entries,
            .cap = cap_};
}

std::vector<Plan> LightFeed::plans(Scratch& scratch, const Slot& slot, Address buffer) const {
    const LightRequest& request = slot.request.value();
    std::vector<Plan> plans;
    if (request.motion && !request.lights->empty()) {
        plans.push_back(plan_motion(buffer + slot.layout.spheres, buffer + slot.layout.moved, request.lights->size(),
                                    request.grid.origin(), *request.motion));
    }
    if (!request.awaits_depths) plans.push_back(scratch.plan(job(slot, buffer)));
    if (request.with_aabbs) plans.push_back(plan_aabbs(request.grid, AabbFrame::view, buffer + slot.layout.aabbs));
    return plans;
}

std::uint32_t LightFeed::lookup_of(const Method& method) {
    return method.traits.layout == ListLayout::zbin ? gpu::lookup_zbin : gpu::lookup_lists;
}

gpu::LightView LightFeed::view(std::uint32_t slot) const {
    const Slot& own = slots_[slot];
    const Address buffer = own.buffer.address();
    return {.job = job(own, buffer),
            .emissions = buffer + own.layout.emissions,
            .aabbs = own.request.value().with_aabbs ? buffer + own.layout.aabbs : Address{}};
}

CellDepths LightFeed::read_depths(std::uint32_t slot) const {
    const Slot& own = slots_[slot];
    CellDepths depths(own.request.value().grid.cell_count());
    vk::download(*device_, own.buffer, std::as_writable_bytes(std::span(depths)), own.layout.found_depths);
    return depths;
}

vk::SyncPoint LightFeed::release(VkCommandBuffer commands, std::uint32_t slot) {
    vk::copy(commands, slots_[slot].buffer, slots_[slot].report, {0, 0, sizeof(gpu::Shortfall)});
    return {};
}

bool LightFeed::settle(std::uint32_t slot) {
    if (capacity_.settle(slots_[slot].report.mapped<gpu::Shortfall>(1).front())) return true;
    slots_[slot].must_upload = true;  // The upload also clears the shortfall.
    return false;
}

}  // namespace froxel
