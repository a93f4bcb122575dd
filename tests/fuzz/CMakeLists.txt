# The readers alone, built by Clang for libFuzzer. The script beside this file uses it.
cmake_minimum_required(VERSION 3.25)
project(froxel_fuzz LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(root "${PROJECT_SOURCE_DIR}/../..")

find_package(glm REQUIRED)
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

add_library(froxel_builder STATIC "${root}/builder/camera.cpp" "${root}/builder/grid.cpp" "${root}/builder/lights.cpp")
target_include_directories(froxel_builder PUBLIC "${root}")
target_link_libraries(froxel_builder PUBLIC glm::glm-header-only)
add_subdirectory("${root}/base" base)
add_subdirectory("${root}/scene" scene)

set(setup_sources inputs.cpp messages.cpp provenance.cpp settings.cpp setup_file.cpp relative_paths.cpp values.cpp)
list(TRANSFORM setup_sources PREPEND "${root}/setup/")
add_executable(fuzz-reader methods.cpp reader.cpp ../support/readers.cpp ${setup_sources})
# The settings name back ends, whose headers include these.
find_path(CUDA_HEADERS cuda_runtime_api.h PATH_SUFFIXES ../targets/x86_64-linux/include REQUIRED)
find_path(ALLOCATOR_HEADERS vk_mem_alloc.h PATH_SUFFIXES vma REQUIRED)
target_include_directories(fuzz-reader SYSTEM PRIVATE "${CUDA_HEADERS}" "${ALLOCATOR_HEADERS}")
target_link_libraries(fuzz-reader PRIVATE froxel_scene froxel_standalone)
