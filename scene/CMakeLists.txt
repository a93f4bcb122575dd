find_package(draco REQUIRED)
find_package(libjpeg-turbo 3 REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(OpenEXR 3.3 REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_library(LASZIP laszip REQUIRED)
find_library(TINYOBJLOADER tinyobjloader REQUIRED)
find_library(WEBP_DECODER webpdecoder REQUIRED)

# Lights and cameras, which the Python package reads too.
set(tables formats/camera_file.cpp formats/file_format.cpp
  lights/light_columns.cpp lights/light_csv.cpp lights/light_rows.cpp lights/light_table.cpp)
add_library(froxel_tables STATIC ${tables})
target_link_libraries(froxel_tables PUBLIC froxel_base froxel_builder)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(REMOVE_ITEM sources ${tables})
add_library(froxel_scene STATIC ${sources})
set_source_files_properties(formats/scans/cloud_discs.cpp PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-ffp-contract=off;-Wno-psabi")
target_link_libraries(froxel_scene
  PUBLIC froxel_tables froxel_zip
  PRIVATE draco::draco libjpeg-turbo::turbojpeg meshoptimizer::meshoptimizer OpenEXR::OpenEXR PNG::PNG
          pugixml::pugixml "${LASZIP}" "${TINYOBJLOADER}" "${WEBP_DECODER}")
