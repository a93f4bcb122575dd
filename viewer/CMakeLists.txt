add_library(froxel_viewer STATIC
  frame.cpp frame_setup.cpp look.cpp pass_timer.cpp pipelines.cpp renderer.cpp targets.cpp
  geometry/device_meshes.cpp geometry/device_scene.cpp geometry/device_textures.cpp geometry/draw_list.cpp
  geometry/scene_limits.cpp geometry/software_raster.cpp geometry/visibility_buffer.cpp
  lighting/ambient_occlusion.cpp lighting/environment.cpp lighting/inspection.cpp lighting/lighting_maps.cpp
  lighting/opaque.cpp lighting/transparent.cpp lighting/visible_cells.cpp
  post/anti_aliasing.cpp post/bloom.cpp post/tone_map.cpp
  shadows/cascades.cpp shadows/depth_maps.cpp shadows/shadow_casters.cpp shadows/shadow_mask.cpp layouts.cpp)
target_link_libraries(froxel_viewer PUBLIC froxel_interop froxel_scene)

file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/passes/*")
froxel_shaders(froxel_viewer ${shaders})
target_include_directories(froxel_viewer SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/froxel_viewer_spirv")

file(GLOB_RECURSE glsl CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
add_custom_command(OUTPUT layouts.cpp DEPENDS check_layouts.cmake ${glsl} VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DGLSLC=${GLSLC}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DSHADERS=${shaders}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/check_layouts.cmake")
