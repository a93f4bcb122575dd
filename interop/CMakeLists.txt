find_path(VMA_INCLUDE_DIR vk_mem_alloc.h PATH_SUFFIXES vma REQUIRED)

add_library(froxel_interop STATIC
  feeds/accelerator.cpp feeds/external.cpp feeds/external_feed.cpp feeds/host_feed.cpp feeds/light_feed.cpp
  feeds/plan_recorder.cpp feeds/queue_feed.cpp feeds/route.cpp
  vulkan/allocator.cpp vulkan/buffer.cpp vulkan/device.cpp vulkan/image.cpp vulkan/instance.cpp vulkan/pipeline.cpp
  vulkan/raster_pipeline.cpp vulkan/vulkan.cpp)
target_include_directories(froxel_interop SYSTEM PUBLIC "${VMA_INCLUDE_DIR}")
target_link_libraries(froxel_interop PUBLIC froxel_methods Vulkan::Vulkan ${CMAKE_DL_LIBS})
