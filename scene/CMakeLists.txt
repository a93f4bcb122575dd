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
add_library(froxel_tables STATIC
  formats/camera_file.cpp formats/file_format.cpp
  lights/light_columns.cpp lights/light_csv.cpp lights/light_rows.cpp lights/light_table.cpp)
target_link_libraries(froxel_tables PUBLIC froxel_base froxel_builder)

add_library(froxel_scene STATIC
  animation.cpp framing.cpp material.cpp scene.cpp shapes.cpp
  captures/capture_manifest.cpp captures/capture_reader.cpp captures/capture_writer.cpp
  demo/lamps.cpp demo/temple.cpp
  formats/coordinates.cpp formats/omissions.cpp formats/read_scene.cpp
  formats/gltf/document.cpp formats/gltf/gltf.cpp formats/gltf/keyframes.cpp formats/gltf/materials.cpp
  formats/gltf/nodes.cpp formats/gltf/primitive.cpp formats/gltf/skin.cpp formats/gltf/textures.cpp
  formats/gltf/uri.cpp
  formats/images/color_space.cpp formats/images/decode.cpp formats/images/exr.cpp formats/images/radiance.cpp
  formats/images/shrink.cpp formats/images/write.cpp
  formats/materialx/graph.cpp formats/materialx/materialx.cpp
  formats/scans/cloud.cpp formats/scans/cloud_colors.cpp formats/scans/cloud_discs.cpp formats/scans/cloud_order.cpp
  formats/scans/epsg.cpp formats/scans/las.cpp formats/scans/las_header.cpp formats/scans/las_projection.cpp
  formats/scans/mtl.cpp formats/scans/obj.cpp formats/scans/ply.cpp formats/scans/ply_file.cpp
  formats/scans/polygons.cpp formats/scans/text_columns.cpp formats/scans/xyz.cpp
  lights/scatter.cpp)
set_source_files_properties(formats/scans/cloud_discs.cpp PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-ffp-contract=off;-Wno-psabi")
target_link_libraries(froxel_scene
  PUBLIC froxel_tables froxel_zip
  PRIVATE draco::draco libjpeg-turbo::turbojpeg meshoptimizer::meshoptimizer OpenEXR::OpenEXR PNG::PNG
          pugixml::pugixml "${LASZIP}" "${TINYOBJLOADER}" "${WEBP_DECODER}")
