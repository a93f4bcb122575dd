# Defines the target froxel::froxel, and froxel_GLSL_DIR, in which GLSL finds "shaders/shared/grid.h".
include("${CMAKE_CURRENT_LIST_DIR}/froxel-targets.cmake")
get_filename_component(froxel_GLSL_DIR "${CMAKE_CURRENT_LIST_DIR}/../../../share/froxel" ABSOLUTE)
