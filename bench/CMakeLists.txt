add_library(froxel_bench STATIC
  camera_timing.cpp frame_timing.cpp measure.cpp report_data.cpp report_html.cpp report_table.cpp results.cpp sheet.cpp workloads.cpp)
target_link_libraries(froxel_bench PUBLIC froxel_viewer)
