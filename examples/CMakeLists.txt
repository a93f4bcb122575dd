cmake_minimum_required(VERSION 3.24)
project(froxel_examples LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

if(NOT TARGET froxel::froxel)
  find_package(froxel REQUIRED)
endif()
find_package(CUDAToolkit)
find_package(Vulkan COMPONENTS glslc)

add_executable(bin_on_cpu bin_on_cpu.cpp)
target_link_libraries(bin_on_cpu PRIVATE froxel::froxel)

if(CUDAToolkit_FOUND)
  add_executable(bin_in_graph bin_in_graph.cpp)
  target_link_libraries(bin_in_graph PRIVATE froxel::froxel CUDA::cudart_static)
endif()

if(CUDAToolkit_FOUND AND Vulkan_FOUND AND Vulkan_glslc_FOUND)
  add_custom_command(
    OUTPUT count_lights.inc
    COMMAND Vulkan::glslc --target-env=vulkan1.2 -I "${froxel_GLSL_DIR}" -mfmt=c -o count_lights.inc
            "${CMAKE_CURRENT_SOURCE_DIR}/count_lights.comp"
    DEPENDS count_lights.comp VERBATIM)
  add_executable(share_with_vulkan share_with_vulkan.cpp count_lights.inc)
  target_include_directories(share_with_vulkan PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(share_with_vulkan PRIVATE froxel::froxel CUDA::cudart_static Vulkan::Vulkan)
endif()
