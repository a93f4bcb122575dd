find_path(VMA_INCLUDE_DIR vk_mem_alloc.h PATH_SUFFIXES vma REQUIRED)

add_library(froxel_interop STATIC
  accelerator.cpp allocator.cpp buffer.cpp device.cpp external.cpp external_feed.cpp host_feed.cpp instance.cpp
  light_feed.cpp pipeline.cpp plan_recorder.cpp queue_feed.cpp route.cpp vulkan.cpp)
target_include_directories(froxel_interop SYSTEM PUBLIC "${VMA_INCLUDE_DIR}")
target_link_libraries(froxel_interop PUBLIC froxel_methods Vulkan::Vulkan ${CMAKE_DL_LIBS})
