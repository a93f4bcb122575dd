add_library(froxel_builder STATIC
  aabb_plan.cpp binner.cpp camera.cpp scratch.cpp cell_depths.cpp cpu_binner.cpp cpu_visible.cpp device_binner.cpp
  grid.cpp light_batch.cpp light_check.cpp lights.cpp method.cpp
  motion.cpp pair_estimate.cpp reference.cpp cuda/accelerator.cpp cuda/plan_runner.cpp cuda/runtime.cpp cuda/stream_binner.cpp)
target_include_directories(froxel_builder PUBLIC "${PROJECT_SOURCE_DIR}")
# The static runtime loads the driver only when asked, so the program starts without one.
target_link_libraries(froxel_builder PUBLIC glm::glm-header-only CUDA::cudart_static)
set_source_files_properties(light_batch.cpp PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math;-ffp-contract=off")
target_compile_definitions(froxel_builder PUBLIC FROXEL_VERSION="${PROJECT_VERSION}")

froxel_kernels(froxel_builder check check_kernel.h check)
froxel_kernels(froxel_builder depths depths_kernel.h reset add)
froxel_kernels(froxel_builder aabbs aabb_kernel.h build)
froxel_kernels(froxel_builder motion motion_kernel.h move)
set(with_lights bin_rows.128 bin_rows.256 bin_rows.512 bin_beams bin_beams.cameras sift_lights
  sort_chunks.cells.few sort_chunks.cells.many sort_chunks.runs.few sort_chunks.runs.many
  sort_chunks.cells.visible sort_chunks.runs.visible)
list(TRANSFORM with_lights APPEND .cones OUTPUT_VARIABLE with_cones)
froxel_method(froxel_builder froxel row_spans/method.h
  ${with_lights} ${with_cones} find_patches fill_portions
  make_lists.cells make_lists.runs make_lists.cells.visible make_lists.runs.visible)

add_subdirectory(rivals)
