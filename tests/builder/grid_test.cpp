#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "bench/workloads.hpp"
#include "builder/scratch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;

// 90 degrees each way and slices at 1, 10 and 100, so the cells are the quadrants of two slabs.
TEST(Grid, CanBeWorkedByHand) {
    const FroxelGrid grid = grid_of(look_at({}, Lens::perspective(90), 1, 100), "2x2x2", {100, 100});
    EXPECT_THAT(grid.edges().depths, ElementsAre(1, DoubleEq(10), 100));
    const Lights lights{point_light({-3, 3, -5}, 1), point_light({0, -20, -50}, 1), point_light({4, 4, -10}, 1),
                        point_light({0, 0, 5}, 1)};
    const LightLists lists = bin(*make_cpu_binner(), grid, lights);
    EXPECT_THAT(lists.offsets, ElementsAre(0, 1, 2, 2, 2, 2, 3, 4, 5));
    EXPECT_THAT(lists.indices, ElementsAre(0, 2, 2, 1, 1));
}

TEST(Grid, PixelTilesEndAtThePicturesEdge) {
    const GridEdges edges = grid_of(look_at({}, Lens::parallel(1), -2, 4), "64px,3", {160, 64}).edges();
    EXPECT_THAT(edges.x, ElementsAre(0, DoubleEq(0.4), DoubleEq(0.8), 1));
    EXPECT_THAT(edges.y, ElementsAre(0, 1));
    EXPECT_THAT(edges.depths, ElementsAre(-2, 0, DoubleEq(2), 4));
}

TEST(Grid, ImpossibleOnesAreRefused) {
    for (const char* text : {"", "16x9", "16x9x24x2", "0x9x24", "16x-9x24", "64px", "0px,24", "5000x1x1",
                             "4096x4096x64", "1x4096x4096", "99999999999x1x1"}) {
        EXPECT_THROW(GridSpec::parse(text), Error) << text;
    }
    EXPECT_THAT(error_of([] { grid_of(workload_camera(), "1px,64"); }), HasSubstr("past the limit"));
}

TEST(Grid, WithoutFarEndsAtTheFarthestBoundedLightOrTheScene) {
    const Camera camera = look_at({}, Lens::perspective(60), 0.1, {});
    Lights lights{point_light({0, 0, -30}, 2), point_light({0, 0, -10}, 1)};
    const auto depths = [&](const char* spec) {
        return grid_for_lights(camera, {64, 64}, GridSpec::parse(spec), lights, 80).edges().depths;
    };
    EXPECT_THAT(depths("1x1x1"), ElementsAre(0.1, 32));
    EXPECT_EQ(depths("auto").front(), 9);
    lights.push_back(point_light({0, 0, 0}, HUGE_VAL));
    EXPECT_THAT(depths("1x1x1"), ElementsAre(0.1, 80));
    EXPECT_EQ(depths("auto").front(), 0.1);
}

TEST(Camera, TransposedOrScaledMatricesAreRefused) {
    const glm::dmat4 view = glm::lookAt(glm::dvec3(1, 2, 3), {0, 0, 0}, {0, 1, 0});
    const glm::dmat4 projection = glm::perspective(1.0, 1.5, 0.1, 100.0);
    EXPECT_THAT(error_of([&] { camera_from_matrices({transpose(view), projection}, 0.1, 100); }),
                HasSubstr("transposed"));
    EXPECT_THAT(error_of([&] { camera_from_matrices({view, transpose(projection)}, 0.1, 100); }),
                HasSubstr("transposed"));
    EXPECT_THAT(error_of([&] { camera_from_matrices({scale(view, glm::dvec3(2)), projection}, 0.1, 100); }),
                HasSubstr("scale"));
}

TEST(Camera, ViewTypedWithThreeDecimalsLosesNoLight) {
    glm::dmat4 view = glm::lookAt(glm::dvec3(1, 2, 3), {0.3, 1, -9}, {0.1, 1, 0});
    for (int column = 0; column < 4; ++column) view[column] = round(view[column] * 1e3) / 1e3;
    const FroxelGrid grid =
        grid_of(camera_from_matrices({view, glm::perspective(1.0, 1.5, 0.1, 200.0)}, 0.1, 200), "32x18x24");
    const Lights lights = make_workload({.count = 20000});
    EXPECT_LT(expect_complete(grid, lights, bin(*make_cpu_binner(), grid, lights)).listed_per_touching(), 1.01);
}

TEST(Reference, FindsWhatIsMissingSurplusOrOutOfOrder) {
    const FroxelGrid grid = grid_of(look_at({}, Lens::perspective(90), 1, 100), "2x1x1", {100, 100});
    const Lights lights{point_light({-3, 0, -5}, 1), spot_light({-1, 0, -5}, 3, {1, 0, 0}, 2),
                        spot_light({-1, 0, -5}, 3, {-1, 0, 0}, 100)};
    const auto check = [&](const LightLists& lists) { return check_lists(reference_of(grid), lights, lists); };
    const ListReport right = check({{0, 3, 4}, {0, 1, 2, 1}});
    EXPECT_TRUE(right.is_correct());
    EXPECT_EQ(right.touching, 4);
    EXPECT_EQ(right.surplus, 0);
    EXPECT_EQ(check({{0, 3, 3}, {0, 1, 2}}).missed, 1);
    EXPECT_EQ(check({{0, 3, 6}, {0, 1, 2, 0, 1, 2}}).surplus, 2);
    const ListReport shuffled = check({{0, 3, 4}, {1, 0, 2, 1}});
    EXPECT_EQ(shuffled.unordered, 1);
    EXPECT_EQ(shuffled.missed, 0);
}

TEST(Limits, TooManyPairsAreRefusedBeforeTheyAreStored) {
    const FroxelGrid grid = grid_of(workload_camera(), "64x512x64");
    EXPECT_THAT(error_of([&] { bin(*make_cpu_binner(), grid, Lights(70000, point_light({0, 0, 0}, HUGE_VAL))); }),
                HasSubstr("coarser grid"));
    EXPECT_THAT(error_of([] { Capacity().settle({.indices = UINT32_MAX}); }), HasSubstr("coarser grid"));
}

TEST(Capacity, BinsAgainUntilBothBuffersSuffice) {
    Capacity capacity;
    int attempts = 0;
    capacity.bin_until_complete([&] {
        ++attempts;
        // As on a device, the pairs are not known before the entries fit.
        if (capacity.entries < 100) return gpu::Shortfall{.entries = 100};
        return gpu::Shortfall{.indices = capacity.indices < 5000 ? 5000U : 0U};
    });
    EXPECT_EQ(attempts, 3);
    EXPECT_GE(capacity.indices, 5000);
}

TEST(Scratch, GrowsOnlyForALargerJobAndAgainAfterAFailure) {
    std::vector<std::size_t> sizes;
    bool is_full = false;
    Scratch scratch(froxel_method(), {}, [&](std::size_t bytes) {
        if (is_full) throw Error("no room");
        sizes.push_back(bytes);
        return Address{sizes.size() << 32};
    });
    const FroxelGrid grid(look_at({}, Lens::perspective(60), 0.1, 200), {1920, 1080}, GridSpec::parse("16x9x24"));
    const auto plan = [&](std::uint32_t lights) {
        return scratch.plan({.grid = grid.device(), .light_count = lights});
    };
    const Plan first = plan(100'000);
    EXPECT_EQ(plan(10).target().scratch.value, first.target().scratch.value);
    EXPECT_EQ(sizes, std::vector{first.scratch_bytes()});

    is_full = true;
    EXPECT_THROW(plan(1'000'000), Error);
    is_full = false;
    EXPECT_EQ(plan(10).target().scratch.value, std::uint64_t{2} << 32) << "the old memory was given up";
}

}  // namespace
}  // namespace froxel::test
