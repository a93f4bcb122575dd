// Times many cameras in one call against a call for each.
#pragma once

#include "bench/measure.hpp"

namespace froxel {

/// The times are for all the cameras. The calls follow each other on the device with no host work between them.
struct CameraTiming {
    Route route = Route::cuda;
    double one_call_us = 0;
    double calls_us = 0;
};

/// The cameras pan from the grid's own over about half its view, as on a path. The back end must be a device. Throws
/// Error if the lists are wrong, or do not fit.
CameraTiming measure_cameras(const FroxelGrid& grid, const GridSpec& spec, const Lights& lights, std::size_t cameras,
                             const BenchBackend& backend, const TimingOptions& options);

}  // namespace froxel
