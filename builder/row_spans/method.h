// The project's own method, for CUDA and Vulkan alike. docs/method.md explains it with diagrams.
//
// Both forms compute a light's exact run of cells in each of its rows. They differ in how a row finds its lights:
//
//     gather/    few lights   bin_rows                    every row tests every light
//     scatter/   more         sort_chunks -> make_lists   lights are sorted into rows, or on a coarse grid into cells
#if defined(FROXEL_HOST)
#include "builder/row_spans/plan.hpp"
#elif defined(KERNEL_bin_rows)
#include "builder/row_spans/gather/bin_rows.h"
#elif defined(KERNEL_sort_chunks)
#include "builder/row_spans/scatter/sort_chunks.h"
#elif defined(KERNEL_make_lists)
#include "builder/row_spans/scatter/make_lists.h"
#endif
