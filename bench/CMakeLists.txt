add_library(froxel_bench STATIC
  frame_timing.cpp measure.cpp report_data.cpp report_html.cpp report_table.cpp results.cpp workloads.cpp)
target_link_libraries(froxel_bench PUBLIC froxel_viewer)
target_compile_definitions(froxel_bench PUBLIC FROXEL_VERSION="${PROJECT_VERSION}")
