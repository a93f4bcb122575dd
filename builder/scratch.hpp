// A frame learns only on the device how much room its lists need. This is the one place where that room grows, and
// where a frame that fell short is sent round again.
#pragma once

#include "builder/method.hpp"

namespace froxel {

/// How large a device's list buffers are. They grow when a frame falls short, and never shrink.
struct Capacity {
    std::uint32_t indices = 0;
    std::uint32_t entries = 0;
    bool exact = false;  ///< With this there is no guess and no headroom, which measures what a method needs.

    /// Makes room for what a frame of this size commonly needs, so that most first frames fit.
    void expect(std::uint32_t cells, std::uint32_t lights);
    /// Returns whether a frame's lists were complete. If they were not, it makes room for what the frame asked for, and
    /// the frame must be binned again. Throws Error past max_pairs.
    bool settle(const gpu::Shortfall& shortfall);
    /// Calls `bin`, which must size its buffers by this capacity, until it returns no shortfall.
    void bin_until_complete(const std::function<gpu::Shortfall()>& bin);
};

inline bool fell_short(const gpu::Shortfall& shortfall) { return shortfall.indices != 0 || shortfall.entries != 0; }

/// A method's scratch memory on one device, which grows to suit each job that is planned. The jobs share it, so they
/// must run one after another.
class Scratch {
public:
    /// This replaces the memory with at least so many bytes, of which the first Plan::counter_bytes are 0.
    using Allocate = std::function<Address(std::size_t bytes)>;

    Scratch(const Method& method, const Target& target, Allocate allocate)
        : method_(&method), target_(target), allocate_(std::move(allocate)) {}
    Scratch(Scratch&&) = delete;  // `allocate` commonly refers to the owner.

    /// Plans a job as Method::plan does. If the memory has to grow for it, all earlier plans become invalid.
    Plan plan(const gpu::BinJob& job, const Cameras& cameras = {});
    [[nodiscard]] const Method& method() const { return *method_; }
    [[nodiscard]] const Target& target() const { return target_; }

private:
    const Method* method_;
    Target target_;
    Allocate allocate_;
    std::size_t bytes_ = 0;
};

}  // namespace froxel
