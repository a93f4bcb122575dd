// Binning with results in host memory. For results that stay on the device, see method.hpp.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "builder/cell_depths.hpp"
#include "builder/lights.hpp"

namespace froxel {

/// The lights of every cell, packed in cell order and ascending within a cell.
struct LightLists {
    std::vector<std::uint32_t> offsets;  ///< One for each cell, and then the number of indices.
    std::vector<std::uint32_t> indices;

    [[nodiscard]] std::span<const std::uint32_t> of(std::size_t cell) const {
        return std::span(indices).subspan(offsets[cell], offsets[cell + 1] - offsets[cell]);
    }
    bool operator==(const LightLists&) const = default;
};

/// Packs one list for each cell.
LightLists concatenate(std::span<const std::vector<std::uint32_t>> cells);

/// A back end. It keeps its scratch memory between calls, and serves one thread at a time.
class Binner {
public:
    virtual ~Binner() = default;

    /// Lists each light in every cell that it reaches. `lights` are measured from `grid.origin()`.
    /// Throws Error when the lists would hold more than max_pairs.
    virtual LightLists bin(const FroxelGrid& grid, const LightGeometry& lights) = 0;
    /// Lists in each cell only the lights that reach its depths, or with no depths does as `bin` does. This and the
    /// calls below run on the CPU unless a back end overrides them.
    virtual LightLists bin_visible(const FroxelGrid& grid, const LightGeometry& lights,
                                   std::span<const gpu::DepthRange> depths);
    /// Bins for grids of one size and origin. A grid's lists do not depend on which others there are.
    virtual std::vector<LightLists> bin_cameras(std::span<const FroxelGrid> grids, const LightGeometry& lights);
    virtual std::vector<gpu::Aabb> aabbs(const FroxelGrid& grid, AabbFrame frame);
    [[nodiscard]] virtual std::string device_name() const;
};

/// Makes the binner that runs row spans on all cores. DeviceBinner is the one for GPUs.
std::unique_ptr<Binner> make_cpu_binner();

/// Throws Error if a frame needs this many pairs, or (light, row) entries, and that is past max_pairs.
void check_pair_count(std::uint64_t pairs);

}  // namespace froxel
