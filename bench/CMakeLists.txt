add_library(froxel_bench STATIC workloads.cpp)
target_link_libraries(froxel_bench PUBLIC froxel_interop)
