find_package(libdeflate REQUIRED)
find_package(minizip 4 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(TBB REQUIRED)

add_library(froxel_base STATIC
  child_process.cpp files.cpp files_read.cpp input_file.cpp npy.cpp
  text/delimited.cpp text/headings.cpp text/json.cpp text/numbers.cpp text/text.cpp)
target_include_directories(froxel_base PUBLIC ..)
target_link_libraries(froxel_base PUBLIC nlohmann_json::nlohmann_json)

# This is a library of its own, so that the Python package needs no compression libraries.
add_library(froxel_zip STATIC fingerprint.cpp zip_reader.cpp zip_writer.cpp)
target_link_libraries(froxel_zip PUBLIC froxel_base PRIVATE libdeflate::libdeflate_shared MINIZIP::minizip)

# Everything that is linked takes one of these two thread pools. The programs take the first. The libraries, which other
# programs load, take the second, and hide their own C++ and CUDA runtimes from those programs.
add_library(froxel_standalone OBJECT parallel_tbb.cpp)
target_include_directories(froxel_standalone PRIVATE ..)
target_link_libraries(froxel_standalone PUBLIC TBB::tbb)
add_library(froxel_embedded OBJECT parallel_threads.cpp)
target_include_directories(froxel_embedded PRIVATE ..)
target_link_options(froxel_embedded INTERFACE -static-libstdc++ "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/../cmake/exports.map")
