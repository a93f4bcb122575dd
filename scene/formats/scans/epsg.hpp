// The lengths that EPSG codes stand for. Both functions return nothing for a code that they do not know.
#pragma once

#include <optional>

namespace froxel::epsg {

/// For the code of a unit, such as 9002 for the foot.
std::optional<double> metres_in_unit(int code);
/// For the code of a projected or a vertical coordinate system, such as 2263, which is in US survey feet.
std::optional<double> metres_in_system(int code);

}  // namespace froxel::epsg
