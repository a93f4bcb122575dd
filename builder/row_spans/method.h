// The project's own method, for CUDA and Vulkan alike. docs/method.md explains it with a diagram.
//
// All three forms compute a light's exact run of cells in each of its rows. They differ in how a row finds its lights:
//
//     few lights   bin_rows                       tests them all
//     more         mark_planes -> bin_windows     ANDs three bit planes
//     very many    count_rows -> place_rows -> scatter_rows -> count_cells -> place_cells -> fill_cells
#if defined(FROXEL_HOST)
#include "builder/row_spans/plan.hpp"
#elif defined(KERNEL_bin_rows)
#include "builder/row_spans/gather/bin_rows.h"
#elif defined(KERNEL_mark_planes)
#include "builder/row_spans/gather/mark_planes.h"
#elif defined(KERNEL_bin_windows)
#include "builder/row_spans/gather/bin_windows.h"
#elif defined(KERNEL_count_rows)
#include "builder/row_spans/scatter/count_rows.h"
#elif defined(KERNEL_place_rows)
#include "builder/row_spans/scatter/place_rows.h"
#elif defined(KERNEL_scatter_rows)
#include "builder/row_spans/scatter/scatter_rows.h"
#elif defined(KERNEL_count_cells)
#include "builder/row_spans/scatter/count_cells.h"
#elif defined(KERNEL_place_cells)
#include "builder/row_spans/scatter/place_cells.h"
#elif defined(KERNEL_fill_cells)
#include "builder/row_spans/scatter/fill_cells.h"
#endif
