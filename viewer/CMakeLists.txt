file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(froxel_viewer STATIC ${sources} layouts.cpp)
target_link_libraries(froxel_viewer PUBLIC froxel_interop froxel_scene)

file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/passes/*")
froxel_shaders(froxel_viewer ${shaders})
target_include_directories(froxel_viewer SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/froxel_viewer_spirv")

file(GLOB_RECURSE glsl CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
add_custom_command(OUTPUT layouts.cpp DEPENDS check_layouts.cmake ${glsl} VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DGLSLC=${GLSLC}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DSHADERS=${shaders}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/check_layouts.cmake")
