// The project's own method, for CUDA and Vulkan alike. docs/method.md explains it with a diagram.
//
// Few lights take one launch, bin_rows. More take six, which sort them into rows and then into cells:
//
//     count_rows -> place_rows -> scatter_rows -> count_cells -> place_cells -> fill_cells
#if defined(FROXEL_HOST)
#include "builder/row_spans/plan.hpp"
#elif defined(KERNEL_bin_rows)
#include "builder/row_spans/bin_rows.h"
#elif defined(KERNEL_count_rows)
#include "builder/row_spans/count_rows.h"
#elif defined(KERNEL_place_rows)
#include "builder/row_spans/place_rows.h"
#elif defined(KERNEL_scatter_rows)
#include "builder/row_spans/scatter_rows.h"
#elif defined(KERNEL_count_cells)
#include "builder/row_spans/count_cells.h"
#elif defined(KERNEL_place_cells)
#include "builder/row_spans/place_cells.h"
#elif defined(KERNEL_fill_cells)
#include "builder/row_spans/fill_cells.h"
#endif
