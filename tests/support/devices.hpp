// The devices that tests share. Validation is on, and any message from it fails the running test.
#pragma once

#include <gtest/gtest.h>

#include "interop/feeds/route.hpp"

namespace froxel::test {

/// Closes the shared device while a leak can still fail the run.
std::unique_ptr<testing::Environment> make_device_environment();

vk::InstanceOptions validated();

/// The CUDA card if there is one, else the first Vulkan device.
const std::shared_ptr<vk::Device>& device();

/// Empty if the route works on this machine.
std::string why_unavailable(Route route);

std::unique_ptr<Binner> make_binner(Route route, const Method& method = froxel_method());

/// The project's own method in each of its forms: gather, beams, and scatter with all the shared memory and with less.
/// The CPU has just one.
std::vector<std::unique_ptr<Binner>> make_every_form(Route route);
std::vector<std::unique_ptr<Binner>> make_every_form(const std::shared_ptr<Accelerator>& accelerator);

/// A test that runs once for each route, and skips those that this machine lacks.
class EveryRoute : public testing::TestWithParam<Route> {
protected:
    void SetUp() override {
        if (const std::string why = why_unavailable(GetParam()); !why.empty()) GTEST_SKIP() << why;
    }
};

#define FROXEL_ON_EVERY_ROUTE(Suite)                                 \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(all_routes), \
                             [](const auto& each) { return test_name(each.param); })

struct MethodOnRoute {
    const Method* method;
    Route route;
};

/// Each registered method on each route that it is written for.
std::vector<MethodOnRoute> methods_on_routes();
std::string test_name(Route route);
std::string test_name(const MethodOnRoute& each);

class EveryMethod : public testing::TestWithParam<MethodOnRoute> {
protected:
    void SetUp() override {
        if (const std::string why = why_unavailable(GetParam().route); !why.empty()) GTEST_SKIP() << why;
    }
};

#define FROXEL_FOR_EVERY_METHOD(Suite)                                        \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(methods_on_routes()), \
                             [](const auto& each) { return test_name(each.param); })

}  // namespace froxel::test
