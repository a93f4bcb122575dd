add_library(froxel_builder STATIC
  aabb_plan.cpp binner.cpp camera.cpp capacity.cpp cpu_binner.cpp device_binner.cpp grid.cpp lights.cpp method.cpp
  reference.cpp cuda/accelerator.cpp cuda/plan_runner.cpp cuda/runtime.cpp)
target_include_directories(froxel_builder PUBLIC "${PROJECT_SOURCE_DIR}")
# The static runtime loads the driver only when asked, so the program starts without one.
target_link_libraries(froxel_builder PUBLIC glm::glm-header-only TBB::tbb CUDA::cudart_static)
target_compile_options(froxel_builder PRIVATE -fno-math-errno -fno-trapping-math)

froxel_kernels(froxel_builder aabbs aabb_kernel.h build)
froxel_method(froxel_builder froxel row_spans/method.h
  bin_rows.64 bin_rows.256 bin_rows.1024 bin_rows.64.cones bin_rows.256.cones bin_rows.1024.cones
  count_rows count_rows.cones place_rows scatter_rows scatter_rows.cones count_cells place_cells fill_cells)

add_subdirectory(rivals)
