cmake_minimum_required(VERSION 3.25)
include(cmake/CudaArchitecture.cmake)
project(froxel VERSION 0.1.0 LANGUAGES C CXX CUDA)

option(FROXEL_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")

find_package(CUDAToolkit 13 REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)
find_package(Vulkan 1.3 REQUIRED)

include(cmake/Kernels.cmake)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${FROXEL_CUDA_FLAGS}>")

add_subdirectory(builder)
add_subdirectory(interop)
add_subdirectory(scene)
add_subdirectory(viewer)
add_subdirectory(setup)
add_subdirectory(viewer/window)
add_subdirectory(bench)
add_subdirectory(cli)
if(FROXEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/Install.cmake)

get_property(kernel_list GLOBAL PROPERTY FROXEL_KERNEL_LIST)
file(CONFIGURE OUTPUT kernels.txt CONTENT "${kernel_list}") # For .ci/lint.
