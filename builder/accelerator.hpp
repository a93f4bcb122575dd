#pragma once

#include <memory>
#include <string>

#include "builder/method.hpp"

namespace froxel {

/// Does some work again, and returns how many microseconds that took.
using Stopwatch = std::function<double()>;

/// A GPU behind CUDA or Vulkan, reduced to what running a Plan takes. Every call waits for its work.
class Accelerator {
public:
    class Memory {
    public:
        virtual ~Memory() = default;
        [[nodiscard]] virtual Address address() const = 0;
        [[nodiscard]] virtual std::size_t size() const = 0;
        /// Both start at the memory's first byte.
        virtual void write(std::span<const std::byte> bytes) = 0;
        virtual void read(std::span<std::byte> bytes) = 0;
    };

    virtual ~Accelerator() = default;

    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual std::string driver() const = 0;
    /// The target has no scratch memory yet; Scratch gives it some.
    [[nodiscard]] virtual Target target() const = 0;
    [[nodiscard]] virtual bool can_run(const Method& method) const = 0;
    /// Throws Error when the device has no room.
    virtual std::unique_ptr<Memory> allocate(std::size_t bytes) = 0;
    /// `scratch` is the memory that the plan was made for, or null if it needs none.
    virtual void run(const Plan& plan, Memory* scratch) = 0;
    /// Makes plans ready for replay, one after another, between two timestamps on the device.
    virtual Stopwatch stopwatch(std::vector<Plan> plans, Memory* scratch) = 0;
};

}  // namespace froxel
