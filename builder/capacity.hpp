#pragma once

#include "shaders/shared/lists.h"

namespace froxel {

/// How large a device's list buffers are. They grow when a frame falls short, and never shrink.
struct Capacity {
    std::uint32_t indices = 0;
    std::uint32_t entries = 0;
    bool exact = false;  ///< No guess and no headroom, for measuring what a method needs.

    /// Makes room for what a frame of this size commonly needs, so that most first frames fit.
    void expect(std::uint32_t cells, std::uint32_t lights);
    /// Makes room for what a frame asked for, with headroom. Throws Error past max_pairs.
    void grow(const gpu::Shortfall& shortfall);
};

inline bool fell_short(const gpu::Shortfall& shortfall) { return shortfall.indices != 0 || shortfall.entries != 0; }

}  // namespace froxel
