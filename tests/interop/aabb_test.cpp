#include <froxel-tests_spirv.hpp>

#include "interop/vulkan/pipeline.hpp"
#include "scene/scene.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

void expect_exact(const FroxelGrid& grid, AabbFrame frame, std::span<const gpu::Aabb> boxes) {
    const ReferenceGrid reference = reference_of(grid);
    const glm::ivec3 size = grid.size();
    ASSERT_EQ(boxes.size(), grid.cell_count());
    for (int index = 0; index < grid.cell_count(); ++index) {
        const auto places = reference.places_of({index % size.x, index / size.x % size.y, index / size.x / size.y});
        Bounds wanted;
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec3 point = reference.point_at(Bounds{places[0], places[1]}.corner(corner));
            wanted.add(frame == AabbFrame::world ? reference.to_world(point)
                                                 : point * glm::dvec3(1, 1, grid.camera().forward_z));
        }
        // Floats resolve a share of the largest number that goes into a corner.
        const double scale = length(wanted.low) + length(reference.point_at({0, 0, places[1].z})) +
                             length(grid.camera().lens.shift) +
                             (grid.camera().lens.orthographic ? grid.device().reach : 0);
        ASSERT_LT(distance(glm::dvec3(boxes[index].low), wanted.low), 4e-6 * scale) << "cell " << index;
        ASSERT_LT(distance(glm::dvec3(boxes[index].high), wanted.high), 4e-6 * scale) << "cell " << index;
    }
}

class Aabbs : public EveryRoute {};
FROXEL_ON_EVERY_ROUTE(Aabbs);

TEST_P(Aabbs, ReachAVulkanShader) {
    vk::Device& gpu = *device();
    const std::array unused{VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
    const vk::Bindings bindings(gpu, unused, 2 * sizeof(Address), 1);
    const auto pipeline =
        vk::make_compute_pipeline(gpu, bindings.layout(), {gpu, VK_SHADER_STAGE_COMPUTE_BIT, spirv::copy_aabbs_comp()});
    const auto feed = make_feed(gpu, GetParam(), &froxel_method());
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const FroxelGrid grid = random_grid(random);
        const vk::Buffer copy(gpu, grid.cell_count() * sizeof(gpu::Aabb), vk::Placement::download);
        const std::uint32_t slot = seed % feed->slot_count();
        feed->fill(slot, {.grid = grid, .lights = shared({}), .with_aabbs = true});
        feed->hand_over();

        VkCommandBuffer commands = gpu.begin();
        const vk::SyncPoint binned = feed->acquire(commands, slot);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        bindings.push(commands, std::array<gpu::Aabbs, 2>{feed->view(slot).aabbs, copy.address()});
        vkCmdDispatch(commands, grid.cell_count(), 1, 1);
        gpu.wait(gpu.submit(commands, {.wait = binned, .signal = feed->release(commands, slot)}));
        ASSERT_TRUE(feed->settle(slot));
        expect_exact(grid, AabbFrame::view, copy.mapped<gpu::Aabb>(grid.cell_count()));
    }
}

TEST_P(Aabbs, ReachTheHostInEitherSpace) {
    const auto binner = make_binner(GetParam());
    for (std::uint32_t seed = 20; seed < 32; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const FroxelGrid grid = random_grid(random);
        for (const AabbFrame frame : {AabbFrame::view, AabbFrame::world})
            expect_exact(grid, frame, binner->aabbs(grid, frame));
    }
}

}  // namespace
}  // namespace froxel::test
