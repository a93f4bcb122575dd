add_library(froxel_bench STATIC measure.cpp workloads.cpp)
target_link_libraries(froxel_bench PUBLIC froxel_interop froxel_methods)
