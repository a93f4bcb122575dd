#include <gtest/gtest.h>

#include <cstdio>

#include "tests/support/devices.hpp"

int main(int argc, char** argv) {
    froxel::vk::search_beside_loader();
    testing::InitGoogleTest(&argc, argv);
    testing::AddGlobalTestEnvironment(froxel::test::make_device_environment().release());
    const int status = RUN_ALL_TESTS();
    const testing::UnitTest& all = *testing::UnitTest::GetInstance();
    std::printf("%d passed, %d failed, %d skipped\n", all.successful_test_count(), all.failed_test_count(),
                all.skipped_test_count());
    return status;
}
