// The project's own method, for CUDA and Vulkan alike. docs/method.md explains it with diagrams.
//
// Every form computes a light's exact run of cells in each of its rows. They differ in how a row finds its lights:
//
//     gather/    few lights, few rows       bin_rows                    every row tests every light
//     beams/     few lights, many rows      bin_beams                   a few tiles test every light for all slices
//     scatter/   more lights                sort_chunks -> make_lists   lights are sorted into rows, or into cells
//
// For visible cells, find_patches and sift_lights first leave the scatter form only the lights that may reach them.
// With very many lights, fill_portions comes last, and makes the lists of rows that are too heavy for one block.
#if defined(FROXEL_HOST)
#include "builder/row_spans/plan.hpp"
#elif defined(KERNEL_bin_rows)
#include "builder/row_spans/gather/bin_rows.h"
#elif defined(KERNEL_find_patches)
#include "builder/row_spans/scatter/find_patches.h"
#elif defined(KERNEL_sift_lights)
#include "builder/row_spans/scatter/sift_lights.h"
#elif defined(KERNEL_bin_beams)
#include "builder/row_spans/beams/bin_beams.h"
#elif defined(KERNEL_sort_chunks)
#include "builder/row_spans/scatter/sort_chunks.h"
#elif defined(KERNEL_make_lists)
#include "builder/row_spans/scatter/make_lists.h"
#elif defined(KERNEL_fill_portions)
#include "builder/row_spans/scatter/fill_portions.h"
#endif
