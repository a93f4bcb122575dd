find_package(draco REQUIRED)
find_package(libjpeg-turbo 3 REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(minizip 4 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(OpenEXR 3.3 REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_library(WEBP_DECODER webpdecoder REQUIRED)

add_library(froxel_scene STATIC
  camera_file.cpp capture.cpp demo.cpp files.cpp framing.cpp light_csv.cpp light_rows.cpp light_table.cpp material.cpp
  npy.cpp scatter.cpp scene.cpp shapes.cpp zip.cpp
  gltf/document.cpp gltf/gltf.cpp gltf/materials.cpp gltf/primitive.cpp gltf/textures.cpp
  images/color_space.cpp images/decode.cpp images/exr.cpp images/radiance.cpp images/write.cpp
  materialx/graph.cpp materialx/materialx.cpp)
target_link_libraries(froxel_scene
  PUBLIC froxel_builder nlohmann_json::nlohmann_json
  PRIVATE draco::draco libjpeg-turbo::turbojpeg meshoptimizer::meshoptimizer MINIZIP::minizip OpenEXR::OpenEXR PNG::PNG
          pugixml::pugixml "${WEBP_DECODER}")
