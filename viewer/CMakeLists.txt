add_library(froxel_viewer STATIC
  device_scene.cpp frame_setup.cpp image.cpp look.cpp orbit.cpp passes.cpp raster_pipeline.cpp renderer.cpp)
target_link_libraries(froxel_viewer PUBLIC froxel_interop froxel_scene)
set(shaders
  accumulate.comp albedo_table.comp ao_blur.comp develop.comp forward.frag gtao.comp mesh.vert meter.comp prepass.frag
  shadow.frag sky.frag sky.vert)
list(TRANSFORM shaders PREPEND "${PROJECT_SOURCE_DIR}/shaders/")
froxel_shaders(froxel_viewer ${shaders})

find_package(glfw3 3.4 REQUIRED)
add_library(froxel_window STATIC window/swapchain.cpp window/viewer.cpp window/window.cpp)
target_link_libraries(froxel_window PUBLIC froxel_viewer PRIVATE glfw)
