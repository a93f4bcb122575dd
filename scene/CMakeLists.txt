find_package(draco REQUIRED)
find_package(libdeflate REQUIRED)
find_package(libjpeg-turbo 3 REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(minizip 4 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(OpenEXR 3.3 REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_library(LASZIP laszip REQUIRED)
find_library(TINYOBJLOADER tinyobjloader REQUIRED)
find_library(WEBP_DECODER webpdecoder REQUIRED)

# Lights and cameras, which the Python package reads too.
add_library(froxel_tables STATIC
  camera_file.cpp delimited.cpp file_format.cpp files.cpp files_read.cpp headings.cpp input_file.cpp json.cpp
  light_columns.cpp light_csv.cpp light_rows.cpp light_table.cpp npy.cpp numbers.cpp text.cpp)
target_link_libraries(froxel_tables PUBLIC froxel_builder nlohmann_json::nlohmann_json)

add_library(froxel_scene STATIC
  animation.cpp capture_reader.cpp capture_writer.cpp child_process.cpp framing.cpp material.cpp read_scene.cpp scatter.cpp
  scene.cpp shapes.cpp zip_reader.cpp zip_writer.cpp
  demo/lamps.cpp demo/temple.cpp
  gltf/document.cpp gltf/gltf.cpp gltf/keyframes.cpp gltf/materials.cpp gltf/nodes.cpp gltf/primitive.cpp
  gltf/skin.cpp gltf/textures.cpp gltf/uri.cpp omissions.cpp
  images/color_space.cpp images/decode.cpp images/exr.cpp images/radiance.cpp images/shrink.cpp images/write.cpp
  materialx/graph.cpp materialx/materialx.cpp
  scans/cloud.cpp scans/cloud_colors.cpp scans/cloud_discs.cpp scans/cloud_order.cpp scans/las.cpp scans/las_header.cpp scans/mtl.cpp
  scans/obj.cpp scans/ply.cpp scans/ply_file.cpp scans/polygons.cpp scans/xyz.cpp
  scans/epsg.cpp scans/las_projection.cpp scans/text_columns.cpp capture_manifest.cpp coordinates.cpp fingerprint.cpp)
set_source_files_properties(scans/cloud_discs.cpp PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-ffp-contract=off;-Wno-psabi")
target_link_libraries(froxel_scene
  PUBLIC froxel_tables
  PRIVATE libdeflate::libdeflate_shared draco::draco libjpeg-turbo::turbojpeg meshoptimizer::meshoptimizer MINIZIP::minizip OpenEXR::OpenEXR PNG::PNG
          pugixml::pugixml "${LASZIP}" "${TINYOBJLOADER}" "${WEBP_DECODER}")
