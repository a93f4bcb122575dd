add_library(froxel_methods STATIC cpu_gather.cpp registry.cpp)
target_link_libraries(froxel_methods PUBLIC froxel_builder)

# A line here puts a method in --method, the benchmark, the viewer and the tests.
froxel_method(froxel_methods gather-view gather_view.h prepare gather gather.visible)
froxel_method(froxel_methods gather-world gather_world.h prepare gather gather.visible)
froxel_method(froxel_methods gather-warp gather_warp.h gather gather.visible)
froxel_method(froxel_methods bitmask bitmask.h mark compact mark.visible compact.visible)
froxel_method(froxel_methods atomic atomic.h count place fill count.visible fill.visible)
froxel_method(froxel_methods sort sort.cu)
froxel_method(froxel_methods bvh bvh.cu)
froxel_method(froxel_methods zbin zbin.cu)

froxel_method_list(froxel_methods)
